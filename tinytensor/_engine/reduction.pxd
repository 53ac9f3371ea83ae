from libc.stdint cimport uint64_t

from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.elementwise.loop cimport Loop

# What to reduce, and what to make of the totals.
ctypedef struct Request:
    uint64_t dims  # a bit for each dim that goes
    bint keepdim
    int how
    int finish
    double divisor
    const Loop* prepare  # the loops of a unary ufunc that is applied to the elements first, or NULL
    int item_type  # what the elements are cast to
    int result_type

cdef int read_request(Request* request, Tensor input, object dim, bint keepdim) except -1
cdef Py_ssize_t reduced_length(Tensor tensor, const Request* request) noexcept
cdef Tensor new_reduced(Tensor tensor, const Request* request, int typenum)
cdef int reduce_into(Tensor tensor, const Request* request, Tensor result, Tensor places, Tensor centres) except -1


cdef inline Tensor reduced(Tensor tensor, const Request* request):
    cdef Tensor result = new_reduced(tensor, request, request.result_type)
    reduce_into(tensor, request, result, None, None)
    return result
