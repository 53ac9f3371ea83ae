"""While the caller runs Python between two products, idle workers fetch the next one's weights into their caches.

A model reads its weights in the same order each time, so the next are those that came next last time. A wrong guess,
even of memory that has been freed, costs only time: a prefetch cannot fault.
"""

from libc.stdint cimport uint64_t

from tinytensor._kernels.parallel.system cimport atomic_load, atomic_store
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE


cdef extern from *:
    """
    #define tt_prefetch_far(address) __builtin_prefetch((const void *)(address), 0, 2)
    """
    void prefetch_far "tt_prefetch_far"(int64_t address) nogil  # into the second cache


cdef enum:
    SLOT_BITS = 12
    MOST_BYTES = 768 * 1024  # for one worker; more would push the first out of its cache again
    BYTES_AT_A_TIME = 16 * CACHE_LINE  # so that it soon sees a new job

ctypedef struct Weights:
    int64_t start
    int64_t nbytes

cdef Weights successors[1 << SLOT_BITS]  # by a hash of the start of the weights before
cdef Weights expected
cdef int64_t last_start


cdef inline Weights* successor_of(int64_t start) noexcept nogil:
    return &successors[(<uint64_t>start * 0x9E3779B97F4A7C15ULL) >> (64 - SLOT_BITS)]


cdef void note_weights(const char* start, Py_ssize_t nbytes) noexcept nogil:
    """A product is about to read these. Threads that call this at once may spoil each other's guesses, but no more."""
    successor_of(atomic_load(&last_start))[0] = Weights(<int64_t>start, nbytes)
    atomic_store(&last_start, <int64_t>start)
    cdef Weights following = successor_of(<int64_t>start)[0]
    atomic_store(&expected.nbytes, following.nbytes)
    atomic_store(&expected.start, following.start)


cdef const char* expected_share(int thread, int threads) noexcept nogil:
    """Where this thread will probably start to read in the next product."""
    return <const char*>(atomic_load(&expected.start) + atomic_load(&expected.nbytes) // threads * thread)


cdef bint fetch_ahead(Lookahead* own, int thread, int threads) noexcept nogil:
    """Whether there was more to fetch. A worker does its own share first, and then the end of the one before."""
    cdef int64_t start = atomic_load(&expected.start), share = atomic_load(&expected.nbytes) // threads, line, place
    if start != own.start:
        own.start, own.done = start, 0
    if own.done >= min(2 * share, <int64_t>MOST_BYTES):
        return False
    place = thread * share + (own.done if own.done < share else share - own.done - BYTES_AT_A_TIME)
    for line in range(BYTES_AT_A_TIME // CACHE_LINE):
        prefetch_far(start + place + line * CACHE_LINE)
    own.done += BYTES_AT_A_TIME
    return True
