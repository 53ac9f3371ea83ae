"""The 8-bit floats, bit for bit."""

import copy
import pickle

import numpy as np
import pytest
import torch
from support import DTYPES

import tinytensor as tt

NAMES = "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu"
pytestmark = pytest.mark.parametrize("name", NAMES)


def every_value(library, name):
    return library.arange(256).to(library.uint8).view(getattr(library, name))


def codes(library, tensor):
    return tensor.view(library.uint8).tolist()


def test_narrowing(name):
    """Every value of the upper 16 bits, with the lower ones at a tie and on both sides of it."""
    bits = np.arange(1 << 16, dtype=np.uint32)[:, None] << 16 | np.array([0, 1, 0x8000, 0xFFFF], np.uint32)
    ours, theirs = (each.from_numpy(bits.view(np.float32)).to(getattr(each, name)) for each in (tt, torch))
    np.testing.assert_array_equal(ours.view(tt.uint8).numpy(), theirs.view(torch.uint8).numpy())


@pytest.mark.parametrize("target", ["float16", "bfloat16", "float32", "float64", "complex64", "bool", *NAMES])
def test_widening(name, target):
    ours, theirs = (every_value(each, name).to(getattr(each, target)).to(each.complex128) for each in (tt, torch))
    np.testing.assert_array_equal(ours.numpy(), theirs.numpy())


@pytest.mark.parametrize("source", DTYPES)
@pytest.mark.filterwarnings("ignore:Casting complex")
def test_from_every_dtype(name, source):
    ours, theirs = (codes(each, each.arange(128).to(getattr(each, source)).to(getattr(each, name)))
                    for each in (tt, torch))
    assert ours == theirs


def test_facts(name):
    ours, theirs = getattr(tt, name), getattr(torch, name)
    for fact in ("itemsize", "is_signed", "is_floating_point", "is_complex"):
        assert getattr(ours, fact) == getattr(theirs, fact)
    for fact in ("bits", "min", "max", "tiny", "resolution", "dtype"):
        assert getattr(tt.finfo(ours), fact) == getattr(torch.finfo(theirs), fact)
    above_one = min(value for value in every_value(torch, name).float().tolist() if value > 1)
    assert tt.finfo(ours).eps == above_one - 1  # PyTorch's own eps for e5m2fnuz is half of that
    assert every_value(tt, name).type() == every_value(torch, name).type()


@pytest.mark.parametrize("call", [
    "x.view(16, 16).T.contiguous()", "T.cat([x[5:], x[:5]])", "T.stack([x, x], 1)", "x[T.tensor([7, 3])]",
    "x.repeat(2, 1)", "x.roll(3)", "x.clone().fill_(2)", "T.zeros_like(x)", "x.new_ones(3)", "copy.deepcopy(x)",
    "T.tensor([0.3, 100], dtype=x.dtype)", "T.nn.functional.embedding(T.tensor([2]), x.view(16, 16))",
    "T.nn.Parameter(x, requires_grad=False).data", "T.eye(2, dtype=x.dtype)",
    "T.nn.functional.pad(x, (1, 2), value=1)", "x.index_select(0, T.tensor([9]))", "x.view(16, 16).flip(0)",
])
def test_storage(name, call):
    ours, theirs = (codes(T, eval(call, {"T": T, "x": every_value(T, name), "copy": copy})) for T in (tt, torch))
    assert ours == theirs


def test_exchange(name):
    x = every_value(tt, name)
    assert torch.from_dlpack(x).dtype is getattr(torch, name)
    for back in (tt.from_dlpack(every_value(torch, name)), pickle.loads(pickle.dumps(x))):
        assert back.dtype is x.dtype and codes(tt, back) == codes(tt, x)


def test_no_promotion(name):
    x = every_value(tt, name)
    for call in (lambda: tt.cat([x, x.float()]), lambda: x + x.float(), lambda: tt.promote_types(x.dtype, tt.int8)):
        with pytest.raises(RuntimeError, match="do not promote"):
            call()
    with pytest.raises(TypeError):
        tt.set_default_dtype(x.dtype)
