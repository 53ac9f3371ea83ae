"""Searching, sorting and sets."""

from typing import Literal, NamedTuple

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.array_api._arguments import Operand, picklable, promoted, read_array


@picklable
class UniqueAll(NamedTuple):
    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


@picklable
class UniqueCounts(NamedTuple):
    values: Tensor
    counts: Tensor


@picklable
class UniqueInverse(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def argmax(x: Tensor, /, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    """The position of the first largest element along `axis`, or in the flattened tensor.

    >>> xp.argmax(xp.asarray([5, 7, 6]))
    tensor(1)
    """
    return tt.argmax(x, axis, keepdims)


def argmin(x: Tensor, /, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    """The position of the first smallest element along `axis`, or in the flattened tensor.

    >>> xp.argmin(xp.asarray([5, 7, 6]))
    tensor(0)
    """
    return tt.argmin(x, axis, keepdims)


def nonzero(x: Tensor, /) -> tuple[Tensor, ...]:
    """The coordinates of the non-zero elements, as a tensor for each axis.

    >>> xp.nonzero(xp.asarray([5, 0, 6]))
    (tensor([0, 2]),)
    """
    if read_array(x).ndim == 0:
        raise ValueError("a 0-d tensor has no coordinates")
    return tt.nonzero(x, as_tuple=True)


def searchsorted(
    x1: Tensor, x2: Tensor | float, /, *, side: Literal["left", "right"] = "left", sorter: Tensor | None = None
) -> Tensor:
    """Where each of `x2` would go into the sorted vector `x1`. `sorter` holds the indices that sort `x1`.

    >>> xp.searchsorted(xp.asarray([1, 3, 5]), 4)
    tensor(2)
    """
    order = None if sorter is None else read_array(sorter).long()
    return tt.searchsorted(*promoted(x1, x2), side=side, sorter=order)


def where(condition: Tensor, x1: Operand, x2: Operand, /) -> Tensor:
    """`x1` where `condition` holds, and `x2` elsewhere.

    >>> xp.where(xp.asarray([True, False]), xp.asarray([1, 2]), 0)
    tensor([1, 0])
    """
    if isinstance(x1, Tensor) or isinstance(x2, Tensor):
        x1, x2 = promoted(x1, x2)
    return tt.where(condition, x1, x2)


def argsort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """The indices that put each line along `axis` in order. The sort is always stable.

    >>> xp.argsort(xp.asarray([7, 5, 6]))
    tensor([1, 2, 0])
    """
    return tt.argsort(x, axis, descending, stable=stable)


def sort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """A copy with each line along `axis` in order. The sort is always stable.

    >>> xp.sort(xp.asarray([7, 5, 6]))
    tensor([5, 6, 7])
    """
    return tt.sort(x, axis, descending, stable=stable).values


def isin(x1: Tensor | int, x2: Tensor | int, /, *, invert: bool = False) -> Tensor:
    """Whether each element of `x1` is among `x2`, or with `invert` is not.

    >>> xp.isin(xp.arange(2), xp.asarray([1, 5]))
    tensor([False,  True])
    """
    return tt.isin(*promoted(x1, x2), invert=invert)


def _unique(x: Tensor, with_inverse: bool) -> tuple[Tensor, ...]:
    """The values, the inverse if wanted, and the counts. `tt.unique` takes complex numbers only as pairs."""
    if not read_array(x).is_complex():
        return tuple(tt.unique(x, True, with_inverse, True))
    pairs, *others = tt.unique(tt.view_as_real(x.reshape(-1)), True, with_inverse, True, 0)
    return tt.view_as_complex(pairs), *others


def unique_all(x: Tensor, /) -> UniqueAll:
    """The distinct elements, where each first occurs, where each element is among them, and their counts.

    >>> xp.unique_all(xp.asarray([7, 5, 7])).indices
    tensor([1, 0])
    """
    values, inverse, counts = _unique(x, True)
    indices = tt.full_like(counts, x.numel()).scatter_reduce_(0, inverse.view(-1), tt.arange(x.numel()), "amin")
    return UniqueAll(values, indices, inverse.view(x.shape), counts)


def unique_counts(x: Tensor, /) -> UniqueCounts:
    """The distinct elements, and how often each occurs.

    >>> xp.unique_counts(xp.asarray([7, 5, 7])).counts
    tensor([1, 2])
    """
    return UniqueCounts(*_unique(x, False))


def unique_inverse(x: Tensor, /) -> UniqueInverse:
    """The distinct elements, and where each element of `x` is among them.

    >>> xp.unique_inverse(xp.asarray([7, 5, 7])).inverse_indices
    tensor([1, 0, 1])
    """
    values, inverse, _ = _unique(x, True)
    return UniqueInverse(values, inverse.view(x.shape))


def unique_values(x: Tensor, /) -> Tensor:
    """The distinct elements, in order. Each NaN counts as distinct.

    >>> xp.unique_values(xp.asarray([7, 5, 7]))
    tensor([5, 7])
    """
    return _unique(x, False)[0]
