"""Aligned data blocks, with a bounded cache of freed ones.

Requests are rounded up to a size class, and each class keeps a list of free blocks. Small blocks come from Python's
allocator, and larger ones from the C library. The largest are mapped, on huge pages where the system has them.

The GIL guards the cache. Without one a lock does, and small blocks bypass both: Python's allocator then has a cache
for each thread.
"""

import os
import sys

from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_RawFree, PyMem_RawMalloc
from cpython.number cimport PyNumber_Index
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.stdlib cimport free, malloc

from tinytensor._core.annotations cimport SupportsIndex
from tinytensor._core.free_threading cimport FREE_THREADED, add_to
from tinytensor._kernels.parallel.system cimport (
    HUGE_PAGE, allocate_aligned, atomic_add, atomic_load, atomic_replace, atomic_store, discard_pages, free_aligned,
    map_pages, memory_rlimit, trim_heap, unmap_pages, yield_cpu,
)

from tinytensor._kernels.parallel.cgroups import MEMORY_LIMIT


cdef extern from *:
    """
    static __thread int tt_own_tally = -1;
    """
    int own_tally "tt_own_tally"
    int leading_zeros "__builtin_clzll"(unsigned long long value)


cdef enum:
    ALIGNMENT = 64
    PYTHON_ALIGNMENT = 16
    CLASS_COUNT = 4 * 64
    MOST_FREE_BLOCKS = 1024  # of one class; any more are of better use to the rest of the process
    CAP_PER_CACHE = 16  # a process whose memory is capped caches no more than this fraction of the cap
    LAZY_ZEROS = 32 * 1024 * 1024
    TRIM_BYTES = 32 * 1024 * 1024
    LARGEST_SMALL = 64 * 1024
    TALLY_COUNT = 64
    REGION_BYTES = 32 * 1024 * 1024  # which lasting blocks share

# A cap can be set at any time. It is looked up where that is cheap beside the page faults of the block itself.
cdef enum:
    LARGE_MISS = 64 * 1024
    LARGE_RELEASE = 16 * 1024 * 1024

cdef Py_ssize_t LARGEST_REQUEST = PY_SSIZE_T_MAX // 4

# Written into a block while it is free.
ctypedef struct FreeBlock:
    FreeBlock* next
    int shift

# That of a huge block lies outside it, or lazy zeros that were never touched would be given a huge page for it.
ctypedef struct FreeHugeBlock:
    FreeBlock link
    char* data

ctypedef struct SizeClass:
    FreeBlock* first
    Py_ssize_t free_blocks
    Py_ssize_t capacity
    uint64_t last_used

# Threads that run at once count apart, or they would slow each other down.
ctypedef struct Tally:
    int64_t allocations
    int64_t active_bytes
    char rest_of_cache_lines[112]

cdef Tally tallies[TALLY_COUNT]
cdef int64_t threads_seen, locked
cdef SizeClass classes[CLASS_COUNT]
cdef uint64_t releases
cdef Py_ssize_t cached_bytes, cache_limit = 256 << 20
cdef Py_ssize_t ceiling = cache_limit  # the limit, or less under a cap
cdef Py_ssize_t untrimmed_bytes  # given back to the C library, and not asked for again
cdef char* region  # what is left of it
cdef Py_ssize_t region_bytes
cdef Py_ssize_t page_bytes = os.sysconf("SC_PAGESIZE") if sys.platform == "linux" else 0
cdef double container_memory = MEMORY_LIMIT
# Without reuse every block is an exact allocation of its own, which is what a sanitizer can check.
reuse = os.environ.get("TINYTENSOR_NO_REUSE", "") in ("", "0")


cdef inline Py_ssize_t class_for(Py_ssize_t nbytes, SizeClass** size_class) noexcept:
    """Returns its capacity: steps of 16 bytes up to 128, then four steps to each doubling."""
    cdef int step_bits = 61 - leading_zeros((nbytes - 1) | 64)
    cdef Py_ssize_t steps = (nbytes - 1) >> step_bits
    size_class[0] = &classes[4 * (step_bits - 4) + steps]
    return (steps + 1) << step_bits


cdef Py_ssize_t capacity_for(Py_ssize_t nbytes) noexcept:
    """How far a block requested with `nbytes` can grow without moving."""
    cdef SizeClass* size_class
    return class_for(nbytes, &size_class) if reuse and nbytes else nbytes


cdef inline void lock() noexcept:
    """Not one of Python's, as its caller holds pointers into tensors, and must not be stopped."""
    while FREE_THREADED and not atomic_replace(&locked, 0, 1):
        yield_cpu()


cdef inline void unlock() noexcept:
    if FREE_THREADED:
        atomic_store(&locked, 0)


cdef inline Tally* tally() noexcept:
    global own_tally
    if FREE_THREADED and own_tally < 0:
        own_tally = atomic_add(&threads_seen, 1) % TALLY_COUNT
    return &tallies[own_tally if FREE_THREADED else 0]


