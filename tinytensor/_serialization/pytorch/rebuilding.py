"""Stand-ins for the functions that PyTorch's pickles call. The file chooses their arguments, so each checks them."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import tinytensor as tt
from tinytensor._core.dtype import dtype
from tinytensor._core.storage import UntypedStorage
from tinytensor._ops.sparse.header import tensor_of
from tinytensor._ops.sparse.parts import COMPRESSED, Parts
from tinytensor._ops.views.conjugates import conjugate_view
from tinytensor._ops.views.typed_storage import STORAGE_CLASSES, TypedStorage
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.pickling import split_state
from tinytensor._serialization.pytorch.names import (
    COUNTERPARTS,
    LAYOUTS,
    MISSING_DTYPE,
    MISSING_KINDS,
    MOST_ARGUMENTS,
)
from tinytensor._serialization.pytorch.quantized import STORAGES, PackedWeights, QuantizedTensor, quantized_tensor
from tinytensor._serialization.reading import elements, swap_bytes
from tinytensor._tensor import Tensor

MOST_REPEATS = 64  # of the indices of a sparse tensor for each of their bytes, as `expand` can give


class Record:
    """A storage of the file. An untyped one stays big-endian until a tensor tells how wide its numbers are."""

    __slots__ = ("big_endian", "dtype", "storage")

    def __init__(self, storage: UntypedStorage, element: dtype, big_endian: bool) -> None:
        self.storage, self.dtype, self.big_endian = storage, element, big_endian


class Rebuilder:
    """Our object for each of PyTorch's names, during one load."""

    def __init__(self, when_read: Callable[[Callable[[], object]], object], is_trusted: bool) -> None:
        """`when_read` runs its argument once the storages have their bytes."""
        self.when_read, self.is_trusted = when_read, is_trusted
        self.records: dict[int, Record] = {}  # by the id of the storage
        self.negations: dict[tuple[Record, dtype], Tensor] = {}
        self.functions: dict[str, Callable[..., object]] = {
            "torch._utils._rebuild_tensor": self.tensor,
            "torch._utils._rebuild_tensor_v2": self.tensor_v2,
            "torch._utils._rebuild_tensor_v3": self.tensor_v3,
            "torch._utils._rebuild_qtensor": self.quantized,
            "torch._utils._rebuild_sparse_tensor": self.sparse,
            "torch._utils._rebuild_parameter": parameter,
            "torch._utils._rebuild_parameter_with_state": self.parameter_with_state,
            "torch._utils._rebuild_device_tensor_from_cpu_tensor": from_device,
            "torch._utils._rebuild_meta_tensor_no_storage": meta_tensor,
            "torch._tensor._rebuild_from_type": self.from_type,
            "torch._tensor._rebuild_from_type_v2": self.from_type,
            "torch.serialization._get_layout": layout,
        }
        self.known: dict[str, Any] = {**COUNTERPARTS, **self.functions}
        self.known |= {name: STORAGE_CLASSES[element] for name, element in STORAGES.items()}
        self.known["torch.ScriptObject"] = PackedWeights

    def find(self, name: str) -> Any:
        """None if tensors do not need the name."""
        if name in self.known:
            return self.known[name]
        if name == "torch.nn.parameter.Parameter":  # `nn` loads only when it is needed
            return tt.nn.Parameter
        if re.fullmatch(MISSING_DTYPE, name):
            raise LoadError(f"it holds {name}, a dtype that tinytensor lacks; in PyTorch, view it as another")
        for pattern, (kind, remedy) in MISSING_KINDS.items():
            if re.fullmatch(pattern, name):
                raise LoadError(f"it holds a {kind} tensor ({name}), which tinytensor lacks; in PyTorch, {remedy}")
        if old := re.fullmatch(r"torch\.cuda\.(\w+Storage)|torch\.tensor\.(\w+)", name):  # where these used to be
            for present in f"torch.{old[1]}", f"torch._tensor.{old[2]}":
                if present in self.known:
                    return self.known[present]
        return None

    def add(self, storage: UntypedStorage, element: dtype | None, big_endian: bool) -> UntypedStorage:
        record = self.records[id(storage)] = Record(storage, element or tt.uint8, big_endian)
        if element:
            self.make_little_endian(record, element)
        return storage

    def record_of(self, storage: object) -> Record | None:
        """The storages of a plain pickle were each loaded before, and so are not among the records."""
        if not isinstance(storage, TypedStorage | UntypedStorage):
            return None
        untyped = storage.untyped()
        return self.records.get(id(untyped)) or Record(untyped, getattr(storage, "dtype", tt.uint8), False)

    def make_little_endian(self, record: Record, element: dtype) -> None:
        if record.big_endian:
            record.big_endian = False
            self.when_read(lambda: swap_bytes(record.storage, element))

    def tensor(
        self, storage: object, offset: Any, sizes: Any, strides: Any, element: object = None, metadata: object = None
    ) -> Tensor:
        record = self.record_of(storage)
        if record is None or not (
            isinstance(sizes, tuple | list) and isinstance(strides, tuple | list)
            and set(map(type, (offset, *sizes, *strides))) == {int}
            and isinstance(element, dtype | None) and isinstance(metadata, dict | None)
        ):
            raise LoadError("it is damaged: a tensor lacks a valid storage, offset, shape, strides or dtype")
        element = element or record.dtype
        self.make_little_endian(record, element)
        whole = elements(record.storage, element)
        if metadata and metadata.get("neg") is True:
            whole = self.negated(record, whole)
        if metadata and metadata.get("conj") is True and element.is_complex:
            whole = whole.conj()
        try:
            return whole.as_strided(sizes, strides, offset)
        except (RuntimeError, TypeError, ValueError) as error:
            raise LoadError(f"it is damaged: a tensor does not fit its storage ({error})") from None

    def negated(self, record: Record, stored: Tensor) -> Tensor:
        """Only the parts of complex numbers have a negated view. Others share one copy, which bounds the memory."""
        if stored.dtype in (tt.float32, tt.float64):
            return conjugate_view(stored)
        key = record, stored.dtype
        if key not in self.negations:
            whole = self.negations[key] = stored.new_empty(stored.shape)
            self.when_read(lambda: whole.copy_(stored).neg_())
        return self.negations[key]

    def tensor_v2(
        self, storage: object, offset: object, sizes: object, strides: object, requires_grad: object, hooks: object,
        metadata: object = None,
    ) -> Tensor:
        return with_flag(self.tensor(storage, offset, sizes, strides, None, metadata), requires_grad)

    def tensor_v3(
        self, storage: object, offset: object, sizes: object, strides: object, requires_grad: object, hooks: object,
        element: object, metadata: object = None,
    ) -> Tensor:
        return with_flag(self.tensor(storage, offset, sizes, strides, element, metadata), requires_grad)

    def quantized(
        self, storage: object, offset: object, sizes: object, strides: object, parameters: object,
        requires_grad: object, hooks: object,
    ) -> Tensor:
        return quantized_tensor(self.tensor(storage, offset, sizes, strides), parameters)

    def from_type(self, function: Any, cls: object, arguments: object, state: object) -> Tensor:
        """A subclass, or a tensor with attributes. Only a safe global or a trusted file can give another class."""
        makers = self.tensor, self.tensor_v2, self.tensor_v3, self.sparse, from_device, meta_tensor
        if not (
            any(function is known for known in self.functions.values()) and function in makers
            and type(arguments) is tuple and len(arguments) <= MOST_ARGUMENTS
            and isinstance(cls, type) and issubclass(cls, Tensor)
        ):
            raise LoadError("it is damaged: a tensor with attributes is not made as tensors are")
        plain = function(*arguments)
        tensor: Tensor = with_flag(plain.as_subclass(cls), plain.requires_grad)
        if hasattr(cls, "__setstate__"):
            cls.__setstate__(tensor, state)
        else:
            self.set_attributes(tensor, state)
        return tensor

    def parameter_with_state(self, data: object, requires_grad: object, hooks: object, state: object) -> Tensor:
        self.set_attributes(tensor := parameter(data, requires_grad), state)
        return tensor

    def set_attributes(self, tensor: Tensor, state: object) -> None:
        for attributes in split_state(state):
            if not isinstance(attributes, dict) or any(type(name) is not str for name in attributes):
                raise LoadError("it is damaged: the attributes of a tensor are not a dict of names")
            for name, value in attributes.items():
                member = next((vars(cls)[name] for cls in Tensor.__mro__ if name in vars(cls)), None)
                if inspect.isdatadescriptor(member):
                    raise LoadError(f"a tensor in it has the attribute {name!r}, which is a property in tinytensor")
                is_special = name.startswith("__") and name.endswith("__")  # `__array_interface__` gives an address
                replaces_a_method = member is not None and callable(value)
                if (is_special or replaces_a_method) and not self.is_trusted:
                    raise LoadError(f"it replaces a tensor's {name!r}, which needs weights_only=False")
                setattr(tensor, name, value)

    def sparse(self, layout: Any, data: Any) -> Tensor:
        """Its indices are checked once they have been read."""
        match data:
            case (Tensor() as indices, Tensor() as values, tuple(shape), *rest) if layout is tt.sparse_coo:
                held, is_coalesced = [indices, values], any(each is True for each in rest[:1])
            case (Tensor(), Tensor(), Tensor(), tuple(shape)) if any(layout is each for each in COMPRESSED):
                held, is_coalesced = list(data[:3]), False
            case _:
                raise LoadError("it is damaged: a sparse tensor lacks its layout, indices, values or size")
        held = [checked_tensor(each).as_subclass(Tensor) for each in held]
        with damage_of_sparse():
            if any(each.numel() > MOST_REPEATS * len(each.untyped_storage()) for each in held[:-1]):
                raise RuntimeError("its indices claim far more than they hold")
            tensor = tensor_of(parts := Parts(layout, tt.Size(shape), held[:-1], held[-1], is_coalesced))
        self.when_read(damage_of_sparse()(parts.check_indices))
        return tensor


