from tinytensor._core.base cimport TensorBase, new_empty


cdef int resize(TensorBase tensor, int rank, const Py_ssize_t* sizes, str op) except -1
cdef int read_out_code(object out, int asked, str op) except -2
cdef int check_out_cast(int natural, int code, str op) except -1
cdef bint fit_out(TensorBase out, int rank, const Py_ssize_t* sizes, str op) except -1
cdef TensorBase resize_and_fill(object out, TensorBase result, str op)
cdef TensorBase deliver_same_dtype(TensorBase result, object out, str op)
cdef object deliver_pair(type cls, TensorBase values, TensorBase indices, object out, str op)


cdef inline TensorBase result_or_out(object out, int code, int rank, const Py_ssize_t* sizes, str op):
    """Where to write a result: into a checked `out` of this dtype if that can be, or else a new tensor."""
    if out is not None and fit_out(<TensorBase>out, rank, sizes, op):
        return <TensorBase>out
    return new_empty(code, rank, sizes)


cdef inline TensorBase deliver(TensorBase result, object out, str op):
    """What an operation returns: its result, or `out` with that result in it."""
    return result if out is None or out is result else resize_and_fill(out, result, op)
