from tinytensor._core.base cimport TensorBase
from tinytensor._kernels.lanes cimport LaneKernel, Lanes


# No user code may run from `begin_lanes` to `run_lanes`. After that, a user's tensor may have changed.
cdef void begin_lanes(Lanes* lanes, TensorBase source, int dim, void* task) noexcept
cdef void attach(Lanes* lanes, TensorBase tensor, int dim) noexcept
cdef int run_lanes(Lanes* lanes, LaneKernel kernel, Py_ssize_t effort) except -1


cdef inline Py_ssize_t lane_length(TensorBase tensor, int dim) noexcept:
    return tensor.sizes[dim] if tensor.rank else 1
