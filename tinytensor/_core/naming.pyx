"""Users see the names that they wrote. No helper knows who called it: its error is named on the way out."""

import sys

cdef tuple REFUSALS = (RuntimeError, TypeError, ValueError, LookupError, ArithmeticError, MemoryError, BufferError)
cdef set names = set()  # that have been given to an error


cpdef object named(object error, str name):
    """The same exception, now starting with `name` in place of an inner call's. One from a user's code is left."""
    if not isinstance(error, REFUSALS) or len(error.args) != 1 or type(error.args[0]) is not str or is_foreign(error):
        return error
    cdef str message = error.args[0]
    names.add(name)
    inner, parentheses, rest = message.partition("() ")
    if parentheses and type(error) is TypeError and " " not in inner:  # Python's own, of the argument list
        message = f"{name}() {rest}"
    else:
        inner, _, rest = message.partition(": ")
        message = f"{name}: {rest if inner in names else message}"
    error.args = (message,)
    return error


cdef int name_current_error(str name) except -1:
    """For hot calls, in a `finally`, which unlike an `except` costs nothing when nothing fails."""
    named(sys.exception(), name)
    return 0


cpdef bint is_foreign(object error) except -1:
    """Whether it comes from a user's code, such as a signal handler."""
    traceback = error.__traceback__
    while traceback is not None:
        if str(traceback.tb_frame.f_globals.get("__name__")).partition(".")[0] not in ("tinytensor", "numpy"):
            return True
        traceback = traceback.tb_next
    return False
