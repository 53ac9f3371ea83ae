cdef enum:
    MAX_CHANNELS = 64

# `width` is an item's size in bytes, and must pass `is_word`. Steps are in bytes.
cdef void transpose(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t source_rows, Py_ssize_t source_columns) noexcept nogil
cdef void interleave(char* target, const char** planes, Py_ssize_t channels, Py_ssize_t width,
                     Py_ssize_t count) noexcept nogil
# The same, with `row_items` from one item 0 to the next in the target. The channels must fill at least a lane.
cdef void interleave_apart(char* target, Py_ssize_t row_items, const char** planes, Py_ssize_t channels,
                           Py_ssize_t width, Py_ssize_t count) noexcept nogil
cdef void transpose_lanes(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                          Py_ssize_t rows, Py_ssize_t columns) noexcept nogil


cdef inline bint is_word(Py_ssize_t width) noexcept nogil:
    return width == 1 or width == 2 or width == 4 or width == 8
