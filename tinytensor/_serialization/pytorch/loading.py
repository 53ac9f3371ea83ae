"""Read both of PyTorch's formats: the zip archive, and the legacy one from before PyTorch 1.6."""

import io
import math
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, NamedTuple
from zipfile import ZipInfo

from tinytensor._core import device
from tinytensor._core.dtype import BY_NAME, dtype
from tinytensor._core.mapping import substorage
from tinytensor._core.storage import UntypedStorage
from tinytensor._ops.views.typed_storage import STORAGE_CLASSES, TypedStorage
from tinytensor._serialization.archives import Archive
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.filling import tight_storage
from tinytensor._serialization.frozen import FROZEN, frozen_storage
from tinytensor._serialization.pytorch import LEGACY_VERSION
from tinytensor._serialization.pytorch.counterparts import counterpart
from tinytensor._serialization.pytorch.names import LONGEST_NAME
from tinytensor._serialization.pytorch.rebuilding import Rebuilder
from tinytensor._serialization.pytorch.unpickling import RestrictedUnpickler, Survey
from tinytensor._serialization.reading import Source
from tinytensor._tensor import Tensor

SMALL_FILE_BYTES = 4 << 20  # no harm comes of allocating this much for a file that turns out to be truncated
WIDEST_ALIGNMENT = 8  # tensors of any dtype may lie on one storage


class StorageId(NamedTuple):
    key: str
    location: str
    dtype: dtype | None
    numel: int

    @property
    def width(self) -> int:
        return self.dtype.itemsize if self.dtype else 1


