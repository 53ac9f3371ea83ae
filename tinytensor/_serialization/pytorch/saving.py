"""Write both of PyTorch's formats, under PyTorch's names, without importing it."""

import codecs
import io
import pickle
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, NoReturn

import tinytensor as tt
from tinytensor._core.device import device, layout
from tinytensor._core.dtype import dtype
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage, frozen_values
from tinytensor._dispatch.call import Operation
from tinytensor._ops.sparse.header import parts_of
from tinytensor._ops.views.typed_storage import STORAGE_CLASSES, TypedStorage
from tinytensor._serialization.archives import write_archive
from tinytensor._serialization.flat import row_major_bytes
from tinytensor._serialization.frozen import FROZEN, Portable, any_quantized, layout_of
from tinytensor._serialization.pytorch import LEGACY_MAGIC, LEGACY_VERSION
from tinytensor._serialization.pytorch.counterparts import pytorch_name
from tinytensor._serialization.pytorch.names import (
    COUNTERPARTS,
)
from tinytensor._serialization.pytorch.nesting import DeepPickler
from tinytensor._serialization.pytorch.version import TorchVersion
from tinytensor._serialization.streams import Write, Writer
from tinytensor._tensor import Tensor

FORMAT_VERSION = b"3\n"
LEGACY_MACHINE = {
    "protocol_version": LEGACY_VERSION, "little_endian": True, "type_sizes": {"short": 2, "int": 4, "long": 4},
}


