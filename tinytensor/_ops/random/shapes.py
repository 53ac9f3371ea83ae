"""Shape rules for random draws. As in PyTorch, a draw on the meta device takes nothing from a stream."""

from __future__ import annotations

from tinytensor._dispatch.shapes import rule
from tinytensor._ops.random.generator import Generator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._dispatch.stand_ins import Call


@rule
def drawn(call: Call) -> Any:
    sizes = ["size", "n", "num_samples"]
    if isinstance(call.given.get("high"), tuple | list):  # `randint(high, size)`
        sizes.append("high")
    if "generator" not in call.given:
        call.add("generator", None)
    if isinstance(call.given.get("generator"), Generator | None):
        call.replace("generator", Generator())
    return call.scaled_down(sizes)
