"""What a table cannot hold: tensors that pass between the two libraries, and settings of a whole library."""

import json

import numpy as np
import pytest
import torch
from operands import ALL, FLOATS, LAYOUTS, Sample
from oracle import Cases
from support import python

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
            assert (imported.dtype, imported.shape, bytes(imported)) == (ours.dtype, ours.shape, bytes(ours))
            assert imported.data_ptr() == theirs.data_ptr()


@pytest.mark.parametrize("dtype", ALL)
def test_feed_and_cat_take_pytorch_tensors(dtype):
    for ours, theirs in pairs(dtype):
        assert bytes(tt.feed(theirs)) == bytes(ours)
        assert bytes(tt.stack([theirs, ours])) == 2 * bytes(ours)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("convert", [torch.as_tensor, torch.tensor])
@pytest.mark.parametrize("dtype", ALL)
def test_pytorch_reads_a_tensor_rightly_or_raises(convert, dtype):
    for ours, theirs in pairs(dtype):
        try:
            converted = convert(ours)
        except (BufferError, RuntimeError, TypeError, ValueError):
            continue
        assert (converted.dtype, converted.shape, raw(converted)) == (theirs.dtype, theirs.shape, raw(theirs))


def test_pytorch_asarray_rereads_the_bytes_as_the_docs_warn():
    assert torch.asarray(tt.ones(2).view(tt.int32)).tolist() == [1.0, 1.0]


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
