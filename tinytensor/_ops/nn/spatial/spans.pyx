"""Tables of the inputs that each output along a dim comes from, and the calls of the kernels that use them."""

cimport cython
from libc.math cimport M_PI, ceil, fabs, sin
from libc.stdint cimport int64_t
from libc.string cimport memset

from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.shape cimport Layout, sizes_of
from tinytensor._core.tensor cimport Tensor, data_of, new_empty, read_layout
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT64, INT32, INT64, divide_up, is_float_type, working_type
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.nn.resampling cimport Maxima, Resampling, Spans, plan_maxima, plan_resampling
from tinytensor._kernels.nn.sampling cimport cubic_weight
from tinytensor._kernels.parallel.pool cimport Tasks


@cython.final
@cython.binding(False)
cdef class Table:
    cdef Tensor bounds, weights
    cdef int64_t* starts
    cdef int64_t* counts
    cdef readonly Py_ssize_t inputs, outputs
    cdef Py_ssize_t taps, dilation
    cdef bint uniform  # all the inputs of an output weigh the same, so it has only one weight

    def __cinit__(self, Py_ssize_t inputs, Py_ssize_t outputs):
        self.inputs, self.outputs, self.dilation = inputs, outputs, 1
        self.bounds = new_empty(INT64, dims_at([2, outputs], 2))
        self.starts = <int64_t*>data_of(self.bounds)
        self.counts = self.starts + outputs

    cdef inline Spans spans(self) noexcept:
        return Spans(self.starts, self.counts, self.inputs, self.outputs)

    cdef double* add_weights(self, Py_ssize_t taps) except? NULL:
        self.taps, self.weights = taps, new_empty(FLOAT64, dims_at([self.outputs, taps], 2))
        return <double*>memset(data_of(self.weights), 0, 8 * self.weights.count)

    cdef int weigh_equally(self) except -1:
        self.add_weights(1)
        self.weights.fill_(1)
        self.taps, self.uniform = self.bounds[1].max(), True
        return 0

    def firsts(self):
        """The first input of each output."""
        return self.bounds[0].clone()

    def sizes(self):
        """How many inputs each output has."""
        return self.bounds[1].clone()

    def divide(self, divisors):
        """Make the sums into means. There is a divisor for each output."""
        self.weigh_equally()
        self.weights.div_(divisors.view(self.outputs, 1))
        return self


def windows(Py_ssize_t inputs, Py_ssize_t outputs, Py_ssize_t kernel, Py_ssize_t stride, Py_ssize_t padding,
            Py_ssize_t dilation):
    """The part of each sliding window that lies inside the input."""
    cdef Table table = Table(inputs, outputs)
    cdef Py_ssize_t i, start, skipped
    table.dilation = dilation
    for i in range(outputs):
        start = i * stride - padding
        skipped = divide_up(-start, dilation)
        table.starts[i] = start + skipped * dilation
        table.counts[i] = max(min(kernel, divide_up(inputs - start, dilation)) - skipped, 0)
    return table


def shares(Py_ssize_t inputs, Py_ssize_t outputs):
    """Each output covers its share of the input, rounded outwards."""
    cdef Table table = Table(inputs, outputs)
    cdef Py_ssize_t i, start = 0, remainder = 0
    for i in range(outputs):
        table.starts[i], remainder = start, remainder + inputs % outputs
        start, remainder = start + inputs // outputs + remainder // outputs, remainder % outputs
        table.counts[i] = (start + 1 if remainder > 0 else start) - table.starts[i]
    return table


cdef inline double rounded(double value, bint single) noexcept:
    """PyTorch finds its places in the precision of the image, and a rounding can move one to the next pixel."""
    return <float>value if single else value


def nearest(Py_ssize_t inputs, Py_ssize_t outputs, double scale, double offset, bint single):
    cdef Table table = Table(inputs, outputs)
    cdef Py_ssize_t i
    for i in range(outputs):
        table.starts[i], table.counts[i] = clamped(<float>((i + offset) * rounded(scale, single)), inputs - 1), 1
    return table


cdef inline Py_ssize_t clamped(double place, Py_ssize_t last) noexcept:
    return <Py_ssize_t>place if 0 < place < last else last if place > 0 else 0


cdef inline double filter_weight(double distance, int radius, double slope) noexcept:
    """A triangle, a cubic or Lanczos's window, by the radius."""
    cdef double angle = M_PI * distance
    if radius == 2:
        return cubic_weight(distance, slope)
    if distance >= radius:
        return 0
    return 1 - distance if radius == 1 or distance == 0 else 3 * sin(angle) * sin(angle / 3) / (angle * angle)