cdef int allocate(Block* block, Py_ssize_t nbytes) except -1:
    cdef SizeClass* size_class
    cdef Py_ssize_t capacity = nbytes
    block.data, block.shift, block.zeroed = NULL, 0, False
    if nbytes == 0:
        return 0
    if nbytes > LARGEST_REQUEST:
        pass
    elif not reuse:
        block.data = <char*>allocate_aligned(ALIGNMENT, nbytes)
    else:
        capacity = class_for(nbytes, &size_class)
        if not (FREE_THREADED and capacity <= LARGEST_SMALL and take_from_python(block, capacity)):
            lock()
            take(block, size_class, capacity)
            unlock()
    if block.data == NULL:
        raise MemoryError(f"cannot allocate {nbytes} bytes")
    add_to(&tally().allocations, 1)
    add_to(&tally().active_bytes, capacity)
    return 0


cdef inline void pop(Block* block, SizeClass* size_class, Py_ssize_t capacity) noexcept:
    global cached_bytes
    cdef FreeBlock* link = size_class.first
    block.data, block.shift, size_class.first = <char*>link, link.shift, link.next
    size_class.free_blocks -= 1
    cached_bytes -= capacity
    if capacity >= LAZY_ZEROS:
        block.data = (<FreeHugeBlock*>link).data
        free(link)


cdef inline void take(Block* block, SizeClass* size_class, Py_ssize_t capacity) noexcept:
    if size_class.first != NULL:
        pop(block, size_class, capacity)
        return
    if capacity >= LARGE_MISS:
        apply_limits()
    if not take_from_system(block, capacity) and cached_bytes:
        shrink_cache(0)
        take_from_system(block, capacity)


cdef void release(char* data, int shift, Py_ssize_t nbytes) noexcept:
    cdef SizeClass* size_class = NULL
    if nbytes == 0:
        return
    cdef Py_ssize_t capacity = class_for(nbytes, &size_class) if reuse else nbytes
    add_to(&tally().active_bytes, -capacity)
    if not reuse:
        free_aligned(data)
    elif FREE_THREADED and capacity <= LARGEST_SMALL:
        PyMem_Free(data - shift)
    else:
        lock()
        keep(data, shift, size_class, capacity)
        unlock()


cdef inline void keep(char* data, int shift, SizeClass* size_class, Py_ssize_t capacity) noexcept:
    global cached_bytes, releases
    cdef FreeBlock* block = <FreeBlock*>data
    if capacity >= LARGE_RELEASE:
        apply_limits()
    if capacity > ceiling or size_class.free_blocks == MOST_FREE_BLOCKS:
        return_to_system(data, shift, capacity)
        return
    if capacity >= LAZY_ZEROS:
        block = <FreeBlock*>malloc(sizeof(FreeHugeBlock))
        if block == NULL:
            return_to_system(data, shift, capacity)
            return
        (<FreeHugeBlock*>block).data = data
    if cached_bytes > ceiling - capacity:
        shrink_cache(ceiling - capacity)
    block.next, block.shift = size_class.first, shift
    releases += 1
    size_class.first, size_class.capacity, size_class.last_used = block, capacity, releases
    size_class.free_blocks += 1
    cached_bytes += capacity


cdef inline bint is_thread_scratch(Py_ssize_t nbytes) noexcept:
    """Even a tiny layer asks for a product's scratch memory, so without the GIL threads would queue at the lock."""
    return FREE_THREADED and reuse and LARGEST_SMALL < nbytes < HUGE_PAGE


cdef int allocate_scratch(Block* block, Py_ssize_t nbytes) except -1:
    """For memory that the same call gives back, with `release_scratch`."""
    if not is_thread_scratch(nbytes):
        return allocate(block, nbytes)
    cdef char* start = <char*>PyMem_Malloc(nbytes + ALIGNMENT)
    if start == NULL and drop_cache():
        start = <char*>PyMem_Malloc(nbytes + ALIGNMENT)
    if start == NULL:
        raise MemoryError(f"cannot allocate {nbytes} bytes")
    block.shift = -<uintptr_t>start % ALIGNMENT
    block.data = start + block.shift
    return 0


cdef void release_scratch(const Block* block, Py_ssize_t nbytes) noexcept:
    if is_thread_scratch(nbytes):
        PyMem_Free(block.data - block.shift)
    else:
        release(block.data, block.shift, nbytes)


cdef inline Py_ssize_t bytes_in_region(Py_ssize_t nbytes) noexcept:
    """0 for a block that gains nothing there. Only Linux has huge pages unasked, and unmaps a part of a mapping."""
    if reuse and page_bytes and 16 * page_bytes <= nbytes <= LARGEST_REQUEST:
        return (nbytes + page_bytes - 1) // page_bytes * page_bytes
    return 0


