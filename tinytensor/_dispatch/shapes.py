"""Shape rules: what each family of operations gives for meta tensors, without time or memory to match their size.

A declaration names its rule with `shape=`. The seam calls `rule(function, args, keywords)` in place of the operation.
"""

from __future__ import annotations

from tinytensor._core.forks import fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

    from tinytensor._dispatch.stand_ins import Call

    Rule: TypeAlias = Callable[[Any, Sequence[Any], dict[str, Any]], Any]


def call_of(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Call:
    with fork_guard:
        from tinytensor._dispatch.stand_ins import Call
    return Call(function, args, keywords)


def as_written(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The operation itself runs. It reads only headers, or calls operations that have rules, or needs values and raises."""
    return NotImplemented


def at_full_size(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """For an operation that has no better rule. It takes as long as a real call."""
    return call_of(function, args, keywords).at_full_size()


def elementwise(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    call = call_of(function, args, keywords)
    call.check_one_device()
    return call.scaled_down(integer=1)  # 0 would fail as a divisor


def same_sizes(*sizes: str, shape_of: Callable[..., Sequence[int]] | None = None) -> Rule:
    """Each size of the result is 1, a size of an operand, or in one of the parameters named. So are reductions, products
    and factories. Where that does not hold, `shape_of` gets the arguments by name once they have been checked.
    """

    def rule(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
        return call_of(function, args, keywords).scaled_down(sizes, shape_of=shape_of)

    return rule


def joined(shape_of: Callable[..., Sequence[int]]) -> Rule:
    def rule(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
        call = call_of(function, args, keywords)
        call.check_one_device()
        return call.scaled_down(shape_of=shape_of)

    return rule


def like_input(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """For an operation that keeps the shape and dtype, and would draw random numbers if it ran."""
    given = call_of(function, args, keywords).arguments()
    input = next(iter(given.values()))
    return input if given.get("inplace") or function.__name__.endswith("_") else input.clone()


def strided(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """For a factory that is given both `size` and `stride`."""
    return call_of(function, args, keywords).with_given_strides()


def subscript(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The rule of `x[key]` and of `x[key] = value`."""
    return call_of(function, args, keywords).subscripted()
