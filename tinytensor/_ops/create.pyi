from tinytensor._tensor import Tensor
from tinytensor._types import Device, DType, Int, Ints, Layout, MemoryFormat, Scalar

def empty(
    *sizes: Int | Ints, size: Ints | None = None, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def zeros(
    *sizes: Int | Ints, size: Ints | None = None, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def ones(
    *sizes: Int | Ints, size: Ints | None = None, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def full(
    size: Ints, fill_value: Scalar, *, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def new_empty(
    self: Tensor, *sizes: Int | Ints, size: Ints | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def new_zeros(
    self: Tensor, *sizes: Int | Ints, size: Ints | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def new_ones(
    self: Tensor, *sizes: Int | Ints, size: Ints | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def new_full(
    self: Tensor, size: Ints, fill_value: Scalar, *, dtype: DType | None = None, layout: Layout | None = None,
    device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def empty_like(
    input: Tensor, *, dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False, memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def zeros_like(
    input: Tensor, *, dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False, memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def ones_like(
    input: Tensor, *, dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False, memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def full_like(
    input: Tensor, fill_value: Scalar, *, dtype: DType | None = None, layout: Layout | None = None,
    device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def empty_strided(
    size: Ints, stride: Ints, *, dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def eye(
    n: Int, m: Int | None = None, *, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
