"""Work on a large batch a part at a time, so that a widened copy of it stays small."""

from __future__ import annotations

import tinytensor as tt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinytensor._types import Tensor

_SLAB = 1 << 20  # elements


def in_slabs(compute: Callable[..., tuple[Tensor, ...]], *batches: Tensor) -> tuple[Tensor, ...]:
    """`compute(*batches)`, where the operands and the results share dim 0. The first operand is the largest."""
    first = batches[0]
    if first.numel() <= _SLAB or len(first) == 1:
        return compute(*batches)
    rows = max(_SLAB * len(first) // first.numel(), 1)
    parts = map(compute, *(batch.split(rows) for batch in batches))
    return tuple(tt.cat(each) for each in zip(*parts, strict=True))
