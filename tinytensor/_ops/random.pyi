from tinytensor._ops.generator import Generator
from tinytensor._tensor import Tensor
from tinytensor._types import Device, DType, Int, Ints, Layout, MemoryFormat, Scalar

def rand(
    *sizes: Int | Ints, size: Ints | None = None, generator: Generator | None = None, out: Tensor | None = None,
    dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor: ...
def randn(
    *sizes: Int | Ints, size: Ints | None = None, generator: Generator | None = None, out: Tensor | None = None,
    dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor: ...
def rand_like(
    input: Tensor, *, generator: Generator | None = None, dtype: DType | None = None, layout: Layout | None = None,
    device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def randn_like(
    input: Tensor, *, generator: Generator | None = None, dtype: DType | None = None, layout: Layout | None = None,
    device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def uniform_(
    self: Tensor, from_: Scalar = 0, to: Scalar = 1, *, generator: Generator | None = None, **named: Scalar,
) -> Tensor: ...
def normal_(self: Tensor, mean: Scalar = 0, std: Scalar = 1, *, generator: Generator | None = None) -> Tensor: ...
def normal(
    mean: Scalar, std: Scalar = 1, size: Ints | None = None, *, generator: Generator | None = None,
    out: Tensor | None = None, dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def randint(
    low: Int | None = None, high: Int | Ints | None = None, size: Ints | None = None, *,
    generator: Generator | None = None, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def randint_like(
    input: Tensor, low: Int | None = None, high: Int | None = None, *, generator: Generator | None = None,
    dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False,
    pin_memory: bool = False, memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def randperm(
    n: Int, *, generator: Generator | None = None, out: Tensor | None = None, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor: ...
def bernoulli(
    input: Tensor, p: Scalar | None = None, *, generator: Generator | None = None, out: Tensor | None = None,
) -> Tensor: ...
def bernoulli_(self: Tensor, p: Scalar = 0.5, *, generator: Generator | None = None) -> Tensor: ...
def multinomial(
    input: Tensor, num_samples: Int, replacement: bool = False, *, generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor: ...
