"""The less used questions about a tensor."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, method, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


@operation()
def is_signed(input: Tensor) -> bool:
    """Whether the dtype has negative numbers.

    >>> tt.ones(1).is_signed(), tt.ones(1).byte().is_signed()
    (True, False)
    """
    return input.dtype.is_signed


@operation()
def is_nonzero(input: Tensor) -> bool:
    """`bool` of a tensor of one element.

    >>> tt.is_nonzero(tt.tensor([0.5]))
    True
    """
    return bool(input)


@operation()
def is_same_size(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes are equal.

    >>> tt.ones(2).is_same_size(tt.ones(1, 2))
    False
    """
    return input.shape == other.shape


@method()
def is_set_to(self: Tensor, tensor: Tensor) -> bool:
    """Whether both are the same view of the same storage.

    >>> x = tt.ones(2)
    >>> x.is_set_to(x[:]), x.is_set_to(x[1:])
    (True, False)
    """
    own, other = ((each.storage_offset(), each.shape, each.stride(), each.is_conj(), each.is_neg())
                  for each in (self, tensor))
    return self.untyped_storage() is tensor.untyped_storage() and own == other


@method(aten=[])
def dim_order(self: Tensor) -> tuple[int, ...]:
    """The dims from the outermost in memory to the innermost.

    >>> tt.empty(2, 3, 4, 5, memory_format=tt.channels_last).dim_order()
    (0, 2, 3, 1)
    """
    order, strides = range(self.ndim), self.stride()
    return tuple(order if self.is_contiguous() else sorted(order, key=lambda dim: (-strides[dim], -self.shape[dim])))


@function(seen_by="none")
def is_storage(obj: object, /) -> bool:
    """Whether `obj` is a storage.

    >>> tt.is_storage(tt.ones(1).untyped_storage())
    True
    """
    return isinstance(obj, tt.UntypedStorage | tt.TypedStorage)
