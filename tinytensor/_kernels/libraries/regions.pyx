"""Pool the bins of boxes, and read an image at points. A bin is the product of its taps along the two axes."""

from libc.float cimport FLT_MAX
from libc.math cimport round
from libc.string cimport memset

from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.generic cimport ceil, floating, floor


cdef enum:
    WIDE = 32  # channels that are pooled together, if they are adjacent
    NARROW = 4

ctypedef struct Tap:
    Py_ssize_t index
    double weight

ctypedef struct Taps:  # of one bin along one axis; each pixel has one at most
    Tap* items
    Py_ssize_t count


cdef void plan_regions(Regions* job, Tasks* tasks) noexcept nogil:
    cdef double taps = job.bins[0] * (job.sizes[2] + 1.0) + job.bins[1] * (job.sizes[3] + 1.0)
    tasks[0] = Tasks(run_regions, job, job.count, <Py_ssize_t>min(taps * sizeof(Tap), 2.0 ** 62),
                     64.0 * job.count * job.bins[0] * job.bins[1] * (job.channels + max(job.samples, 0)))


cdef void run_regions(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef Regions* job = <Regions*>context
    cdef Py_ssize_t i
    for i in range(begin, end):
        if job.typenum == FLOAT32:
            pool_box(<const float*>job.boxes + 5 * i, job, i, <Taps*>scratch)
        else:
            pool_box(<const double*>job.boxes + 5 * i, job, i, <Taps*>scratch)


cdef inline void add_tap(Taps* taps, Py_ssize_t index, double weight) noexcept nogil:
    """Samples come in ascending order, so only the last two taps can be of the same pixel."""
    cdef Py_ssize_t i
    for i in range(max(taps.count - 2, 0), taps.count):
        if taps.items[i].index >= index:
            taps.items[i].weight += weight
            return
    taps.items[taps.count] = Tap(index, weight)
    taps.count += 1


cdef floating sampled_taps(floating low, floating high, const Regions* job, int axis, Taps* taps) noexcept nogil:
    """It returns the number of samples to a bin. Any that lie over a pixel outside the image count as 0."""
    cdef Py_ssize_t bin, i, near, size = job.sizes[2 + axis]
    cdef floating half = 0.5, shift = half if job.aligned else 0, start, place, first = 0, sample
    low, high = low * <floating>job.scale - shift, high * <floating>job.scale - shift
    cdef floating length = (high - low if job.aligned else max(high - low, <floating>1)) / job.bins[axis]
    cdef floating samples = job.samples if job.samples > 0 else ceil(length)
    for bin in range(job.bins[axis] if size and samples > 0 else 0):
        start = low + bin * length
        if job.samples <= 0:  # a huge box has too many to try them all; they are over half a pixel apart
            first = max(<floating>0, floor((-1 - start) / length * samples) - 1)
        for i in range(job.samples if job.samples > 0 else <Py_ssize_t>min(<double>samples, 2.0 * size + 8)):
            sample = first + i if length >= 0 else samples - 1 - i
            place = start + (sample + half) * length / samples
            if sample < samples and -1 <= place <= size:
                near = min(<Py_ssize_t>place, size - 1) if place > 0 else 0
                place = place - near if place > 0 and near < size - 1 else 0
                add_tap(taps + bin, near, 1 - place)
                add_tap(taps + bin, min(near + 1, size - 1), place)
    return samples


cdef void whole_taps(floating low, floating high, const Regions* job, int axis, Taps* taps) noexcept nogil:
    """As in torchvision, only ROI_POOL reaches the last pixel of a box, or of the image."""
    cdef Py_ssize_t bin, i, inclusive = job.kind == ROI_POOL, size = job.sizes[2 + axis] - 1 + inclusive
    cdef double first, last, start = round(low * <floating>job.scale), end = round(high * <floating>job.scale)
    cdef floating length = <floating>max(end - start + inclusive, 1.0) / job.bins[axis]
    for bin in range(job.bins[axis]):
        first, last = start + floor(<floating>(bin * length)), start + ceil(<floating>((bin + 1) * length))
        if first < size and last > 0:  # neither is NaN
            first, last = max(first, 0.0), min(last, <double>size)
            for i in range(<Py_ssize_t>first, min(<Py_ssize_t>last, size)):
                add_tap(taps + bin, i, 1 / (last - first))


cdef void pool_box(const floating* box, Regions* job, Py_ssize_t number, Taps* rows) noexcept nogil:
    cdef Taps* columns = rows + job.bins[0]
    cdef Tap* free = <Tap*>(columns + job.bins[1])
    cdef Py_ssize_t i, at, width, channel = 0, bins = job.bins[0] * job.bins[1]
    cdef floating image = box[0], divisor = 1
    if not -1 < <double>image < job.sizes[0]:
        job.bad_index = True
        return
    for i in range(job.bins[0] + job.bins[1]):
        rows[i] = Taps(free, 0)
        free += job.sizes[2 if i < job.bins[0] else 3]
    if job.kind == ROI_POOL or job.kind == PS_ROI_POOL:
        whole_taps(box[2], box[4], job, 0, rows)
        whole_taps(box[1], box[3], job, 1, columns)
    else:
        divisor = sampled_taps(box[2], box[4], job, 0, rows) * sampled_taps(box[1], box[3], job, 1, columns)
        if job.kind == ROI_ALIGN and not divisor > 1:
            divisor = 1
    # In the position-sensitive forms, each bin has channels of its own.
    cdef Py_ssize_t bin_step = job.strides[1] if job.kind == PS_ROI_ALIGN or job.kind == PS_ROI_POOL else 0
    cdef Py_ssize_t step = bin_step * bins if bin_step else job.strides[1]
    cdef const floating* source = <const floating*>job.source + <Py_ssize_t>image * job.strides[0]
    while channel < job.channels:
        at = (number * job.channels + channel) * bins
        if step == 1 and job.channels - channel >= WIDE:
            width = pool_channels(source + channel, 1, bin_step, WIDE, job, rows, at, divisor)
        elif job.channels - channel >= NARROW:
            width = pool_channels(source + channel * step, step, bin_step, NARROW, job, rows, at, divisor)
        else:
            width = pool_channels(source + channel * step, step, bin_step, 1, job, rows, at, divisor)
        channel += width


cdef inline int pool_channels(const floating* source, Py_ssize_t step, Py_ssize_t bin_step, int width,
                              const Regions* job, const Taps* taps, Py_ssize_t at, floating divisor) noexcept nogil:
    cdef floating totals[WIDE]
    cdef int32_t places[WIDE]
    cdef Taps rows, columns
    cdef const floating* pixel
    cdef floating weight
    cdef int32_t place
    cdef bint is_maximum = job.kind == ROI_POOL
    cdef Py_ssize_t bin, i, j, c, bins = job.bins[0] * job.bins[1]
    for bin in range(bins):
        rows, columns = taps[bin // job.bins[1]], taps[job.bins[0] + bin % job.bins[1]]
        for c in range(width):
            totals[c], places[c] = -FLT_MAX if is_maximum and rows.count and columns.count else 0, -1
        for i in range(rows.count):
            for j in range(columns.count):
                pixel = (source + bin * bin_step + rows.items[i].index * job.strides[2]
                         + columns.items[j].index * job.strides[3])
                if is_maximum:
                    place = <int32_t>(rows.items[i].index * job.sizes[3] + columns.items[j].index)
                    for c in range(width):
                        places[c] = place if pixel[c * step] > totals[c] else places[c]
                        totals[c] = pixel[c * step] if pixel[c * step] > totals[c] else totals[c]
                else:
                    weight = <floating>(rows.items[i].weight * columns.items[j].weight)
                    for c in range(width):
                        totals[c] += weight * pixel[c * step]
        for c in range(width):
            totals[c] /= divisor
        for c in range(width):
            (<floating*>job.target)[at + c * bins + bin] = totals[c]
            if is_maximum:
                job.places[at + c * bins + bin] = places[c]
    return width


cdef void plan_points(const Points* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(run_points, job, job.count, 8 * job.channels, job.count * (16.0 * job.channels + 100))


cdef void run_points(const void* context, Py_ssize_t begin, Py_ssize_t end, char* zeros) noexcept nogil:
    cdef const Points* job = <const Points*>context
    cdef Py_ssize_t i
    memset(zeros, 0, 8 * job.channels)
    for i in range(begin, end):
        if job.typenum == FLOAT32:
            read_point(<const float*>zeros, job, i)
        else:
            read_point(<const double*>zeros, job, i)


cdef inline void read_point(const floating* zeros, const Points* job, Py_ssize_t number) noexcept nogil:
    cdef const floating* point = <const floating*>job.points + 3 * number
    cdef const floating* source = <const floating*>job.source + number % job.groups * job.channels
    cdef floating* target = <floating*>job.target + number * job.channels
    cdef const floating* corners[4]
    cdef floating y = point[0], x = point[1], factor = point[2], one = 1
    cdef Py_ssize_t i, row, column
    if y <= -1 or y >= job.height or x <= -1 or x >= job.width:
        y = x = -2
    for i in range(4):
        corners[i] = zeros
        if y == y and x == x:  # NaN reads nothing, but spoils the weights
            row, column = <Py_ssize_t>floor(y) + i // 2, <Py_ssize_t>floor(x) + i % 2
            if 0 <= row < job.height and 0 <= column < job.width:
                corners[i] = source + (row * job.width + column) * job.groups * job.channels
    y, x = y - floor(y), x - floor(x)
    for i in range(job.channels):
        target[i] = factor * ((one - y) * (one - x) * corners[0][i] + (one - y) * x * corners[1][i]
                              + y * (one - x) * corners[2][i] + y * x * corners[3][i])