class Reader:
    """What the two formats share. They differ in where a storage's bytes are."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.storages: dict[tuple[str, dtype | None], UntypedStorage] = {}
        self.rebuilder = Rebuilder(self.when_read, not source.options.weights_only)

    def new_storage(self, stored: StorageId) -> UntypedStorage:
        raise NotImplementedError

    def when_read(self, action: Callable[[], object]) -> None:
        action()

    def persistent_load(self, saved: Any) -> Any:
        stored = storage_id(saved)
        identity = stored.key, None if stored.numel else stored.dtype  # an empty storage may have several dtypes
        if identity not in self.storages:
            self.storages[identity] = self.new_storage(stored)
        return self.storages[identity]

    def typed_load(self, saved: Any) -> Any:
        """A storage of bytes stays untyped, as the legacy format calls an untyped one so."""
        loaded = self.persistent_load(saved)
        record = self.rebuilder.records.get(id(loaded))
        if record is None or record.dtype is BY_NAME["uint8"]:
            return loaded
        return TypedStorage(wrap_storage=loaded, dtype=record.dtype)

    def unpickle(self, file: IO[bytes], size: int) -> Any:
        names = self.rebuilder
        if self.source.options.weights_only:
            return RestrictedUnpickler(file, size, names, self.typed_load, self.source.options).load()

        class OurNames:
            persistent_load = staticmethod(self.typed_load)

            def find_class(self, module: str, name: str) -> Any:
                if module.partition(".")[0] != "torch":
                    return super().find_class(module, name)  # type: ignore[misc]
                found = names.find(f"{module}.{name}") or counterpart(module, name)
                if found is None and device.package == "torch":  # `compat` has further names
                    with suppress(ImportError, AttributeError):
                        found = super().find_class(module, name)  # type: ignore[misc]
                if found is None or "_absent_name" in getattr(found, "__dict__", ()):
                    raise LoadError(f"it names {module}.{name}, which tinytensor lacks; in PyTorch, save a model's "
                                    "state_dict() instead")
                return found

        return self.source.unpickle_trusted(file, OurNames)

    def close(self) -> None:
        """The rebuilder is in reference cycles, which must not keep storages alive until the next collection."""
        self.storages.clear()
        self.rebuilder.records.clear()
        self.rebuilder.negations.clear()


def storage_id(saved: object) -> StorageId:
    if type(saved) is not tuple or len(saved) < 5 or as_text(saved[0]) != "storage":
        raise LoadError("it is damaged: its pickle refers to something outside it that is not a storage")
    _, cls, key, location, numel = saved[:5]
    is_class = any(cls is each for each in (*STORAGE_CLASSES.values(), UntypedStorage))
    if not is_class or type(numel) is not int or not 0 <= numel < 1 << 63:
        raise LoadError("it is damaged: a storage lacks a valid type or length")
    return StorageId(as_text(key), as_text(location), getattr(cls, "dtype", None), numel)


def is_class_id(saved: object) -> bool:
    """The legacy format has the class of a model so, beside its source code."""
    return type(saved) is tuple and len(saved) == 4 and as_text(saved[0]) == "module"


def as_text(value: object) -> str:
    if isinstance(value, str | bytes) and len(value) > LONGEST_NAME:
        raise LoadError(f"it is damaged: a storage has a name of {len(value)} characters")
    if type(value) is str:
        return value
    if type(value) is bytes:  # from Python 2, with `encoding="bytes"`
        return value.decode()
    raise LoadError(f"it is damaged: a storage has a {type(value).__name__} where a name should be")


class ZipReader(Reader):
    """An archive with one top folder of any name. As in PyTorch, only compressed members are checksummed."""

    storage_folder = "data"

    def __init__(self, archive: Archive, folder: str) -> None:
        super().__init__(archive.source)
        self.archive, self.folder = archive, folder
        self.big_endian = False
        self.source.copy_on_write = True

    def pickled(self) -> bytes:
        if f"{self.folder}/constants.pkl" in self.archive.members:
            raise LoadError("it is a TorchScript program, and not only weights; read it with jit.load")
        return bytes(self.member("data.pkl"))

    def unsafe_globals(self) -> list[str]:
        pickled = self.pickled()
        survey = Survey(io.BytesIO(pickled), len(pickled), self.rebuilder, lambda saved: None, self.source.options)
        survey.load()
        return sorted(survey.refused)

    def read_byte_order(self) -> None:
        if f"{self.folder}/byteorder" in self.archive.members:
            order = bytes(self.member("byteorder"))
            if order not in (b"little", b"big"):
                raise LoadError(f"it is damaged: its byte order is {order[:20]!r}")
            self.big_endian = order == b"big"

    def read(self) -> Any:
        pickled = self.pickled()
        self.read_byte_order()
        return self.unpickle(io.BytesIO(pickled), len(pickled))

    def find_member(self, name: str, nbytes: int | None) -> ZipInfo:
        member = self.archive.members.get(f"{self.folder}/{name}")
        if member is None:
            raise LoadError(f"it is damaged: it lacks the member {name!r}")
        if nbytes not in (None, member.file_size):
            raise LoadError(f"it is damaged: it claims {nbytes} bytes for {name!r}, which has {member.file_size}")
        return member

    def member(self, name: str, nbytes: int | None = None, location: str | None = None) -> UntypedStorage:
        member = self.find_member(name, nbytes)
        if (offset := self.archive.offset(member)) is not None:
            return self.source.storage(self.source.file, member.file_size, WIDEST_ALIGNMENT, offset, location)
        with self.archive.open(member) as stream:
            return self.source.storage(stream, member.file_size, WIDEST_ALIGNMENT, None, location)

    def new_storage(self, stored: StorageId) -> UntypedStorage:
        storage = self.member(f"{self.storage_folder}/{stored.key}", stored.numel * stored.width, stored.location)
        return self.rebuilder.add(self.source.relocate(storage, stored.location), stored.dtype, self.big_endian)

    def persistent_load(self, saved: Any) -> Any:
        match saved:
            case (str(kind), key, {"parts": dict(layouts)} as description) if kind == FROZEN:
                identity = (key := as_text(key)), None
                if identity not in self.storages:
                    parts = {name: self.part(f"data/{key}.{as_text(name)}", each) for name, each in layouts.items()}
                    storage = frozen_storage(self.source, description, parts)
                    self.storages[identity] = self.rebuilder.add(storage, None, False)
                return self.storages[identity]
        return super().persistent_load(saved)

    def part(self, name: str, layout: object) -> Tensor:
        match layout:
            case {"dtype": str(element), "shape": list(shape)} if element in BY_NAME and len(shape) <= 64 and all(
                type(size) is int and 0 <= size < 1 << 63 for size in shape
            ):
                member = self.find_member(name, math.prod(shape) * BY_NAME[element].itemsize)
            case _:
                raise LoadError(f"it is damaged: {name!r} lacks a valid dtype or shape")
        if self.archive.offset(member) is not None:
            return self.source.part(self.source.file, BY_NAME[element], shape)
        with self.archive.open(member) as stream:
            return self.source.part(stream, BY_NAME[element], shape)


class LegacyReader(Reader):
    """Five pickles: a magic number, a version, facts about the machine, the checkpoint, and the storages' keys.

    Then come the storages in that order, each after its count of elements. They are at no alignment, and so are copied.
    """

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.unread: dict[str, tuple[UntypedStorage, int]] = {}  # with the count of elements
        self.unread_bytes = 0
        self.views: dict[str, UntypedStorage] = {}
        self.postponed: list[Callable[[], object]] = []
        self.big_endian = False

    def read(self) -> Any:
        file, size = self.source.file, self.source.size
        _, version, machine = [self.unpickle(file, size) for _ in range(3)]
        if type(version) is not int or version != LEGACY_VERSION or type(machine) is not dict:
            raise LoadError("it is damaged, or in an unknown version of PyTorch's legacy format")
        self.big_endian = machine.get("little_endian") is False
        if size > SMALL_FILE_BYTES and self.source.options.weights_only:
            self.check_length()
        checkpoint, keys = self.unpickle(file, size), self.unpickle(file, size)
        if type(keys) is not list or sorted(keys := list(map(as_text, keys))) != sorted(self.unread):
            raise LoadError("it is damaged: its list of storages is not that of its pickle")
        for key in keys:
            storage, count = self.unread[key]
            if file.read(8) != count.to_bytes(8, "little"):
                raise LoadError(f"it is truncated or damaged: storage {key!r} should have {count} elements")
            self.source.fill(storage, file)
        for action in self.postponed:
            action()
        return checkpoint

    def check_length(self) -> None:
        """Only the pickle tells how long the file should be. Go through it once without making any storage."""
        file, start, lengths = self.source.file, self.source.file.tell(), {}

        def note(saved: object) -> None:
            if is_class_id(saved):
                return
            stored = storage_id(saved)
            lengths[stored.key] = 8 + stored.numel * stored.width

        for _ in "checkpoint", "keys":
            Survey(file, self.source.size, self.rebuilder, note, self.source.options).load()
        if (claimed := sum(lengths.values())) > (available := self.source.size - file.tell()):
            raise LoadError(f"it is truncated: its storages claim {claimed} bytes, and {available} follow")
        file.seek(start)

    def when_read(self, action: Callable[[], object]) -> None:
        self.postponed.append(action)

    def persistent_load(self, saved: Any) -> Any:
        if is_class_id(saved):
            return saved[1]
        storage = super().persistent_load(saved)
        match saved[5:]:
            case (None,):
                return storage
            case ((key, int(start), int(count)),):  # before PyTorch 0.4.1, a storage could be a part of another
                if (key := as_text(key)) not in self.views:
                    element = self.rebuilder.records[id(storage)].dtype
                    view = substorage(storage, start * element.itemsize, count * element.itemsize, False)
                    self.views[key] = self.rebuilder.add(view, element, False)
                return self.views[key]
        raise LoadError("it is damaged: a storage is not described as in PyTorch's legacy format")

    def new_storage(self, stored: StorageId) -> UntypedStorage:
        nbytes = stored.numel * stored.width
        self.unread_bytes += nbytes
        if self.unread_bytes > self.source.size:
            raise LoadError(f"it is truncated: its storages claim {self.unread_bytes} bytes or more")
        if stored.key in self.unread and (nbytes or self.unread[stored.key][1]):
            raise LoadError(f"it is damaged: storage {stored.key!r} has two lengths")
        if self.source.goes_to_meta(stored.location):
            storage = UntypedStorage(nbytes, device="meta")
        else:
            storage = self.source.relocate(tight_storage(nbytes), stored.location)
        self.unread[stored.key] = storage, stored.numel
        # Any machine writes a typed storage little-endian in this format, but an untyped one as it is.
        return self.rebuilder.add(storage, stored.dtype, self.big_endian and not stored.dtype)

    def close(self) -> None:
        super().close()
        for held in self.unread, self.views, self.postponed:
            held.clear()
