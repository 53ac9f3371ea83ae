"""Drive a kernel over the 1-D slices along a dim.

Each slice is done whole by one thread, so no result depends on how many there are.
"""

from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from tinytensor._core.allocator cimport Block, allocate, release
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.tensor cimport data_of
from tinytensor._kernels.elements cimport divide_up, item_size, multiply_overflows
from tinytensor._kernels.parallel.iterator cimport (
    MAX_OPERANDS, Axis, Cursor, StridedIter, advance, merge_axes, pad_axes, positions, seek,
)
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, interrupted, parallel_for, thread_count
from tinytensor._kernels.parallel.system cimport atomic_add


cdef enum:
    BATCHES_PER_THREAD = 8
    CACHE_LINE = 64
    EFFORT_PER_CHECK = 1 << 26  # for an interrupt

ctypedef struct Walk:
    const AxisIter* slices
    AxisKernel kernel
    char* scratch
    Py_ssize_t scratch_bytes  # for each thread
    Py_ssize_t count
    Py_ssize_t batch
    int64_t claimed


cdef int begin_axis_iter(AxisIter* slices, Tensor source, int dim, void* task) except -1:
    """The slices of `source` become the first operand. With `dim` its rank, each element is a slice."""
    cdef int other
    slices.it.rank = slices.it.operands = 0
    for other in range(source.rank - 1, -1, -1):
        if other != dim:
            slices.it.axes[slices.it.rank] = Axis(source.sizes[other], [0, 0, 0, 0])
            slices.it.rank += 1
    slices.length = source.sizes[dim] if dim < source.rank else 1
    slices.typenum, slices.task, slices.scratch_bytes, slices.grain = source.typenum, task, 0, 1
    for other in range(MAX_OPERANDS):
        slices.it.data[other], slices.along[other], slices.owners[other] = NULL, 0, <void*>None
    return attach(slices, source, dim)


cdef int attach(AxisIter* slices, Tensor tensor, int dim) except -1:
    """Add an operand, or None. It has the source's other dims, and its own slices along `dim` or no such dim."""
    cdef int other, axis = 0, operand = slices.it.operands
    slices.it.operands += 1
    if tensor is None:
        return 0
    slices.it.data[operand], slices.owners[operand] = data_of(tensor), <void*>tensor.storage
    for other in range(tensor.rank - 1, -1, -1):
        if other == dim and tensor.rank > slices.it.rank:
            slices.along[operand] = tensor.strides[other]
        else:
            slices.it.axes[axis].step[operand] = tensor.strides[other] * item_size(tensor.typenum)
            axis += 1
    return 0


cdef int run_along_axis(AxisIter* slices, AxisKernel kernel, Py_ssize_t effort) except -1:
    """`effort` says roughly how many bytes could be copied in the time that one slice takes."""
    cdef Walk walk
    cdef Block block
    cdef Py_ssize_t threads = 1, nbytes = 0
    cdef PyObject** owners = <PyObject**>slices.owners
    cdef Section section
    walk.count = positions(&slices.it, 0)
    if walk.count == 0:
        return 0
    if slices.it.rank > 1:
        merge_axes(&slices.it)
    pad_axes(&slices.it, 1)
    cdef bint large = <double>effort * walk.count >= <double>LARGE_BYTES
    if large:
        threads = min(<Py_ssize_t>thread_count(), divide_up(walk.count, slices.grain))
    walk.slices, walk.kernel, walk.claimed = slices, kernel, 0
    walk.scratch_bytes = divide_up(slices.scratch_bytes, CACHE_LINE) * CACHE_LINE
    if multiply_overflows(threads, walk.scratch_bytes, &nbytes):
        raise MemoryError(f"cannot allocate room to work on {slices.length} elements")
    allocate(&block, nbytes)
    walk.scratch = block.data
    if large:
        walk.batch = max(slices.grain, min(divide_up(walk.count, threads * BATCHES_PER_THREAD if threads > 1 else 1),
                                           EFFORT_PER_CHECK // max(effort, 1)))
        release_gil(&section, LARGE_BYTES, owners[0], owners[1], owners[2], owners[3])
        parallel_for(claim_batches, &walk, threads)
    elif slices.it.rank == 1:
        kernel(slices, slices.it.data, walk.count, block.data)
    else:
        walk_slices(&walk, 0, walk.count, block.data)
    try:
        return retake_gil(&section) if large else 0
    finally:
        release(block.data, block.shift, nbytes)


cdef void claim_batches(void* context, Py_ssize_t thread, Py_ssize_t _) noexcept nogil:
    cdef Walk* walk = <Walk*>context
    cdef Py_ssize_t first = atomic_add(&walk.claimed, walk.batch)
    while first < walk.count:
        walk_slices(walk, first, min(walk.batch, walk.count - first), walk.scratch + thread * walk.scratch_bytes)
        first = walk.count if interrupted() else atomic_add(&walk.claimed, walk.batch)


cdef void walk_slices(const Walk* walk, Py_ssize_t first, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef const StridedIter* it = &walk.slices.it
    cdef Py_ssize_t part, row = it.axes[0].size, skipped = first % row
    cdef char* data[MAX_OPERANDS]
    cdef Cursor cursor
    cdef int operand
    seek(&cursor, it, 1, first // row)
    while count:
        part = min(count, row - skipped)
        for operand in range(MAX_OPERANDS):
            data[operand] = cursor.data[operand] + skipped * it.axes[0].step[operand]
        walk.kernel(walk.slices, data, part, scratch)
        advance(&cursor, it)
        count, skipped = count - part, 0
