from libc.stdint cimport uint8_t


cdef enum:
    ROUNDER = 3 << 22  # floats of this size are whole numbers, so adding it rounds

# Quantizes one row and returns its scale, which is NaN if a value is not finite. The codes are from `zero - 127` to
# `zero + 127`, modulo 256, and are padded with `zero`. With factors, they are those of the values times those, rotated
# in `room`, which may be the row itself. `small_pairs` leaves room in the scale for each pair to be small.
cdef float quantize_row(uint8_t* codes, Py_ssize_t padded, const float* values, Py_ssize_t count, const float* factors,
                        int zero, bint small_pairs, float* room) noexcept nogil
cdef void rotate_back(float* values, Py_ssize_t count) noexcept nogil
