from tinytensor._core.tensor cimport Tensor

cdef int write_order(Tensor values, Tensor indices, Tensor source, int dim, int pick, Py_ssize_t k,
                     bint descending) except -1
cdef Tensor flat_as(Tensor tensor, int typenum)
cdef int check_ordered(int typenum, object error) except -1
cdef Tensor read_operand(object given, str name)
