"""The stack of modes that each thread has open. `_dispatch/overrides` hands them the calls.

A mode is any object with a `__torch_function__`. One whose `_is_passive` is true changes nothing by itself, and so does
not take calls off their fast paths.
"""

from _thread import _local

cimport cython

from tinytensor._core.free_threading cimport add_to

cdef object per_thread = _local()


@cython.final
cdef class ThreadState:
    def __cinit__(self):
        self.modes = []

    def __dealloc__(self):
        add_to(&active_modes, -self.active)  # the thread has ended, or did not come along in a fork


cdef ThreadState this_thread():
    try:
        return per_thread.state
    except AttributeError:
        per_thread.state = ThreadState()
        return per_thread.state


cdef int count(ThreadState state, object mode, int change) except -1:
    if not getattr(mode, "_is_passive", False):
        state.active += change
        add_to(&active_modes, change)
    return 0


def open_modes() -> list:
    """This thread's, from the outermost on. One whose handler is running is not among them."""
    return list(this_thread().modes)


def push_mode(mode, bint outermost=False) -> None:
    cdef ThreadState state = this_thread()
    count(state, mode, 1)
    state.modes.insert(0 if outermost else len(state.modes), mode)


def remove_mode(mode) -> None:
    """Its innermost occurrence."""
    cdef ThreadState state = this_thread()
    for i in reversed(range(len(state.modes))):
        if state.modes[i] is mode:
            del state.modes[i]
            count(state, mode, -1)
            return
    raise RuntimeError(f"{type(mode).__name__} is not open on this thread")
