from libc.string cimport memcpy


cdef enum:
    NARROWEST_STREAMED_ROW = 1024

cdef void copy_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t count) noexcept nogil
cdef void stream_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                      Py_ssize_t width, Py_ssize_t count) noexcept nogil
# Each row is `count` times one item, whose width is a power of two up to 16.
cdef void fill_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t count, Py_ssize_t rows) noexcept nogil
cdef void swap_bytes(char* data, Py_ssize_t width, Py_ssize_t count) noexcept nogil


cdef inline void copy_ends(char* target, const char* source, Py_ssize_t width, Py_ssize_t part) noexcept nogil:
    """Copy `part` to twice `part` bytes in two moves, which overlap in the middle."""
    memcpy(target, source, part)
    memcpy(target + width - part, source + width - part, part)


cdef inline void copy_bytes(char* target, const char* source, Py_ssize_t width) noexcept nogil:
    """`memcpy`, without the call for short runs."""
    if width > 64:
        memcpy(target, source, width)
    elif width >= 32:
        copy_ends(target, source, width, 32)
    elif width >= 16:
        copy_ends(target, source, width, 16)
    elif width >= 8:
        copy_ends(target, source, width, 8)
    elif width >= 4:
        copy_ends(target, source, width, 4)
    elif width >= 2:
        copy_ends(target, source, width, 2)
    elif width:
        target[0] = source[0]
