"""`vmap` against PyTorch's."""

import warnings

import numpy as np
import pytest
import torch
from torch._dynamo._trace_wrapped_higher_order_op import TransformGetItemToIndex

import tinytensor as tt
from tinytensor.compat import _vmap

# Of a batch, a head, a query and a key, as `transformers` writes them
MASKS = [
    "k <= q", "q.new_ones((), dtype=torch.bool) & (k <= q).to(q.device) & padding[b, k]",
    "q.new_zeros(()).bool() | ~padding[b, k]",
    "(k > q - 3) & (abs(q - k) <= 2)", "(k - left[b]) // 2 == (q - left[b]) // 2", "packed[b, q] == packed[b, k]",
    "packed[b][q + 1 - 1] > packed[0, k]", "torch.where(k < 4, packed[b, torch.where(k < 4, k, 0)], -1) == left[b]",
    "torch.div(q, 2, rounding_mode='trunc') >= k.clamp(max=3) % 2", "x[b, h + 1] * (2 - k) + left[b].int()",
    "packed[b, q] + k",
    "packed.index_select(0, b.reshape(-1)).index_select(1, k.reshape(-1)).reshape(())", "torch.tensor(True)",
    "x[b, q % 3].masked_fill(k > q, 0)", "packed[b][None, 1:] + k",
]
CALLS = """
    vmap(torch.dot)(x, x); vmap(lambda v: v.sum())(x); vmap(lambda v: x.T @ v, 1, 1)(x); vmap(torch.sin, -1, -1)(x)
    vmap(lambda v: v.max(0))(x); vmap(lambda v, w: torch.cat([v, w]), (0, None))(x, x[0]); vmap(lambda v: v + x)(x)
    vmap(lambda d, by: {'a': d['a'] * by, 'b': [d['b']]}, ({'a': 0, 'b': None},))({'a': x, 'b': left}, by=2)
    vmap(lambda v: (v, left, 3), 0, (1, None, None))(x); vmap(lambda v: v * len(v) * v.size(0), chunk_size=1)(x)
    vmap(vmap(lambda s: s + torch.tensor(1.0, dtype=torch.float64)))(x)
    vmap(lambda i: i + packed[0].to(torch.int8))(left)
    vmap(lambda v: vmap(lambda w: torch.outer(v, w).T)(x))(x); vmap(lambda v: vmap(lambda s: v.softmax(0))(left))(x)
    vmap(lambda v: torch.nn.functional.linear(v, x).relu())(x); vmap(lambda v: v * 2)(x[:0])
    vmap(lambda v: v.as_strided((2, 2), v.stride() * 2) * v.is_contiguous(), 1)(x)
    vmap(lambda v: v[[2, 0]])(x)
    vmap(lambda i: x[:, i % 3])(left); vmap(lambda v, i: v[i % 3])(x, packed); vmap(lambda v: v[..., None].flatten())(x)
    vmap(lambda v: v.view(torch.int32))(x); vmap(lambda v: v.type_as(left).to(v))(x); vmap(lambda v: v.unbind())(x)
    vmap(lambda v: torch.zeros_like(v) + 2 ** v)(x); vmap(lambda v: v.unsqueeze(-1).mT)(x)
    vmap(lambda v: v + torch.rand(3))(x); vmap(torch.rand_like)(x); vmap(torch.nn.functional.dropout)(x)
    vmap(lambda v: v + torch.randperm(3, generator=torch.Generator()))(x); vmap(lambda v: v + x.clone().normal_())(x)
    vmap(lambda v: [torch.get_rng_state(), torch.nn.functional.dropout(v, training=False)][1])(x); torch.rand(2).shape
    vmap(lambda v: v / torch.tensor(256))(packed.byte()); vmap(lambda i: left.byte() < i)(left * 256)
    vmap(lambda s: x.half().clamp(s))(x[0]); vmap(lambda s: torch.where(s > 0, x.half(), s))(x[0])
    [vmap(lambda v: v.view(3, 1).T)(x).add_(1), x]; [vmap(vmap(lambda s: s.expand(1)), 1)(x).add_(1), x]
    vmap(lambda v: v.view(torch.uint8)[1:])(x); vmap(lambda v: v.as_strided((1,), (1,), 1))(x)
    vmap(lambda v: x[0].expand_as(v))(x); vmap(torch.as_tensor)(x); vmap(lambda v: torch.as_tensor(v, dtype=int))(x)
    vmap(lambda v: v.item())(x[0]); vmap(lambda v: v if v > 0 else -v)(x[0]); vmap(lambda v: v.tolist())(x)
    vmap(torch.add)(x, x.T); vmap(torch.sin)(1); vmap(torch.sin, 2)(x); vmap(torch.sin, None)(x); vmap(lambda v: 1)(x)
    vmap(torch.sin, (0, 0))(x); vmap(torch.sin, 0, 3)(x); vmap(torch.sin, 0, None)(x); vmap(torch.sin, 0, 0, 'any')
    vmap(torch.sin, chunk_size=0); vmap(torch.sin, 0, 'a')(x); vmap(lambda v: v[v > 2])(x); vmap(lambda v: x[:v])(left)
"""


