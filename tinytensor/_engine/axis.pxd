from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.parallel.axis cimport AxisIter, AxisKernel

# No user code may run from `begin_axis_iter` to `run_along_axis`. After that, a user's tensor may have changed.
cdef int begin_axis_iter(AxisIter* slices, Tensor source, int dim, void* task) except -1
cdef int attach(AxisIter* slices, Tensor tensor, int dim) except -1
cdef int run_along_axis(AxisIter* slices, AxisKernel kernel, Py_ssize_t effort) except -1


cdef inline Py_ssize_t axis_length(Tensor tensor, int dim) noexcept:
    return tensor.sizes[dim] if tensor.rank else 1
