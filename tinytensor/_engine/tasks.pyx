"""Run a kernel's tasks: with scratch memory for each thread, and if they are many, in the pool and without the GIL."""

from cpython.object cimport PyObject

from tinytensor._core.allocator cimport Block, allocate_scratch, release_scratch
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._kernels.elements cimport divide_up, multiply_overflows
from tinytensor._kernels.parallel.pool cimport interrupted, parallel_for_on, thread_count, thread_number
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE


cdef enum:
    COST_BETWEEN_CHECKS = 1 << 24  # for an interrupt

ctypedef struct Run:
    const Tasks* tasks
    char* scratch
    Py_ssize_t scratch_bytes
    Py_ssize_t batch


cdef inline PyObject* owner_of(Tensor tensor) noexcept:
    return NULL if tensor is None else <PyObject*>tensor.storage


cdef int run_with_scratch(const Tasks* tasks, Tensor a, Tensor b, Tensor c, Tensor d) except -1:
    cdef Block block
    cdef Section section
    cdef Py_ssize_t i, nbytes = 0
    cdef bint large = tasks.cost >= LARGE_BYTES
    cdef int threads = <int>min(<Py_ssize_t>thread_count(), tasks.count) if large else 1
    cdef Run run = Run(tasks, NULL, 0, tasks.count)
    if (multiply_overflows(divide_up(tasks.scratch_bytes, CACHE_LINE), CACHE_LINE, &run.scratch_bytes)
            or multiply_overflows(threads, run.scratch_bytes, &nbytes)):
        raise MemoryError(f"cannot allocate {tasks.scratch_bytes} bytes to work in")
    allocate_scratch(&block, nbytes)
    run.scratch = block.data
    if nbytes:
        for i in range(threads):
            (<void**>(run.scratch + i * run.scratch_bytes))[0] = NULL
    if tasks.cost > COST_BETWEEN_CHECKS:
        run.batch = <Py_ssize_t>(tasks.count * (<double>COST_BETWEEN_CHECKS / tasks.cost) / 2) + 1
    try:
        if release_gil(&section, LARGE_BYTES if large else 0, owner_of(a), owner_of(b), owner_of(c), owner_of(d)):
            parallel_for_on(threads, run_batches, &run, tasks.count)
            retake_gil(&section)
        else:
            tasks.run(tasks.job, 0, tasks.count, run.scratch)
    finally:
        release_scratch(&block, nbytes)
    return 0


cdef void run_batches(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef char* scratch = run.scratch + thread_number() * run.scratch_bytes
    while end - begin > run.batch:
        run.tasks.run(run.tasks.job, begin, begin + run.batch, scratch)
        begin += run.batch
        if interrupted():
            return
    run.tasks.run(run.tasks.job, begin, end, scratch)
