from tinytensor._core.base cimport TensorBase


cdef int write_order(TensorBase values, TensorBase indices, TensorBase source, int dim, int pick, Py_ssize_t k,
                     bint descending) except -1
cdef TensorBase flat_as(TensorBase tensor, int code)
cdef int check_ordered(int code, object error, str op) except -1
cdef TensorBase read_operand(object given, str op, str name)
