"""`nonzero_static`, whose result's shape does not depend on the data."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor


@operation(out="same dtype", shape=shapes.same_sizes("size", shape_of=lambda input, size, **_: (size, input.ndim)))
def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    """`nonzero`, cut or padded to `size` rows.

    >>> tt.nonzero_static(tt.tensor([0, 7]), size=2)
    tensor([[ 1],
            [-1]])
    """
    result, found = tt.full((size, input.ndim), fill_value), input.nonzero()[:size]
    result[: len(found)] = found
    return result
