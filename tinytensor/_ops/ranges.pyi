from tinytensor._tensor import Tensor
from tinytensor._types import Device, DType, Int, Layout, Scalar

def arange(
    start: Scalar | None = None, end: Scalar | None = None, step: Scalar = 1, *, out: Tensor | None = None,
    dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor: ...
def linspace(
    start: Scalar, end: Scalar, steps: Int, *, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
