"""Aligned data blocks, with a bounded cache of freed ones. The GIL guards all of it.

Requests are rounded up to a size class, and each class keeps a list of free blocks. Small blocks
come from Python's allocator; large ones are mapped, on huge pages where the system has them.
"""

import os

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.number cimport PyNumber_Index
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint64_t, uintptr_t
from libc.stdlib cimport free
from posix.mman cimport MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap
from posix.stdlib cimport posix_memalign

from tinytensor._core.annotations cimport SupportsIndex
from tinytensor._kernels.parallel.system cimport ask_huge_pages, discard_pages, memory_rlimit, trim_heap

from tinytensor._kernels.parallel.cgroups import MEMORY_LIMIT


cdef extern from *:
    int leading_zeros "__builtin_clzll"(unsigned long long value)


cdef enum:
    ALIGNMENT = 64
    PYTHON_ALIGNMENT = 16
    HUGE_PAGE = 2 * 1024 * 1024
    CLASS_COUNT = 4 * 64
    MOST_FREE_BLOCKS = 1024  # of one class; any more are of better use to the rest of the process
    CAP_PER_CACHE = 16  # a process whose memory is capped caches no more than this fraction of the cap
    LAZY_ZEROS = 32 * 1024 * 1024
    TRIM_BYTES = 32 * 1024 * 1024

# A cap can be set at any time. It is looked up where that is cheap beside the page faults of the block itself.
cdef enum:
    LARGE_MISS = 64 * 1024
    LARGE_RELEASE = 16 * 1024 * 1024

cdef Py_ssize_t LARGEST_REQUEST = PY_SSIZE_T_MAX // 4

# Written into a block while it is free.
ctypedef struct FreeBlock:
    FreeBlock* next
    int shift

ctypedef struct SizeClass:
    FreeBlock* first
    Py_ssize_t free_blocks
    Py_ssize_t capacity
    uint64_t last_used

cdef SizeClass classes[CLASS_COUNT]
cdef uint64_t allocations
cdef Py_ssize_t active_bytes, cached_bytes, cache_limit = 256 << 20
cdef Py_ssize_t ceiling = cache_limit  # the limit, or less under a cap
cdef Py_ssize_t untrimmed_bytes  # given back to the C library, and not asked for again
cdef double container_memory = MEMORY_LIMIT
# Without reuse every block is an exact allocation of its own, which is what a sanitizer can check.
reuse = os.environ.get("TINYTENSOR_NO_REUSE", "") in ("", "0")


cdef inline SizeClass* class_for(Py_ssize_t nbytes) noexcept:
    """Steps of 16 bytes up to 128, then four steps to each doubling."""
    cdef int step_bits = 61 - leading_zeros((nbytes - 1) | 64)
    cdef Py_ssize_t steps = (nbytes - 1) >> step_bits
    cdef SizeClass* size_class = &classes[4 * (step_bits - 4) + steps]
    size_class.capacity = (steps + 1) << step_bits
    return size_class


cdef Py_ssize_t capacity_for(Py_ssize_t nbytes) noexcept:
    """How far a block requested with `nbytes` can grow without moving."""
    return class_for(nbytes).capacity if reuse and nbytes else nbytes


cdef int allocate(Block* block, Py_ssize_t nbytes) except -1:
    global allocations, active_bytes, cached_bytes
    cdef SizeClass* size_class
    cdef Py_ssize_t capacity = nbytes
    block.data, block.shift, block.zeroed = NULL, 0, False
    if nbytes == 0:
        return 0
    if nbytes > LARGEST_REQUEST:
        pass
    elif not reuse:
        if posix_memalign(<void**>&block.data, ALIGNMENT, nbytes) != 0:
            block.data = NULL
    else:
        size_class = class_for(nbytes)
        capacity = size_class.capacity
        if size_class.first != NULL:
            block.data, block.shift = <char*>size_class.first, size_class.first.shift
            size_class.first = size_class.first.next
            size_class.free_blocks -= 1
            cached_bytes -= capacity
        else:
            if capacity >= LARGE_MISS:
                apply_limits()
            if not take_from_system(block, capacity) and drop_cache():
                take_from_system(block, capacity)
    if block.data == NULL:
        raise MemoryError(f"cannot allocate {nbytes} bytes")
    allocations += 1
    active_bytes += capacity
    return 0


cdef void release(char* data, int shift, Py_ssize_t nbytes) noexcept:
    global active_bytes, cached_bytes
    if nbytes == 0:
        return
    if not reuse:
        active_bytes -= nbytes
        free(data)
        return
    cdef SizeClass* size_class = class_for(nbytes)
    cdef FreeBlock* block = <FreeBlock*>data
    active_bytes -= size_class.capacity
    if size_class.capacity >= LARGE_RELEASE:
        apply_limits()
    if size_class.capacity > ceiling or size_class.free_blocks == MOST_FREE_BLOCKS:
        return_to_system(data, shift, size_class.capacity)
        return
    if cached_bytes > ceiling - size_class.capacity:
        shrink_cache(ceiling - size_class.capacity)
    block.next, block.shift = size_class.first, shift
    size_class.first = block
    size_class.free_blocks += 1
    size_class.last_used = allocations
    cached_bytes += size_class.capacity


