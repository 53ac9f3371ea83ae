"""Sums of products over any dims: `einsum` and `tensordot`."""

from tinytensor._core.annotations cimport Any, Out
from tinytensor._core.shape cimport as_tuple, same_sizes
from tinytensor._core.tensor cimport Tensor, shallow_copy
from tinytensor._interop.arrays cimport as_operand
from tinytensor._kernels.elements cimport is_float_type

from collections.abc import Sequence
from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.outputs import delivered
from tinytensor._ops.linalg.equations import cheapest_order, from_sublists, make_plan

function, _, _ = decorators(shape=shapes.as_written)


cdef enum:
    SHORT_DOT = 16
    MANY_PRODUCTS = 4096
    PIECE = 1 << 16
    LARGE_OPERAND = 1024  # with smaller ones the order of the products does not matter
    MOST_PLANS = 512

cdef dict plans = {}  # by the equation and the operands' outlines


cdef Tensor prepared(Tensor tensor, object preparation):
    squeezed, diagonals, summed, order, new_dims = <tuple>preparation
    if squeezed:
        tensor = tensor.squeeze(squeezed)
    for first, second in <tuple>diagonals:
        if tensor.size(first) != tensor.size(second):
            raise RuntimeError(f"a repeated subscript has sizes {tensor.size(first)} and {tensor.size(second)}")
        tensor = tensor.diagonal(0, first, second)
    if summed:
        tensor = tensor.sum(summed)
    if order:
        tensor = tensor.permute(order)
    for dim in <tuple>new_dims:
        tensor = tensor.unsqueeze(dim)
    return tensor


cdef Tensor sums_of_products(Tensor left, Tensor right):
    """Over the last dim, where vectors cannot run along that. In pieces, so that the products stay in the cache."""
    dtype = tt.float32 if left.itemsize == 2 else left.dtype
    step = max(PIECE // (left.count // left.sizes[left.rank - 1]), <Py_ssize_t>SHORT_DOT)
    (a, b), *others = zip(left.split(step, -1), right.split(step, -1), strict=True)
    totals = a.to(dtype) * b
    for a, b in others:
        totals.narrow(-1, 0, a.size(-1)).addcmul_(a, b)
    return totals.sum(-1).to(left.dtype)


cdef bint are_awkward_dots(Tensor left, Tensor right) except -1:
    """Whether they are many, and strided or short."""
    cdef int last = left.rank - 1
    return (last > 0 and left.count >= MANY_PRODUCTS and is_float_type(left.typenum) and left.typenum == right.typenum
            and same_sizes(left.sizes, right.sizes) and (left.strides[last] != 1 or left.sizes[last] < SHORT_DOT)
            and not left.is_meta)


cdef Tensor contract(Tensor left, Tensor right, int batch, int rows, int inner):
    """Multiply (*batch, *rows, *inner) by (*batch, *inner, *columns), given how many of the first three there are."""
    cdef int columns = right.rank - batch - inner
    cdef Tensor product
    if not same_sizes(left.sizes[batch + rows :], right.sizes[batch : batch + inner]):
        raise RuntimeError(f"cannot sum over sizes {as_tuple(left.sizes[batch + rows :])} and "
                           f"{as_tuple(right.sizes[batch : batch + inner])}")
    if inner == 1 and rows == columns == 0 and are_awkward_dots(left, right):
        return sums_of_products(left, right)
    if inner == 1 and rows <= 1 and columns <= 1:  # the usual case, which merges no dims
        product = (left if rows else left.unsqueeze(-2)).matmul(right if columns else right.unsqueeze(-1))
        product = product if columns else product.squeeze(-1)
        return product if rows else product.squeeze(batch)
    cdef tuple left_shape = as_tuple(left.sizes), right_shape = as_tuple(right.sizes)
    cdef tuple row_shape = left_shape[batch : batch + rows], column_shape = right_shape[batch + inner :]
    depth = prod(left_shape[batch + rows :])
    left = left.reshape(left_shape[:batch] + (prod(row_shape), depth))
    right = right.reshape(right_shape[:batch] + (depth, prod(column_shape)))
    product = left.matmul(right)
    return product.view(as_tuple(product.sizes[:batch]) + row_shape + column_shape)


cdef object outline_of(Tensor tensor):
    cdef int dim
    for dim in range(tensor.rank):
        if tensor.sizes[dim] == 1:
            return tuple([size == 1 for size in as_tuple(tensor.sizes)])
    return tensor.rank


cdef tuple plan_for(object equation, list tensors):
    cdef tuple key = (equation, *[outline_of(tensor) for tensor in tensors])
    plan = plans.get(key)
    if plan is None:
        if len(plans) >= MOST_PLANS:
            plans.clear()
        plan = plans[key] = make_plan(equation, key[1:])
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
    cdef list tensors = [shallow_copy(as_operand(item, "each item")) for item in given]
    if len(tensors) > 2 and max([tensor.numel() for tensor in tensors]) >= LARGE_OPERAND:
        equation, order = cheapest_order(equation, tuple([tensor.shape for tensor in tensors]))
        tensors = [tensors[place] for place in order]
    steps, finish = plan_for(equation, tensors)
    cdef Tensor left, right, result = tensors[0]
    cdef Py_ssize_t i
    for i, step in enumerate(<tuple>steps, 1):
        for_left, for_right, swapped, groups = <tuple>step
        left, right = prepared(result, for_left), prepared(tensors[i], for_right)
        if swapped:
            left, right = right, left
        result = left.mul(right) if groups is None else contract(left, right, groups[0], groups[1], groups[2])
    return prepared(result, finish)


cdef tuple paired_dims(object dims, int left_rank, int right_rank):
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
    of_left, of_right = paired_dims(dims, left.ndim, right.ndim)
    require_same_dtype(left, right, "the second operand")
    for dim, other in zip(of_left, of_right, strict=True):  # a size of 1 broadcasts
        if left.size(dim) != right.size(other) == 1:
            left = left.sum(dim, keepdim=True, dtype=left.dtype)
        elif right.size(other) != left.size(dim) == 1:
            right = right.sum(other, keepdim=True, dtype=right.dtype)
    rows = [dim for dim in range(left.ndim) if dim not in of_left]
    columns = [dim for dim in range(right.ndim) if dim not in of_right]
    left, right = left.permute(rows + of_left), right.permute(of_right + columns)
    return delivered(contract(left, right, 0, len(rows), len(of_left)), out)
