"""Counting how often values occur: distinct values, and histograms."""

from libc.math cimport INFINITY, isfinite, nextafter, nextafterf

from tinytensor._core.annotations cimport Any, Int, Value
from tinytensor._core.shape cimport Layout, insert_dim, remove_dim, sizes_of, wrap_dim
from tinytensor._core.tensor cimport Tensor, data_of, new_empty, new_vector, read_layout, view_with
from tinytensor._engine.axis cimport attach, begin_axis_iter, run_along_axis
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport copy_tensor, row_major_as
from tinytensor._engine.scalars cimport Scalar, read_scalar, store_scalar
from tinytensor._kernels.elements cimport (
    FLOAT32, FLOAT64, INT32, INT64, NO_TYPE, UINT8, UINT64, is_complex_type, is_float_type, is_integer_type,
)
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.parallel.axis cimport AxisIter, AxisKernel, plain_type
from tinytensor._kernels.sort.counting cimport Bins, Bounds, Runs, describe_runs, fill_bins, find_bounds, find_runs
from tinytensor._kernels.sort.sort cimport FIRST_K, ROWS
from tinytensor._ops.creation.factories cimport new_zeroed
from tinytensor._ops.sorting.sort cimport flat_as, write_order

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import operation
from tinytensor._interop.numpy_functions import call_numpy


cdef enum:
    EFFORT = 8  # for one element, as `run_along_axis` counts it
    MANY = 1 << 14
    MOST_FOR_NUMPY = 1 << 23  # whose sort cannot be interrupted


cdef int run_once(AxisKernel kernel, void* task, Tensor source, Tensor values) except -1:
    """Run a kernel that takes the whole of a row-major tensor as one slice, along its first dim."""
    cdef AxisIter slices
    if source.count == 0:
        return 0
    begin_axis_iter(&slices, source, 0, task)
    attach(&slices, values, 0)
    slices.it.rank = 0
    return run_along_axis(&slices, kernel, EFFORT * source.count)


# Distinct values

cdef Tensor with_dim_moved(Tensor tensor, int origin, int target):
    cdef Layout layout
    read_layout(tensor, &layout)
    remove_dim(&layout, origin)
    insert_dim(&layout, target, tensor.sizes[origin], tensor.strides[origin])
    return view_with(tensor, &layout)


cdef Tensor slices_of(Tensor tensor, int dim):
    """A row-major tensor of a plain dtype, with `dim` first."""
    cdef int other
    for other in range(tensor.rank):
        if other != dim and tensor.sizes[other] == 0:
            raise RuntimeError(f"the slices along dim {dim} are empty, as dim {other} has size 0")
    return row_major_as(with_dim_moved(tensor, dim, 0), plain_type(tensor.typenum))


cdef inline Py_ssize_t* integers_of(Tensor tensor) except? NULL:
    return NULL if tensor is None else <Py_ssize_t*>data_of(tensor)


cdef object distinct_by_counting(Tensor input, Tensor flat, object low, bint with_inverse, bint with_counts):
    if low or flat.typenum not in (UINT8, INT32, INT64):
        flat = row_major_as(flat, INT64) - low
    counts = flat.bincount()
    present = counts.nonzero().view(-1)
    results = [row_major_as(present + low, input.typenum)]
    if with_inverse:
        results.append((counts > 0).cumsum(0).sub_(1)[row_major_as(flat, INT64)].view(input.shape))
    if with_counts:
        results.append(counts[present])
    return tuple(results) if len(results) > 1 else results[0]


cdef object distinct(Tensor input, bint sorts, bint with_inverse, bint with_counts, object given):
    cdef Py_ssize_t asked = 0 if given is None else given
    cdef Tensor rows, origins = None, inverse = None, counts = None
    cdef Layout shape
    cdef Runs runs
    if is_complex_type(input.typenum):
        refuse_dtype(NotImplementedError, input.typenum)
    cdef int dim = 0 if given is None else wrap_dim(asked, input.rank)
    rows = flat_as(input, plain_type(input.typenum)) if given is None else slices_of(input, dim)
    read_layout(rows, &shape)
    cdef Py_ssize_t length = shape.sizes[0], room = length + 1
    runs.count, runs.columns = 0, rows.count // length if length else 1
    if sorts and given is None and length >= MANY and not is_float_type(rows.typenum):
        low = rows.min().item()
        if rows.max().item() - low <= 2 * length and rows.typenum != UINT64:
            return distinct_by_counting(input, rows, low, with_inverse, with_counts)
    if sorts and given is None and not with_inverse and MANY <= length <= MOST_FOR_NUMPY:
        rows, sorts = copy_tensor(rows, rows.typenum, True), False
        call_numpy(lambda np, values: values.sort(), rows)  # it is far faster at bare values
    if not (sorts or with_inverse or with_counts) and given is None and length >= MANY:
        firsts = rows.new_ones(length, dtype=bool)
        firsts[1:] = rows[1:] != rows[: length - 1]
        return row_major_as(rows[firsts], input.typenum)
    if sorts:
        unsorted, rows = rows, new_empty(rows.typenum, sizes_of(&shape))
        origins = new_vector(INT64, length) if with_inverse else None
        if rows.rank == 1:
            write_order(rows, origins, unsorted, 0, FIRST_K, length, False)
        else:
            write_order(rows, origins, unsorted, 0, ROWS, runs.columns, False)
    starts = new_vector(INT64, room)
    runs.starts = integers_of(starts)
    run_once(find_runs, &runs, rows, None)

    shape.sizes[0] = runs.count
    values = new_empty(rows.typenum, sizes_of(&shape))
    if with_inverse:
        inverse = new_empty(INT64, input.sizes) if given is None else new_vector(INT64, length)
    if with_counts:
        counts = new_vector(INT64, runs.count)
    runs.origins, runs.inverse, runs.lengths = integers_of(origins), integers_of(inverse), integers_of(counts)
    run_once(describe_runs, &runs, rows, values)
    values = row_major_as(values, input.typenum)
    if dim:
        values = with_dim_moved(values, 0, dim)
    if with_inverse:
        return (values, inverse, counts) if with_counts else (values, inverse)
    return (values, counts) if with_counts else values


