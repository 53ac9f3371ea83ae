"""The less used products, and systems of tensors."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype, widened
from tinytensor._interop.arrays import operand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinytensor._types import Flag, Int, Ints, Tensor, Value

function, method, operation = decorators(shape=shapes.same_sizes())


def _check_ranks(*given: tuple[Tensor, int]) -> None:
    if any(tensor.ndim != rank for tensor, rank in given):
        raise RuntimeError(f"expected {[rank for _, rank in given]} dims; got {[tensor.ndim for tensor, _ in given]}")


@operation(out="same dtype")
def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
    """`beta * input + alpha * (batch1 @ batch2).sum(0)`.

    >>> tt.addbmm(tt.ones(1, 1), tt.ones(3, 1, 2), tt.ones(3, 2, 1))
    tensor([[7.]])
    """
    _check_ranks((batch1, 3), (batch2, 3))
    if batch1.shape[::2] != batch2.shape[:2]:
        raise RuntimeError(f"cannot multiply shapes {tuple(batch1.shape)} and {tuple(batch2.shape)}")
    return input.addmm(batch1.transpose(0, 1).flatten(1), batch2.flatten(0, 1), beta=beta, alpha=alpha)


@method(borrows=True)
def addbmm_(self: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
    """`addbmm`, in place. A tensor that had to be broadcast grows to the result's shape.

    >>> tt.ones(1).addbmm_(tt.ones(3, 1, 2), tt.ones(3, 2, 1))
    tensor([[7.]])
    """
    result = addbmm(self, batch1, batch2, beta=beta, alpha=alpha)
    if self.shape == result.shape:
        return self.copy_(result)
    self.detach().resize_(result.shape).copy_(result)  # so that a refusal leaves the shape as it was
    return self.resize_(result.shape)


@operation(out="same dtype", inplace="values")
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
    """`beta * input + alpha * mat @ vec`.

    >>> tt.addmv(tt.ones(2), tt.eye(2), tt.tensor([1., 2.]))
    tensor([2., 3.])
    """
    _check_ranks((mat, 2), (vec, 1))
    return input.unsqueeze(-1).addmm(mat, vec.unsqueeze(1), beta=beta, alpha=alpha).squeeze(1)


@operation(out="cast", inplace="values")
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`. With a `beta` of 0, `input` is not read.

    >>> tt.addr(tt.ones(1, 2), tt.tensor([2.]), tt.tensor([1., 2.]))
    tensor([[3., 5.]])
    """
    dtype = tt.promote_types(input.dtype, tt.result_type(vec1, vec2))
    products = widened(vec1.to(dtype)).outer(vec2.to(dtype))
    given, result = input.to(dtype).expand(products.shape), products.new_zeros(())
    if beta != 0:
        result = result.add(given, alpha=beta)
    return result.add(products, alpha=alpha).to(dtype)


@operation(out="same dtype")
def inner(input: Tensor, other: Tensor) -> Tensor:
    """The dot product of each vector along the last dim of one tensor with each of the other.

    >>> tt.inner(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """
    if input.ndim == 0 or other.ndim == 0:
        return input * other
    if input.size(-1) != other.size(-1):
        raise RuntimeError(f"the last dims must be equally long; got {input.size(-1)} and {other.size(-1)}")
    return tt.tensordot(input, other, [[-1], [-1]])


@operation(out="same dtype")
def vdot(input: Tensor, other: Tensor) -> Tensor:
    """`dot`, with the first vector conjugated.

    >>> tt.vdot(tt.tensor([1j]), tt.tensor([1j]))
    tensor(1.+0.j)
    """
    return input.conj_physical().dot(other)


@function(out="same dtype", namespace="linalg")
def vecdot(x: Tensor, y: Tensor, *, dim: Int = -1) -> Tensor:
    """`vdot` of the vectors along `dim` of two tensors that broadcast.

    >>> tt.linalg.vecdot(tt.tensor([[1., 2.], [3., 4.]]), tt.tensor([1., 10.]))
    tensor([21., 43.])
    """
    require_same_dtype(x, y, "y")
    if not (x.is_floating_point() or x.is_complex()):
        raise RuntimeError(f"expected a float or complex dtype, got {x.dtype}")
    return (widened(x).conj_physical() * y).sum(dim).to(x.dtype)


