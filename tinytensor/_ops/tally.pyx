"""Counting how often values occur: distinct values, and histograms."""

from libc.math cimport INFINITY, isfinite, nextafter, nextafterf

from tinytensor._core.base cimport TensorBase, data_of, new_empty, read_layout, twin, view_with
from tinytensor._core.shape cimport Layout, insert_dim, remove_dim, wrap_dim
from tinytensor._engine.arguments cimport read_int
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.lanes cimport attach, begin_lanes, run_lanes
from tinytensor._engine.outputs cimport deliver_same_dtype
from tinytensor._engine.scalars cimport Scalar, read_scalar, store_scalar
from tinytensor._engine.transfer cimport copy_tensor, row_major_as
from tinytensor._kernels.elements cimport (
    FLOAT32, FLOAT64, INT64, NO_CODE, is_complex_code, is_float_code, is_integer_code,
)
from tinytensor._kernels.lanes cimport LaneKernel, Lanes, plain_code
from tinytensor._kernels.order cimport FIRST_K, ROWS
from tinytensor._kernels.tally cimport Bins, Bounds, Runs, describe_runs, fill_bins, find_bounds, find_runs
from tinytensor._ops.create cimport new_zeroed
from tinytensor._ops.order cimport flat_as, write_order


cdef enum:
    EFFORT = 8  # for one element, as `run_lanes` counts it


cdef int run_once(LaneKernel kernel, void* task, TensorBase source, TensorBase values) except -1:
    """Run a kernel that takes the whole of a row-major tensor as one lane, along its first dim."""
    cdef Lanes lanes
    if source.count == 0:
        return 0
    begin_lanes(&lanes, source, 0, task)
    attach(&lanes, values, 0)
    lanes.nest.rank = 0
    return run_lanes(&lanes, kernel, EFFORT * source.count)


# Distinct values

cdef TensorBase with_dim_moved(TensorBase tensor, int origin, int target):
    cdef Layout layout
    read_layout(tensor, &layout)
    remove_dim(&layout, origin)
    insert_dim(&layout, target, tensor.sizes[origin], tensor.strides[origin], "unique")
    return view_with(tensor, &layout)


cdef TensorBase slices_of(TensorBase tensor, int dim, str op):
    """A row-major tensor of a plain dtype, with `dim` first."""
    cdef int other
    for other in range(tensor.rank):
        if other != dim and tensor.sizes[other] == 0:
            raise RuntimeError(f"{op}: the slices along dim {dim} are empty, as dim {other} has size 0")
    return row_major_as(with_dim_moved(tensor, dim, 0), plain_code(tensor.code))


cdef inline Py_ssize_t* integers_of(TensorBase tensor) noexcept:
    return NULL if tensor is None else <Py_ssize_t*>data_of(tensor)


cdef object distinct(TensorBase input, bint sorts, bint with_inverse, bint with_counts, object given, str op):
    cdef Py_ssize_t asked = 0 if given is None else read_int(given, op, "dim")
    cdef TensorBase rows, origins = None, inverse = None, counts = None
    cdef Layout shape
    cdef Runs runs
    input = twin(input)
    if is_complex_code(input.code):
        refuse_dtype(NotImplementedError, input.code, op)
    cdef int dim = 0 if given is None else wrap_dim(asked, input.rank, op)
    rows = flat_as(input, plain_code(input.code)) if given is None else slices_of(input, dim, op)
    read_layout(rows, &shape)
    cdef Py_ssize_t length = shape.sizes[0], room = length + 1
    runs.count, runs.columns = 0, rows.count // length if length else 1
    if sorts:
        unsorted, rows = rows, new_empty(rows.code, shape.rank, shape.sizes)
        origins = new_empty(INT64, 1, &length) if with_inverse else None
        if rows.rank == 1:
            write_order(rows, origins, unsorted, 0, FIRST_K, length, False)
        else:
            write_order(rows, origins, unsorted, 0, ROWS, runs.columns, False)
    starts = new_empty(INT64, 1, &room)
    runs.starts = integers_of(starts)
    run_once(find_runs, &runs, rows, None)

    shape.sizes[0] = runs.count
    values = new_empty(rows.code, shape.rank, shape.sizes)
    if with_inverse:
        inverse = new_empty(INT64, input.rank, input.sizes) if given is None else new_empty(INT64, 1, &length)
    if with_counts:
        counts = new_empty(INT64, 1, &runs.count)
    runs.origins, runs.inverse, runs.lengths = integers_of(origins), integers_of(inverse), integers_of(counts)
    run_once(describe_runs, &runs, rows, values)
    values = row_major_as(values, input.code)
    if dim:
        values = with_dim_moved(values, 0, dim)
    if with_inverse:
        return (values, inverse, counts) if with_counts else (values, inverse)
    return (values, counts) if with_counts else values


