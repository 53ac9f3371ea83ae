"""What `collate` does between checking the leaves of `out` and writing them: everything that needs memory."""

from libc.stdlib cimport qsort

from tinytensor._core.shape cimport find_reach
from tinytensor._core.storage cimport grow_storage
from tinytensor._core.tensor cimport Tensor, is_tensor
from tinytensor._interop.arrays cimport describe
from tinytensor._kernels.elements cimport NO_TYPE, Array, item_size
from tinytensor._kernels.memoryviews cimport array_sizes, array_strides, start_of
from tinytensor._ops.joining.cat cimport STACKS, join

ctypedef struct Span:
    size_t start
    size_t stop


cdef inline int prepare_outputs(list targets, list sources) except -1:
    """Give each target room, and stack now the samples that a write could change. Those replace their source."""
    cdef Py_ssize_t i, count = len(targets)
    cdef bytearray room = bytearray(count * sizeof(Span))
    cdef Span* spans = <Span*><char*>room
    cdef Tensor target
    if count == 0:
        return 0
    for i, target in enumerate(targets):
        make_room_for_samples(target, len(sources[i]))
    for i, target in enumerate(targets):
        spans[i] = Span(<size_t>start_of(target.storage.bytes),
                        <size_t>start_of(target.storage.bytes) + len(target.storage.bytes))
    qsort(spans, count, sizeof(Span), by_start)
    for i in range(1, count):
        spans[i].stop = max(spans[i].stop, spans[i - 1].stop)
    for i in range(count):
        if not is_tensor(sources[i]) and any_meets(sources[i], spans, count):
            sources[i] = join(sources[i], 0, NO_TYPE, None, STACKS)
    return 0


cdef inline int make_room_for_samples(Tensor target, Py_ssize_t count) except -1:
    if target.rank == 0 or count <= target.sizes[0]:
        return 0
    needed = <object>count
    for size in target.shape[1:]:
        needed *= size
    return grow_storage(target.storage, (target.offset + needed) * item_size(target.typenum) if needed else 0)


cdef inline int by_start(const void* a, const void* b) noexcept nogil:
    return ((<const Span*>a).start > (<const Span*>b).start) - ((<const Span*>a).start < (<const Span*>b).start)


cdef inline bint any_meets(list arrays, const Span* spans, Py_ssize_t count) except -1:
    """The spans are in order of their starts, and each stops no sooner than the one before."""
    cdef Py_ssize_t low, high, middle, lowest = 0, highest = 0
    cdef size_t start, stop
    cdef Array array
    for held in arrays:
        describe(held, &array)
        if array.count == 0:
            continue
        find_reach(array_sizes(&array), array_strides(&array), &lowest, &highest)
        start = <size_t>(array.data + lowest * array.stride_unit)
        stop = <size_t>(array.data + highest * array.stride_unit + item_size(array.typenum))
        low, high = 0, count
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if spans[middle].start < stop else (low, middle)
        if low and spans[low - 1].stop > start:
            return True
    return False
