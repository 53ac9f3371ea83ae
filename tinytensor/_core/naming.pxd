from cpython.object cimport PyTypeObject

cpdef object named(object error, str name)
cdef int name_current_error(str name) except -1


cdef inline void publish(type cls, const char* name) noexcept:
    """Give a class its public name, so that reprs, errors and pickles do not name a private module."""
    (<PyTypeObject*>cls).tp_name = name
