from tinytensor._types import Data, Device, Ints, Tensor

class TypedTensor(type):
    def __call__(cls, *args: Data, size: Ints | None = None, device: Device | None = None) -> Tensor: ...
    def __instancecheck__(cls, instance: object) -> bool: ...

BoolTensor: TypedTensor
ByteTensor: TypedTensor
IntTensor: TypedTensor
LongTensor: TypedTensor
FloatTensor: TypedTensor
DoubleTensor: TypedTensor
CharTensor: TypedTensor
ShortTensor: TypedTensor
HalfTensor: TypedTensor
BFloat16Tensor: TypedTensor
