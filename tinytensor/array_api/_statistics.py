"""Reductions, running totals and differences. Each row of a table ends with its example's result."""

from collections.abc import Callable
from typing import Protocol

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.array_api._arguments import Axes, DType, described, read_array, reduce_over, sole_axis
from tinytensor.array_api._dtypes import isdtype

_EXAMPLE = "xp.asarray([2.0, 4.0])"


class _Reduction(Protocol):
    def __call__(self, x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor: ...


class _Total(Protocol):
    def __call__(
        self, x: Tensor, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False
    ) -> Tensor: ...


class _Spread(Protocol):
    def __call__(
        self, x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
    ) -> Tensor: ...


class _Scan(Protocol):
    def __call__(
        self, x: Tensor, /, *, axis: int | None = None, dtype: DType | None = None, include_initial: bool = False
    ) -> Tensor: ...


def _total_dtype(x: Tensor, dtype: DType | None) -> DType | None:
    """Unsigned integers add up in uint64, where PyTorch uses int64."""
    return tt.uint64 if dtype is None and isdtype(x.dtype, "unsigned integer") else dtype


def _reduction(name: str, compute: Callable[..., Tensor], summary: str, result: str) -> _Reduction:
    def function(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
        return reduce_over(compute, x, axis, keepdims)

    return described(function, name, summary, _EXAMPLE, result)


def _total(name: str, compute: Callable[..., Tensor], summary: str, result: str) -> _Total:
    def function(x: Tensor, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False) -> Tensor:
        return reduce_over(lambda a, dims: compute(a, dims, dtype=_total_dtype(a, dtype)), x, axis, keepdims)

    return described(function, name, summary, _EXAMPLE, result)


def _spread(name: str, compute: Callable[..., Tensor], summary: str, result: str) -> _Spread:
    def function(x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False) -> Tensor:
        return reduce_over(lambda a, dims: compute(a, dims, correction=correction), x, axis, keepdims)

    return described(function, name, summary, _EXAMPLE, result)


def _scan(name: str, compute: Callable[..., Tensor], initial: int, summary: str, result: str) -> _Scan:
    def function(
        x: Tensor, /, *, axis: int | None = None, dtype: DType | None = None, include_initial: bool = False
    ) -> Tensor:
        x = tt.atleast_1d(read_array(x))
        dim = sole_axis(x, axis)
        totals = compute(x, dim, dtype=_total_dtype(x, dtype))
        if not include_initial:
            return totals
        return tt.cat([totals.new_full((*x.shape[:dim], 1, *x.shape[dim + 1 :]), initial), totals], dim)

    return described(function, name, summary, _EXAMPLE, result)


def _product(x: Tensor, dims: tuple[int, ...], dtype: DType | None) -> Tensor:
    """PyTorch's takes one dim at a time."""
    for dim in sorted(dims, reverse=True):
        x = tt.prod(x, dim, dtype=dtype)
    return x


def _all(x: Tensor, dims: tuple[int, ...]) -> Tensor:
    return tt.all(x, dims).bool()  # PyTorch's answers uint8 in uint8


def _any(x: Tensor, dims: tuple[int, ...]) -> Tensor:
    return tt.any(x, dims).bool()


all = _reduction("all", _all, "Whether every element over `axis` is non-zero.", "tensor(True)")
any = _reduction("any", _any, "Whether some element over `axis` is non-zero.", "tensor(True)")
count_nonzero = _reduction("count_nonzero", tt.count_nonzero, "How many over `axis` are non-zero.", "tensor(2)")
max = _reduction("max", tt.amax, "The largest element over `axis`. NaN wins.", "tensor(4.)")
mean = _reduction("mean", tt.mean, "The mean over `axis`.", "tensor(3.)")
min = _reduction("min", tt.amin, "The smallest element over `axis`. NaN wins.", "tensor(2.)")
prod = _total("prod", _product, "The product over `axis`. Integers widen to 64 bits.", "tensor(8.)")
sum = _total("sum", tt.sum, "The sum over `axis`. Integers widen to 64 bits.", "tensor(6.)")
std = _spread("std", tt.std, "The square root of `var`.", "tensor(1.)")
var = _spread("var", tt.var, "The variance over `axis`, divided by the count less `correction`.", "tensor(1.)")
cumulative_prod = _scan("cumulative_prod", tt.cumprod, 1, "The running product along `axis`.", "tensor([2., 8.])")
cumulative_sum = _scan("cumulative_sum", tt.cumsum, 0, "The running sum along `axis`.", "tensor([2., 6.])")


def diff(
    x: Tensor, /, *, axis: int = -1, n: int = 1, prepend: Tensor | None = None, append: Tensor | None = None
) -> Tensor:
    """The differences between neighbours along `axis`, taken `n` times, after joining on `prepend` and `append`.

    >>> xp.diff(xp.asarray([1, 4, 9]))
    tensor([3, 5])
    """
    return tt.diff(x, n, axis, prepend, append)
