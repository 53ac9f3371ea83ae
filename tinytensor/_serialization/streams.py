"""Make any file object safe to rely on: it may read or write less than asked, start past 0, or be unable to seek."""

import errno
import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from tinytensor._core.forks import fork_guard

CHUNK_BYTES = 1 << 20  # the most that is passed in one call, because a file object may make a temporary of it
BUFFER_BYTES = 1 << 13  # Python 3.14's default is 128 KiB, which would be read anew for each small header

Write = Callable[[bytes | memoryview], None]
Writer = Callable[[Write], None]  # sends a whole file to its argument, in order, and can be run again


def write_to(file: Any, writer: Writer) -> None:
    """Write and flush. The file needs no other method than `write`."""

    def write(data: bytes | memoryview) -> None:
        while data:
            chunk = data[:CHUNK_BYTES]
            count = file.write(chunk)
            if count is None:
                if isinstance(file, io.RawIOBase):
                    raise BlockingIOError(errno.EAGAIN, "save: the file is non-blocking, and can take no more")
                count = len(chunk)  # many file-like classes report nothing
            if count <= 0:
                raise OSError(errno.EIO, "save: the file takes no more bytes")
            data = memoryview(data)[min(count, len(chunk)) :]

    writer(write)
    if hasattr(file, "flush"):
        file.flush()


def read_some(file: Any, count: int) -> bytes:
    data: bytes | None = file.read(count)
    if data is None:
        raise BlockingIOError(errno.EAGAIN, "load: the file is non-blocking, and has no bytes ready")
    return data


class Remainder(io.RawIOBase):
    """A file from its present position on. Closing this leaves the file open."""

    def __init__(self, file: Any) -> None:
        self.file, self.start = file, file.tell()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET:
            self.file.seek(0, whence)
            offset += self.file.tell() - self.start
        if offset < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self.file.seek(self.start + offset)
        return offset

    def readinto(self, buffer: Any) -> int:
        if isinstance(self.file, io.BufferedIOBase | io.FileIO):
            return self.file.readinto(buffer)
        data = read_some(self.file, min(len(buffer), CHUNK_BYTES))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def seekable(file: Any) -> Iterator[tuple[IO[bytes], tuple[int, int] | None]]:
    """The rest of a file as a buffered one that starts at 0, and its descriptor and position there if it is on a disk.

    Afterwards, `file` stands where the reader left off.
    """
    if not can_seek(file):
        with spooled(file) as copy, seekable(copy) as opened:
            yield opened
        return
    if hasattr(file, "writable") and file.writable():
        file.flush()  # the descriptor would not see what is still in the buffer
    remainder = Remainder(file)
    with io.BufferedReader(remainder, BUFFER_BYTES) as buffered:
        yield buffered, (file.fileno(), remainder.start) if is_plain(file) else None
        remainder.seek(buffered.tell())


def is_plain(file: Any) -> bool:
    """The descriptor of any other class may be that of other bytes, as a gzip file's is."""
    return type(file.raw if type(file) in (io.BufferedReader, io.BufferedRandom) else file) is io.FileIO


def can_seek(file: Any) -> bool:
    try:
        if is_plain(file) and stat.S_ISFIFO(os.fstat(file.fileno()).st_mode):  # on Windows, a pipe says that it can
            return False
        if hasattr(file, "seekable") and not file.seekable():
            return False
        file.seek(file.tell())
    except TimeoutError:  # it says nothing about seeking, and may be a signal handler's
        raise
    except (AttributeError, OSError):
        return False
    underlying = getattr(file, "fileobj", None)  # a gzip file says that it can, even on a pipe
    return underlying is None or can_seek(underlying)


@contextmanager
def spooled(file: Any) -> Iterator[IO[bytes]]:
    """A copy of a pipe's contents. It goes to a disk when large, so that the data is in memory only once."""
    with fork_guard:
        from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(4 * CHUNK_BYTES) as copy:
        while data := read_some(file, CHUNK_BYTES):
            copy.write(data)
        copy.seek(0)
        yield copy
