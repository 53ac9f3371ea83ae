from libc.stdint cimport int64_t, uint64_t

from tinytensor._kernels.parallel.iterator cimport StridedIter

# The operands of an iterator. An element of the indexed tensor lies at PLACES plus the bytes that OFFSETS holds.
cdef enum:
    VALUES = 0
    PLACES = 1
    OFFSETS = 2

# What happens to each place. All but READ go in index order, so the last write wins.
cdef enum:
    READ
    WRITE
    ADD
    MULTIPLY
    MAXIMISE
    MINIMISE
    WIDEN  # for `combine_halves` alone

cdef enum:
    UNBOUNDED = -1

ctypedef struct Bounds:
    Py_ssize_t size  # or UNBOUNDED
    Py_ssize_t step  # in bytes
    bint wraps  # whether negative indices count from the end
    bint adds  # to the offsets, instead of setting them
    bint broken
    int64_t bad_index

cdef void move_indexed(StridedIter* it, int action, int typenum, bint threaded) noexcept nogil
cdef void combine_halves(StridedIter* it, int action, int typenum, const char* first, float* totals) noexcept nogil
cdef void find_offsets(int64_t* offsets, Py_ssize_t offset_step, const int64_t* indices, Py_ssize_t index_step,
                       Py_ssize_t count, Bounds* bounds) noexcept nogil
cdef bint take_rows(char* values, const char* rows, Py_ssize_t size, Py_ssize_t width, const int64_t* indices,
                    Py_ssize_t count, bint wraps) noexcept nogil
cdef bint all_below(const int64_t* indices, Py_ssize_t count, Py_ssize_t size) noexcept nogil
# For FLOAT32, FLOAT64 and INT64. It skips an index that is out of range, as another thread may have made it so.
cdef void add_at(char* totals, Py_ssize_t size, const int64_t* indices, const char* values, int typenum,
                 Py_ssize_t count) noexcept nogil
cdef void move_marked(char* values, Py_ssize_t value_step, char* rows, Py_ssize_t width, const uint64_t* bits,
                      Py_ssize_t count, int action) noexcept nogil
cdef Py_ssize_t pack_mask(uint64_t* bits, const char* mask, Py_ssize_t count) noexcept nogil
cdef void list_set_bits(int64_t* offsets, const uint64_t* bits, Py_ssize_t count, Py_ssize_t step) noexcept nogil
