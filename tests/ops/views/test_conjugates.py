"""What a conjugate does where PyTorch's refuses or has no counterpart. The oracle compares the rest."""

import pickle
import sys

import numpy as np
import pytest
from support import NUMPY_HAS_FULL_DLPACK

import tinytensor as tt
from tinytensor._dispatch.blanks import view_on
from tinytensor._freezing.values import Form, FrozenValues


def test_it_takes_no_memory_and_is_no_weight():
    source = tt.zeros(1000, dtype=tt.complex64)
    assert sys.getsizeof(source.conj()) < 1000 and sys.getsizeof(source[:0].clone().conj()) < 1000
    assert source.conj().data_ptr() == source.data_ptr() and tt.weight_format(source.conj()) is None
    assert source.conj().is_set_to(source.conj()) and not source.conj().is_set_to(source)


@pytest.mark.parametrize("export", [
    tt.Tensor.numpy, np.asarray, lambda y: np.asarray(memoryview(y)),
    pytest.param(np.from_dlpack, marks=pytest.mark.skipif(not NUMPY_HAS_FULL_DLPACK, reason="unversioned, so refused")),
    lambda y: tt.view_as_real(y).numpy().view(np.complex64)[:, 0],
    lambda y: y.view(tt.float32).numpy().view(np.complex64),
])
def test_an_export_is_a_read_only_copy(export):
    array = export(tt.tensor([1 + 2j, 3j]).conj())
    assert array.tolist() == [1 - 2j, -3j] and not array.flags.writeable


@pytest.mark.parametrize(("error", "call"), [
    (RuntimeError, lambda y: tt.view_as_real(y).zero_()), (RuntimeError, lambda y: tt.from_dlpack(y).zero_()),
    (ValueError, lambda y: np.add(y, 1, out=y)), (BufferError, lambda y: y.__dlpack__()),
    (BufferError, lambda y: y.__dlpack__(max_version=(1, 0), copy=False)),
    (RuntimeError, lambda y: y[:1].expand(2).add_(1)), (RuntimeError, lambda y: y.add_(tt.ones(3))),
    (RuntimeError, lambda y: tt.view_as_complex(y.imag.as_strided((2,), (1,), 0))),
    (RuntimeError, lambda y: tt.collate([{"a": y[0] * 2}] * 2, out={"a": y})),
])
def test_what_cannot_reach_the_source_raises(error, call):
    source = tt.tensor([1 + 2j, 3j])
    with pytest.raises(error):
        call(source.conj())
    assert source.tolist() == [1 + 2j, 3j]


def test_a_source_that_cannot_be_written():
    array = np.array([1j], np.complex64)
    array.flags.writeable = False
    frozen = view_on(FrozenValues(Form(tt.tensor(array), (1,), (1,))).new_storage(), tt.complex64, 0, (1,), (1,))
    for source, words in [(tt.from_numpy(array), "read-only"), (frozen, "frozen")]:
        with pytest.raises(RuntimeError, match=words):
            source.conj().mul_(2)
        assert source.conj().tolist() == pickle.loads(pickle.dumps(source.conj())).tolist() == [-1j]


def test_the_source_can_grow_but_not_shrink():
    source = tt.tensor([1j])
    view, storage = source.conj(), source.untyped_storage()
    source.resize_(100_000)[0] = 2j
    del source
    with pytest.raises(RuntimeError, match="cannot shrink"):
        storage.resize_(0)
    assert view.tolist() == [-2j]


@pytest.mark.parametrize("suffix", ["safetensors", "npz"])
def test_a_flat_file_has_the_values(tmp_path, suffix):
    view = tt.tensor([1 + 2j]).conj()
    tt.save({"conj": view, "neg": view.imag}, tmp_path / f"a.{suffix}")
    assert [each.item() for each in tt.load(tmp_path / f"a.{suffix}").values()] == [1 - 2j, -2]


def test_a_handler_sees_one_call_on_the_view():
    seen = []

    class Logged(tt.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return super().__torch_function__(func, types, args, kwargs)

    source = tt.tensor([1j, 2j])
    view = source.as_subclass(Logged).conj()
    view[0] = 3j
    assert view.mul_(2) is view and seen == ["conj", "__setitem__", "mul_"] and source.tolist() == [-6j, 4j]
