"""Adjoints, diagonals, cross products, inverses and determinants, and the check that the decompositions share."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function, operation
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import require_same_dtype
from tinytensor._ops.linalg.systems import determinants, inverses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Int, Tensor


@operation(shape=shapes.as_written, any_dtype=True, view="always")
def adjoint(input: Tensor) -> Tensor:
    """The conjugate of each matrix's transpose, as `mH` is.

    >>> tt.adjoint(tt.tensor([[1j, 2]]))
    tensor([[0.-1.j],
            [2.-0.j]])
    """
    return input.mH


@function(namespace="linalg", shape=shapes.as_written, any_dtype=True, view="always")
def diagonal(A: Tensor, *, offset: Int = 0, dim1: Int = -2, dim2: Int = -1) -> Tensor:
    """A view of the diagonal of each matrix.

    >>> tt.linalg.diagonal(tt.tensor([[[1, 2], [3, 4]]]))
    tensor([[1, 4]])
    """
    return A.diagonal(offset, dim1, dim2)


def _refuse_bool(tensor: Tensor) -> None:
    if tensor.dtype is tt.bool:
        raise NotImplementedError("there is none of bool tensors; cast them first")


@operation(out="same dtype", shape=shapes.as_written)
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


@operation(shape=shapes.same_sizes())
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> tt.trace(tt.tensor([[1, 2], [3, 4]]))
    tensor(5)
    """
    _refuse_bool(input)
    if input.ndim != 2:
        raise RuntimeError(f"expected a matrix, got shape {tuple(input.shape)}")
    return input.diagonal().sum()


def read_matrices(matrices: Tensor, *, square: bool) -> Tensor:
    """A matrix, or a batch of them, of a dtype that LAPACK has."""
    if matrices.ndim < 2 or (square and matrices.size(-1) != matrices.size(-2)):
        raise RuntimeError(f"expected {'square ' if square else ''}matrices, got shape {tuple(matrices.shape)}")
    if matrices.itemsize < 4 or not (matrices.is_floating_point() or matrices.is_complex()):
        raise NotImplementedError(f"expected float32, float64 or a complex dtype, got {matrices.dtype}")
    return matrices


@operation(out="same dtype", shape=shapes.factorised)
def inverse(input: Tensor) -> Tensor:
    """The inverse of each square matrix. A singular one raises `linalg.LinAlgError`.

    >>> tt.inverse(tt.tensor([[1., 2.], [0., 1.]]))
    tensor([[ 1., -2.],
            [ 0.,  1.]])
    """
    return inverses(read_matrices(input, square=True))


@operation(shape=shapes.factorised)
def det(input: Tensor) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """
    return determinants(read_matrices(input, square=True))
