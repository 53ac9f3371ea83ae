from typing import Any

from typing_extensions import Buffer

from tinytensor._tensor import Tensor
from tinytensor._types import Int, Ints

def _rebuild_tensor(data: Buffer, dtype_name: str, sizes: Ints, strides: Ints, /) -> Tensor: ...
def reduce_ex(self: Tensor, protocol: Int, /) -> tuple[Any, ...]: ...
def deepcopy(self: Tensor, memo: dict[int, Any], /) -> Tensor: ...
