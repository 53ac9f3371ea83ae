"""Call a Python function on each element."""

from __future__ import annotations

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Tensor

_, method, _ = decorators(shape=shapes.as_written, any_dtype=True)


@method(aten=[])
def apply_(self: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    """Replace each element with what a Python function makes of it.

    >>> tt.tensor([1, 2]).apply_(lambda number: number * 10)
    tensor([10, 20])
    """
    return self.copy_(self.new_tensor([*map(callable, self.flatten().tolist())]).view(self.shape))


@method(aten=[])
def map_(self: Tensor, tensor: Tensor, callable: Callable[[Any, Any], Any]) -> Tensor:
    """`apply_`, with the matching element of another tensor as a second argument.

    >>> tt.tensor([1, 5]).map_(tt.tensor([3]), max)
    tensor([3, 5])
    """
    others = iter(tensor.expand(self.shape).flatten().tolist())
    return apply_(self, lambda number: callable(number, next(others)))
