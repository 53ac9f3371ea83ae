"""Stand-ins for the functions that PyTorch's pickles call. The file chooses their arguments, so each checks them."""

import re
from collections.abc import Callable
from typing import Any

import tinytensor as tt
from tinytensor._core.device import strided
from tinytensor._core.dtype import BY_NAME, dtype
from tinytensor._core.storage import UntypedStorage
from tinytensor._serialization.pytorch.names import (
    COUNTERPARTS,
    MISSING_DTYPE,
    MISSING_KINDS,
    MOST_ARGUMENTS,
    STORAGE_CLASSES,
    UNTYPED_STORAGE,
)
from tinytensor._serialization.pytorch.pruning import LeftOut
from tinytensor._serialization.reading import LoadError, elements, swap_bytes
from tinytensor._tensor import Tensor


class StorageClass:
    """Stands for a class such as `torch.FloatStorage`."""

    def __init__(self, element: dtype | None) -> None:
        self.dtype = element


class Record:
    """A storage of the file. An untyped one stays big-endian until a tensor tells how wide its numbers are."""

    __slots__ = ("big_endian", "dtype", "storage")

    def __init__(self, storage: UntypedStorage, element: dtype, big_endian: bool) -> None:
        self.storage, self.dtype, self.big_endian = storage, element, big_endian


class Rebuilder(dict[str, Any]):
    """Our object for each of PyTorch's names, during one load."""

    def __init__(self, when_read: Callable[[Callable[[], object]], object]) -> None:
        """`when_read` runs its argument once the storages have their bytes."""
        self.when_read = when_read
        self.records: dict[int, Record] = {}  # by the id of the storage
        self.resolved: dict[tuple[Record, dtype, bool, bool], Tensor] = {}
        self.has_left_out = False
        self.functions: dict[str, Callable[..., object]] = {
            "torch._utils._rebuild_tensor": self.tensor,
            "torch._utils._rebuild_tensor_v2": self.tensor_v2,
            "torch._utils._rebuild_tensor_v3": self.tensor_v3,
            "torch._utils._rebuild_parameter": parameter,
            "torch._utils._rebuild_parameter_with_state": parameter,
            "torch._utils._rebuild_device_tensor_from_cpu_tensor": plain_tensor,
            "torch.nn.parameter.Parameter": parameter,
            "torch._tensor._rebuild_from_type": self.from_type,
            "torch._tensor._rebuild_from_type_v2": self.from_type,
            "torch.serialization._get_layout": layout,
        }
        self.update(COUNTERPARTS | self.functions)
        self.update({name: StorageClass(element) for element, name in STORAGE_CLASSES.items()})
        self[UNTYPED_STORAGE] = StorageClass(None)

    def __missing__(self, name: str) -> Any:
        if re.fullmatch(MISSING_DTYPE, name):
            self.has_left_out = True
            return LeftOut(name.removeprefix("torch."))
        for pattern, (kind, remedy) in MISSING_KINDS.items():
            if re.fullmatch(pattern, name):
                raise LoadError(f"it holds a {kind} tensor ({name}), which tinytensor lacks; in PyTorch, {remedy}")
        if old := re.fullmatch(r"torch\.cuda\.(\w+Storage)|torch\.tensor\.(\w+)", name):  # where these used to be
            for present in f"torch.{old[1]}", f"torch._tensor.{old[2]}":
                if present in self:
                    return self[present]
        raise KeyError(name)

    def add(self, storage: UntypedStorage, element: dtype | None, big_endian: bool) -> UntypedStorage:
        record = self.records[id(storage)] = Record(storage, element or BY_NAME["uint8"], big_endian)
        if element:
            self.make_little_endian(record, element)
        return storage

    def make_little_endian(self, record: Record, element: dtype) -> None:
        if record.big_endian:
            record.big_endian = False
            self.when_read(lambda: swap_bytes(record.storage, element))

    def tensor(
        self, storage: object, offset: Any, sizes: Any, strides: Any, element: object = None, metadata: object = None
    ) -> Tensor | LeftOut:
        record = self.records.get(id(storage))
        if isinstance(element, LeftOut):
            return element
        if record is None or not (
            isinstance(sizes, tuple | list) and isinstance(strides, tuple | list)
            and set(map(type, (offset, *sizes, *strides))) == {int}
            and isinstance(element, dtype | None) and isinstance(metadata, dict | None)
        ):
            raise LoadError("it is damaged: a tensor lacks a valid storage, offset, shape, strides or dtype")
        element = element or record.dtype
        self.make_little_endian(record, element)
        if metadata:
            whole = self.resolve(record, element, metadata.get("conj") is True, metadata.get("neg") is True)
        else:
            whole = elements(record.storage, element)
        try:
            return whole.as_strided(sizes, strides, offset)
        except (RuntimeError, TypeError, ValueError) as error:
            raise LoadError(f"it is damaged: a tensor does not fit its storage ({error})") from None

    def resolve(self, record: Record, element: dtype, conjugated: bool, negated: bool) -> Tensor:
        """PyTorch conjugates and negates lazily. Doing so to the whole storage, once, bounds the memory it takes."""
        key = record, element, conjugated, negated
        if key not in self.resolved:
            stored = elements(record.storage, element)
            whole = self.resolved[key] = stored.new_empty(stored.shape)

            def compute() -> None:
                whole.copy_(stored)
                if conjugated and element.is_complex:
                    whole.imag.neg_()
                if negated:
                    whole.neg_()

            self.when_read(compute)
        return self.resolved[key]

    def tensor_v2(
        self, storage: object, offset: object, sizes: object, strides: object, requires_grad: object, hooks: object,
        metadata: object = None,
    ) -> Tensor | LeftOut:
        return self.tensor(storage, offset, sizes, strides, None, metadata)

    def tensor_v3(
        self, storage: object, offset: object, sizes: object, strides: object, requires_grad: object, hooks: object,
        element: object, metadata: object = None,
    ) -> Tensor | LeftOut:
        return self.tensor(storage, offset, sizes, strides, element, metadata)

    def from_type(self, function: Any, cls: object, arguments: object, attributes: object) -> Tensor | LeftOut:
        """A subclass, or a tensor with attributes. Ours can be neither."""
        is_plain = any(function is known for known in self.functions.values()) and function != self.from_type
        if not is_plain or type(arguments) is not tuple or len(arguments) > MOST_ARGUMENTS:
            raise LoadError("it is damaged: a tensor with attributes is not made as tensors are")
        return plain_tensor(function(*arguments))


def plain_tensor(data: object, *ignored: object) -> Tensor | LeftOut:
    if not isinstance(data, Tensor | LeftOut):
        raise LoadError(f"it is damaged: it has a {type(data).__name__} where a tensor should be")
    return data


def parameter(data: object, requires_grad: object = True, *ignored: object) -> Tensor | LeftOut:
    if isinstance(tensor := plain_tensor(data), LeftOut):
        return tensor
    return tt.nn.Parameter(tensor, requires_grad is True and (tensor.is_floating_point() or tensor.is_complex()))


def layout(name: object) -> object:
    if type(name) is not str:
        raise LoadError("it is damaged: the name of a layout is not text")
    if name != "torch.strided":
        raise LoadError(f"it holds the layout {name}, and tinytensor has no sparse or other tensors than strided ones")
    return strided