def unique(TensorBase input not None, sorted=True, return_inverse=False, return_counts=False, dim=None):
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """
    return distinct(input, True, return_inverse, return_counts, dim, "unique")


def unique_consecutive(TensorBase input not None, return_inverse=False, return_counts=False, dim=None):
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """
    return distinct(input, False, return_inverse, return_counts, dim, "unique_consecutive")


# Histograms

cdef TensorBase binned(TensorBase flat, TensorBase weights, Py_ssize_t count, double low, double high):
    cdef int weight_code = NO_CODE if weights is None else weights.code
    cdef TensorBase totals = new_zeroed(INT64 if weights is None else weight_code, 1, &count)
    cdef Bins bins = Bins(count, data_of(totals), weight_code, low, high)
    run_once(fill_bins, &bins, flat, weights)
    return totals


def bincount(TensorBase input not None, TensorBase weights=None, minlength=0):
    """How often each of 0, 1, 2 and so on occurs in a 1-D integer tensor, or the sum of its `weights`.

    >>> tt.bincount(tt.tensor([0, 3, 3, 1]))
    tensor([1, 1, 0, 2])
    """
    cdef Py_ssize_t least = read_int(minlength, "bincount", "minlength")
    cdef Bounds bounds = Bounds(0, -1, 0, 0)
    if not is_integer_code(input.code):
        refuse_dtype(NotImplementedError, input.code, "bincount")
    if least < 0:
        raise RuntimeError(f"bincount: minlength cannot be negative; got {least}")
    if input.rank != 1:
        raise RuntimeError(f"bincount: expected a 1-D tensor, got {input.rank} dims")
    if input.count == 0 or weights is None:
        weights = None
    elif weights.rank != 1 or weights.count != input.count:
        raise RuntimeError(f"bincount: weights must be 1-D and have {input.count} elements, as the input has")
    else:
        weights = twin(weights)
    flat = flat_as(input, input.code)
    if weights is not None:
        weights = row_major_as(weights, FLOAT32 if weights.code == FLOAT32 else FLOAT64)
    run_once(find_bounds, &bounds, flat, None)
    if bounds.least_integer < 0 or bounds.greatest_integer >> 62 > 0:
        raise RuntimeError("bincount: the values must be from 0 to below 2**62")
    return binned(flat, weights, max(least, <Py_ssize_t>bounds.greatest_integer + 1), 0, 0)


cdef double read_edge(object given, str name) except? -1:
    cdef Scalar scalar
    cdef double edge = 0
    read_scalar(given, &scalar, "histc", name)
    store_scalar(&edge, FLOAT64, &scalar)
    return edge


cdef inline double rounded(double value, int code) noexcept:
    return <float>value if code == FLOAT32 else value


cdef inline double next_after(double value, double towards, int code) noexcept:
    cdef double neighbour = nextafterf(<float>value, <float>towards) if code == FLOAT32 else nextafter(value, towards)
    return neighbour if isfinite(neighbour) else value


def histc(TensorBase input not None, bins=100, min=0, max=0, *, out=None):
    """Counts in `bins` equal bins from `min` to `max`, or over the range of the data if those are equal.

    >>> tt.histc(tt.tensor([0., 1., 2., 4., 9.]), bins=2, min=0, max=4)
    tensor([2., 2.])
    """
    cdef Py_ssize_t count = read_int(bins, "histc", "bins")
    cdef double low = read_edge(min, "min"), high = read_edge(max, "max")
    cdef Bounds bounds = Bounds(0, 0, INFINITY, -INFINITY)
    cdef int code = input.code, plain = plain_code(code)
    if count <= 0:
        raise RuntimeError(f"histc: bins must be positive; got {count}")
    if not is_float_code(code):
        refuse_dtype(NotImplementedError, code, "histc")
    flat = flat_as(input, plain)
    if low == high and flat.count:
        run_once(find_bounds, &bounds, flat, None)
        low, high = bounds.low, bounds.high
    if not (isfinite(rounded(low, plain)) and isfinite(rounded(high, plain)) and low <= high):
        raise RuntimeError(f"histc: the range must be finite and ascending; got {low} to {high}")
    if low == high:
        low, high = low - 1, high + 1
    if rounded(low, plain) == rounded(high, plain):
        low, high = next_after(low, -INFINITY, plain), next_after(high, INFINITY, plain)
    return deliver_same_dtype(copy_tensor(binned(flat, None, count, low, high), code, True), out, "histc")
