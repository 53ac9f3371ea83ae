"""Shape rules: what each family of operations gives for meta tensors, without time or memory to match their size.

A declaration names its rule with `shape=`. The seam calls `rule(function, args, keywords)` in place of the operation.
A family that needs arithmetic of its own has it in the `shapes.py` of its folder.
"""

from __future__ import annotations

from tinytensor._core.forks import fork_guard
from tinytensor._core.storage import refuse_meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

    from tinytensor._dispatch.stand_ins import Call

    Rule: TypeAlias = Callable[[Any, Sequence[Any], dict[str, Any]], Any]


def as_written(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The operation itself runs, as it reads only headers or calls operations that have rules."""
    return NotImplemented


def needs_values(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The default, and the rule of an operation whose values decide the shape of its result."""
    refuse_meta()


def subscript(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Indexing works out its shape before it looks at an element, and for a meta tensor it stops there."""
    return NotImplemented if args[0].is_meta else refuse_meta()


def rule(answer: Callable[[Call], Any]) -> Rule:
    """Makes a rule of a function of the `Call`."""

    def answered(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
        with fork_guard:
            from tinytensor._dispatch.stand_ins import Call
        call = Call(function, args, keywords)
        return call.with_values() if call.wants_values else answer(call)

    return answered


def same_sizes(*sizes: str, shape_of: Callable[..., Sequence[int]] | None = None, integer: int = 0) -> Rule:
    """Each size of the result is 1, a size of an operand, or in one of the parameters `sizes`.

    So are reductions, products and factories. Where that does not hold, `shape_of` gets the arguments by name once they
    have been checked. A parameter that is compared with a size belongs in `sizes` too.
    """
    return rule(lambda call: call.scaled_down(sizes, shape_of, integer))


@rule
def elementwise(call: Call) -> Any:
    call.check_one_device()
    return call.scaled_down(integer=1)  # 0 would fail as a divisor


@rule
def factorised(call: Call) -> Any:
    """`same_sizes` for an operation that needs matrices that can be inverted."""
    return call.scaled_down(integer=1, identity=True)


def batched(rank: int) -> Rule:
    """For a layer that treats each sample alone, and whose batches have `rank` dims."""
    return rule(lambda call: call.on_empty_batch(rank))


@rule
def like_input(call: Call) -> Any:
    """For an operation that keeps the shape and dtype, and would draw random numbers if it ran."""
    _, input = next(call.tensors())
    return input if call.given.get("inplace") or call.function.__name__.endswith("_") else input.clone()