@contextmanager
def damage_of_sparse() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, TypeError, ValueError) as error:
        raise LoadError(f"it is damaged: a sparse tensor is not valid ({error})") from None


def with_flag(tensor: Tensor, requires_grad: object) -> Tensor:
    """`requires_grad` is only remembered, where a parameter has it too."""
    if requires_grad is True:
        vars(tensor)["requires_grad"] = True
    return tensor


def checked_tensor(data: object) -> Tensor:
    if isinstance(data, QuantizedTensor):
        raise LoadError("it holds a quantized parameter, which tinytensor lacks; in PyTorch, save its data")
    if not isinstance(data, Tensor):
        raise LoadError(f"it is damaged: it has a {type(data).__name__} where a tensor should be")
    return data


def from_device(data: object, element: object, location: object, requires_grad: object) -> Tensor:
    """A tensor of a device without storages, such as XLA's, which was saved as a copy on the CPU."""
    if (tensor := checked_tensor(data)).dtype is not element:
        raise LoadError("it is damaged: a tensor from another device has two dtypes")
    return with_flag(tensor, requires_grad)


def meta_tensor(element: object, sizes: Any, strides: Any, requires_grad: object) -> Tensor:
    if not (
        isinstance(element, dtype) and isinstance(sizes, tuple | list) and isinstance(strides, tuple | list)
        and set(map(type, (*sizes, *strides))) <= {int}
    ):
        raise LoadError("it is damaged: a meta tensor lacks a valid shape, strides or dtype")
    return with_flag(tt.empty_strided(sizes, strides, dtype=element, device="meta"), requires_grad)


def parameter(data: object, requires_grad: object = True, hooks: object = None) -> Tensor:
    tensor = checked_tensor(data)
    return tt.nn.Parameter(tensor, requires_grad is True and (tensor.is_floating_point() or tensor.is_complex()))


def layout(name: object) -> object:
    if type(name) is not str:
        raise LoadError("it is damaged: the name of a layout is not text")
    if name not in LAYOUTS:
        raise LoadError(f"it holds the layout {name[:200]}, which tinytensor lacks")
    return LAYOUTS[name]
