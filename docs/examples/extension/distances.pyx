"""`squared(x, y)`: the squared difference of two float32 tensors of one shape, in one pass."""

cimport tinytensor_api as capi
from libc.string cimport memcmp

import tinytensor

capi.import_tinytensor()

cdef object FLOAT32 = tinytensor.float32

ctypedef struct Job:
    const float* x
    const float* y
    float* out


cdef void square_gaps(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Job job = (<Job*>context)[0]
    cdef float gap
    cdef Py_ssize_t i
    for i in range(begin, end):
        gap = job.x[i] - job.y[i]
        job.out[i] = gap * gap


def squared(x, y, /):
    cdef capi.Array first, second, out
    _x_pin = capi.pin(x, FLOAT32, capi.CONTIGUOUS, &first)  # each lasts until the function returns
    _y_pin = capi.pin(y, FLOAT32, capi.CONTIGUOUS, &second)
    if first.rank != second.rank or memcmp(first.sizes, second.sizes, first.rank * sizeof(Py_ssize_t)):
        raise ValueError(f"the shapes differ: {x.shape} and {y.shape}")
    result = capi.empty(FLOAT32, first.rank, first.sizes, &out)
    cdef Job job = Job(<float*>first.data, <float*>second.data, <float*>out.data)
    capi.run(square_gaps, &job, out.count, 8.0 * out.count)
    return result