@operation(out="cast", shape=shapes.as_written)
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: a copy of `other` for each element of `input`, and scaled by that.

    >>> tt.kron(tt.tensor([1, 10]), tt.tensor([1, 2]))
    tensor([ 1,  2, 10, 20])
    """
    rank = max(input.ndim, other.ndim)
    outer, inner = ((1,) * (rank - each.ndim) + tuple(each.shape) for each in (input, other))
    left = input.reshape([size for each in outer for size in (each, 1)])
    right = other.reshape([size for each in inner for size in (1, each)])
    return (left * right).reshape([a * b for a, b in zip(outer, inner, strict=True)]).contiguous()


@function(name="cross", out="same dtype", namespace="linalg", shape=shapes.as_written)
def linalg_cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross product of the vectors along `dim`.

    >>> tt.linalg.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0]))
    tensor([0, 0, 1])
    """
    return input.cross(other, dim)


@function(out="same dtype", namespace="linalg")
def multi_dot(tensors: Sequence[Tensor]) -> Tensor:
    """The product of a chain of matrices, whose ends may be vectors. The longest shared dim is summed first.

    >>> tt.linalg.multi_dot([tt.ones(2), tt.eye(2), tt.ones(2)])
    tensor(2.)
    """
    chain = [operand(item) for item in (tensors.unbind() if isinstance(tensors, tt.Tensor) else tensors)]
    ranks = [item.ndim for item in chain]
    if len(chain) < 2 or not {ranks[0], ranks[-1]} <= {1, 2} or not set(ranks[1:-1]) <= {2}:
        raise RuntimeError(f"expected two matrices or more, of which the ends may be vectors; got {ranks} dims")
    while len(chain) > 1:
        i = max(range(1, len(chain)), key=lambda i: len(chain[i]))
        chain[i - 1 : i + 1] = [chain[i - 1] @ chain[i]]
    return chain[0]


@function(out="same dtype", namespace="linalg", shape=shapes.as_written)
def tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    """The inverse for `tensordot` over `ind` dims.

    >>> tt.linalg.tensorinv(tt.eye(6).view(6, 2, 3), 1).shape
    tinytensor.Size([2, 3, 6])
    """
    first, last = input.shape[:ind], input.shape[ind:]
    if ind < 1 or prod(first) != prod(last):
        raise RuntimeError(f"the first {ind} dims of {tuple(input.shape)} must hold as many elements as the rest")
    return input.reshape(prod(first), prod(last)).inverse().reshape(last + first)


@function(out="same dtype", namespace="linalg", shape=shapes.as_written)
def tensorsolve(input: Tensor, other: Tensor, dims: Ints | None = None) -> Tensor:
    """The X of `tensordot(input, X, X.ndim) == other`. Any `dims` of `input` are first moved to its end.

    >>> tt.linalg.tensorsolve(tt.eye(2).view(2, 1, 2) * 2, tt.ones(2))
    tensor([[0.5000, 0.5000]])
    """
    system = input if dims is None else input.movedim(dims, [*range(-min(len(dims), input.ndim), 0)])
    shape, count = system.shape[other.ndim :], other.numel()
    if not prod(shape) == prod(system.shape[: other.ndim]) == count:
        raise RuntimeError(f"shapes {tuple(system.shape)} and {tuple(other.shape)} do not make a square system")
    return tt.linalg.solve(system.reshape(count, count), other.flatten()).reshape(shape)


def _powers(x: Tensor, count: int) -> Tensor:
    factors = x.unsqueeze(-1).expand(*x.shape, max(count - 1, 0))
    return tt.cat([x.new_ones(*x.shape, min(count, 1)), factors], -1).cumprod(-1)


@function(name="vander", namespace="linalg", shape=shapes.as_written)
def linalg_vander(x: Tensor, *, N: int | None = None) -> Tensor:
    """The first `N` powers of each element, from the 0th, along a new last dim.

    >>> tt.linalg.vander(tt.tensor([2, 3]), N=3)
    tensor([[1, 2, 4],
            [1, 3, 9]])
    """
    x = tt.atleast_1d(x)
    count = x.size(-1) if N is None else N
    if count < 2 or x.dtype in (tt.bool, tt.float16, tt.bfloat16):
        raise RuntimeError(f"expected an N above 1, and neither bools nor a half type; got {count} and {x.dtype}")
    return _powers(x, count)


@function(shape=shapes.as_written)
def vander(x: Tensor, N: int | None = None, increasing: Flag = False) -> Tensor:
    """`linalg.vander` of a vector, by default from the highest power down.

    >>> tt.vander(tt.tensor([2, 3]), 3)
    tensor([[4, 2, 1],
            [9, 3, 1]])
    """
    _check_ranks((x, 1))
    powers = _powers(x, len(x) if N is None else N)
    return powers if increasing else powers.flip(1)
