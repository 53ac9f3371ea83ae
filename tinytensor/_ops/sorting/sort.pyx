"""Sorting, and selecting by place in the order."""

from libc.math cimport NAN, ceil, floor, rint

from tinytensor._core.annotations cimport Any, Flag, Int, Number, Outs, StrictBool, SupportsIndex, ValuesAndIndices
from tinytensor._core.dtype cimport type_name
from tinytensor._core.shape cimport (
    Layout, insert_dim, remove_dim, row_major_strides, sizes_of, strides_of, wrap_dim_or_scalar,
)
from tinytensor._core.tensor cimport (
    data_of, describe_tensor, is_tensor, new_dense, new_empty, new_scalar, new_view, read_layout, shallow_copy,
    view_with,
)
from tinytensor._engine.arguments cimport read_int
from tinytensor._engine.axis cimport attach, axis_length, begin_axis_iter, run_along_axis
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport copy_tensor, new_like, row_major_as
from tinytensor._engine.named_tuples cimport named_pair, named_type
from tinytensor._engine.outputs cimport deliver_same_dtype
from tinytensor._engine.scalars cimport Scalar, read_number
from tinytensor._interop.arrays cimport as_array
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, FLOAT32, FLOAT64, INT64, NO_TYPE, Array, is_complex_type
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.parallel.axis cimport AxisIter
from tinytensor._kernels.sort.sort cimport (
    FIRST_K, KTH, KTH_OR_NAN, QUANTILES, ROWS, Ordering, ordering_scratch, sort_slices,
)
from tinytensor._ops.creation.factories cimport new_zeroed
from tinytensor._ops.creation.feed cimport shared_or_fed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, _, operation = decorators(shape=shapes.same_sizes("k"))

# The effort for one element, as `run_along_axis` counts it.
cdef enum:
    SORT_EFFORT = 64
    SELECT_EFFORT = 16

cdef type SORTED = named_type("sort", ("values", "indices"))
cdef type TOP = named_type("topk", ("values", "indices"))
cdef type KTH_VALUE = named_type("kthvalue", ("values", "indices"))
cdef type MEDIAN = named_type("median", ("values", "indices"))


cdef Tensor flat_as(Tensor tensor, int typenum):
    """A private, dense, 1-D tensor of the elements; a view if that can be."""
    cdef Py_ssize_t unit = 1
    tensor = row_major_as(tensor, typenum)
    return new_view(tensor.storage, typenum, dims_at(&tensor.count, 1), dims_at(&unit, 1), tensor.offset)


cdef int run_ordering(AxisIter* slices, const Ordering* task) except -1:
    cdef Py_ssize_t effort = SELECT_EFFORT
    if task.pick == ROWS:
        effort = SORT_EFFORT + task.k  # whole rows move
    elif task.pick == FIRST_K and task.k > slices.length // 8:
        effort = SORT_EFFORT
    slices.scratch_bytes = ordering_scratch(slices.length)
    return run_along_axis(slices, sort_slices, effort * slices.length)


cdef int write_order(Tensor values, Tensor indices, Tensor source, int dim, int pick, Py_ssize_t k,
                     bint descending) except -1:
    """Fill new tensors, either of which may be None."""
    cdef Ordering task = Ordering(pick, k, descending, NULL)
    cdef AxisIter slices
    if source.count == 0 or (pick == FIRST_K and k == 0):
        return 0
    begin_axis_iter(&slices, source, dim, &task)
    attach(&slices, values, dim)
    if pick == ROWS:
        slices.it.rank = 0  # the other dims are part of the one slice
    attach(&slices, indices, dim)
    return run_ordering(&slices, &task)


cdef int check_ordered(int typenum, object error) except -1:
    return refuse_dtype(error, typenum) if typenum == BOOL or is_complex_type(typenum) else 0


cdef Tensor read_operand(object given, str name):
    """A private tensor for a tensor, an array or a number."""
    cdef Scalar scalar
    cdef Tensor tensor
    if is_tensor(given):
        return shallow_copy(<Tensor>given)
    if read_number(given, &scalar):
        tensor = new_scalar(scalar.typenum)
        cast(data_of(tensor), scalar.typenum, &scalar.value, INT64 if scalar.typenum == BOOL else scalar.typenum, 1)
        return tensor
    if as_array(given) is None:
        raise TypeError(f"{name} must be a Tensor or a number, not {type(given).__name__}")
    return shallow_copy(shared_or_fed(given, NO_TYPE))


cdef object sorted_along(Tensor input, Py_ssize_t given, bint descending, bint with_values):
    cdef int dim = wrap_dim_or_scalar(given, input.rank)
    cdef Array model
    if is_complex_type(input.typenum):
        refuse_dtype(RuntimeError, input.typenum)
    describe_tensor(input, &model)
    values = new_like(&model, input.typenum, False) if with_values else None
    indices = new_like(&model, INT64, False)
    write_order(values, indices, input, dim, FIRST_K, axis_length(input, dim), descending)
    return named_pair(SORTED, values, indices) if with_values else indices


