"""Write a file by its path: in one step where it can be replaced, so that a failed save leaves the old one whole."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tinytensor._serialization.mapping import is_mapped
from tinytensor._serialization.streams import Writer, write_to

UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}
# These say that a step is not allowed here, not that the disk is full or failing. EBUSY comes from a mount point.
REFUSALS = UNSUPPORTED | {
    errno.EACCES, errno.EBUSY, errno.EEXIST, errno.ENAMETOOLONG, errno.EPERM, errno.EROFS, errno.EXDEV,
}
DESCRIPTOR_PATHS = ("/dev/fd/", "/dev/stdout", "/dev/stderr", "/proc/")
CREATING = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)


class Irreplaceable(Exception):
    """The file system, or the lack of some permission, rules out a rename that keeps the owner and the mode."""


def write_file(path: str, writer: Writer) -> None:
    try:
        old = status_of(path)
        if should_replace(path, old):
            with suppress(Irreplaceable):
                return replace(os.path.realpath(path), old, writer)
        write_in_place(path, old, writer)
    except OSError as error:  # name the user's file, not the temporary one
        raise OSError(error.errno, error.strerror, path) if error.errno else error from None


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
    if new.st_mode != old.st_mode:
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
    if hasattr(os, "getxattr"):
        with suppress(OSError):  # most files have no access control list
            os.setxattr(descriptor, "system.posix_acl_access", os.getxattr(target, "system.posix_acl_access"))


def write_in_place(path: str, old: os.stat_result | None, writer: Writer) -> None:
    if old and not stat.S_ISREG(old.st_mode):
        with open(path, "wb") as file:
            return write_to(file, writer)
    if old and is_mapped(old):  # they would change, or kill the process when read
        raise OSError(errno.EBUSY, "save: the file cannot be replaced, and tensors from load(mmap=True) still use it")
    descriptor = os.open(path, CREATING, 0o666)
    try:
        with open(descriptor, "wb") as file:
            if old and old.st_size:
                reserve(descriptor, writer)
            write_to(file, writer)
            if old and old.st_size > file.tell():
                file.truncate()
            sync(descriptor)
    except BaseException:
        with suppress(OSError):
            if old:
                os.truncate(path, old.st_size)
            else:
                os.unlink(os.path.realpath(path))
        raise


def reserve(descriptor: int, writer: Writer) -> None:
    """Run out of room, if at all, before any old byte is overwritten."""
    lengths: list[int] = []
    writer(lambda data: lengths.append(len(data)))
    try:
        if hasattr(os, "posix_fallocate"):
            os.posix_fallocate(descriptor, 0, sum(lengths))
    except OSError as error:
        if error.errno in (errno.EDQUOT, errno.EFBIG, errno.ENOSPC):  # any other says that room cannot be reserved here
            raise


def sync(descriptor: int) -> None:
    """Some file systems report a failed write only now."""
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in UNSUPPORTED:
            raise
