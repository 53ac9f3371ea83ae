"""Write over a file so that a failed save leaves the old one whole or, where that cannot be, one that is refused."""

import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tinytensor._core.mapping import is_mapped
from tinytensor._serialization.errors import is_callers
from tinytensor._serialization.streams import Write, Writer, write_to

UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}
# These say that a step is not allowed here, not that the disk is full or failing. EBUSY comes from a mount point.
REFUSALS = UNSUPPORTED | {
    errno.EACCES, errno.EBUSY, errno.EEXIST, errno.ENAMETOOLONG, errno.EPERM, errno.EROFS, errno.EXDEV,
}
DESCRIPTOR_PATHS = ("/dev/fd/", "/dev/stdout", "/dev/stderr", "/proc/")
CREATING = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
# The extended attributes that a new file takes over. Others describe the old contents, or grant privileges to them.
KEPT_ATTRIBUTES = ("system.", "security.selinux", "user.")
UNFINISHED = b"unsaved\n"  # in place of a file's first bytes. No format starts so, and none is shorter


class Irreplaceable(Exception):
    """The file system, or the lack of some permission, rules out a rename that keeps the owner and the mode."""


def write_file(path: str, writer: Writer) -> None:
    try:
        old = status_of(path)
        if should_replace(path, old):
            with suppress(Irreplaceable):
                return replace(os.path.realpath(path), old, writer)
        write_in_place(path, old, writer)
    except OSError as error:
        if error.errno and not is_callers(error):  # name the user's file, not the temporary one
            raise OSError(error.errno, error.strerror, path) from None
        raise


def write_file_object(file: Any, writer: Writer) -> None:
    """Only a file that is open for updating has old bytes in the way. What lies beyond the new ones stays."""
    if isinstance(file, io.BytesIO | io.BufferedRandom | io.FileIO) and file.readable() and file.seekable():
        start = file.tell()
        end = file.seek(0, io.SEEK_END)
        file.seek(start)
        if start < end and "a" not in getattr(file, "mode", ""):
            return overwrite(file, writer, file.flush)
    write_to(file, writer)


def overwrite(file: Any, writer: Writer, settle: Callable[[], object]) -> None:
    """The first bytes go last, so no reader takes a mixture for a file. `settle` makes what was written take hold."""
    start, head = file.tell(), bytearray()

    def all_but_the_head(write: Write) -> None:
        def write_part(data: bytes | memoryview) -> None:
            wanted = len(UNFINISHED) - len(head)
            head.extend(data[:wanted])
            write(memoryview(data)[wanted:] if wanted else data)

        writer(write_part)

    write_to(file, lambda write: write(UNFINISHED))
    settle()
    write_to(file, all_but_the_head)
    settle()
    end = file.tell()
    file.seek(start)
    write_to(file, lambda write: write(bytes(head)))
    file.seek(end)


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def should_replace(path: str, old: os.stat_result | None) -> bool:
    """An empty file has nothing to lose, and like a path in `/dev/fd`, is likely to be read through an open handle."""
    if old is None:
        return os.path.basename(path) not in ("", ".", "..")  # those name a folder, as opening them will say
    return stat.S_ISREG(old.st_mode) and old.st_size > 0 and not os.path.abspath(path).startswith(DESCRIPTOR_PATHS)


@contextmanager
def unless_refused() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in REFUSALS:
            raise Irreplaceable from None
        raise


def replace(target: str, old: os.stat_result | None, writer: Writer) -> None:
    if old and not os.access(target, os.W_OK):  # a rename would ignore the write protection
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(target), f".tinytensor-{os.urandom(8).hex()}.tmp")
    try:
        with unless_refused():  # nobody else may open it before it has the old file's mode; a new one follows the umask
            descriptor = os.open(temporary, CREATING | os.O_EXCL, 0o600 if old else 0o666)
        with open(descriptor, "wb") as file:
            if old:
                with unless_refused():
                    copy_access(target, old, descriptor)
            write_to(file, writer)
            sync(descriptor)
        with unless_refused():
            os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def copy_access(target: str, old: os.stat_result, descriptor: int) -> None:
    if sys.platform == "win32":  # a file there takes its access rights from its folder
        return
    new = os.fstat(descriptor)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        os.fchown(descriptor, old.st_uid, old.st_gid)
    # The new file may have its folder's access control list, which only the narrow mode keeps from taking effect.
    wanted, present = extended_attributes(target), extended_attributes(descriptor)
    for name in present.keys() - wanted.keys():
        os.removexattr(descriptor, name)
    for name, value in wanted.items() - present.items():
        os.setxattr(descriptor, name, value)
    if os.fstat(descriptor).st_mode != old.st_mode:
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def extended_attributes(file: str | int) -> dict[str, bytes]:
    if sys.platform != "linux":
        return {}
    try:
        names = os.listxattr(file)
    except OSError as error:
        if error.errno in UNSUPPORTED:
            return {}
        raise
    return {name: os.getxattr(file, name) for name in names if name.startswith(KEPT_ATTRIBUTES)}


def write_in_place(path: str, old: os.stat_result | None, writer: Writer) -> None:
    if old and not stat.S_ISREG(old.st_mode):
        with open(path, "wb") as file:
            return write_to(file, writer)
    if old and is_mapped(old):  # they would change, or kill the process when read
        raise OSError(errno.EBUSY, "save: the file cannot be replaced, and tensors from load(mmap=True) still use it")
    with open(os.open(path, CREATING, 0o666), "wb", buffering=0) as file:
        descriptor = file.fileno()
        if old and old.st_size:
            length = reserve(descriptor, writer, old.st_size)
            overwrite(file, writer, lambda: settle(descriptor, length))
            return sync(descriptor)
        try:
            write_to(file, writer)  # any part of it is refused as truncated
            sync(descriptor)
        except BaseException:
            with suppress(OSError):
                file.truncate(0)
                if not old:
                    file.close()  # for Windows
                    os.unlink(os.path.realpath(path))
            raise


def reserve(descriptor: int, writer: Writer, old_length: int) -> int:
    """Run out of room, if at all, before any old byte is overwritten. It gives the new length."""
    lengths: list[int] = []
    writer(lambda data: lengths.append(len(data)))
    try:
        if hasattr(os, "posix_fallocate"):
            os.posix_fallocate(descriptor, 0, sum(lengths))
    except OSError as error:
        os.ftruncate(descriptor, old_length)
        if error.errno not in REFUSALS | {errno.EBADF, errno.ENODEV}:  # those say that room cannot be reserved here
            raise
    return sum(lengths)


def settle(descriptor: int, length: int) -> None:
    os.ftruncate(descriptor, length)
    sync(descriptor)


def sync(descriptor: int) -> None:
    """Some file systems report a failed write only now."""
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in UNSUPPORTED:
            raise