class Global:
    """A name in PyTorch, for the pickle to refer to."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self) -> NoReturn:  # pickle takes only a callable for the function of a reduction
        raise TypeError(f"{self.name} is only a name")


named = cache(Global)  # one object for each name, which a pickle then spells out only once
NAMES = {id(obj): name for name, obj in COUNTERPARTS.items()} | {id(TorchVersion): "torch.torch_version.TorchVersion"}


class Record(NamedTuple):
    key: str
    storage: UntypedStorage
    pinned: memoryview | None  # while it lives, the storage cannot be resized. A frozen one never can
    dtype: dtype | None  # that of the storage's class
    portable: Portable | None = None  # of a storage that stays frozen

    @property
    def numel(self) -> int:
        return len(self.storage) // (self.dtype.itemsize if self.dtype else 1)

    def data(self) -> memoryview:
        """A frozen weight is unpacked only now, and so one at a time."""
        if self.pinned is None:
            return memoryview(frozen_values(self.storage).whole().untyped_storage())
        return self.pinned

    def members(self) -> dict[str, memoryview]:
        if self.portable is None:
            return {self.key: self.data()}
        return {f"{self.key}.{name}": row_major_bytes(part) for name, part in self.portable.parts().items()}


class Pickler(pickle._Pickler):
    """The pickler in C writes no name that it cannot import."""

    write: Any
    memoize: Any

    def __init__(self, file: io.BytesIO, protocol: int | None, other: Any, is_legacy: bool, keeps_frozen: bool) -> None:
        """`other` is a pickler whose two hooks are used. cloudpickle extends the pickler in C by those."""
        super().__init__(file, protocol)
        self.is_legacy, self.keeps_frozen = is_legacy, keeps_frozen
        self.records: dict[int, Record] = {}  # by the id of the storage
        self.with_state: dict[int, Tensor] = {}  # by their ids
        self.reduce_other = getattr(other or super(), "reducer_override", lambda obj: NotImplemented)
        if hasattr(other, "dispatch_table"):
            self.dispatch_table = other.dispatch_table

    def record(self, storage: UntypedStorage, element: dtype | None) -> Record:
        """A storage takes the class of its first tensor."""
        if id(storage) not in self.records:
            key, values = str(len(self.records)), frozen_values(storage)
            if values is not None and self.keeps_frozen:
                self.records[id(storage)] = Record(key, storage, None, None, Portable(values))
            else:
                pinned = memoryview(storage) if values is None else None
                is_typed = element in STORAGE_CLASSES and element and len(storage) % element.itemsize == 0
                self.records[id(storage)] = Record(key, storage, pinned, element if is_typed else None)
        return self.records[id(storage)]

    def persistent_id(self, obj: object) -> object:
        if type(obj) is TypedStorage:
            record = self.record(obj.untyped(), obj.dtype)
            if record.dtype is not obj.dtype:
                raise RuntimeError(f"this format cannot hold a storage of {obj.dtype} here; save its untyped()")
        elif type(obj) is UntypedStorage:
            record = self.record(obj, None)
        else:
            return None
        if record.portable is not None:
            layouts = {name: layout_of(part) for name, part in record.portable.outlines.items()}
            return FROZEN, record.key, record.portable.description | {"parts": layouts}
        if self.is_legacy:  # there, PyTorch cannot read an untyped storage. The last item is for a part of another
            return "storage", STORAGE_CLASSES[record.dtype or tt.uint8], record.key, "cpu", record.numel, None
        cls = STORAGE_CLASSES[record.dtype] if record.dtype else UntypedStorage
        return "storage", cls, record.key, "cpu", record.numel

    def reducer_override(self, obj: Any) -> Any:
        cls = type(obj)
        if cls is Tensor or (issubclass(cls, Tensor) and not reduces_itself(cls)):
            return self.reduce_tensor(obj)
        if cls is Global or id(obj) in NAMES or (callable(obj) and pytorch_name(obj)):
            return "global"  # any text sends it to `save_global`
        if cls is Operation and obj.__qualname__.startswith("Tensor."):
            return getattr, (Tensor, obj.__name__)
        if cls is Size:
            return Size, (tuple(obj),)
        if cls is device:
            return device, (obj.type,) if obj.index is None else (obj.type, obj.index)
        if cls is layout:
            return named("torch.serialization._get_layout"), (f"torch.{obj._name}",)
        if cls is bytes and not obj:  # pickle would call `bytes`, which PyTorch refuses
            return codecs.encode, ("", "latin1")
        return self.reduce_other(obj)

    def reduce_tensor(self, tensor: Tensor) -> tuple[Global, tuple[object, ...]]:
        """As in PyTorch, any subclass of `Parameter` is saved as a plain one, with its attributes."""
        plain = Tensor.detach(tensor)
        state, requires_grad = state_of(tensor), tensor.requires_grad
        if state is not None:
            if id(tensor) in self.with_state:  # a second one would come from the memo, had the first been finished
                raise ValueError("an attribute of a tensor leads back to it, which PyTorch's format cannot hold")
            self.with_state[id(tensor)] = tensor
        if type(tensor) is not Tensor and issubclass(type(tensor), tt.nn.Parameter):
            if state is not None:
                return named("torch._utils._rebuild_parameter_with_state"), (plain, requires_grad, OrderedDict(), state)
            return named("torch._utils._rebuild_parameter"), (plain, requires_grad, OrderedDict())
        function, arguments = self.reduce_values(plain, requires_grad)
        if type(tensor) is Tensor and state is None:
            return function, arguments
        return named("torch._tensor._rebuild_from_type_v2"), (function, type(tensor), arguments, state)

    def reduce_values(self, tensor: Tensor, requires_grad: bool) -> tuple[Global, tuple[object, ...]]:
        if parts := parts_of(tensor):
            data = *parts.indices, parts.values, tensor.shape, *([parts.is_coalesced] if tensor.is_sparse else [])
            return named("torch._utils._rebuild_sparse_tensor"), (parts.layout, data)
        if any(stride < 0 and size > 1 for size, stride in zip(tensor.shape, tensor.stride(), strict=True)):
            tensor = tensor.contiguous()  # PyTorch has no negative strides
        storage = tensor.untyped_storage()
        strides = tuple(map(abs, tensor.stride()))
        if tensor.is_meta:
            header = tensor.dtype, tuple(tensor.shape), strides, requires_grad
            return named("torch._utils._rebuild_meta_tensor_no_storage"), header
        hooks: OrderedDict[int, object] = OrderedDict()
        arguments = storage, tensor.storage_offset(), tuple(tensor.shape), strides, requires_grad, hooks
        metadata = [{"conj": True}] if tensor.is_conj() else [{"neg": True}] if tensor.is_neg() else []
        if self.record(storage, tensor.dtype).dtype is tensor.dtype:
            return named("torch._utils._rebuild_tensor_v2"), (*arguments, *metadata)
        return named("torch._utils._rebuild_tensor_v3"), (*arguments, tensor.dtype, *metadata)

    def save_global(self, obj: Any, name: str | None = None) -> None:
        full_name = obj.name if type(obj) is Global else NAMES.get(id(obj)) or pytorch_name(obj)
        if full_name is None:
            super().save_global(obj, name)  # type: ignore[misc]
            return
        module, _, name = full_name.rpartition(".")
        self.write(pickle.GLOBAL + f"{module}\n{name}\n".encode())
        self.memoize(obj)


def reduces_itself(cls: Any) -> bool:
    return cls.__reduce_ex__ not in (Tensor.__reduce_ex__, tt.nn.Parameter.__reduce_ex__)


def state_of(tensor: Tensor) -> Any:
    """Without `requires_grad`, which we keep among the attributes and PyTorch does not."""
    match state := tensor.__getstate__():
        case {"requires_grad": _, **others}:
            return others or None
        case tuple(({"requires_grad": _, **others}, slots)):
            return others or None, slots
    return state


def dump(
    obj: object, pickle_module: Any, protocol: int | None, is_legacy: bool, keeps_frozen: bool = False
) -> tuple[bytes, list[Record]]:
    """The pickle, and the storages that it refers to."""
    if protocol == 0:
        raise ValueError("pickle protocol 0 cannot refer to a storage; PyTorch's default is 2")

    def run(base: type, other: Any) -> tuple[bytes, list[Record]]:
        cls = Pickler if base is pickle._Pickler else type("Pickler", (Pickler, base), {})
        pickler = cls(file := io.BytesIO(), protocol, other, is_legacy, keeps_frozen)
        pickler.dump(obj)
        return file.getvalue(), list(pickler.records.values())

    if pickle_module and issubclass(pickle_module.Pickler, pickle._Pickler):  # as dill's is
        return run(pickle_module.Pickler, None)
    other = pickle_module.Pickler(io.BytesIO(), protocol) if pickle_module else None
    with suppress(RecursionError):
        return run(pickle._Pickler, other)
    return run(DeepPickler, other)


def zip_writer(obj: object, pickle_module: Any, protocol: int | None) -> Writer:
    pickled, records = dump(obj, pickle_module, protocol, is_legacy=False)
    if any_quantized(record.storage for record in records):
        pickled, records = dump(obj, pickle_module, protocol, is_legacy=False, keeps_frozen=True)

    def members() -> Iterator[tuple[str, bytes | memoryview]]:
        yield "data.pkl", pickled
        yield "byteorder", b"little"
        for record in records:
            for name, data in record.members().items():
                yield f"data/{name}", data
        yield "version", FORMAT_VERSION

    return lambda write: write_archive(write, ((f"archive/{name}", [data]) for name, data in members()))


def legacy_writer(obj: object, pickle_module: Any, protocol: int | None) -> Writer:
    """`LegacyReader` describes the format."""
    pickled, records = dump(obj, pickle_module, protocol, is_legacy=True)
    if any_quantized(record.storage for record in records):
        raise TypeError("PyTorch's legacy format cannot hold a quantized weight; use its zip format, or .safetensors")

    def writer(write: Write) -> None:
        for part in LEGACY_MAGIC, LEGACY_VERSION, LEGACY_MACHINE:
            write(pickle.dumps(part, protocol))
        write(pickled)
        write(pickle.dumps([record.key for record in records], protocol))
        for record in records:
            write(record.numel.to_bytes(8, "little"))
            write(record.data())

    return writer