def interpolating(Py_ssize_t inputs, Py_ssize_t outputs, double scale, int radius, bint align_corners, bint single):
    """The pixels at the ends stand in for those beyond."""
    cdef Table table = Table(inputs, outputs)
    cdef double* weights = table.add_weights(2 * radius)
    cdef double place, fraction
    cdef Py_ssize_t i, tap, below
    scale = rounded(scale, single)
    for i in range(outputs):
        place = rounded(scale * i if align_corners else scale * (i + 0.5) - 0.5, single)
        below = -1 if place < 0 and radius > 1 else clamped(place, inputs - 1)
        fraction = max(0.0, min(place - below, 1.0))
        table.starts[i] = max(below - radius + 1, 0)
        table.counts[i] = min(below + radius + 1, inputs) - table.starts[i]
        for tap in range(1 - radius, radius + 1):
            weights[max(0, min(below + tap, inputs - 1)) - table.starts[i]] += filter_weight(
                fabs(tap - fraction), radius, -0.75
            )
        weights += table.taps
    return table


def antialiased(Py_ssize_t inputs, Py_ssize_t outputs, double scale, int radius, bint single):
    """The filter widens as the image shrinks, and its part inside the image is scaled to add up to 1."""
    scale = rounded(scale, single)
    cdef Table table = Table(inputs, outputs)
    cdef double centre, total, width = max(scale, 1.0), support = rounded(radius * width, single)
    cdef double* weights = table.add_weights(clamped(2 * ceil(support) + 1, inputs))
    cdef Py_ssize_t i, tap
    for i in range(outputs):
        centre, total = rounded(scale * (i + 0.5), single), 0
        table.starts[i] = clamped(rounded(centre - support, single) + 0.5, inputs - 1)
        table.counts[i] = max(1, min(clamped(rounded(centre + support, single) + 0.5, inputs) - table.starts[i],
                                     table.taps))
        for tap in range(table.counts[i]):
            weights[tap] = filter_weight(fabs(table.starts[i] + tap + 0.5 - centre) / width, radius, -0.5)
            total += weights[tap]
        if total:
            for tap in range(table.counts[i]):
                weights[tap] /= total
        weights += table.taps
    return table


cdef Tensor fixed_point(Tensor weights, int* precision):
    """As many bits as fit in 16, like Pillow's and PyTorch's, so that the bytes come out the same."""
    cdef double largest = weights.max()
    precision[0] = 0
    while precision[0] < 22 and 0.5 + largest * (2 << precision[0]) < 1 << 15:
        precision[0] += 1
    return row_major_as((weights * (1 << precision[0])).add_(weights.sign(), alpha=0.5), INT32)


def resample(Tensor input not None, int dim, Table table not None, dtype):
    """Weighted sums along a dim, as `dtype`. The input is not empty; it is of a float type, of int64 or of bytes."""
    cdef Resampling job
    cdef Tasks tasks
    cdef Layout shape
    cdef int i
    if table.weights is None:
        table.weigh_equally()
    job.source_type, job.target_type = input.typenum, read_dtype(dtype, input.typenum)
    job.typenum, job.spans, job.inner = working_type(job.target_type), table.spans(), 1
    job.taps, job.uniform = table.taps, table.uniform
    cdef Tensor weights = (fixed_point(table.weights, &job.precision) if job.typenum == INT32
                           else row_major_as(table.weights, job.typenum))
    read_layout(input, &shape)
    shape.sizes[dim] = table.outputs
    input = row_major_as(input, input.typenum)
    cdef Tensor result = new_empty(job.target_type, sizes_of(&shape))
    for i in range(dim + 1, input.rank):
        job.inner *= input.sizes[i]
    job.outer = input.count // job.inner // table.inputs
    job.target, job.source, job.weights = data_of(result), data_of(input), data_of(weights)
    plan_resampling(&job, &tasks)
    run_tasks(&tasks, input)
    return result


def maxima(Tensor input not None, list tables):
    """The largest element under the spans of the last dims, and its position among those dims."""
    cdef Maxima job
    cdef Tasks tasks
    cdef Layout shape
    cdef Table table
    cdef int i, typenum = input.typenum
    read_layout(input, &shape)
    job.typenum, job.volumes = working_type(typenum) if is_float_type(typenum) else INT64, input.count
    padded = [shares(1, 1)] * (3 - len(tables)) + tables
    for i in range(3):
        table = padded[i]
        job.spans[i], job.dilations[i], job.volumes = table.spans(), table.dilation, job.volumes // table.inputs
        if i >= 3 - len(tables):
            shape.sizes[shape.rank - 3 + i] = table.outputs
    input = row_major_as(input, job.typenum)
    cdef Tensor values = new_empty(job.typenum, sizes_of(&shape)), positions = new_empty(INT64, sizes_of(&shape))
    if values.count:
        job.target, job.positions, job.source = data_of(values), <int64_t*>data_of(positions), data_of(input)
        plan_maxima(&job, &tasks)
        run_tasks(&tasks, input)
    return row_major_as(values, typenum), positions
