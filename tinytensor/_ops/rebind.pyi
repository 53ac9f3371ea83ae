from tinytensor._core.storage import UntypedStorage
from tinytensor._tensor import Tensor
from tinytensor._types import Int, Ints, MemoryFormat

def resize_(
    self: Tensor, *sizes: Int | Ints, size: Ints | None = None, memory_format: MemoryFormat | None = None,
) -> Tensor: ...
def resize_as_(self: Tensor, the_template: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor: ...
def set_(
    self: Tensor, source: Tensor | UntypedStorage | None = None, storage_offset: Int | None = None,
    size: Ints | None = None, stride: Ints | None = None,
) -> Tensor: ...
