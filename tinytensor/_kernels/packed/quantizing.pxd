from libc.stdint cimport uint8_t


cdef enum:
    ROTATED = 64  # elements are rotated in blocks of this many, and a shorter row not at all
    ROUNDER = 3 << 22  # floats of this size are whole numbers, so adding it rounds

# `target` may be `source`.
cdef void rotate(float* target, const float* source, Py_ssize_t count) noexcept nogil
cdef void rotate_back(float* values, Py_ssize_t count) noexcept nogil
# The largest magnitude. It is not finite if any value is not.
cdef float peak_of(const float* values, Py_ssize_t count) noexcept nogil
# Writes codes from `zero - 127` to `zero + 127`, modulo 256, and returns their scale: NaN if the peak is not finite.
cdef float round_to_codes(uint8_t* codes, const float* values, Py_ssize_t count, float peak, int zero) noexcept nogil


cdef inline float quantize_row(uint8_t* codes, Py_ssize_t padded, const float* values, Py_ssize_t count, bint rotated,
                               int zero, float* room) noexcept nogil:
    """All of that for one row, whose scale it returns. Rotating needs room for the row, which may be the row itself."""
    cdef Py_ssize_t i
    if rotated:
        rotate(room, values, count)
        values = room
    for i in range(count, padded):
        codes[i] = zero
    return round_to_codes(codes, values, count, peak_of(values, count), zero)
