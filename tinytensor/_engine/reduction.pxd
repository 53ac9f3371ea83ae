from libc.stdint cimport uint64_t

from tinytensor._core.base cimport TensorBase, twin

# What to fold, and what to make of the totals.
ctypedef struct Request:
    uint64_t dims  # a bit for each dim that goes
    bint keepdim
    int how
    int finish
    double divisor
    int item_code  # what the elements are cast to
    int result_code

cdef int read_request(Request* request, TensorBase input, object dim, object axis, object keepdim, object keepdims,
                      str op) except -1
cdef Py_ssize_t folded_length(TensorBase tensor, const Request* request) noexcept
cdef TensorBase new_reduced(TensorBase tensor, const Request* request, int code)
cdef int reduce_into(TensorBase tensor, const Request* request, TensorBase result, TensorBase places,
                     TensorBase centres) except -1


cdef inline TensorBase begin_request(Request* request, TensorBase input, object dim, object axis, object keepdim,
                                     object keepdims, str op):
    """For a reduction of several steps: returns a private twin of the input, which nothing can reshape between them."""
    read_request(request, input, dim, axis, keepdim, keepdims, op)
    return twin(input)


cdef inline TensorBase reduced(TensorBase tensor, const Request* request):
    cdef TensorBase result = new_reduced(tensor, request, request.result_code)
    reduce_into(tensor, request, result, None, None)
    return result
