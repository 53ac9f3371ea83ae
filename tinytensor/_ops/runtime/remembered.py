"""Settings that cannot change a result. They are only remembered, so that they read back."""

from __future__ import annotations

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

function, _, _ = decorators(shape=shapes.as_written, any_dtype=True)


class _Remembered:
    deterministic = False
    warn_only = False
    matmul_precision = "highest"
    interop_threads = 1


@function()
def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Only remembered: every algorithm is deterministic.

    >>> tt.use_deterministic_algorithms(False)
    >>> tt.are_deterministic_algorithms_enabled()
    False
    """
    _Remembered.deterministic = mode
    _Remembered.warn_only = warn_only


@function()
def are_deterministic_algorithms_enabled() -> bool:
    """The `mode` that `use_deterministic_algorithms` was last given.

    >>> tt.use_deterministic_algorithms(False)
    >>> tt.are_deterministic_algorithms_enabled()
    False
    """
    return _Remembered.deterministic


@function()
def is_deterministic_algorithms_warn_only_enabled() -> bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given.

    >>> tt.use_deterministic_algorithms(False, warn_only=False)
    >>> tt.is_deterministic_algorithms_warn_only_enabled()
    False
    """
    return _Remembered.warn_only


@function()
def set_float32_matmul_precision(precision: str) -> None:
    """Only remembered: products never use less than the dtype's precision.

    >>> tt.set_float32_matmul_precision("highest")
    """
    if precision not in ("highest", "high", "medium"):
        raise RuntimeError(f"expected 'highest', 'high' or 'medium', got {precision!r}")
    _Remembered.matmul_precision = precision


@function()
def get_float32_matmul_precision() -> str:
    """What `set_float32_matmul_precision` was last given.

    >>> tt.set_float32_matmul_precision("highest")
    >>> tt.get_float32_matmul_precision()
    'highest'
    """
    return _Remembered.matmul_precision


@function()
def set_num_interop_threads(num: int, /) -> None:
    """Only remembered: operations never run in the background.

    >>> tt.set_num_interop_threads(1)
    """
    if num < 1:
        raise RuntimeError(f"expected a positive int, got {num}")
    _Remembered.interop_threads = num


@function()
def get_num_interop_threads() -> int:
    """What `set_num_interop_threads` was last given.

    >>> tt.set_num_interop_threads(1)
    >>> tt.get_num_interop_threads()
    1
    """
    return _Remembered.interop_threads
