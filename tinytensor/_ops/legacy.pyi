from typing import overload

from tinytensor._tensor import Tensor
from tinytensor._types import Data, Device, DType, Ints, MemoryFormat

class TypedTensor(type):
    def __call__(cls, *args: Data, size: Ints | None = None, device: Device | None = None) -> Tensor: ...
    def __instancecheck__(cls, instance: object) -> bool: ...

def initialise(tensor: Tensor, args: tuple[Data, ...], size: Ints | None, device: Device | None) -> None: ...
def new(self: Tensor, *args: Data, size: Ints | None = None, device: Device | None = None) -> Tensor: ...
@overload
def type_method(self: Tensor, dtype: None = None, non_blocking: bool = False) -> str: ...
@overload
def type_method(
    self: Tensor, dtype: DType | TypedTensor | type[Tensor] | str, non_blocking: bool = False, *,
    memory_format: MemoryFormat | None = None,
) -> Tensor: ...

BoolTensor: TypedTensor
ByteTensor: TypedTensor
IntTensor: TypedTensor
LongTensor: TypedTensor
FloatTensor: TypedTensor
DoubleTensor: TypedTensor
