from libc.stdint cimport int64_t

# How far one worker has got with the weights that are expected next.
ctypedef struct Lookahead:
    int64_t start
    int64_t done

cdef void note_weights(const char* start, Py_ssize_t nbytes) noexcept nogil
cdef const char* expected_share(int thread, int threads) noexcept nogil
cdef bint fetch_ahead(Lookahead* own, int thread, int threads) noexcept nogil
