from tinytensor._tensor import Tensor
from tinytensor._types import Data, Device, DType, Layout

def feed(data: Data, dtype: DType | None = None, *, out: Tensor | None = None) -> Tensor: ...
def tensor(
    data: Data, *, dtype: DType | None = None, device: Device | None = None, requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor: ...
def new_tensor(
    self: Tensor, data: Data, *, dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def as_tensor(data: Data, dtype: DType | None = None, device: Device | None = None) -> Tensor: ...
def asarray(
    obj: Data, *, dtype: DType | None = None, device: Device | None = None, copy: bool | None = None,
    requires_grad: bool = False,
) -> Tensor: ...