cdef list unique_forms(str leading):
    no, yes, either, pair = "Literal[False] = False", "Literal[True]", "bool = False", "tuple[Tensor, Tensor]"
    return [
        f"(input: Tensor, {leading}{star}return_inverse: {inverse}, return_counts: {counts}, dim: int | None = None, "
        f"{'' if star else '*, '}axis: int | None = None) -> {result}"
        for star, inverse, counts, result in [
            ("", no, no, "Tensor"), ("*, ", yes, no, pair), ("*, ", no, yes, pair),
            ("*, ", yes, yes, "tuple[Tensor, Tensor, Tensor]"), ("", either, either, "Any"),
        ]
    ]


@operation(overloads=unique_forms("sorted: bool = True, "), aten=["_unique2", "unique_dim"])
def unique(input: Tensor, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False,
           dim: int | None = None) -> Any:
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """
    return distinct(input, True, return_inverse, return_counts, dim)


@operation(overloads=unique_forms(""))
def unique_consecutive(input: Tensor, return_inverse: bool = False, return_counts: bool = False,
                       dim: int | None = None) -> Any:
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """
    return distinct(input, False, return_inverse, return_counts, dim)


# Histograms

cdef Tensor binned(Tensor flat, Tensor weights, Py_ssize_t count, double low, double high):
    cdef int weight_type = NO_TYPE if weights is None else weights.typenum
    cdef Tensor totals = new_zeroed(INT64 if weights is None else weight_type, dims_at(&count, 1))
    cdef Bins bins = Bins(count, data_of(totals), weight_type, low, high)
    run_once(fill_bins, &bins, flat, weights)
    return totals


@operation()
def bincount(input: Tensor, weights: Tensor | None = None, minlength: Int = 0) -> Tensor:
    """How often each of 0, 1, 2 and so on occurs in a 1-D integer tensor, or the sum of its `weights`.

    >>> tt.bincount(tt.tensor([0, 3, 3, 1]))
    tensor([1, 1, 0, 2])
    """
    cdef Bounds bounds = Bounds(0, -1, 0, 0)
    if not is_integer_type(input.typenum):
        refuse_dtype(NotImplementedError, input.typenum)
    if minlength < 0:
        raise RuntimeError(f"minlength cannot be negative; got {minlength}")
    if input.rank != 1:
        raise RuntimeError(f"expected a 1-D tensor, got {input.rank} dims")
    if input.count == 0 or weights is None:
        weights = None
    elif weights.rank != 1 or weights.count != input.count:
        raise RuntimeError(f"weights must be 1-D and have {input.count} elements, as the input has")
    flat = flat_as(input, input.typenum)
    if weights is not None:
        weights = row_major_as(weights, FLOAT32 if weights.typenum == FLOAT32 else FLOAT64)
    run_once(find_bounds, &bounds, flat, None)
    if bounds.least_integer < 0 or bounds.greatest_integer >> 62 > 0:
        raise RuntimeError("the values must be from 0 to below 2**62")
    return binned(flat, weights, max(minlength, <Py_ssize_t>bounds.greatest_integer + 1), 0, 0)


cdef double read_edge(object given, str name) except? -1:
    cdef Scalar scalar
    cdef double edge = 0
    read_scalar(given, &scalar, name)
    store_scalar(&edge, FLOAT64, &scalar)
    return edge


cdef inline double rounded(double value, int typenum) noexcept:
    return <float>value if typenum == FLOAT32 else value


cdef inline double next_after(double value, double towards, int typenum) noexcept:
    cdef double neighbour = (nextafterf(<float>value, <float>towards) if typenum == FLOAT32
                             else nextafter(value, towards))
    return neighbour if isfinite(neighbour) else value


@operation(out="same dtype", shape=shapes.same_sizes("bins", shape_of=lambda bins=100, **_: [bins]))
def histc(input: Tensor, bins: Int = 100, min: Value = 0, max: Value = 0) -> Tensor:
    """Counts in `bins` equal bins from `min` to `max`, or over the range of the data if those are equal.

    >>> tt.histc(tt.tensor([0., 1., 2., 4., 9.]), bins=2, min=0, max=4)
    tensor([2., 2.])
    """
    cdef double low = read_edge(min, "min"), high = read_edge(max, "max")
    cdef Bounds bounds = Bounds(0, 0, INFINITY, -INFINITY)
    cdef int typenum = input.typenum, plain = plain_type(typenum)
    if bins <= 0:
        raise RuntimeError(f"bins must be positive; got {bins}")
    if not is_float_type(typenum):
        refuse_dtype(NotImplementedError, typenum)
    flat = flat_as(input, plain)
    if low == high and flat.count:
        run_once(find_bounds, &bounds, flat, None)
        low, high = bounds.low, bounds.high
    if not (isfinite(rounded(low, plain)) and isfinite(rounded(high, plain)) and low <= high):
        raise RuntimeError(f"the range must be finite and ascending; got {low} to {high}")
    if low == high:
        low, high = low - 1, high + 1
    if rounded(low, plain) == rounded(high, plain):
        low, high = next_after(low, -INFINITY, plain), next_after(high, INFINITY, plain)
    return copy_tensor(binned(flat, None, bins, low, high), typenum, True)
