"""Norms of vectors and matrices, condition numbers and ranks."""

from __future__ import annotations

from math import inf

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import widened
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._ops.linalg.decompositions import finite
from tinytensor._ops.linalg.matrices import read_matrices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Axes, DType, Flag, Int, Ints, Tensor

function, _, operation = decorators(shape=shapes.same_sizes())


def _read_normed(tensor: Tensor, dtype: DType | None) -> Tensor:
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise RuntimeError(f"expected a float or complex dtype, got {tensor.dtype}")
    if dtype is None:
        return tensor
    wider = tensor.to(dtype)
    if wider.is_complex() != tensor.is_complex() or tt.promote_types(tensor.dtype, dtype) is not wider.dtype:
        raise RuntimeError(f"dtype must be {tensor.dtype} or a wider one of its kind; got {wider.dtype}")
    return wider


@function(out="same dtype", namespace="linalg", synonyms={"input": "x"})
def vector_norm(
    x: Tensor, ord: float = 2, dim: Axes = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    """The `ord`-norm of the elements along `dim`, by default of all. `input` is another name for `x`.

    >>> tt.linalg.vector_norm(tt.tensor([[3., 4.], [0., -2.]]), dim=1)
    tensor([5., 2.])
    """
    if isinstance(ord, str) or ord is None:
        raise TypeError(f"expected a number for ord; got {ord!r}")
    return _read_normed(x, dtype).norm(ord, dim, bool(keepdim))


def _matrix_norm(np: Any, a: Any, ord: float | str) -> Any:
    if ord in ("nuc", 2, -2):
        values = np.linalg.svd(finite(np, a), compute_uv=False)
    else:
        values = abs(a).sum(-2 if ord in (1, -1) else -1)
    if isinstance(ord, str):
        return values.sum(-1)
    if ord < 0 and values.shape[-1] == 0:
        raise IndexError(f"ord={ord} takes a minimum, and the matrix is empty")
    return values.max(-1, initial=0) if ord > 0 else values.min(-1)


@function(out="same dtype", namespace="linalg")
def norm(
    input: Tensor, ord: float | str | None = None, dim: Axes = None, keepdim: bool = False, *,
    dtype: DType | None = None,
) -> Tensor:
    """A vector norm along one dim, or a matrix norm over two. Without `ord` and `dim`, the 2-norm of all elements.

    >>> x = tt.tensor([[1., -2.], [2., 4.]])
    >>> tt.linalg.norm(x), tt.linalg.norm(x, ord=1)
    (tensor(5.), tensor(6.))
    """
    tensor, dims, keepdim = _read_normed(input, dtype), dim, bool(keepdim)
    if dims is None and ord is None:
        return tensor.norm(2, None, keepdim)
    dims = tuple(range(tensor.ndim)) if dims is None else dims if isinstance(dims, (tuple, list)) else (dims,)
    if len(dims) != 2 and (len(dims) != 1 or isinstance(ord, str)):
        raise RuntimeError(f"there is no norm with ord={ord!r} over {len(dims)} dims")
    if len(dims) == 1 or ord is None or ord == "fro":
        return tensor.norm(2 if ord is None or ord == "fro" else ord, dims, keepdim)
    if tensor.ndim < 2 or ord not in ("nuc", 1, -1, 2, -2, inf, -inf):
        raise RuntimeError(f"shape {tuple(tensor.shape)} has no matrix norm with ord={ord!r}")
    dims = [checked_dim(dim, tensor.ndim) for dim in dims]
    matrix = tensor.movedim(dims, (-2, -1))
    if tensor.itemsize == 2 and ord not in ("nuc", 2, -2):
        result: Tensor = in_numpy(_matrix_norm, matrix.float(), ord).to(tensor.dtype)
    else:
        copies = 4 if ord in ("nuc", 2, -2) else None
        result = in_numpy(_matrix_norm, read_matrices(matrix, square=False), ord, blas_copies=copies)
    return result.unsqueeze(min(dims)).unsqueeze(max(dims)) if keepdim else result


@function(out="same dtype", namespace="linalg")
def matrix_norm(
    input: Tensor, ord: float | str = "fro", dim: Ints = (-2, -1), keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    """The norm of each matrix. `ord` is "fro", "nuc", or 1, 2 or inf, which may be negated to take a minimum.

    >>> tt.linalg.matrix_norm(tt.tensor([[1., -2.], [2., 4.]]), "fro")
    tensor(5.)
    """
    if input.ndim < 2 or len(dim) != 2:
        raise RuntimeError(f"expected matrices and two dims; got shape {tuple(input.shape)} and {dim}")
    return norm(input, ord, dim, keepdim, dtype=dtype)


@function(out="same dtype", namespace="linalg")
def cond(input: Tensor, p: float | str | None = None) -> Tensor:
    """The `matrix_norm` of each matrix times that of its inverse; by default the 2-norm.

    >>> tt.linalg.cond(tt.tensor([[4., 0.], [0., 0.5]]))
    tensor(8.)
    """
    by_values = p in (None, 2, -2)
    if read_matrices(input, square=not by_values).numel() == 0:
        return input.real.new_zeros(input.shape[:-2])
    if p is not None and not by_values:
        inverse = tt.linalg.inv_ex(input).inverse
        unbounded = ~inverse.isfinite().all((-2, -1))
        inverse.masked_fill_(unbounded[..., None, None], 0)
        return (matrix_norm(input, p) * matrix_norm(inverse, p)).masked_fill_(unbounded, inf)
    values = tt.linalg.svdvals(input)
    return values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]


@function(out="cast", namespace="linalg")
def matrix_rank(
    input: Tensor, tol: float | Tensor | None = None, hermitian: Flag = False, *, atol: float | Tensor | None = None,
    rtol: float | Tensor | None = None,
) -> Tensor:
    """How many singular values of each matrix exceed both `atol`, or `tol`, and `rtol` times the largest.

    >>> tt.linalg.matrix_rank(tt.ones(3, 3))
    tensor(1)
    """
    if tol is not None and (atol is not None or rtol is not None):
        raise TypeError("tol is another name for atol, and goes with neither atol nor rtol")
    if read_matrices(input, square=hermitian).numel() == 0:
        return tt.zeros(input.shape[:-2], dtype=tt.int64)
    values = tt.linalg.eigvalsh(input).abs() if hermitian else tt.linalg.svdvals(input)
    least = tt.as_tensor(tol if tol is not None else atol if atol is not None else 0, tt.float64)
    if tol is not None:
        rtol = 0.0
    elif rtol is None:  # the default applies only where there is no positive atol
        rtol = (least <= 0).double() * (tt.finfo(values.dtype).eps * max(input.shape[-2:]))
    return (values > least.maximum(values.amax(-1).double() * rtol).unsqueeze(-1)).sum(-1)


@operation()
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    """The `p`-norm of all the differences.

    >>> tt.dist(tt.zeros(2), tt.tensor([3., 4.]))
    tensor(5.)
    """
    return vector_norm(input - other, p)


@operation(out="same dtype", inplace="values")
def renorm(input: Tensor, p: float, dim: Int, maxnorm: float) -> Tensor:
    """Scale down each slice along `dim` whose `p`-norm is above `maxnorm`, to that norm.

    >>> tt.renorm(tt.tensor([[3., 4.], [0., 0.5]]), 2, 0, 1)
    tensor([[0.6000, 0.8000],
            [0.0000, 0.5000]])
    """
    if input.ndim < 2 or not p > 0 or not maxnorm >= 0:
        raise RuntimeError(f"expected two dims or more, p > 0 and maxnorm >= 0; got {input.ndim}, {p} and {maxnorm}")
    dim = checked_dim(dim, input.ndim)
    lengths = vector_norm(widened(input), p, [other for other in range(input.ndim) if other != dim], True)
    return (input * (maxnorm / (lengths + 1e-7)).where(lengths > maxnorm, 1)).to(input.dtype)
