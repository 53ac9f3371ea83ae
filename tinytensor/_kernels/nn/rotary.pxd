from tinytensor._kernels.parallel.iterator cimport StridedIter
from tinytensor._kernels.parallel.pool cimport Tasks

ctypedef struct Rotary:
    StridedIter rows  # of the target, the source, the cosines and the sines. Each is dense and of float32
    Py_ssize_t half  # of a row's length

cdef Tasks rotary_tasks(const Rotary* job) noexcept nogil
