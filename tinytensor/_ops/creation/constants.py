"""The less used ways to make a tensor of one value, or of none."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.creation.shapes import strided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import DType, Ints, Tensor, Value

function, method, _ = decorators(shape=shapes.same_sizes(), any_dtype=True)


@function(factory=True)
def scalar_tensor(s: Value, *, dtype: DType | None = None) -> Tensor:
    """A 0-d tensor, of the default dtype whatever the number is.

    >>> tt.scalar_tensor(2)
    tensor(2.)
    """
    return tt.full((), s, dtype=dtype or tt.get_default_dtype())


@function()
def fill(input: Tensor, value: Value) -> Tensor:
    """A tensor like `input` that holds `value` throughout.

    >>> tt.fill(tt.zeros(2), 3)
    tensor([3., 3.])
    """
    return tt.empty_like(input).fill_(value)


@method(factory=True, shape=strided)
def new_empty_strided(self: Tensor, size: Ints, stride: Ints, *, dtype: DType | None = None) -> Tensor:
    """`empty_strided`, by default of this tensor's dtype.

    >>> tt.ones(1).new_empty_strided((2, 3), (1, 2)).stride()
    (1, 2)
    """
    return tt.empty_strided(size, stride, dtype=dtype or self.dtype)
