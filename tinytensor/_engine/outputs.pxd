from tinytensor._core.tensor cimport Tensor, new_empty
from tinytensor._kernels.memoryviews cimport Dims

cdef object IN_PLACE  # as an `out`: the first argument itself, which must keep its shape

cdef int resize(Tensor tensor, Dims sizes) except -1
cdef int lay_out(Tensor tensor, Dims sizes, Dims strides) except -1
cdef int read_out_type(object out, int asked) except -2
cdef int check_out_cast(int natural, int typenum) except -1
cdef int check_result_type(int result, Tensor out, bint exact) except -1
cdef bint fit_out(Tensor out, Dims sizes) except -1
cdef int lay_out_if_empty(Tensor out, Dims sizes, Dims strides) except -1
cdef Tensor copy_unless_in_place(Tensor input, object out, bint row_major)
cdef Tensor resize_and_fill(object out, Tensor result)
cdef object deliver_same_dtype(object result, object out)
cdef object deliver_cast(object result, object out)
cdef int write_back(Tensor target, Tensor result) except -1


cdef inline Tensor result_or_out(object out, int typenum, Dims sizes):
    """Where to write a result: into a checked `out` of this dtype if that can be, or else a new tensor."""
    if out is not None and fit_out(<Tensor>out, sizes):
        return <Tensor>out
    return new_empty(typenum, sizes)


cdef inline Tensor deliver(Tensor result, object out):
    """What an operation returns: its result, or `out` with that result in it."""
    return result if out is None or out is result or out is IN_PLACE else resize_and_fill(out, result)
