"""Give a call megabytes of stack. OpenBLAS needs that for a large LU decomposition, and a thread may have 128 KiB."""

cimport cython
from cpython.object cimport PyObject

from tinytensor._kernels.parallel.system cimport run_on_new_stack, stack_bytes


cdef enum:
    ENOUGH_BYTES = 4 << 20


@cython.final
cdef class _Call:
    cdef object function, result, error


cdef void* run(void* call) noexcept nogil:
    with gil:
        try:
            (<_Call>call).result = (<_Call>call).function()
        except BaseException as error:
            (<_Call>call).error = error
    return NULL


cdef object call_with_large_stack(object function):
    if stack_bytes() >= ENOUGH_BYTES:
        return function()
    cdef _Call call = _Call()
    cdef bint ran
    call.function = function
    with nogil:
        ran = run_on_new_stack(run, <PyObject*>call, 2 * ENOUGH_BYTES)
    if not ran:
        raise MemoryError("this thread's stack is too small for the call, and no other thread could be started")
    if call.error is not None:
        raise call.error
    return call.result
