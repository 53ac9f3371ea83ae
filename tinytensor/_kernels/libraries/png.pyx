"""Undo the filters of PNG, which store each byte less a prediction from its neighbours."""

from libc.string cimport memcpy


cdef extern from * nogil:
    """
    typedef short tt_pixel __attribute__((vector_size(16)));
    typedef unsigned char tt_stored_pixel __attribute__((vector_size(8), aligned(1)));
    #define tt_read_pixel(at) __builtin_convertvector(*(const tt_stored_pixel *)(at), tt_pixel)
    #define tt_write_pixel(at, v) (*(tt_stored_pixel *)(at) = __builtin_convertvector(v, tt_stored_pixel))
    #define tt_if_less(a, b, yes, no) ((((a) < (b)) & (yes)) | (~((a) < (b)) & (no)))
    #define tt_gap(a, b) tt_if_less(a, b, (b) - (a), (a) - (b))
    """
    ctypedef short pixel "tt_pixel"  # a vector of LANES, which compilers do not find by themselves
    pixel read "tt_read_pixel"(const uint8_t* at)
    void write "tt_write_pixel"(uint8_t* at, pixel value)
    pixel if_less "tt_if_less"(pixel a, pixel b, pixel yes, pixel no)
    pixel gap "tt_gap"(pixel a, pixel b)

cdef enum:
    NONE, SUB, UP, AVERAGE, PAETH


cdef void plan_unfilter(const Scanlines* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(unfilter, job, 1, 0, 16.0 * job.rows * job.length)


cdef void unfilter(const void* context, Py_ssize_t _begin, Py_ssize_t _end, char* _scratch) noexcept nogil:
    cdef Scanlines job = (<const Scanlines*>context)[0]
    cdef Py_ssize_t row, i, step = job.step, width = step + job.length + LANES
    cdef uint8_t kind
    cdef const uint8_t* source
    cdef uint8_t* above
    cdef uint8_t* target
    for row in range(job.rows):
        source, above = job.source + row * (1 + job.length) + 1, job.target + row * width + step
        target, kind = above + width, job.source[row * (1 + job.length)]
        if kind == SUB:
            for i in range(job.length):
                target[i] = source[i] + target[i - step]
        elif kind == UP:
            for i in range(job.length):
                target[i] = source[i] + above[i]
        elif kind == AVERAGE:
            for i in range(job.length):
                target[i] = source[i] + (target[i - step] + above[i]) // 2
        elif kind == PAETH:
            undo_paeth(target, source, above, job.length, step)
        else:
            memcpy(target, source, job.length)


cdef inline void undo_paeth(uint8_t* target, const uint8_t* source, const uint8_t* upper, Py_ssize_t length,
                            Py_ssize_t step) noexcept nogil:
    """The prediction is whichever of the three is nearest to left + above - corner."""
    cdef pixel above, to_left, to_above, to_corner, left = read(target - step), corner = read(upper - step)
    cdef Py_ssize_t i
    for i in range(length // step):
        above = read(upper + i * step)
        to_left, to_above, to_corner = gap(above, corner), gap(left, corner), gap(left + above, corner + corner)
        left = if_less(if_less(to_corner, to_above, to_corner, to_above), to_left,
                       if_less(to_corner, to_above, corner, above), left)
        left = (left + read(source + i * step)) & 255
        corner = above
        write(target + i * step, left)
