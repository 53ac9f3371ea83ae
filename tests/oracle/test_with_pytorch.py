"""What a table cannot hold: tensors that pass between the two libraries, and settings of a whole library."""

import itertools
import json
import operator
import warnings

import numpy as np
import pytest
import torch
from operands import ALL, FLOATS, LAYOUTS, Sample
from oracle import Cases
from support import python, raw_bytes

import tinytensor as tt


def raw(tensor):
    return tensor.clone(memory_format=torch.contiguous_format).view(-1).view(torch.uint8).numpy().tobytes()


def pairs(dtype):
    for layout in LAYOUTS:
        yield (Sample(dtype, layout).operands(library, {"x"})["x"] for library in (tt, torch))


@pytest.mark.parametrize("dtype", ALL)
def test_dlpack_shares_memory_both_ways(dtype):
    for ours, theirs in pairs(dtype):
        for exported in (torch.from_dlpack(ours), torch.from_dlpack(ours.__dlpack__())):
            assert (exported.dtype, exported.shape, raw(exported)) == (theirs.dtype, theirs.shape, raw(theirs))
            assert exported.data_ptr() == ours.data_ptr()
        for imported in (tt.from_dlpack(theirs), tt.from_dlpack(theirs.__dlpack__()), tt.asarray(theirs)):
            assert (imported.dtype, imported.shape, raw_bytes(imported)) == (ours.dtype, ours.shape, raw_bytes(ours))
            assert imported.data_ptr() == theirs.data_ptr()


@pytest.mark.parametrize("dtype", ALL)
def test_feed_and_cat_take_pytorch_tensors(dtype):
    for ours, theirs in pairs(dtype):
        assert raw_bytes(tt.feed(theirs)) == raw_bytes(ours)
        assert raw_bytes(tt.stack([theirs, ours])) == 2 * raw_bytes(ours)


@pytest.mark.filterwarnings("ignore:(?!Exception ignored)")
@pytest.mark.parametrize("convert", [torch.as_tensor, torch.tensor, torch.asarray])
@pytest.mark.parametrize("dtype", ALL)
def test_pytorch_reads_a_tensor_rightly_or_raises(convert, dtype):
    for ours, theirs in pairs(dtype):
        try:
            converted = convert(ours)
        except (BufferError, RuntimeError, TypeError, ValueError):
            continue
        assert (converted.dtype, converted.shape, raw(converted)) == (theirs.dtype, theirs.shape, raw(theirs))


@pytest.mark.parametrize("read", [
    tt.feed, tt.tensor, tt.as_tensor, tt.asarray, tt.from_dlpack, lambda x: tt.tensor([x]), lambda x: tt.cat([x]),
    lambda x: tt.empty(1, dtype=tt.cfloat).copy_(x), lambda x: tt.collate([x]),
])
def test_a_pending_negation_or_conjugation_is_not_lost(read):
    conjugate = torch.tensor([1 + 2j]).conj()
    for lazy, remedy in [(conjugate, "conjugate"), (conjugate.imag, "resolve_neg")]:
        with pytest.raises(BufferError, match=remedy):
            read(lazy)
        assert read(lazy.resolve_conj().resolve_neg()).item() == lazy.item()


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"])
@pytest.mark.parametrize("shape", [(), (2,)])
def test_an_operator_with_an_ndarray_promotes_as_in_pytorch(name, shape):
    for left, right in itertools.product(["uint8", "int32", "int64", "float16", "float32", "float64"], repeat=2):
        values, array = np.array([100, 7], left), np.full(shape, 2, right)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of PyTorch's `__array_wrap__`
            expected = getattr(operator, name)(torch.from_numpy(values), array).numpy()
        np.testing.assert_array_equal(getattr(operator, name)(tt.from_numpy(values), array), expected, strict=True)


WORKERS = """
import json, sys, warnings
import torch, tinytensor as tt

tt.manual_seed(5), tt.rand(1)  # a spawned worker runs this too, before it is a worker

class Samples(torch.utils.data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return tt.randint(2**40, ()).item()

def seed_alike(worker):
    tt.manual_seed(9)

def epoch(seed, start=None):
    torch.manual_seed(seed)
    return list(torch.utils.data.DataLoader(
        Samples(), None, num_workers=2, multiprocessing_context=sys.argv[1], worker_init_fn=start
    ))

if __name__ == "__main__":
    print(json.dumps([epoch(1), epoch(1), epoch(2), epoch(1, seed_alike)]))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_dataloader_worker_follows_its_own_seed(method, tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    finished = python("-W", "ignore", tmp_path / "workers.py", method)
    assert finished.returncode == 0, finished.stderr
    first, repeated, other, overridden = json.loads(finished.stdout)
    assert first == repeated and len({*first, *other}) == 8
    generator = tt.Generator().manual_seed(9)
    assert overridden[::2] == overridden[1::2] == [tt.randint(2**40, (), generator=generator).item() for _ in range(2)]


def test_a_reversed_tensor_reaches_pytorch_as_a_copy():
    assert torch.from_dlpack(tt.from_numpy(np.arange(3)[::-1])).tolist() == [2, 1, 0]


def test_an_import_keeps_its_shape_when_the_producer_changes():
    theirs = torch.arange(6).view(2, 3)
    ours = tt.from_dlpack(theirs)
    theirs.resize_(1)
    del theirs
    assert ours.tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("dtype", FLOATS)
def test_default_dtype(dtype):
    try:
        for library in (tt, torch):
            library.set_default_dtype(getattr(library, dtype))
        Cases("default dtype", """
            torch.zeros(1), torch.tensor([1.5]), torch.tensor([1, 0.1]), torch.Tensor([1]), torch.full((1,), 0.1)
            torch.arange(0.5, 3), torch.linspace(0, 1, 3), torch.eye(1), torch.tensor([np.float32(1), 0.1])
            torch.result_type(mask, 1.5), torch.finfo(), repr(x), repr(torch.ones(1)), repr(torch.ones(0))
        """).check(dtype)
    finally:
        for library in (tt, torch):
            library.set_default_dtype(library.float32)


@pytest.mark.parametrize("options", [
    {"precision": 2}, {"threshold": 5, "edgeitems": 1}, {"threshold": 5, "edgeitems": 0}, {"linewidth": 30},
    {"profile": "short"}, {"profile": "full"}, {"sci_mode": True}, {"sci_mode": False},
], ids=str)
def test_print_options(options):
    try:
        for library in (tt, torch):
            library.set_printoptions(**options)
        Cases("print options", """
            repr(x)
            repr(torch.arange(1100))
            repr(torch.tensor([1e-6, 12.5, 1e4]))
            repr(torch.tensor([1.0, 2e4]))
        """).check(str(options))
    finally:
        for library in (tt, torch):
            library.set_printoptions(profile="default")
