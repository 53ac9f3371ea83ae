from collections.abc import Sequence
from typing import Any

from tinytensor._core.dtype import dtype
from tinytensor._core.storage import UntypedStorage
from tinytensor._tensor import Tensor

def blank(sizes: Sequence[int], strides: Sequence[int] | None, element: dtype, is_meta: bool) -> Tensor: ...
def view_on(
    storage: UntypedStorage, element: dtype, offset: int, sizes: Any, strides: Any, is_meta: bool = False
) -> Tensor: ...
def tensor_if_array(value: object, any_kind: bool = False) -> Any: ...
