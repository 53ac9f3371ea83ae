cimport cython


# What `DisableTorchFunction` and its like have turned off.
cdef enum:
    NOTHING
    SUBCLASSES
    EVERYTHING


@cython.final
cdef class ThreadState:
    cdef list modes  # the innermost is last
    cdef int disabled
    cdef Py_ssize_t active  # this thread's share of `active_modes`


cdef Py_ssize_t active_modes  # in all threads. While it is 0, no call looks at its thread's state

cdef ThreadState this_thread()