@operation(out="same dtype")
def sort(input: Tensor, dim: Int = -1, descending: Flag = False, *,
         stable: StrictBool | None = None) -> ValuesAndIndices:
    """The `(values, indices)` in order along `dim`. NaN is the greatest value, and the sort is always stable.

    >>> values, indices = tt.sort(tt.tensor([30, 10, 20]))
    >>> values, indices
    (tensor([10, 20, 30]), tensor([1, 2, 0]))
    """
    return sorted_along(input, dim, descending, True)


@operation(out="same dtype")
def argsort(input: Tensor, dim: Int = -1, descending: Flag = False, *, stable: StrictBool | None = None) -> Tensor:
    """The indices that `sort` gives.

    >>> tt.argsort(tt.tensor([30, 10, 20, 10]), stable=True)
    tensor([1, 3, 2, 0])
    """
    return sorted_along(input, dim, descending, False)


@operation(out="same dtype")
def topk(input: Tensor, k: Int, dim: Int = -1, largest: Flag = True, sorted: Flag = True) -> ValuesAndIndices:
    """The `(values, indices)` of the `k` largest, or smallest, elements along `dim`: the start of their `sort`.

    >>> values, indices = tt.topk(tt.tensor([30, 10, 40, 20]), 2)
    >>> values, indices
    (tensor([40, 30]), tensor([2, 0]))
    """
    cdef Layout shape
    cdef int at = wrap_dim_or_scalar(dim, input.rank)
    if not 0 <= k <= axis_length(input, at):
        raise RuntimeError(f"k is {k}, but dim {at} has size {axis_length(input, at)}")
    check_ordered(input.typenum, RuntimeError)
    read_layout(input, &shape)
    shape.sizes[at] = k
    values, indices = new_empty(input.typenum, sizes_of(&shape)), new_empty(INT64, sizes_of(&shape))
    write_order(values, indices, input, at, FIRST_K, k if input.rank else 1, largest)
    return named_pair(TOP, values, indices)


cdef inline void reduce_shape(Layout* shape, int dim, bint keepdim) noexcept:
    shape.sizes[dim] = 1
    if shape.rank and not keepdim:
        remove_dim(shape, dim)


