"""Functions of matrices that are put together from products, views and NumPy's linear algebra."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.declaring import function, operation
from tinytensor._engine.outputs import delivered
from tinytensor._interop.arrays import operand
from tinytensor._ops.linalg.equations import cheapest_order, from_sublists, make_plan
from tinytensor._ops.linalg.systems import determinants, inverses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._ops.linalg.equations import Plan, Preparation
    from tinytensor._types import Out, Tensor

_SHORT_DOT, _PIECE = 16, 1 << 16
_LARGE_OPERAND = 1024  # with smaller ones the order of the products does not matter
_MOST_PLANS = 512
_plans: dict[tuple[Any, ...], Plan] = {}  # by the equation and the operands' outlines

_MOST_DIFFERENCES = 1 << 18  # that `cdist` holds at a time
# Below these a squared distance from a product is not trusted: too many of its digits have cancelled, or underflowed.
_LEAST_SQUARE_SHARE, _LEAST_SQUARE = 2.0**-9, 1e-30
# From how many rows on `cdist` uses a product.
_PRODUCT_ROWS = {
    "use_mm_for_euclid_dist_if_necessary": 26, "use_mm_for_euclid_dist": 0, "donot_use_mm_for_euclid_dist": None,
}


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
    """Over the last dim, where vectors cannot run along that. A piece at a time, so that the products stay in the
    cache.
    """
    dtype, step = tt.float32 if left.itemsize == 2 else left.dtype, max(_PIECE // max(prod(left.shape[:-1]), 1),
                                                                        _SHORT_DOT)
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


@function()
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


def _refuse_bool(tensor: Tensor) -> None:
    if tensor.dtype is tt.bool:
        raise NotImplementedError("there is none of bool tensors; cast them first")


@operation(out="same dtype")
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """The cross product of the vectors along `dim`, by default the first dim of size 3. The others broadcast.

    >>> tt.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0]), dim=0)
    tensor([0, 0, 1])
    """
    left, right = input, other
    if dim is None and 3 not in left.shape:
        raise RuntimeError(f"shape {tuple(left.shape)} has no dim of size 3")
    dim = left.shape.index(3) if dim is None else checked_dim(dim, left.ndim)
    if left.ndim != right.ndim or not left.size(dim) == right.size(dim) == 3:
        shapes = f"{tuple(left.shape)} and {tuple(right.shape)}"
        raise RuntimeError(f"expected as many dims on each side, and size 3 at dim {dim}; got {shapes}")
    require_same_dtype(left, right, "the second operand")
    _refuse_bool(left)
    (a, b, c), (x, y, z) = left.unbind(dim), right.unbind(dim)
    parts = b.mul(z).sub_(c.mul(y)), c.mul(x).sub_(a.mul(z)), a.mul(y).sub_(b.mul(x))
    return tt.stack(parts, dim)


@operation()
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> tt.trace(tt.tensor([[1, 2], [3, 4]]))
    tensor(5)
    """
    _refuse_bool(input)
    if input.ndim != 2:
        raise RuntimeError(f"expected a matrix, got shape {tuple(input.shape)}")
    return input.diagonal().sum()


def _distances_by_product(left: Tensor, right: Tensor) -> Tensor:
    """|a|² - 2ab + |b|², about the points' centre. Where those terms cancel or overflow, the difference itself."""
    centre = right.mean(-2, keepdim=True).nan_to_num_(0, 0, 0)
    a, b = left.sub(centre), right.sub(centre)
    lengths = a.mul(a).sum(-1, keepdim=True).add(b.mul(b).sum(-1).unsqueeze(-2))
    squares = tt.matmul(a.mul_(-2), b.mT).add_(lengths)
    doubtful = squares.gt(lengths.mul_(_LEAST_SQUARE_SHARE).add_(_LEAST_SQUARE)).logical_not_().nonzero()
    distances = squares.sqrt_()
    left, right = (side.expand(*distances.shape[:-2], -1, -1) for side in (left, right))
    for pairs in doubtful.split(max(_MOST_DIFFERENCES // left.size(-1), 1)):
        *batch, rows, columns = pairs.unbind(1)
        distances[*batch, rows, columns] = left[*batch, rows].sub_(right[*batch, columns]).norm(2, -1)
    return distances


@function()
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Tensor:
    """The `p`-norm distance between each row of `x1` and each row of `x2`. Batch dims broadcast.

    For `p=2` and more than 25 rows it uses a matrix product, as `compute_mode` allows. That is faster, and keeps
    about four digits in float32.

    >>> tt.cdist(tt.tensor([[0., 0.]]), tt.tensor([[3., 4.], [0., 1.]]))
    tensor([[5., 1.]])
    """
    if compute_mode not in _PRODUCT_ROWS:
        raise ValueError(f"compute_mode must be one of {list(_PRODUCT_ROWS)}; got {compute_mode!r}")
    left, right = x1, x2
    if min(left.ndim, right.ndim) < 2 or left.size(-1) != right.size(-1):
        shapes = f"{tuple(left.shape)} and {tuple(right.shape)}"
        raise RuntimeError(f"expected matrices with equally long rows, got shapes {shapes}")
    if not (left.is_floating_point() and right.is_floating_point() and p >= 0):
        raise RuntimeError(f"expected floats and p >= 0; got {left.dtype}, {right.dtype} and p={p}")
    shape = (*tt.broadcast_shapes(left.shape[:-2], right.shape[:-2]), left.size(-2), right.size(-2))
    if not (left.numel() and right.numel()):
        return left.new_zeros(shape)
    require_same_dtype(left, right, "the second operand")
    product_rows = _PRODUCT_ROWS[compute_mode]
    if p == 2 and product_rows is not None and max(shape[-2:]) >= product_rows:
        wide = tt.float32 if left.itemsize == 2 else left.dtype
        return _distances_by_product(left.to(wide), right.to(wide)).to(left.dtype)
    if left.itemsize == 2:
        raise NotImplementedError(f"expected float32 or float64, got {left.dtype}")
    rows = max(_MOST_DIFFERENCES // (prod(shape[:-2]) * shape[-1] * left.size(-1)), 1)
    right = right.unsqueeze(-3)
    return tt.cat([part.unsqueeze(-2).sub(right).norm(p, -1) for part in left.split(rows, -2)], -2)


def read_matrices(matrices: Tensor, *, square: bool) -> Tensor:
    """A matrix, or a batch of them, of a dtype that LAPACK has."""
    if matrices.ndim < 2 or (square and matrices.size(-1) != matrices.size(-2)):
        raise RuntimeError(f"expected {'square ' * square}matrices, got shape {tuple(matrices.shape)}")
    if matrices.itemsize < 4 or not (matrices.is_floating_point() or matrices.is_complex()):
        raise NotImplementedError(f"expected float32, float64 or a complex dtype, got {matrices.dtype}")
    return matrices


@operation(out="same dtype")
def inverse(input: Tensor) -> Tensor:
    """The inverse of each square matrix. A singular one raises `linalg.LinAlgError`.

    >>> tt.inverse(tt.tensor([[1., 2.], [0., 1.]]))
    tensor([[ 1., -2.],
            [ 0.,  1.]])
    """
    return inverses(read_matrices(input, square=True))


@operation()
def det(input: Tensor) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """
    return determinants(read_matrices(input, square=True))