cdef bint zero_lazily(char* data, Py_ssize_t nbytes) noexcept:
    """Whether a block is now zero. Huge zeros are often only partly used, so their pages are left to the system."""
    return reuse and nbytes >= LAZY_ZEROS and discard_pages(data, class_for(nbytes).capacity)


cdef bint take_from_system(Block* block, Py_ssize_t capacity) noexcept:
    global untrimmed_bytes
    cdef char* start
    cdef Py_ssize_t lead
    if capacity < HUGE_PAGE:
        # Python's pools put requests of 64 bytes just short of a boundary, so a tiny block seldom needs more.
        start = <char*>PyMem_Malloc(ALIGNMENT) if capacity < ALIGNMENT else NULL
        if start == NULL or <Py_ssize_t>(-<uintptr_t>start % ALIGNMENT) + capacity > ALIGNMENT:
            PyMem_Free(start)
            start = <char*>PyMem_Malloc(capacity + ALIGNMENT - PYTHON_ALIGNMENT)
        if start == NULL:
            return False
        block.shift = -<uintptr_t>start % ALIGNMENT
        block.data = start + block.shift
        untrimmed_bytes = max(untrimmed_bytes - capacity, 0)
        return True
    # Huge pages need an aligned range, so map too much and trim both ends.
    start = <char*>mmap(NULL, capacity + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    if start == MAP_FAILED:
        return False
    lead = -<uintptr_t>start % HUGE_PAGE
    if lead:
        munmap(start, lead)
    munmap(start + lead + capacity, HUGE_PAGE - lead)
    block.data, block.zeroed = start + lead, True
    ask_huge_pages(block.data, capacity)
    return True


cdef void return_to_system(char* data, int shift, Py_ssize_t capacity) noexcept:
    global untrimmed_bytes
    if capacity >= HUGE_PAGE:
        munmap(data, capacity)
        return
    PyMem_Free(data - shift)
    untrimmed_bytes += capacity
    if untrimmed_bytes >= TRIM_BYTES:  # a cached block at the top of the heap would keep all this resident
        untrimmed_bytes = 0
        trim_heap()


cdef void apply_limits() noexcept:
    global ceiling
    cdef double share = min(memory_rlimit(), container_memory) / CAP_PER_CACHE
    ceiling = <Py_ssize_t>share if share < cache_limit else cache_limit
    shrink_cache(ceiling)


cdef bint drop_cache() noexcept:
    """After a failed allocation, ours or another's: whether there was anything to give back."""
    cdef bint had_blocks = cached_bytes > 0
    shrink_cache(0)
    return had_blocks


cdef void shrink_cache(Py_ssize_t limit) noexcept:
    """Give blocks back, from the classes that have gone unused longest."""
    global cached_bytes
    cdef SizeClass* oldest
    cdef FreeBlock* block
    cdef int i
    while cached_bytes > limit:
        oldest = NULL
        for i in range(CLASS_COUNT):
            if classes[i].first != NULL and (oldest == NULL or classes[i].last_used < oldest.last_used):
                oldest = &classes[i]
        while cached_bytes > limit and oldest.first != NULL:
            block, oldest.first = oldest.first, oldest.first.next
            oldest.free_blocks -= 1
            cached_bytes -= oldest.capacity
            return_to_system(<char*>block, block.shift, oldest.capacity)


def empty_cache() -> None:
    """Give every cached block back to the system.

    >>> tt.empty_cache()
    >>> tt.memory_stats()["cached_bytes"]
    0
    """
    shrink_cache(0)
    trim_heap()


def set_cache_limit(nbytes: SupportsIndex) -> None:
    """Keep at most `nbytes` of freed blocks for reuse. The limit starts at 256 MiB.

    A process whose memory is capped, by `ulimit` or by its container, keeps no more than a sixteenth of the cap.

    >>> before = tt.memory_stats()["cache_limit"]
    >>> tt.set_cache_limit(2**20); tt.memory_stats()["cache_limit"]
    1048576
    >>> tt.set_cache_limit(before)
    """
    global cache_limit
    limit = PyNumber_Index(nbytes)
    if limit < 0:
        raise ValueError(f"set_cache_limit: the limit cannot be negative; got {limit}")
    cache_limit = min(limit, PY_SSIZE_T_MAX)
    apply_limits()


def memory_stats() -> dict[str, int]:
    """The allocator's counters, as a dict.

    `allocations` counts the data blocks handed out so far. `active_bytes` are held by live storages,
    and `cached_bytes` wait for reuse, up to `cache_limit`. Bytes count whole blocks, rounding included.

    >>> before = tt.memory_stats()["allocations"]
    >>> x = tt.zeros(1000).view(10, 100)
    >>> tt.memory_stats()["allocations"] - before
    1
    """
    return {
        "allocations": allocations,
        "active_bytes": active_bytes,
        "cached_bytes": cached_bytes,
        "cache_limit": cache_limit,
    }
