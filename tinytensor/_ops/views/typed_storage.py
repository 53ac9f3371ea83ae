"""PyTorch's older kind of storage, which has a dtype. Libraries and pickles still reach it."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._core.dtype import BY_NAME, facts_of
from tinytensor._core.storage import UntypedStorage
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._core.dtype import dtype as DType
    from tinytensor._types import Device, Tensor

_, method, _ = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True, aten=[])


class _OfOneDType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return type(instance) is TypedStorage and getattr(cls, "dtype", instance.dtype) is instance.dtype


class TypedStorage(metaclass=_OfOneDType):
    """An `UntypedStorage` that is read as elements of one dtype. Make one from a size or a sequence.

    >>> tt.TypedStorage([1, 2], dtype=tt.int16).untyped().tolist()
    [1, 0, 2, 0]
    """

    __module__ = "tinytensor"
    dtype: tt.dtype
    _untyped_storage: UntypedStorage

    def __new__(
        cls, *args: Any, wrap_storage: UntypedStorage | None = None, dtype: tt.dtype | None = None,
        device: Device | None = None, _internal: bool = False,
    ) -> TypedStorage:
        self = object.__new__(TypedStorage)
        self.dtype = getattr(cls, "dtype", None) or dtype or tt.get_default_dtype()
        if wrap_storage is None:
            (data,) = args or [0]
            make: Any = tt.tensor if hasattr(data, "__len__") else tt.empty
            wrap_storage = make(data, dtype=self.dtype, device=device or "cpu").untyped_storage()
        if not isinstance(wrap_storage, UntypedStorage) or not isinstance(self.dtype, tt.dtype):
            raise TypeError("TypedStorage: expected an UntypedStorage and a dtype")
        self._untyped_storage = wrap_storage
        return self

    @classmethod
    def from_buffer(
        cls, buffer: Any, byte_order: str = "native", count: int = -1, offset: int = 0, *,
        dtype: tt.dtype | None = None,
    ) -> TypedStorage:
        """A copy of `count` elements, from `offset` bytes on."""
        if byte_order not in ("native", "little", "big"):
            raise ValueError(f"from_buffer: byte_order must be 'native', 'little' or 'big'; got {byte_order!r}")
        dtype, data = cls(dtype=dtype).dtype, bytearray(buffer)
        if not 0 <= offset <= len(data):
            raise ValueError(f"from_buffer: the offset {offset} is outside the buffer's {len(data)} bytes")
        if count == 0 or (count < 0 and offset == len(data)):
            return cls(dtype=dtype)
        raw = tt.frombuffer(data[offset:], dtype=dtype, count=count).view(tt.uint8)
        raw = raw.view(-1, dtype.to_real().itemsize).flip(1) if byte_order == "big" else raw.clone()
        return cls(wrap_storage=raw.untyped_storage(), dtype=dtype)

    def _elements(self) -> Tensor:
        return tt.empty(0, dtype=self.dtype, device=self.device).set_(self._untyped_storage)

    def _bytes_for(self, dtype: DType) -> UntypedStorage:
        if dtype is not self.dtype:
            raise RuntimeError(f"expected a storage of {dtype} or an untyped one, got one of {self.dtype}")
        return self._untyped_storage

    def _new_shared(self, size: int, *, device: Device | None = None) -> TypedStorage:
        """For collating in a worker, whose batch reaches the loader as a copy here."""
        return TypedStorage(size, dtype=self.dtype, device=device)

    def __getattr__(self, name: str) -> Any:
        if name not in ("data_ptr", "device", "nbytes", "resizable", "untyped"):
            raise AttributeError(f"tinytensor's TypedStorage has no attribute {name!r}")
        return getattr(self._untyped_storage, name)

    def __len__(self) -> int:
        return len(self._untyped_storage) // self.dtype.itemsize

    def __getitem__(self, index: int) -> Any:
        return self._elements().select(0, index).item()

    def __setitem__(self, index: int | slice, value: Any) -> None:
        self._elements()[index] = value

    def __repr__(self) -> str:
        return f"<tinytensor.TypedStorage of {len(self)} elements of {self.dtype}>"

    size = _size = __len__

    def element_size(self) -> int:
        return self.dtype.itemsize

    def tolist(self) -> Any:
        return self._elements().tolist()

    def clone(self) -> TypedStorage:
        return storage(self._elements().clone())

    def cpu(self) -> TypedStorage:
        self._elements().cpu()  # it raises for a meta one
        return self

    def copy_(self, source: TypedStorage | UntypedStorage, non_blocking: bool | None = None) -> TypedStorage:
        self._untyped_storage.copy_(source.untyped())
        return self

    def fill_(self, value: Any) -> TypedStorage:
        self[:] = value
        return self

    def resize_(self, size: int) -> TypedStorage:
        self._untyped_storage.resize_(size * self.dtype.itemsize)
        return self


# PyTorch's later dtypes have no class of storage.
STORAGE_CLASSES: dict[DType, Any] = {
    dtype: _OfOneDType(f"{kind}Storage", (TypedStorage,), {"dtype": dtype, "__module__": "torch"})
    for dtype in BY_NAME.values() if not (kind := facts_of(dtype)["legacy"]).startswith(("UInt", "Float8"))
}


@method()
def storage(self: Tensor) -> TypedStorage:
    """`untyped_storage`, read as elements of this tensor's dtype.

    >>> tt.arange(4)[2:].storage().tolist()
    [0, 1, 2, 3]
    """
    return TypedStorage(wrap_storage=self.untyped_storage(), dtype=self.dtype)


method(name="_typed_storage")(storage)
