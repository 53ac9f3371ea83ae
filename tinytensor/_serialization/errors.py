"""Tell what is wrong with a file from what the caller's own code raises meanwhile, as a signal handler may."""

import sys
from pickle import UnpicklingError
from traceback import walk_tb
from typing import Any

from tinytensor._serialization import _load_error

LIBRARIES = sys.stdlib_module_names | {"numpy", "tinytensor"}  # all the code that a file's bytes go through


class LoadError(ValueError, RuntimeError, UnpicklingError):
    """A file that is damaged or refused. NumPy's users catch the first of the bases, and PyTorch's the other two."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_error, self.args


class CallerError(Exception):
    """Carries an error past the handler that would take it for damage."""


def is_callers(error: BaseException) -> bool:
    """Its class cannot tell, because a handler may raise the very ones that damage does. Where it was raised can."""
    modules = [type(error).__module__, *(frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))]
    return any(str(module).partition(".")[0] not in LIBRARIES for module in modules)


def callers_error(error: BaseException | None, handled: BaseException | None) -> BaseException | None:
    """The caller's error that this is, or was made of. `handled` is the one that the caller was handling already."""
    while error is not None and error is not handled:
        if isinstance(error, CallerError):
            carried: BaseException = error.args[0]
            return carried
        if is_callers(error):
            return error
        error = error.__context__
    return None