cdef object selected_along(Tensor input, Py_ssize_t given, int pick, Py_ssize_t k, bint keepdim):
    cdef int dim = wrap_dim_or_scalar(given, input.rank)
    cdef Py_ssize_t length = axis_length(input, dim)
    cdef Layout shape
    if length == 0:
        raise IndexError(f"dim {dim} is empty, so there is nothing to choose")
    if not 1 <= k <= length:
        raise RuntimeError(f"k must be from 1 to {length}, the size of dim {dim}; got {k}")
    if input.rank == 0 and pick == KTH:
        return named_pair(KTH_VALUE, copy_tensor(input, input.typenum, True), new_zeroed(INT64, dims_at(NULL, 0)))
    check_ordered(input.typenum, NotImplementedError)
    read_layout(input, &shape)
    reduce_shape(&shape, dim, keepdim)
    values, indices = new_empty(input.typenum, sizes_of(&shape)), new_empty(INT64, sizes_of(&shape))
    write_order(values, indices, input, dim, pick, k - 1 if pick == KTH else (length - 1) // 2, False)
    return named_pair(KTH_VALUE if pick == KTH else MEDIAN, values, indices)


@operation(out="same dtype")
def kthvalue(input: Tensor, k: Int, dim: Int = -1, keepdim: Flag = False) -> ValuesAndIndices:
    """The `(values, indices)` of the `k`-th smallest element along `dim`, counting from 1.

    >>> tuple(tt.kthvalue(tt.tensor([30, 10, 20]), 2))
    (tensor(20), tensor(2))
    """
    return selected_along(input, dim, KTH, k, keepdim)


@operation(overloads=[
    "(input: Tensor, *, axis: None = None) -> Tensor",
    "(input: Tensor, dim: int, keepdim: bool = False, *, out: Outs = None, keepdims: Any = None) -> ValuesAndIndices",
    "(input: Tensor, *, axis: int, keepdim: bool = False, out: Outs = None, keepdims: Any = None) -> ValuesAndIndices",
])
def median(input: Tensor, dim: SupportsIndex = ..., keepdim: Flag = False, *, out: Outs = None) -> Any:
    """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

    >>> tt.median(tt.tensor([4, 1, 3, 2]))
    tensor(2)
    """
    cdef double nothing = NAN
    if dim is not ...:
        return deliver_same_dtype(selected_along(input, read_int(dim, "dim"), KTH_OR_NAN, 1, keepdim), out)
    if keepdim or out is not None:
        raise TypeError("keepdim and out need a dim")
    result = new_scalar(input.typenum)
    if input.count == 0:
        cast(data_of(result), result.typenum, &nothing, FLOAT64, 1)
        return result
    check_ordered(input.typenum, NotImplementedError)
    flat = flat_as(input, input.typenum)
    write_order(result, None, flat, 0, KTH_OR_NAN, (flat.count - 1) // 2, False)
    return result


cdef Tensor quantile_positions(Tensor fractions, int typenum, Py_ssize_t length, str interpolation):
    """Where each quantile lies among `length` sorted values."""
    cdef Tensor result = copy_tensor(fractions, FLOAT64, True)
    cdef double* positions = <double*>data_of(result)
    cdef bint lower = interpolation == "lower", higher = interpolation == "higher"
    cdef bint nearest = interpolation == "nearest", midpoint = interpolation == "midpoint"
    cdef double position
    cdef Py_ssize_t i
    if not (lower or higher or nearest or midpoint or interpolation == "linear"):
        raise RuntimeError(f"interpolation must be linear, lower, higher, midpoint or nearest; got {interpolation!r}")
    for i in range(result.count):
        if not 0 <= positions[i] <= 1:
            raise RuntimeError(f"q must be from 0 to 1; got {positions[i]}")
        position = positions[i] * (length - 1)
        if typenum == FLOAT32 and length <= 1 << 24:  # round as PyTorch does, while float32 can count the elements
            position = <float>(<float>positions[i] * <float>(length - 1))
        if midpoint:
            position = (floor(position) + ceil(position)) / 2
        elif lower or higher or nearest:
            position = floor(position) if lower else ceil(position) if higher else rint(position)
        positions[i] = position
    return result


@operation(out="same dtype")
def quantile(input: Tensor, q: Number | Tensor, dim: int | None = None, keepdim: Flag = False, *,
             interpolation: Literal['linear', 'lower', 'higher', 'midpoint', 'nearest'] = "linear") -> Tensor:
    """The `q`-th quantiles along `dim`, or of all elements. A 1-D `q` gives the result a new first dim.

    Between two elements, `interpolation` is "linear", "lower", "higher", "midpoint" or "nearest". Any NaN wins.

    >>> tt.quantile(tt.tensor([4., 1., 3., 2.]), 0.5)
    tensor(2.5000)
    """
    cdef Tensor fractions = read_operand(q, "q")
    cdef Layout shape
    cdef Ordering task
    cdef AxisIter slices
    cdef int other, at = 0
    cdef Py_ssize_t given = 0 if dim is None else dim
    if input.count == 0:
        raise RuntimeError("the tensor is empty")
    if input.typenum != FLOAT32 and input.typenum != FLOAT64:
        refuse_dtype(RuntimeError, input.typenum)
    cdef bint mismatched = is_tensor(q) and fractions.typenum != input.typenum
    if fractions.rank > 1 or is_complex_type(fractions.typenum) or mismatched:
        raise RuntimeError(f"q must be a number, or a 0-d or 1-D tensor of dtype {type_name(input.typenum)}")
    read_layout(input, &shape)
    if dim is None:
        shape.rank = input.rank if keepdim else 0
        for other in range(shape.rank):
            shape.sizes[other] = 1
        input = flat_as(input, input.typenum)
    else:
        at = wrap_dim_or_scalar(given, input.rank)
        reduce_shape(&shape, at, keepdim)
    positions = quantile_positions(fractions, input.typenum, axis_length(input, at), interpolation)
    row_major_strides(sizes_of(&shape), strides_of(&shape))
    if fractions.rank:  # first in the shape, but innermost in memory
        for other in range(shape.rank):
            shape.strides[other] *= max(fractions.count, 1)
        insert_dim(&shape, 0, fractions.count, 1)
    result = new_dense(input.typenum, sizes_of(&shape), strides_of(&shape))
    if result.count:
        task = Ordering(QUANTILES, positions.count, False, <const double*>data_of(positions))
        begin_axis_iter(&slices, input, at, &task)
        attach(&slices, quantile_slices(result, input, at, task.k), at)
        run_ordering(&slices, &task)
    return result


cdef Tensor quantile_slices(Tensor result, Tensor source, int dim, Py_ssize_t count):
    """A view of the result with the source's dims, and the quantiles along `dim`."""
    cdef Layout layout
    cdef Py_ssize_t stride = count
    cdef int other
    read_layout(source, &layout)
    for other in range(layout.rank - 1, -1, -1):
        if other != dim:
            layout.strides[other] = stride
            stride *= layout.sizes[other]
    layout.rank, layout.offset, layout.sizes[dim], layout.strides[dim] = max(layout.rank, 1), 0, count, 1
    return view_with(result, &layout)
