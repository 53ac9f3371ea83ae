"""Non-maximum suppression, and the overlaps of rotated boxes."""

from tinytensor._kernels.elements cimport FLOAT32, divide_up
from tinytensor._kernels.generic cimport absolute, floating
from tinytensor._kernels.parallel.pool cimport interrupted


cdef enum:
    BLOCK = 32  # kept boxes lie in blocks: all their x1, then y1, x2, y2 and areas
    MOST_CORNERS = 64  # rounding aside, 8


cdef void plan_suppression(Suppression* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(run_suppression, job, 1, divide_up(job.count, BLOCK) * BLOCK * 5 * 8, 2.0 * job.count * job.count)


cdef void run_suppression(const void* context, Py_ssize_t _begin, Py_ssize_t _end, char* scratch) noexcept nogil:
    cdef Suppression* job = <Suppression*>context
    if job.typenum == FLOAT32:
        suppress(<float*>scratch, job)
    else:
        suppress(<double*>scratch, job)


cdef void suppress(floating* blocks, Suppression* job) noexcept nogil:
    cdef const floating* box
    cdef floating* slot
    cdef floating area
    cdef Py_ssize_t i, block, first, kept = 0
    for i in range(job.count):
        if i % 1024 == 1023 and interrupted():
            break
        box = <const floating*>job.boxes + 4 * i
        area = (box[2] - box[0]) * (box[3] - box[1])
        for block in range(divide_up(kept, BLOCK)):
            first = block * BLOCK
            if overlaps_any(blocks + 5 * first, min(kept - first, <Py_ssize_t>BLOCK), box, area, job.threshold):
                break
        else:
            slot = blocks + kept // BLOCK * 5 * BLOCK + kept % BLOCK
            slot[0], slot[BLOCK], slot[2 * BLOCK], slot[3 * BLOCK] = box[0], box[1], box[2], box[3]
            slot[4 * BLOCK], job.kept[kept] = area, i
            kept += 1
    job.kept_count = kept


cdef inline bint overlaps_any(const floating* block, Py_ssize_t count, const floating* box, floating area,
                              double threshold) noexcept nogil:
    cdef floating shared, zero = 0
    cdef Py_ssize_t i
    cdef int found = 0
    for i in range(count):
        shared = (max(zero, min(box[2], block[2 * BLOCK + i]) - max(box[0], block[i]))
                  * max(zero, min(box[3], block[3 * BLOCK + i]) - max(box[1], block[BLOCK + i])))
        found |= shared / (block[4 * BLOCK + i] + area - shared) > threshold
    return found


cdef void plan_overlaps(const Overlaps* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(run_overlaps, job, job.rows, 0, 200.0 * job.rows * job.columns)


cdef void run_overlaps(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Overlaps* job = <const Overlaps*>context
    cdef Py_ssize_t i, j
    for i in range(begin, end):
        for j in range(job.columns):
            job.target[i * job.columns + j] = <float>overlap(job.first + 6 * i, job.second + 6 * j)


cdef double overlap(const double* a, const double* b) noexcept nogil:
    """The corners of `b` are taken into the frame of `a`, and cut off at each of its sides in turn."""
    cdef double[2][MOST_CORNERS] xs, ys
    cdef double x = b[0] - a[0], y = b[1] - a[1], along, across, edge, shared = 0
    cdef double cosine = b[4] * a[4] + b[5] * a[5], sine = b[5] * a[4] - b[4] * a[5]
    cdef int i, side, old, new, before, count = 4, found
    if a[2] * a[3] < 1e-14 or b[2] * b[3] < 1e-14:
        return 0
    for i in range(4):
        along, across = b[2] * (0.5 if i < 2 else -0.5), b[3] * (0.5 if i % 3 else -0.5)
        xs[0][i] = x * a[4] - y * a[5] + along * cosine + across * sine
        ys[0][i] = x * a[5] + y * a[4] - along * sine + across * cosine
    for side in range(4):  # each cuts at x = edge, and then turns the polygon by a right angle
        old, new, edge, found = side % 2, 1 - side % 2, absolute(a[2 + side % 2]) / 2, 0
        for i in range(count):
            before, x, y = i - 1 if i else count - 1, xs[old][i], ys[old][i]
            if (x <= edge) != (xs[old][before] <= edge):
                xs[new][found], ys[new][found] = y + (ys[old][before] - y) * (edge - x) / (xs[old][before] - x), -edge
                found += 1
            if x <= edge:
                xs[new][found], ys[new][found] = y, -x
                found += 1
        count = found
    for i in range(count):
        before = i - 1 if i else count - 1
        shared += (xs[0][before] * ys[0][i] - xs[0][i] * ys[0][before]) / 2
    return absolute(shared) / (a[2] * a[3] + b[2] * b[3] - absolute(shared))
