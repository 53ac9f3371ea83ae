from cpython.object cimport PyTypeObject


cdef inline void publish(type cls, const char* name) noexcept:
    """Give a class its public name, so that reprs, errors and pickles do not name a private module."""
    (<PyTypeObject*>cls).tp_name = name
