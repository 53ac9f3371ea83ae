"""Sums of products over any dims: `einsum` and `tensordot`."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.outputs import delivered
from tinytensor._interop.arrays import operand
from tinytensor._ops.linalg.equations import cheapest_order, from_sublists, make_plan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._ops.linalg.equations import Plan, Preparation
    from tinytensor._types import Out, Tensor

function, _, _ = decorators(shape=shapes.as_written)

_SHORT_DOT, _PIECE = 16, 1 << 16
_LARGE_OPERAND = 1024  # with smaller ones the order of the products does not matter
_MOST_PLANS = 512
_plans: dict[tuple[Any, ...], Plan] = {}  # by the equation and the operands' outlines


def _prepared(tensor: Tensor, preparation: Preparation) -> Tensor:
    squeezed, diagonals, summed, order, new_dims = preparation
    if squeezed:
        tensor = tensor.squeeze(squeezed)
    for first, second in diagonals:
        if tensor.size(first) != tensor.size(second):
            raise RuntimeError(f"a repeated subscript has sizes {tensor.size(first)} and {tensor.size(second)}")
        tensor = tensor.diagonal(0, first, second)
    if summed:
        tensor = tensor.sum(summed)
    if order:
        tensor = tensor.permute(order)
    for dim in new_dims:
        tensor = tensor.unsqueeze(dim)
    return tensor


def _sums_of_products(left: Tensor, right: Tensor) -> Tensor:
    """Over the last dim, where vectors cannot run along that. In pieces, so that the products stay in the cache."""
    if left.is_meta:
        return (left * right).sum(-1).to(left.dtype)
    dtype = tt.float32 if left.itemsize == 2 else left.dtype
    step = max(_PIECE // max(prod(left.shape[:-1]), 1), _SHORT_DOT)
    pieces = zip(left.split(step, -1), right.split(step, -1), strict=True)
    sums = [(a.to(dtype) * b).sum(-1) for a, b in pieces]
    return (tt.stack(sums).sum(0) if len(sums) > 1 else sums[0]).to(left.dtype)


def _contract(left: Tensor, right: Tensor, groups: tuple[int, int, int]) -> Tensor:
    """Multiply (*batch, *rows, *inner) by (*batch, *inner, *columns), given how many of the first three there are."""
    batch, rows, inner = groups
    left_shape, right_shape = tuple(left.shape), tuple(right.shape)
    inner_shape = left_shape[batch + rows :]
    if inner_shape != right_shape[batch : batch + inner]:
        raise RuntimeError(f"cannot sum over sizes {inner_shape} and {right_shape[batch : batch + inner]}")
    if len(left_shape) == len(right_shape) == batch + inner and batch and left.is_floating_point() and (
        inner == 1 and left_shape == right_shape and (left.stride(-1) != 1 or inner_shape[0] < _SHORT_DOT)
    ):
        return _sums_of_products(left, right)
    if rows == inner == 1 and len(right_shape) == batch + 2:
        return tt.matmul(left, right)
    depth, row_shape, column_shape = prod(inner_shape), left_shape[batch : batch + rows], right_shape[batch + inner :]
    product = tt.matmul(
        left.reshape(left_shape[:batch] + (prod(row_shape), depth)),
        right.reshape(right_shape[:batch] + (depth, prod(column_shape))),
    )
    return product.view(tuple(product.shape)[:batch] + row_shape + column_shape)


def _new_plan(key: tuple[Any, ...]) -> Plan:
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    plan = _plans[key] = make_plan(key[0], key[1:])
    return plan


@function(view="maybe", takes_frozen=True)
def einsum(*args: Any) -> Tensor:
    """Sum products of elements as an equation such as "bij,bjk->bik" says. One that only moves dims gives a view.

    The operands follow the equation, or come in one list. They may also alternate with lists of int subscripts.

    >>> tt.einsum("ij,j->i", tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """
    if len(args) < 2:
        raise ValueError("expected an equation and at least one operand")
    equation, given = args[0], args[1:]
    if not isinstance(equation, str):
        equation, given = from_sublists(args)
    elif len(given) == 1 and isinstance(given[0], (list, tuple)):
        given = tuple(given[0])
        if not given:
            raise ValueError("expected at least one operand, got an empty list")
    tensors = [operand(item) for item in given]
    if len(tensors) > 2 and max(tensor.numel() for tensor in tensors) >= _LARGE_OPERAND:
        equation, order = cheapest_order(equation, tuple(tensor.shape for tensor in tensors))
        tensors = [tensors[i] for i in order]
    key: tuple[Any, ...] = (equation,)
    for tensor in tensors:
        shape = tensor.shape
        key += (tuple([size == 1 for size in shape]) if 1 in shape else len(shape),)
    steps, finish = _plans.get(key) or _new_plan(key)
    result = tensors[0]
    for i, (for_left, for_right, swapped, groups) in enumerate(steps, 1):
        left, right = _prepared(result, for_left), _prepared(tensors[i], for_right)
        if swapped:
            left, right = right, left
        result = left.mul(right) if groups is None else _contract(left, right, groups)
    result = _prepared(result, finish)
    return result.detach() if result is tensors[0] else result


def _paired_dims(dims: Any, left_rank: int, right_rank: int) -> tuple[list[int], list[int]]:
    if tt.is_tensor(dims):
        dims = int(dims.item()) if dims.numel() == 1 else dims.tolist()
    if isinstance(dims, int):
        if not 0 <= dims <= min(left_rank, right_rank):
            raise RuntimeError(f"cannot sum over {dims} dims of tensors with {left_rank} and {right_rank}")
        return list(range(left_rank - dims, left_rank)), list(range(dims))
    if not isinstance(dims, (list, tuple)):
        raise RuntimeError(f"dims must be an int or two lists of dims, not {type(dims).__name__}")
    of_left, of_right = dims
    left = [checked_dim(dim, left_rank) for dim in of_left]
    right = [checked_dim(dim, right_rank) for dim in of_right]
    if not len(left) == len(right) == len(set(left)) == len(set(right)):
        raise RuntimeError(f"expected two equally long lists of distinct dims, got {left} and {right}")
    return left, right


@function()
def tensordot(a: Tensor, b: Tensor, dims: int | Sequence[Sequence[int]] | Tensor = 2, out: Out = None) -> Tensor:
    """Sum products over the last `dims` dims of `a` and the first of `b`, or over two lists of dims.

    >>> tt.tensordot(tt.ones(2, 3, 4), tt.ones(3, 4, 5), dims=2).shape
    tinytensor.Size([2, 5])
    """
    left, right = a, b
    of_left, of_right = _paired_dims(dims, left.ndim, right.ndim)
    require_same_dtype(left, right, "the second operand")
    for dim, other in zip(of_left, of_right, strict=True):  # a size of 1 broadcasts
        if left.size(dim) != right.size(other) == 1:
            left = left.sum(dim, keepdim=True, dtype=left.dtype)
        elif right.size(other) != left.size(dim) == 1:
            right = right.sum(other, keepdim=True, dtype=right.dtype)
    rows = [dim for dim in range(left.ndim) if dim not in of_left]
    columns = [dim for dim in range(right.ndim) if dim not in of_right]
    left, right = left.permute(rows + of_left), right.permute(of_right + columns)
    return delivered(_contract(left, right, (0, len(rows), len(of_left))), out)