cdef int allocate_lasting(Block* block, Py_ssize_t nbytes) except -1:
    """For weights, which `release_lasting` gives back. Side by side, even small ones lie on huge pages."""
    global region, region_bytes
    cdef Py_ssize_t capacity = bytes_in_region(nbytes)
    if capacity == 0:
        return allocate(block, nbytes)
    lock()
    if capacity > region_bytes:
        if region_bytes:
            unmap_pages(region, region_bytes)
        region_bytes = max(capacity, <Py_ssize_t>REGION_BYTES) if memory_rlimit() > 64.0 * REGION_BYTES else capacity
        region = <char*>map_pages(region_bytes)
    block.data = region
    if region == NULL:
        region_bytes = 0
    else:
        region, region_bytes = region + capacity, region_bytes - capacity
    unlock()
    if block.data == NULL:
        if drop_cache():
            return allocate_lasting(block, nbytes)
        raise MemoryError(f"cannot allocate {nbytes} bytes")
    add_to(&tally().allocations, 1)
    add_to(&tally().active_bytes, capacity)
    return 0


cdef void release_lasting(const Block* block, Py_ssize_t nbytes) noexcept:
    cdef Py_ssize_t capacity = bytes_in_region(nbytes)
    if capacity:
        add_to(&tally().active_bytes, -capacity)
        unmap_pages(block.data, capacity)
    else:
        release(block.data, block.shift, nbytes)


cdef bint zero_lazily(char* data, Py_ssize_t nbytes) noexcept:
    """Whether a block is now zero. Huge zeros are often only partly used, so their pages are left to the system."""
    return reuse and nbytes >= LAZY_ZEROS and discard_pages(data, capacity_for(nbytes))


cdef bint take_from_python(Block* block, Py_ssize_t capacity) noexcept:
    cdef size_t padded = capacity + ALIGNMENT - PYTHON_ALIGNMENT
    # Python's pools put requests of 64 bytes just short of a boundary, so a tiny block seldom needs more.
    cdef char* start = <char*>PyMem_Malloc(ALIGNMENT) if capacity < ALIGNMENT else NULL
    if start == NULL or <Py_ssize_t>(-<uintptr_t>start % ALIGNMENT) + capacity > ALIGNMENT:
        PyMem_Free(start)
        start = <char*>(PyMem_Malloc(padded) if capacity <= LARGEST_SMALL else PyMem_RawMalloc(padded))
    if start == NULL:
        return False
    block.shift = -<uintptr_t>start % ALIGNMENT
    block.data = start + block.shift
    return True


cdef bint take_from_system(Block* block, Py_ssize_t capacity) noexcept:
    global untrimmed_bytes
    if capacity < HUGE_PAGE:
        untrimmed_bytes = max(untrimmed_bytes - capacity, 0)
        return take_from_python(block, capacity)
    block.data, block.zeroed = <char*>map_pages(capacity), True
    return block.data != NULL


cdef void return_to_system(char* data, int shift, Py_ssize_t capacity) noexcept:
    global untrimmed_bytes
    if capacity >= HUGE_PAGE:
        unmap_pages(data, capacity)
        return
    if capacity <= LARGEST_SMALL:
        PyMem_Free(data - shift)
    else:
        PyMem_RawFree(data - shift)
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
    lock()
    cdef bint had_blocks = cached_bytes > 0
    shrink_cache(0)
    unlock()
    return had_blocks


cdef void shrink_cache(Py_ssize_t limit) noexcept:
    """Give blocks back, from the classes that have gone unused longest."""
    cdef SizeClass* oldest
    cdef Block block
    cdef int i
    while cached_bytes > limit:
        oldest = NULL
        for i in range(CLASS_COUNT):
            if classes[i].first != NULL and (oldest == NULL or classes[i].last_used < oldest.last_used):
                oldest = &classes[i]
        while cached_bytes > limit and oldest.first != NULL:
            pop(&block, oldest, oldest.capacity)
            return_to_system(block.data, block.shift, oldest.capacity)


def empty_cache() -> None:
    """Give every cached block back to the system.

    >>> tt.empty_cache()
    >>> tt.memory_stats()["cached_bytes"]
    0
    """
    drop_cache()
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
    cdef Py_ssize_t bounded = min(limit, PY_SSIZE_T_MAX)
    lock()
    cache_limit = bounded
    apply_limits()
    unlock()


def memory_stats() -> dict[str, int]:
    """The allocator's counters, as a dict.

    `allocations` counts the data blocks handed out so far. `active_bytes` are held by live storages,
    and `cached_bytes` wait for reuse, up to `cache_limit`. Bytes count whole blocks, rounding included.

    >>> before = tt.memory_stats()["allocations"]
    >>> x = tt.zeros(1000).view(10, 100)
    >>> tt.memory_stats()["allocations"] - before
    1
    """
    cdef int64_t allocations = 0, active_bytes = 0
    cdef int i
    for i in range(TALLY_COUNT):
        allocations += atomic_load(&tallies[i].allocations)
        active_bytes += atomic_load(&tallies[i].active_bytes)
    lock()
    cdef Py_ssize_t cached = cached_bytes, limit = cache_limit
    unlock()
    return {"allocations": allocations, "active_bytes": active_bytes, "cached_bytes": cached, "cache_limit": limit}
