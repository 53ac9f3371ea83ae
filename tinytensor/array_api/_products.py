"""The products that both the main namespace and `linalg` hold."""

from collections.abc import Sequence

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.array_api._arguments import promoted, read_array, vectors_last


def matmul(x1: Tensor, x2: Tensor, /) -> Tensor:
    """The matrix product, with the leading dims broadcast.

    >>> xp.matmul(xp.ones((1, 3)), xp.ones((3, 2)))
    tensor([[3., 3.]])
    """
    return tt.matmul(*promoted(x1, x2))


def matrix_transpose(x: Tensor, /) -> Tensor:
    """A view with the last two axes swapped.

    >>> xp.matrix_transpose(xp.ones((2, 1)))
    tensor([[1., 1.]])
    """
    if read_array(x).ndim < 2:
        raise ValueError(f"expected at least 2 dims, got {x.ndim}")
    return x.mT


def tensordot(x1: Tensor, x2: Tensor, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Tensor:
    """Sum products over the last `axes` axes of `x1` and the first of `x2`, or over two lists of axes.

    >>> xp.tensordot(xp.ones((2, 3)), xp.ones((2, 3)))
    tensor(6.)
    """
    return tt.tensordot(*promoted(x1, x2), axes)


def vecdot(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    """The dot product of the vectors along `axis`, with `x1` conjugated.

    >>> xp.vecdot(xp.asarray([1, 2]), xp.asarray([3, 4]))
    tensor(11)
    """
    first, second = vectors_last(x1, x2, axis)
    return tt.sum(tt.conj_physical(first) * second, -1, dtype=first.dtype)
