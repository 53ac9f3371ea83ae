"""Typed memoryviews of memory that we own.

Acquiring one from a buffer takes longer than several views. A slice whose fields are filled in by hand, with None for
its owner, is never refcounted, and indexes, slices and checks its bounds like any other. It is valid for as long as
the memory is, and must not be turned into a Python object.

A call to another module copies a slice, and a copy of one that was just made stalls the CPU for some 5 ns. So the
hottest functions that take slices, such as `new_view`, are inline, and hand on only the start and the length.
"""

from tinytensor._kernels.elements cimport Array

ctypedef const Py_ssize_t[::1] Dims  # sizes or strides


cdef extern from * nogil:
    """
    #define tt_slice(start, count, width) ((__Pyx_memviewslice){ \\
        .memview = (void *)Py_None, .data = (char *)(start), .shape = {count}, .strides = {width}, .suboffsets = {-1}})
    #define tt_dims_at(start, count) tt_slice(start, count, sizeof(Py_ssize_t))
    #define tt_bytes_at(start, count) tt_slice(start, count, 1)
    #define tt_sizes(record) tt_dims_at((record)->sizes, (record)->rank)
    #define tt_strides(record) tt_dims_at((record)->strides, (record)->rank)
    #define tt_start(slice) ((slice).data)
    #define tt_dims_start(slice) ((Py_ssize_t *)(slice).data)
    #define tt_move(slice, start, count) ((slice).data = (char *)(start), (slice).shape[0] = (count))
    """
    Py_ssize_t[::1] dims_at "tt_dims_at"(const Py_ssize_t* start, Py_ssize_t count) noexcept
    unsigned char[::1] bytes_at "tt_bytes_at"(const void* start, Py_ssize_t count) noexcept
    Py_ssize_t[::1] array_sizes "tt_sizes"(const Array* array) noexcept
    Py_ssize_t[::1] array_strides "tt_strides"(const Array* array) noexcept
    # As assigning a new slice to a field that holds one of ours, with a quarter of the stores.
    void move_dims "tt_move"(Dims field, const Py_ssize_t* start, Py_ssize_t count) noexcept
    void move_bytes "tt_move"(const unsigned char[::1] field, const void* start, Py_ssize_t count) noexcept
    # Unlike `&slice[0]`, these hold for an empty slice too.
    char* start_of "tt_start"(const unsigned char[::1] slice) noexcept
    Py_ssize_t* pointer_to "tt_dims_start"(Dims slice) noexcept
