"""Cut matrices into blocks, and copy those into the forms that the microkernels read."""

from tinytensor._kernels.copy.transpose cimport transpose
from tinytensor._kernels.elements cimport BFLOAT16, FLOAT16, FLOAT32, divide_up, is_half_type, item_size, magnitude
from tinytensor._kernels.elementwise.map cimport copy_plane
from tinytensor._kernels.gemm.microkernels cimport PANEL_BYTES, Matrix, flipped
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, HAS_HALF_VECTORS, VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport copy_words, floats, read_as, write


cdef inline Py_ssize_t even_part(Py_ssize_t whole, Py_ssize_t most, Py_ssize_t unit) noexcept nogil:
    """The size of nearly equal parts, in whole units. It is at most `most`, unless one unit is more."""
    if whole <= most:
        return whole
    return divide_up(divide_up(whole, divide_up(whole, max(most // unit, 1) * unit)), unit) * unit


cdef inline void copy_matrix(Matrix target, int target_type, Matrix source, int source_type, Py_ssize_t rows,
                             Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t width = item_size(target_type)
    if target.column_step != width:
        target, source, rows, columns = flipped(target), flipped(source), columns, rows
    if target_type == source_type and target.column_step == source.row_step == width != source.column_step:
        transpose(target.data, target.row_step, source.data, source.column_step, width, columns, rows)
    elif (HAS_HALF_VECTORS and is_half_type(source_type) and target_type == FLOAT32 and source.column_step == 2
          and target.column_step == 4 and 4 * columns >= VECTOR_BYTES):
        widen_rows(target, source, source_type, rows, columns)
    else:
        copy_plane(target.data, target_type, target.column_step, target.row_step, source.data, source_type,
                   source.column_step, source.row_step, columns, rows)


cdef inline void widen_rows(Matrix target, Matrix source, int source_type, Py_ssize_t rows,
                            Py_ssize_t columns) noexcept nogil:
    """Dense rows of a half type, which fill at least one vector. The last vector overlaps the one before."""
    cdef Py_ssize_t at, last = 2 * columns - VECTOR_BYTES // 2
    cdef floats some
    for _ in range(rows):
        at = 0
        while at < last + VECTOR_BYTES // 2:
            read_as(&some, source.data + min(at, last), FLOAT16 if source_type == FLOAT16 else BFLOAT16)
            write(target.data + 2 * min(at, last), &some)
            at += VECTOR_BYTES // 2
        target.data, source.data = target.data + target.row_step, source.data + source.row_step


cdef inline Py_ssize_t staggered(Py_ssize_t row_bytes) noexcept nogil:
    """A row step of an odd number of cache lines, so that rows do not compete for one set of the cache."""
    return (row_bytes + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE | CACHE_LINE


cdef inline Matrix dense_copy(char* room, int typenum, Matrix source, int source_type, Py_ssize_t rows,
                              Py_ssize_t columns) noexcept nogil:
    cdef Matrix copy = Matrix(room, staggered(columns * item_size(typenum)), item_size(typenum))
    copy_matrix(copy, typenum, source, source_type, rows, columns)
    return copy


cdef inline bint is_scattered(Matrix left, Py_ssize_t depth) noexcept nogil:
    """Whether the rows of a left side touch too much memory to be read in place."""
    return magnitude(left.column_step) * depth > 32 * 1024


cdef inline void pack_panels(char* panels, int typenum, Matrix right, int right_type, Py_ssize_t depth,
                             Py_ssize_t columns) noexcept nogil:
    """Each panel has PANEL_BYTES of every row."""
    cdef Py_ssize_t row, at, width = item_size(typenum), nbytes = columns * width
    if right_type == typenum and right.column_step == width:  # along the rows, as they lie in memory
        for row in range(depth):
            at = 0
            while at + PANEL_BYTES <= nbytes:
                copy_words(panels + at * depth + row * PANEL_BYTES, right.data + at, PANEL_BYTES)
                at += PANEL_BYTES
            if at < nbytes:
                copy_words(panels + at * depth + row * PANEL_BYTES, right.data + at, nbytes - at)
            right.data += right.row_step
        return
    while nbytes > 0:
        columns = min(nbytes, <Py_ssize_t>PANEL_BYTES) // width
        copy_matrix(Matrix(panels, PANEL_BYTES, width), typenum, right, right_type, depth, columns)
        panels, nbytes = panels + depth * PANEL_BYTES, nbytes - PANEL_BYTES
        right.data += columns * right.column_step
