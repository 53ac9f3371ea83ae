"""Arguments that run code while they are read, and the calls that take `*args`."""

import inspect
import sys
import warnings

import pytest
from support import Meddler, reads_lists_in_place

import tinytensor as tt

CALLS = [
    "t.view(n(2), -1)", "t.reshape([n(-1)])", "t.permute(n(1), 0)", "t.transpose(n(0), -1)", "t.flatten(n(0))",
    "t.unflatten(0, [n(1), -1])", "t.squeeze(n(0))", "t.unsqueeze(n(-1))", "t.unsqueeze_(n(-1))", "t.size(n(-1))",
    "t.stride(n(-1))", "t.expand(n(-1), -1)", "t.movedim(0, n(-1))", "t.select(-1, n(1))", "t.narrow(0, 0, n(2))",
    "t.diagonal(n(1))", "t.unfold(0, 2, n(1))", "t.as_strided([6], [1], n(0))", "t.split(n(1))", "t.chunk(2, n(-1))",
    "t.split([n(1), 1])", "t.tensor_split([n(1)])", "t.unbind(n(-1))", "t.resize_(n(0))", "t.new_zeros(n(2))",
    "t.set_(t.untyped_storage(), n(0), [0])", "tt.cat([t, t], n(-1))", "tt.stack([t], n(0))", "tt.ones(n(2), out=t)",
    "tt.eye(n(2), out=t)", "tt.linspace(0, 1, n(3), out=t)",
]
CHANGES = {
    "emptied": lambda t: t.set_(),
    "0-d": lambda t: t.set_(tt.tensor(5)),
    "many dims": lambda t: t.set_(tt.arange(256).view([2] * 8)),
    "other dtype": lambda t: setattr(t, "data", tt.ones(2, 2, dtype=tt.int8)),
    "moved": lambda t: t.untyped_storage().resize_(1 << 16),
}


def outcome(call, tensor, number):
    try:
        with warnings.catch_warnings(action="ignore"):
            return repr(eval(call, {"tt": tt, "t": tensor, "n": number}))
    except (IndexError, RuntimeError) as error:
        return type(error)


@pytest.mark.parametrize("call", CALLS)
def test_a_tensor_is_seen_wholly_before_or_wholly_after_a_change(call):
    for change in CHANGES.values():
        before, after, during = (tt.arange(6).view(2, 3) for _ in range(3))
        change(after)
        seen = outcome(call, during, lambda value, c=change, t=during: Meddler(value, lambda: c(t)))
        assert seen in (outcome(call, before, int), outcome(call, after, int))


@reads_lists_in_place
def test_a_list_of_sizes_may_shrink_or_grow():
    sizes = [1, 2, 3]
    sizes[0] = Meddler(4, sizes.clear)
    assert tt.zeros(sizes).shape == (4,)
    sizes.append(Meddler(1, lambda: sizes.append(sizes[0])))
    with pytest.raises(RuntimeError, match="64 dims"):
        tt.zeros(sizes)


def test_the_items_of_a_cat_may_vanish():
    items = [tt.ones(1)] * 40
    with pytest.raises(ValueError, match="at least one"):
        tt.cat(items, Meddler(0, items.clear))

    class Clearing:
        def __array__(self, dtype=None, copy=None):
            items.clear()
            return tt.zeros(1).numpy()

    items += [tt.ones(1), Clearing(), tt.ones(1)]
    assert tt.cat(items).tolist() == [1, 0, 1]


def test_a_warning_about_out_may_change_it_or_raise():
    out = tt.zeros(3)
    with pytest.raises(UserWarning, match="resized"):
        tt.cat([tt.ones(5)], out=out)
    assert out.tolist() == [0, 0, 0]
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda *_: out.set_()
        assert tt.cat([tt.ones(5)], out=out).tolist() == [1] * 5


def test_variadic_calls_may_nest():
    inner = []
    assert tt.zeros(Meddler(2, lambda: inner.append(tt.zeros(4, 5))), 3).shape == (2, 3)
    assert inner[0].shape == (4, 5)


@pytest.mark.parametrize("count", [1, 6, 7])
def test_variadic_calls_keep_no_reference(count):
    size = Meddler(1, int)
    before = sys.getrefcount(size)
    tt.zeros(*[size] * count)
    with pytest.raises(RuntimeError):
        tt.zeros(2).view(*[size] * count)
    assert sys.getrefcount(size) == before


def test_variadic_calls_act_as_functions():
    tensor = tt.zeros(1, 2)
    bound = tensor.view
    assert bound(2).shape == tt.Tensor.view(tensor, 2).shape == tt.squeeze(input=tensor, dim=0).shape == (2,)
    assert str(inspect.signature(bound)).startswith("(*sizes")
    for call in (tt.Tensor.view, lambda: tt.Tensor.view(None, 2), lambda: tt.zeros(2, sizes=(2,)),
                 lambda: tt.zeros(2, **{f"k{i}": i for i in range(40)})):
        with pytest.raises(TypeError):
            call()
