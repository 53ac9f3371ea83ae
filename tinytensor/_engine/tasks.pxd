from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, Tasks

cdef int run_with_scratch(const Tasks* tasks, Tensor a, Tensor b, Tensor c, Tensor d) except -1


cdef inline int run_tasks(const Tasks* tasks, Tensor a, Tensor b=None, Tensor c=None, Tensor d=None) except -1:
    """The tensors are those in use that another thread could reach."""
    if tasks.scratch_bytes == 0 and tasks.cost < LARGE_BYTES:
        tasks.run(tasks.job, 0, tasks.count, NULL)
        return 0
    return run_with_scratch(tasks, a, b, c, d)
