"""While the caller runs Python between two products, idle workers fetch the next ones' weights into their caches.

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
    PRODUCTS = 4  # that a worker looks ahead. What its own cache cannot hold falls back to the one that all share
    MOST_BYTES = 4 << 20  # for one worker
    BYTES_AT_A_TIME = 16 * CACHE_LINE  # so that it soon sees a new job

ctypedef struct Weights:
    int64_t start
    int64_t nbytes

cdef Weights successors[1 << SLOT_BITS]  # by a hash of the start of the weights before
cdef int64_t last_start


cdef inline Weights* successor_of(int64_t start) noexcept nogil:
    return &successors[(<uint64_t>start * 0x9E3779B97F4A7C15ULL) >> (64 - SLOT_BITS)]


cdef void note_weights(const char* start, Py_ssize_t nbytes) noexcept nogil:
    """A product is about to read these. Threads that call this at once may spoil each other's guesses, but no more."""
    cdef Weights* guess = successor_of(atomic_load(&last_start))
    if atomic_load(&guess.start) != <int64_t>start or atomic_load(&guess.nbytes) != nbytes:  # workers share its line
        atomic_store(&guess.start, <int64_t>start)
        atomic_store(&guess.nbytes, nbytes)
    atomic_store(&last_start, <int64_t>start)


cdef const char* expected_share(int thread, int threads) noexcept nogil:
    """Where this thread will probably start to read in the next product."""
    cdef Weights* guess = successor_of(atomic_load(&last_start))
    return <const char*>(atomic_load(&guess.start) + atomic_load(&guess.nbytes) // threads * thread)


cdef bint fetch_ahead(Lookahead* own, int thread, int threads) noexcept nogil:
    """Whether there was more to fetch. Of each product, a worker does its own share and then the one before."""
    cdef int64_t start = atomic_load(&last_start), share, done, line, place
    cdef Weights* guess
    if start != own.start:
        own.start, own.done = start, 0
    if (done := own.done) >= MOST_BYTES:
        return False
    for _ in range(PRODUCTS):
        guess = successor_of(start)
        start, share = atomic_load(&guess.start), atomic_load(&guess.nbytes) // threads
        if done < 2 * share:
            place = thread * share + (done if done < share else share - done - BYTES_AT_A_TIME)
            for line in range(BYTES_AT_A_TIME // CACHE_LINE):
                prefetch_far(start + place + line * CACHE_LINE)
            own.done += BYTES_AT_A_TIME
            return True
        done -= 2 * share
    own.done = MOST_BYTES
    return False
