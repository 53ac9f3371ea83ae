cimport cython
from cpython.object cimport PyObject

from tinytensor._kernels.elements cimport CODE_COUNT


@cython.final
cdef class dtype:
    cdef int code
    cdef str name


cdef PyObject* by_code[CODE_COUNT]
cdef int default_float

cdef int default_complex() noexcept
cdef int code_of_python_type(object cls) except -2
cdef str code_name(int code)


cdef inline object dtype_of(int code):
    return <object>by_code[code]


cdef inline int read_dtype(object given, int default) except -2:
    """The code of a `dtype=` argument."""
    if type(given) is dtype:
        return (<dtype>given).code
    return default if given is None else code_of_python_type(given)
