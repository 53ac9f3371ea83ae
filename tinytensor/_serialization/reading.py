"""What the readers of all formats share: the open file, and turning a run of its bytes into a storage."""

import io
import math
import pickle
from collections.abc import Mapping, Sequence
from typing import IO, Any, NamedTuple

import tinytensor as tt
from tinytensor._core.device import is_meta_device
from tinytensor._core.dtype import dtype
from tinytensor._core.mapping import map_file, substorage
from tinytensor._core.storage import UntypedStorage
from tinytensor._serialization.errors import CallerError, LoadError
from tinytensor._serialization.filling import read_in_parallel, tight_storage
from tinytensor._serialization.streams import CHUNK_BYTES
from tinytensor._tensor import Tensor

PARALLEL_BYTES = 512 << 10


class Options(NamedTuple):
    """The safe globals, and the arguments of `load`."""

    safe_globals: Sequence[Any]
    map_location: Any = None
    mmap: bool = False
    weights_only: bool = True
    pickle_module: Any = None
    encoding: str = "utf-8"
    errors: str = "strict"
    fix_imports: bool = True


class Source:
    """A seekable file, whose contents start at position 0."""

    def __init__(self, file: IO[bytes], name: str | None, options: Options, on_disk: tuple[int, int] | None) -> None:
        """`on_disk` is a descriptor and the position of the contents in its file, if that is a plain one."""
        self.file, self.name, self.options = file, name, options
        self.on_disk = on_disk
        self.pages: UntypedStorage | None = None
        self.copy_on_write = False  # PyTorch's mapped tensors are writable; those of the other formats are not
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)

    def close(self) -> None:
        """From now on, the file stays mapped only as long as its tensors live."""
        self.pages = None

    def goes_to_meta(self, location: str | None) -> bool:
        """Whether `map_location` sends there what was saved from `location`. None stands for bytes of no tensor."""
        rule = self.options.map_location
        if location is None or callable(rule):
            return False
        return is_meta_device(rule.get(location) if isinstance(rule, Mapping) else rule)

    def storage(
        self, stream: IO[bytes], nbytes: int, alignment: int, offset: int | None, location: str | None = None
    ) -> UntypedStorage:
        """The next `nbytes` of `stream`, which lie at `offset` in the file itself unless they are compressed."""
        if offset is not None and nbytes > self.size - offset:
            raise LoadError(f"it is truncated: it claims {nbytes} bytes of data, and {self.size - offset} follow")
        if self.goes_to_meta(location):
            return UntypedStorage(nbytes, device="meta")
        if offset is not None and self.options.mmap and self.on_disk and (self.on_disk[1] + offset) % alignment == 0:
            if self.pages is None:
                self.pages = map_file(self.on_disk[0], self.copy_on_write)
            return substorage(self.pages, self.on_disk[1] + offset, nbytes, False)
        storage = tight_storage(nbytes)
        self.fill(storage, stream)
        return storage

    def fill(self, storage: UntypedStorage, stream: Any) -> None:
        if storage.device.type == "meta":
            if (missing := stream.seek(len(storage), io.SEEK_CUR) - self.size) > 0:
                raise LoadError(f"it is truncated: the last {missing} bytes of data are missing")
            return
        if len(storage) >= PARALLEL_BYTES and stream is self.file and self.on_disk:
            start = stream.tell()
            if read_in_parallel(storage, self.on_disk[0], self.on_disk[1] + start):
                stream.seek(start + len(storage))
                return
        target = memoryview(storage)
        while target:
            count = stream.readinto(target[:CHUNK_BYTES])
            if not count:
                raise LoadError(f"it is truncated: the last {len(target)} bytes of data are missing")
            target = target[count:]

    def tensor(
        self, stream: IO[bytes], element: dtype, shape: Sequence[int], offset: int | None, big_endian: bool = False
    ) -> Tensor:
        """The row-major elements that come next in `stream`. With `mmap` they are read-only, even if copied."""
        nbytes = math.prod(shape) * element.itemsize
        storage = self.storage(stream, nbytes, element.to_real().itemsize, None if big_endian else offset, "cpu")
        if big_endian:
            swap_bytes(storage, element)
        if self.options.mmap:
            storage = substorage(storage, 0, nbytes, True)
        return elements(self.relocate(storage, "cpu"), element).view(shape)

    def part(self, stream: IO[bytes], element: dtype, shape: Sequence[int]) -> Tensor:
        """Of a frozen weight. It is packed and then dropped, so a mapping would only add its pages to the peak."""
        storage = self.storage(stream, math.prod(shape) * element.itemsize, 1, None, "cpu")
        return elements(storage, element).view(shape)

    def relocate(self, storage: UntypedStorage, location: str) -> UntypedStorage:
        """Apply a `map_location` that is a function. What it does not place stays on the CPU."""
        rule = self.options.map_location
        if callable(rule):
            try:
                moved = rule(storage, location)
                if moved is not None and not isinstance(moved, UntypedStorage):
                    raise TypeError(f"load: map_location must return a storage or None, not {type(moved).__name__}")
                if moved is not None and len(moved) != len(storage):
                    raise RuntimeError(f"load: map_location was given {len(storage)} bytes, and returned {len(moved)}")
            except Exception as error:
                raise CallerError(error) from None
            return storage if moved is None else moved
        return storage

    def unpickle_trusted(self, file: IO[bytes], *overrides: type) -> Any:
        """Run whatever code the pickle asks for. `overrides` are base classes that come before the unpickler's."""
        options = self.options
        arguments: dict[str, object] = {"encoding": options.encoding}
        if (options.errors, options.fix_imports) != ("strict", True):  # another module's class need not take these
            arguments |= {"errors": options.errors, "fix_imports": options.fix_imports}
        unpickler = type("Unpickler", (*overrides, (options.pickle_module or pickle).Unpickler), {})
        try:
            return unpickler(file, **arguments).load()
        except (pickle.UnpicklingError, EOFError, CallerError):
            raise
        except Exception as error:  # a missing module, say, or the failure of a `__setstate__`
            raise CallerError(error) from None


def elements(storage: UntypedStorage, element: dtype) -> Tensor:
    """The whole of a storage as a 1-D tensor."""
    return tt.empty(0, dtype=element, device=storage.device).set_(storage)


def swap_bytes(storage: UntypedStorage, element: dtype) -> None:
    width = element.to_real().itemsize
    if width > 1 and storage.device.type != "meta":
        numbers = elements(storage, tt.uint8)[: len(storage) // width * width].view(-1, width)
        for chunk in numbers.split(CHUNK_BYTES // width):
            chunk.copy_(chunk.flip(1))
