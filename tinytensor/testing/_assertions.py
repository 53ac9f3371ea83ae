"""`assert_close`."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._core.dtype import facts_of
from tinytensor._core.forks import fork_guard
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._interop.openblas import load_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.as_written, seen_by="none")

# (rtol, atol). Other dtypes are compared exactly.
_TOLERANCES = {
    tt.float16: (1e-3, 1e-5),
    tt.bfloat16: (1.6e-2, 1e-5),
    tt.float32: (1.3e-6, 1e-5),
    tt.float64: (1e-7, 1e-7),
    tt.complex64: (1.3e-6, 1e-5),
    tt.complex128: (1e-7, 1e-7),
}


def _leaves(actual: Any, expected: Any, place: str) -> Iterator[tuple[Any, Any, str]]:
    with fork_guard:
        from collections.abc import Mapping, Sequence

    both, where = (actual, expected), f" at {place}" if place else ""
    if all(isinstance(side, Mapping) for side in both):
        if actual.keys() != expected.keys():
            raise AssertionError(f"the keys differ{where}: {list(actual)} and {list(expected)}")
        keys = list(actual)
    elif all(isinstance(side, Sequence) and not isinstance(side, str) for side in both):
        if len(actual) != len(expected):
            raise AssertionError(f"the lengths differ{where}: {len(actual)} and {len(expected)}")
        keys = list(range(len(actual)))
    else:
        if actual is not None or expected is not None:
            yield actual, expected, place
        return
    for key in keys:
        yield from _leaves(actual[key], expected[key], f"{place}[{key!r}]")


def _as_tensors(actual: Any, expected: Any, allow_subclasses: bool) -> tuple[Tensor, Tensor]:
    numpy = load_numpy()
    both = actual, expected
    if all(isinstance(side, (int, float, complex, numpy.number, numpy.bool)) for side in both):
        numbers = (side.item() if isinstance(side, numpy.generic) else side for side in both)
        first, second = (
            tt.feed(number, type(number) if type(number) in (float, complex) else None) for number in numbers
        )
        return first, second
    related = isinstance(actual, type(expected)) or isinstance(expected, type(actual))
    if not (related if allow_subclasses else type(actual) is type(expected)) or not all(
        tt.is_tensor(side) or isinstance(side, numpy.ndarray) for side in both
    ):
        raise TypeError(f"cannot compare {type(actual).__name__} with {type(expected).__name__}")
    return (actual, expected) if tt.is_tensor(actual) else (tt.feed(actual), tt.feed(expected))


def _far_apart(np: Any, actual: Any, expected: Any, rtol: float, atol: float, equal_nan: bool) -> tuple[Any, Any]:
    """Where the values are not close, and by how much."""
    wide = np.result_type(actual, expected, np.float64)
    distance = abs(actual.astype(wide) - expected.astype(wide))
    if actual.dtype.kind in "iu":  # a double cannot tell large neighbours apart
        larger, smaller = np.maximum(actual, expected), np.minimum(actual, expected)
        distance = (larger.astype(np.uint64) - smaller.astype(np.uint64)).astype(wide)
    close = actual == expected
    if equal_nan:
        close = close | (np.isnan(actual) & np.isnan(expected))
    if rtol or atol:
        close = close | (np.isfinite(distance) & (distance <= atol + rtol * abs(expected.astype(wide))))
    return np.argwhere(~close), distance[~close]


def _value_fault(actual: Tensor, expected: Tensor, rtol: float, atol: float, equal_nan: bool) -> str | None:
    actual, expected = (each if facts_of(each.dtype)["in_numpy"] else each.float() for each in (actual, expected))
    common = tt.promote_types(actual.dtype, expected.dtype)
    places, distances = in_numpy(_far_apart, actual.to(common), expected.to(common), rtol, atol, equal_nan)
    if not len(places):
        return None
    worst = int(distances.numpy().argmax())
    return (
        f"{len(places)} of {actual.numel()} elements are not close (rtol={rtol}, atol={atol}); the greatest "
        f"difference is {distances.select(0, worst).item()} at index {tuple(places.select(0, worst).tolist())}"
    )


@function(namespace="testing", any_dtype=True)
def assert_close(
    actual: Any, expected: Any, *, allow_subclasses: bool = True, rtol: float | None = None, atol: float | None = None,
    equal_nan: bool = False, check_device: bool = True, check_dtype: bool = True, check_layout: bool = True,
    check_stride: bool = False, msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raise AssertionError unless `|actual - expected| <= atol + rtol * |expected|` everywhere.

    The two are tensors, ndarrays or numbers, or sequences or mappings of them. The tolerances default by dtype.
    `msg` replaces the message, or is a function of it. There is one device and one layout, so those checks pass.

    >>> tt.testing.assert_close(tt.tensor([0.1]) * 3, tt.tensor([0.3000001]))
    """
    __tracebackhide__ = True
    if (rtol is None) != (atol is None):
        raise ValueError("give both rtol and atol, or neither")
    for given, wanted, place in _leaves(actual, expected, ""):
        first, second = _as_tensors(given, wanted, allow_subclasses)
        defaults = map(max, *(_TOLERANCES.get(side.dtype, (0.0, 0.0)) for side in (first, second)))
        relative, absolute = defaults if rtol is None or atol is None else (rtol, atol)
        fault: str | None
        if first.shape != second.shape:
            fault = f"the shapes differ: {tuple(first.shape)} and {tuple(second.shape)}"
        elif check_dtype and first.dtype is not second.dtype:
            fault = f"the dtypes differ: {first.dtype} and {second.dtype}"
        elif check_stride and first.stride() != second.stride():
            fault = f"the strides differ: {first.stride()} and {second.stride()}"
        elif check_device and first.device != second.device:
            fault = f"the devices differ: {first.device} and {second.device}"
        elif first.is_meta or second.is_meta:
            fault = None
        else:
            fault = _value_fault(first, second, relative, absolute, equal_nan)
        if fault:
            fault += f", in item {place}" if place else ""
            raise AssertionError(fault if msg is None else msg if isinstance(msg, str) else msg(fault))
