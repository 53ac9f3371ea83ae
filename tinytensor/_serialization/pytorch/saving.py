"""Write PyTorch's zip format, under PyTorch's names, without importing it."""

import codecs
import io
import pickle
from collections import OrderedDict
from functools import cache
from typing import Any, NamedTuple, NoReturn

import tinytensor as tt
from tinytensor._core.device import device, strided
from tinytensor._core.dtype import dtype
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage
from tinytensor._serialization.archives import write_archive
from tinytensor._serialization.pytorch.names import COUNTERPARTS, STORAGE_CLASSES, UNTYPED_STORAGE
from tinytensor._serialization.streams import Writer
from tinytensor._tensor import Tensor

FORMAT_VERSION = b"3\n"


class Global:
    """A name in PyTorch, for the pickle to refer to."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self) -> NoReturn:  # pickle takes only a callable for the function of a reduction
        raise TypeError(f"{self.name} is only a name")


named = cache(Global)  # one object for each name, which a pickle then spells out only once
NAMES = {id(obj): name for name, obj in COUNTERPARTS.items()}


class Record(NamedTuple):
    key: str
    data: memoryview  # while it lives, the storage cannot be resized
    dtype: dtype | None  # that of the storage's class


class Pickler(pickle._Pickler):
    """The pickler in C writes no name that it cannot import."""

    write: Any
    memoize: Any

    def __init__(self, file: io.BytesIO, protocol: int | None, pickle_module: Any) -> None:
        super().__init__(file, protocol)
        self.records: dict[int, Record] = {}  # by the id of the storage
        # cloudpickle extends the pickler in C, by these two hooks.
        other = pickle_module.Pickler(io.BytesIO(), protocol) if pickle_module else None
        self.reduce_other = getattr(other, "reducer_override", lambda obj: NotImplemented)
        if hasattr(other, "dispatch_table"):
            self.dispatch_table = other.dispatch_table  # type: ignore[union-attr]

    def record(self, storage: UntypedStorage, element: dtype | None) -> Record:
        """A storage takes the class of its first tensor."""
        if id(storage) not in self.records:
            data = memoryview(storage)
            is_typed = element in STORAGE_CLASSES and element and len(data) % element.itemsize == 0
            self.records[id(storage)] = Record(str(len(self.records)), data, element if is_typed else None)
        return self.records[id(storage)]

    def persistent_id(self, obj: object) -> object:
        if type(obj) is not UntypedStorage:
            return None
        record = self.record(obj, None)
        cls, width = (STORAGE_CLASSES[record.dtype], record.dtype.itemsize) if record.dtype else (UNTYPED_STORAGE, 1)
        return "storage", named(cls), record.key, "cpu", len(record.data) // width

    def reducer_override(self, obj: Any) -> Any:
        cls = type(obj)
        if issubclass(cls, Tensor):
            if cls is not Tensor and issubclass(cls, tt.nn.Parameter):
                return named("torch._utils._rebuild_parameter"), (obj.data, obj.requires_grad, OrderedDict())
            return self.reduce_tensor(obj.detach())
        if cls is Global or id(obj) in NAMES:
            return "global"  # any text sends it to `save_global`
        if cls is Size:
            return Size, (tuple(obj),)
        if cls is device:
            return device, (obj.type,) if obj.index is None else (obj.type, obj.index)
        if obj is strided:
            return named("torch.serialization._get_layout"), ("torch.strided",)
        if cls is bytes and not obj:  # pickle would call `bytes`, which PyTorch refuses
            return codecs.encode, ("", "latin1")
        return self.reduce_other(obj)

    def reduce_tensor(self, tensor: Tensor) -> tuple[Global, tuple[object, ...]]:
        if any(stride < 0 and size > 1 for size, stride in zip(tensor.shape, tensor.stride(), strict=True)):
            tensor = tensor.contiguous()  # PyTorch has no negative strides
        storage = tensor.untyped_storage()
        strides = tuple(map(abs, tensor.stride()))
        hooks: OrderedDict[int, object] = OrderedDict()
        arguments = storage, tensor.storage_offset(), tuple(tensor.shape), strides, False, hooks
        if self.record(storage, tensor.dtype).dtype is tensor.dtype:
            return named("torch._utils._rebuild_tensor_v2"), arguments
        return named("torch._utils._rebuild_tensor_v3"), (*arguments, tensor.dtype)

    def save_global(self, obj: Any, name: str | None = None) -> None:
        full_name = obj.name if type(obj) is Global else NAMES.get(id(obj))
        if full_name is None:
            super().save_global(obj, name)  # type: ignore[misc]
            return
        module, _, name = full_name.rpartition(".")
        self.write(pickle.GLOBAL + f"{module}\n{name}\n".encode())
        self.memoize(obj)


def pytorch_writer(obj: object, pickle_module: Any, protocol: int | None) -> Writer:
    if protocol == 0:
        raise ValueError("pickle protocol 0 cannot refer to a storage; PyTorch's default is 2")
    cls: Any = Pickler
    if pickle_module and issubclass(pickle_module.Pickler, pickle._Pickler):  # as dill's is
        cls, pickle_module = type("Pickler", (Pickler, pickle_module.Pickler), {}), None
    pickled = io.BytesIO()
    pickler = cls(pickled, protocol, pickle_module)
    pickler.dump(obj)
    members: dict[str, bytes | memoryview] = {"data.pkl": pickled.getvalue(), "byteorder": b"little"}
    members |= {f"data/{record.key}": record.data for record in pickler.records.values()}
    members["version"] = FORMAT_VERSION
    return lambda write: write_archive(write, ((f"archive/{name}", [data]) for name, data in members.items()))