def evaluate(library, text):
    scope = {
        "torch": library, "vmap": _vmap.vmap if library is tt else torch.vmap, "x": library.arange(6.0).view(2, 3),
        "padding": library.arange(10).view(2, 5) % 3 > 0, "left": library.tensor([0, 1]), "np": np,
        "packed": library.tensor([[0, 0, 1, 1, 1], [0, 1, 1, 2, 2]], dtype=library.int32),
    }
    with warnings.catch_warnings(action="ignore"):
        return eval(text, scope)


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert_same([*ours.items()], [*theirs.items()])
    elif isinstance(theirs, (tuple, list)):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(theirs, torch.Tensor):
        assert type(ours) is tt.Tensor
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 1e-6, strict=True)
    else:
        assert ours == theirs


@pytest.mark.parametrize("mask", MASKS)
def test_a_mask_is_made_without_a_loop(mask, monkeypatch):
    text = f"lambda b, h, q, k: {mask}"
    for dim in 3, 2, 1, 0:
        text = f"vmap({text}, {tuple(0 if i == dim else None for i in range(4))})"
    text += "(torch.arange(2), torch.arange(1), torch.arange(1, 5), torch.arange(5))"
    monkeypatch.delattr(_vmap, "_for_each_example")
    with TransformGetItemToIndex():
        assert_same(evaluate(tt, text), evaluate(torch, text))


@pytest.mark.parametrize("text", [each.strip() for each in CALLS.strip().replace("\n", ";").split(";")])
def test_a_call(text):
    try:
        expected = evaluate(torch, text)
    except (ValueError, IndexError, RuntimeError) as error:
        with pytest.raises(type(error)):
            evaluate(tt, text)
    else:
        assert_same(evaluate(tt, text), expected)


@pytest.mark.parametrize(("text", "cause"), [
    ("vmap(lambda v: v.add_(1))(x)", "in place"), ("vmap(lambda v: x[0].__iadd__(v))(x)", "in place"),
    ("vmap(lambda v: v.__setitem__(0, 1))(x)", "in place"), ("vmap(lambda v: torch.neg(v, out=x[0]))(x)", "in place"),
    ("vmap(lambda v: torch.nn.functional.relu(v, True))(x)", "in place"), ("vmap(abs, 0, 0, 'same')", "randomness"),
    ("vmap(torch.tensor)(x)", "values of a BatchedTensor"), ("vmap(torch.sum)(x[:0])", "empty batch"),
    ("[kept := [], vmap(lambda v: kept.append(v) or v)(x), kept[0] + 1]", "outlived"),
    ("vmap(lambda v: torch.full((2,), v.sum()))(x)", "values of a BatchedTensor"),
    ("vmap(lambda v: torch.tensor([v.sum(), v.sum()]))(x)", "values of a BatchedTensor"),
])
def test_what_is_lacking_is_named(text, cause):
    with pytest.raises(RuntimeError, match=cause):
        evaluate(tt, text)


def test_an_array_broadcasts_against_one_example():
    assert evaluate(tt, "vmap(lambda i: i + np.array([10, 20]))(left)").tolist() == [[10, 20], [11, 21]]
