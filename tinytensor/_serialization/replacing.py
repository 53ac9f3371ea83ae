"""Replace a file in one step, so that a failed or interrupted save leaves the old one whole."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """The path of an empty file to fill. If the block succeeds, that file takes the place of `path`."""
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".tinytensor-{os.urandom(8).hex()}.tmp")
    try:
        old_mode = permissions(target)
        # A private file's new contents stay private while they are written. A new file follows the umask.
        os.close(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if old_mode is None else 0o600))
        mode = stat.S_IMODE(os.stat(temporary).st_mode) if old_mode is None else old_mode
        yield temporary
        with open(temporary, "rb") as file:
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):  # name the user's file, not the temporary one
            named = OSError(error.errno, error.strerror, path) if error.errno else OSError(f"save: {path!r}: {error}")
            raise named from None
        raise


def permissions(target: str) -> int | None:
    """Those of the file, if there is one. A rename would ignore its write protection, so that is checked here."""
    try:
        mode = os.stat(target).st_mode
    except FileNotFoundError:
        return None
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return stat.S_IMODE(mode)
