"""Drive a kernel over the 1-D lanes along a dim.

Each lane is done whole by one thread, so no result depends on how many there are.
"""

from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from tinytensor._core.allocator cimport Block, allocate, release
from tinytensor._core.base cimport data_of
from tinytensor._engine.transfer cimport hold, let_go
from tinytensor._kernels.elements cimport divide_up, item_size, multiply_overflows
from tinytensor._kernels.nest cimport MAX_OPERANDS, Axis, Cursor, Nest, advance, merge_axes, pad_axes, positions, seek
from tinytensor._kernels.pool cimport LARGE_BYTES, parallel_for, thread_count
from tinytensor._kernels.system cimport atomic_add


cdef enum:
    BATCHES_PER_THREAD = 8
    CACHE_LINE = 64

ctypedef struct Walk:
    const Lanes* lanes
    LaneKernel kernel
    char* scratch
    Py_ssize_t scratch_bytes  # for each thread
    Py_ssize_t count
    Py_ssize_t batch
    int64_t claimed


cdef void begin_lanes(Lanes* lanes, TensorBase source, int dim, void* task) noexcept:
    """The lanes of `source` become the first operand. With `dim` its rank, each element is a lane."""
    cdef int other
    lanes.nest.rank = lanes.nest.operands = 0
    for other in range(source.rank - 1, -1, -1):
        if other != dim:
            lanes.nest.axes[lanes.nest.rank] = Axis(source.sizes[other], [0, 0, 0, 0])
            lanes.nest.rank += 1
    lanes.length = source.sizes[dim] if dim < source.rank else 1
    lanes.code, lanes.task, lanes.scratch_bytes, lanes.grain = source.code, task, 0, 1
    for other in range(MAX_OPERANDS):
        lanes.nest.data[other], lanes.along[other], lanes.owners[other] = NULL, 0, <void*>None
    attach(lanes, source, dim)


cdef void attach(Lanes* lanes, TensorBase tensor, int dim) noexcept:
    """Add an operand, or None. It has the source's other dims, and its own lanes along `dim` or no such dim."""
    cdef int other, axis = 0, operand = lanes.nest.operands
    lanes.nest.operands += 1
    if tensor is None:
        return
    lanes.nest.data[operand], lanes.owners[operand] = data_of(tensor), <void*>tensor.storage
    for other in range(tensor.rank - 1, -1, -1):
        if other == dim and tensor.rank > lanes.nest.rank:
            lanes.along[operand] = tensor.strides[other]
        else:
            lanes.nest.axes[axis].step[operand] = tensor.strides[other] * item_size(tensor.code)
            axis += 1


cdef int run_lanes(Lanes* lanes, LaneKernel kernel, Py_ssize_t effort) except -1:
    """`effort` says roughly how many bytes could be copied in the time that one lane takes."""
    cdef Walk walk
    cdef Block block
    cdef Py_ssize_t threads = 1, nbytes = 0
    cdef int operand
    walk.count = positions(&lanes.nest, 0)
    if walk.count == 0:
        return 0
    if lanes.nest.rank > 1:
        merge_axes(&lanes.nest)
    pad_axes(&lanes.nest, 1)
    cdef bint large = <double>effort * walk.count >= <double>LARGE_BYTES
    if large:
        threads = min(<Py_ssize_t>thread_count(), divide_up(walk.count, lanes.grain))
    walk.lanes, walk.kernel, walk.claimed = lanes, kernel, 0
    walk.scratch_bytes = divide_up(lanes.scratch_bytes, CACHE_LINE) * CACHE_LINE
    if multiply_overflows(threads, walk.scratch_bytes, &nbytes):
        raise MemoryError(f"cannot allocate room to work on {lanes.length} elements")
    allocate(&block, nbytes)
    walk.scratch = block.data
    if large:
        walk.batch = max(lanes.grain, divide_up(walk.count, threads * BATCHES_PER_THREAD if threads > 1 else 1))
        for operand in range(MAX_OPERANDS):
            hold(<PyObject*>lanes.owners[operand])
        with nogil:
            parallel_for(claim_batches, &walk, threads)
    elif lanes.nest.rank == 1:
        kernel(lanes, lanes.nest.data, walk.count, block.data)
    else:
        walk_lanes(&walk, 0, walk.count, block.data)
    release(block.data, block.shift, nbytes)
    for operand in range(MAX_OPERANDS if large else 0):
        let_go(<PyObject*>lanes.owners[operand])
    return 0


cdef void claim_batches(void* context, Py_ssize_t thread, Py_ssize_t _) noexcept nogil:
    cdef Walk* walk = <Walk*>context
    cdef Py_ssize_t first = atomic_add(&walk.claimed, walk.batch)
    while first < walk.count:
        walk_lanes(walk, first, min(walk.batch, walk.count - first), walk.scratch + thread * walk.scratch_bytes)
        first = atomic_add(&walk.claimed, walk.batch)


cdef void walk_lanes(const Walk* walk, Py_ssize_t first, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef const Nest* nest = &walk.lanes.nest
    cdef Py_ssize_t part, row = nest.axes[0].size, skipped = first % row
    cdef char* data[MAX_OPERANDS]
    cdef Cursor cursor
    cdef int operand
    seek(&cursor, nest, 1, first // row)
    while count:
        part = min(count, row - skipped)
        for operand in range(MAX_OPERANDS):
            data[operand] = cursor.data[operand] + skipped * nest.axes[0].step[operand]
        walk.kernel(walk.lanes, data, part, scratch)
        advance(&cursor, nest)
        count, skipped = count - part, 0
