cimport cython
from cpython.object cimport PyObject

from tinytensor._kernels.elements cimport TYPE_COUNT


@cython.final
cdef class dtype:
    cdef int typenum
    cdef str name


cdef PyObject* by_typenum[TYPE_COUNT]
cdef int default_float

cdef int default_complex() noexcept
cdef int type_for_python_type(object cls) except -2
cdef str type_name(int typenum)


cdef inline object dtype_of(int typenum):
    return <object>by_typenum[typenum]


cdef inline int read_dtype(object given, int default) except -2:
    """The type number of a `dtype=` argument."""
    if type(given) is dtype:
        return (<dtype>given).typenum
    return default if given is None else type_for_python_type(given)


cdef inline bint is_dtype(object value) noexcept:
    """One of Python's types may stand for one."""
    return type(value) is dtype or type(value) is type
