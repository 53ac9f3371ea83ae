# Written by `python -m tools.describe`.

import builtins
from collections.abc import Callable
from typing import Any

__all__ = [
    "assert_close"
]


def assert_close(
    actual: Any, expected: Any, *, allow_subclasses: builtins.bool = True, rtol: builtins.float | None = None,
    atol: builtins.float | None = None, equal_nan: builtins.bool = False, check_device: builtins.bool = True,
    check_dtype: builtins.bool = True, check_layout: builtins.bool = True, check_stride: builtins.bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raise AssertionError unless `|actual - expected| <= atol + rtol * |expected|` everywhere.

    The two are tensors, ndarrays or numbers, or sequences or mappings of them. The tolerances default by dtype.
    `msg` replaces the message, or is a function of it. There is one device and one layout, so those checks pass.

    >>> tt.testing.assert_close(tt.tensor([0.1]) * 3, tt.tensor([0.3000001]))
    """
