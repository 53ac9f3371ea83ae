from typing import Any

from numpy.typing import DTypeLike, NDArray
from typing_extensions import Buffer, CapsuleType

from tinytensor._tensor import Tensor
from tinytensor._types import Device, DType, Int, SupportsDLPack

def from_numpy(ndarray: NDArray[Any], /) -> Tensor: ...
def numpy(self: Tensor, *, force: bool = False) -> NDArray[Any]: ...
def as_ndarray(self: Tensor, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
def from_dlpack(
    ext_tensor: SupportsDLPack | CapsuleType, *, device: Device | None = None, copy: bool | None = None,
) -> Tensor: ...
def frombuffer(
    buffer: Buffer, *, dtype: DType, count: Int = -1, offset: Int = 0, requires_grad: bool = False,
) -> Tensor: ...
