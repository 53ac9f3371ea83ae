"""Shape rules for random draws. As in PyTorch, a draw on the meta device takes nothing from a stream."""

from __future__ import annotations

from tinytensor._dispatch.shapes import same_sizes
from tinytensor._ops.random.generator import Generator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def drawn(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    sizes = ["size", "n", "num_samples"]
    if len(args) == 2 and isinstance(args[1], tuple | list):  # `randint(high, size)`
        sizes.append("high")
    args = [each for each in args if not isinstance(each, Generator)]
    return same_sizes(*sizes)(function, args, keywords | {"generator": Generator()})
