"""Shape rules for the layers whose results have sizes of their own.

On the meta device, PyTorch keeps the channels last only in pooling, resizing and constant padding.
"""

from __future__ import annotations

from tinytensor._dispatch.shapes import rule, same_sizes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._dispatch.shapes import Rule
    from tinytensor._dispatch.stand_ins import Call
    from tinytensor._types import Tensor


def _rank_of(call: Call, name: str) -> int:
    return getattr(call.given.get(name), "ndim", 0)


@rule
def always_batched(call: Call) -> Any:
    return call.on_empty_batch(_rank_of(call, "input"), ["input", "grid"]).contiguous()


@rule
def resized(call: Call) -> Any:
    return call.on_empty_batch(_rank_of(call, "input"))


def convolved(rank: int) -> Rule:
    def answer(call: Call) -> Any:
        result = call.on_empty_batch(rank + 2)
        if result.numel() == 0 and call.given["input"].numel():  # an empty batch is spared this check
            raise RuntimeError(f"the kernel does not fit the padded input, of shape {tuple(call.given['input'].shape)}")
        return result.contiguous()

    return rule(answer)


@rule
def padded(call: Call) -> Any:
    """The dims that are padded are those of a sample."""
    widths, rank = call.given.get("pad"), _rank_of(call, "input")
    if not isinstance(widths, tuple | list):
        return NotImplemented  # the operation refuses that
    pairs = len(widths) // 2
    if call.given.get("mode", "constant") != "constant":
        return call.on_empty_batch(pairs + 2).contiguous()
    if all(type(width) is int and width <= 0 for width in widths):
        return NotImplemented  # it only crops
    return call.on_empty_batch(rank + 1 if pairs == rank else rank)


@rule
def attended(call: Call) -> Any:
    """Small sizes keep only their order, so the heads that a group shares are repeated first."""
    given = call.given
    if given.get("enable_gqa") is True and min(_rank_of(call, name) for name in ("query", "key", "value")) >= 3:
        heads = given["query"].size(-3)
        for name in "key", "value":
            groups = given[name].size(-3)
            if groups == 0 or heads % groups:
                raise RuntimeError(f"the {heads} heads of the query cannot be shared among {groups} of the {name}")
            call.replace(name, given[name].to("meta").repeat_interleave(heads // groups, -3))
    if isinstance(given.get("dropout_p"), int | float) and 0 < given["dropout_p"] <= 1:
        call.replace("dropout_p", 0.0)  # so that nothing is drawn
    return call.scaled_down().contiguous()


def _bags(input: Tensor, weight: Tensor, offsets: Tensor | None = None, **given: Any) -> list[int]:
    if offsets is None:
        return [len(input), weight.size(1)]
    return [len(offsets) - 1 if given.get("include_last_offset") else len(offsets), weight.size(1)]


bagged = same_sizes("padding_idx", shape_of=_bags)
