"""NumPy's functions and ufuncs on tensors: they run on zero-copy views. Loaded when NumPy first asks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import tinytensor as tt

# `np.float64(2) * t` reaches us as a ufunc call, yet must promote as a number does in PyTorch.
_OPERATORS: dict[np.ufunc, Callable[..., Any]] = {
    np.add: tt.add,
    np.subtract: tt.sub,
    np.multiply: tt.mul,
    np.true_divide: tt.div,
    np.floor_divide: tt.floor_divide,
    np.remainder: tt.remainder,
    np.power: tt.pow,
    np.bitwise_and: tt.bitwise_and,
    np.bitwise_or: tt.bitwise_or,
    np.bitwise_xor: tt.bitwise_xor,
    np.left_shift: tt.bitwise_left_shift,
    np.right_shift: tt.bitwise_right_shift,
}
_COMPARISONS: dict[np.ufunc, Callable[..., Any]] = {
    np.equal: tt.eq,
    np.not_equal: tt.ne,
    np.less: tt.lt,
    np.less_equal: tt.le,
    np.greater: tt.gt,
    np.greater_equal: tt.ge,
}


def _as_views(value: Any) -> Any:
    if tt.is_tensor(value):
        return value.numpy()
    if type(value) in (list, tuple):
        return type(value)(map(_as_views, value))
    return {key: _as_views(item) for key, item in value.items()} if type(value) is dict else value


def _shows_tensor(value: Any) -> bool:
    """Whether `_as_views` finds any."""
    if type(value) in (list, tuple, dict):
        return any(map(_shows_tensor, value.values() if type(value) is dict else value))
    return tt.is_tensor(value)


def _overrides_ufuncs(value: Any) -> bool:
    plain = np.ndarray.__array_ufunc__
    return not tt.is_tensor(value) and getattr(type(value), "__array_ufunc__", plain) is not plain


def call_function(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """The result is NumPy's own."""
    if not _shows_tensor((args, keywords)):
        # The tensors are in some other container, where NumPy would find them and ask again, for ever.
        function = getattr(function, "__wrapped__", function)
    return function(*_as_views(args), **_as_views(keywords))


def call_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """The result is a tensor, unless it went into an `out`, or another kind of array had a say: then it is that."""
    if method == "__call__" and not keywords and len(inputs) == 2 and tt.is_tensor(inputs[1]):
        first = inputs[0]
        if ufunc in _OPERATORS and isinstance(first, np.generic):
            return _OPERATORS[ufunc](first, inputs[1])
        if ufunc in _COMPARISONS and isinstance(first, np.generic | np.ndarray) and first.ndim == 0:
            return _COMPARISONS[ufunc](np.asarray(first)[()], inputs[1])  # NumPy wraps the scalar of a comparison
    results = getattr(ufunc, method)(*_as_views(inputs), **_as_views(keywords))
    if method == "at":
        return None
    several = isinstance(results, tuple)
    results = results if several else (results,)
    outs = keywords.get("out") or (None,) * len(results)
    # Such types refuse operands that they do not know, so they were given ndarrays in place of NotImplemented.
    defers = any(map(_overrides_ufuncs, (*inputs, *outs, keywords.get("where"))))
    wrapped = tuple(
        out if out is not None else result if defers else tt.as_tensor(result)
        for result, out in zip(results, outs, strict=True)
    )
    return wrapped if several else wrapped[0]
