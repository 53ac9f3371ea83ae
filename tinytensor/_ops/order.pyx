"""Sorting, and selecting by place in the order."""

from libc.math cimport NAN, ceil, floor, rint

from tinytensor._core.base cimport (
    alias, data_of, describe_tensor, is_tensor, new_dense, new_empty, read_layout, twin, view_with,
)
from tinytensor._core.dtype cimport code_name
from tinytensor._core.shape cimport Layout, insert_dim, remove_dim, row_major_strides, wrap_dim_or_scalar
from tinytensor._engine.arguments cimport dim_or_axis, read_dim, read_flag, read_int, read_keepdim
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.lanes cimport attach, begin_lanes, lane_length, run_lanes
from tinytensor._engine.named cimport named_type
from tinytensor._engine.outputs cimport deliver_pair, deliver_same_dtype
from tinytensor._engine.scalars cimport Scalar, read_number
from tinytensor._engine.transfer cimport copy_tensor, new_like, row_major_as
from tinytensor._interop.arrays cimport as_array
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, FLOAT32, FLOAT64, INT64, NO_CODE, Array, is_complex_code
from tinytensor._kernels.lanes cimport Lanes
from tinytensor._kernels.order cimport (
    FIRST_K, KTH, KTH_OR_NAN, QUANTILES, ROWS, Ordering, order_lanes, ordering_scratch,
)
from tinytensor._ops.create cimport new_zeroed
from tinytensor._ops.feed cimport shared_or_fed

# The effort for one element, as `run_lanes` counts it.
cdef enum:
    SORT_EFFORT = 64
    SELECT_EFFORT = 16

cdef type SORTED = named_type("sort", ("values", "indices"))
cdef type TOP = named_type("topk", ("values", "indices"))
cdef type KTH_VALUE = named_type("kthvalue", ("values", "indices"))
cdef type MEDIAN = named_type("median", ("values", "indices"))
cdef object NOT_GIVEN = object()


cdef TensorBase flat_as(TensorBase tensor, int code):
    """A private, dense, 1-D tensor of the elements; a view if that can be."""
    cdef Py_ssize_t unit = 1
    tensor = row_major_as(tensor, code)
    return alias(tensor.storage, code, 1, &tensor.count, &unit, tensor.offset)


cdef int run_ordering(Lanes* lanes, const Ordering* task) except -1:
    cdef Py_ssize_t effort = SELECT_EFFORT
    if task.pick == ROWS or (task.pick == FIRST_K and task.k > lanes.length // 8):
        effort = SORT_EFFORT + (task.k if task.pick == ROWS else 0)  # whole rows move
    lanes.scratch_bytes = ordering_scratch(lanes.length)
    return run_lanes(lanes, order_lanes, effort * lanes.length)


cdef int write_order(TensorBase values, TensorBase indices, TensorBase source, int dim, int pick, Py_ssize_t k,
                     bint descending) except -1:
    """Fill new tensors, either of which may be None."""
    cdef Ordering task = Ordering(pick, k, descending, NULL)
    cdef Lanes lanes
    if source.count == 0 or (pick == FIRST_K and k == 0):
        return 0
    begin_lanes(&lanes, source, dim, &task)
    attach(&lanes, values, dim)
    if pick == ROWS:
        lanes.nest.rank = 0  # the other dims are part of the one lane
    attach(&lanes, indices, dim)
    return run_ordering(&lanes, &task)


cdef int check_ordered(int code, object error, str op) except -1:
    return refuse_dtype(error, code, op) if code == BOOL or is_complex_code(code) else 0


cdef TensorBase read_operand(object given, str op, str name):
    """A private tensor for a tensor, an array or a number."""
    cdef Scalar scalar
    cdef TensorBase tensor
    if is_tensor(given):
        return twin(<TensorBase>given)
    if read_number(given, &scalar):
        tensor = new_empty(scalar.code, 0, NULL)
        cast(data_of(tensor), scalar.code, &scalar.value, INT64 if scalar.code == BOOL else scalar.code, 1)
        return tensor
    if as_array(given) is None:
        raise TypeError(f"{op}: {name} must be a Tensor or a number, not {type(given).__name__}")
    return twin(shared_or_fed(given, NO_CODE, op))


cdef object sorted_along(TensorBase input, Py_ssize_t given, object descending, object stable, object out,
                         bint with_values, str op):
    cdef bint backwards = read_flag(descending, op, "descending")
    cdef int dim = wrap_dim_or_scalar(given, input.rank, op)
    cdef Array model
    if stable is not None:
        read_flag(stable, op, "stable")
    if is_complex_code(input.code):
        refuse_dtype(RuntimeError, input.code, op)
    describe_tensor(input, &model)
    values = new_like(&model, input.code, False) if with_values else None
    indices = new_like(&model, INT64, False)
    write_order(values, indices, input, dim, FIRST_K, lane_length(input, dim), backwards)
    return deliver_pair(SORTED, values, indices, out, op) if with_values else deliver_same_dtype(indices, out, op)


def sort(TensorBase input not None, dim=-1, descending=False, *, stable=None, out=None, axis=None):
    """The `(values, indices)` in order along `dim`. NaN is the greatest value, and the sort is always stable.

    >>> values, indices = tt.sort(tt.tensor([30, 10, 20]))
    >>> values, indices
    (tensor([10, 20, 30]), tensor([1, 2, 0]))
    """
    return sorted_along(input, read_dim(dim, axis, -1, "sort"), descending, stable, out, True, "sort")


def argsort(TensorBase input not None, dim=-1, descending=False, *, stable=None, out=None, axis=None):
    """The indices that `sort` gives.

    >>> tt.argsort(tt.tensor([30, 10, 20, 10]), stable=True)
    tensor([1, 3, 2, 0])
    """
    return sorted_along(input, read_dim(dim, axis, -1, "argsort"), descending, stable, out, False, "argsort")


def topk(TensorBase input not None, k, dim=-1, largest=True, sorted=True, *, out=None, axis=None):
    """The `(values, indices)` of the `k` largest, or smallest, elements along `dim`: the start of their `sort`.

    >>> values, indices = tt.topk(tt.tensor([30, 10, 40, 20]), 2)
    >>> values, indices
    (tensor([40, 30]), tensor([2, 0]))
    """
    cdef Py_ssize_t count = read_int(k, "topk", "k"), given = read_dim(dim, axis, -1, "topk")
    cdef bint descending = read_flag(largest, "topk", "largest")
    cdef Layout shape
    read_flag(sorted, "topk", "sorted")
    cdef int at = wrap_dim_or_scalar(given, input.rank, "topk")
    if not 0 <= count <= lane_length(input, at):
        raise RuntimeError(f"topk: k is {count}, but dim {at} has size {lane_length(input, at)}")
    check_ordered(input.code, RuntimeError, "topk")
    read_layout(input, &shape)
    shape.sizes[at] = count
    values, indices = new_empty(input.code, shape.rank, shape.sizes), new_empty(INT64, shape.rank, shape.sizes)
    write_order(values, indices, input, at, FIRST_K, count if input.rank else 1, descending)
    return deliver_pair(TOP, values, indices, out, "topk")


cdef inline void reduce_shape(Layout* shape, int dim, bint keepdim) noexcept:
    shape.sizes[dim] = 1
    if shape.rank and not keepdim:
        remove_dim(shape, dim)


cdef object selected_along(TensorBase input, Py_ssize_t given, int pick, Py_ssize_t k, bint keepdim, object out,
                           str op):
    cdef int dim = wrap_dim_or_scalar(given, input.rank, op)
    cdef Py_ssize_t length = lane_length(input, dim)
    cdef Layout shape
    if length == 0:
        raise IndexError(f"{op}: dim {dim} is empty, so there is nothing to choose")
    if not 1 <= k <= length:
        raise RuntimeError(f"{op}: k must be from 1 to {length}, the size of dim {dim}; got {k}")
    if input.rank == 0 and pick == KTH:
        return deliver_pair(KTH_VALUE, copy_tensor(input, input.code, True), new_zeroed(INT64, 0, NULL), out, op)
    check_ordered(input.code, NotImplementedError, op)
    read_layout(input, &shape)
    reduce_shape(&shape, dim, keepdim)
    values, indices = new_empty(input.code, shape.rank, shape.sizes), new_empty(INT64, shape.rank, shape.sizes)
    write_order(values, indices, input, dim, pick, k - 1 if pick == KTH else (length - 1) // 2, False)
    return deliver_pair(KTH_VALUE if pick == KTH else MEDIAN, values, indices, out, op)


def kthvalue(TensorBase input not None, k, dim=-1, keepdim=False, *, out=None, axis=None, keepdims=None):
    """The `(values, indices)` of the `k`-th smallest element along `dim`, counting from 1.

    >>> tuple(tt.kthvalue(tt.tensor([30, 10, 20]), 2))
    (tensor(20), tensor(2))
    """
    cdef Py_ssize_t rank = read_int(k, "kthvalue", "k"), given = read_dim(dim, axis, -1, "kthvalue")
    return selected_along(input, given, KTH, rank, read_keepdim(keepdim, keepdims, "kthvalue"), out, "kthvalue")


def median(TensorBase input not None, dim=NOT_GIVEN, keepdim=False, *, out=None, axis=None, keepdims=None):
    """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

    >>> tt.median(tt.tensor([4, 1, 3, 2]))
    tensor(2)
    """
    cdef double nothing = NAN
    cdef Py_ssize_t given
    if dim is not NOT_GIVEN or axis is not None:
        given = read_dim(dim, axis, NOT_GIVEN, "median")
        return selected_along(input, given, KTH_OR_NAN, 1, read_keepdim(keepdim, keepdims, "median"), out, "median")
    if keepdim is not False or keepdims is not None or out is not None:
        raise TypeError("median: keepdim and out need a dim")
    result = new_empty(input.code, 0, NULL)
    if input.count == 0:
        cast(data_of(result), result.code, &nothing, FLOAT64, 1)
        return result
    check_ordered(input.code, NotImplementedError, "median")
    flat = flat_as(input, input.code)
    write_order(result, None, flat, 0, KTH_OR_NAN, (flat.count - 1) // 2, False)
    return result


cdef TensorBase quantile_positions(TensorBase fractions, int code, Py_ssize_t length, str interpolation):
    """Where each quantile lies among `length` sorted values."""
    cdef TensorBase result = copy_tensor(fractions, FLOAT64, True)
    cdef double* positions = <double*>data_of(result)
    cdef bint lower = interpolation == "lower", higher = interpolation == "higher"
    cdef bint nearest = interpolation == "nearest", midpoint = interpolation == "midpoint"
    cdef double position
    cdef Py_ssize_t i
    if not (lower or higher or nearest or midpoint or interpolation == "linear"):
        raise RuntimeError(
            f"quantile: interpolation must be linear, lower, higher, midpoint or nearest; got {interpolation!r}"
        )
    for i in range(result.count):
        if not 0 <= positions[i] <= 1:
            raise RuntimeError(f"quantile: q must be from 0 to 1; got {positions[i]}")
        position = positions[i] * (length - 1)
        if code == FLOAT32 and length <= 1 << 24:  # round as PyTorch does, while float32 can count the elements
            position = <float>(<float>positions[i] * <float>(length - 1))
        if midpoint:
            position = (floor(position) + ceil(position)) / 2
        elif lower or higher or nearest:
            position = floor(position) if lower else ceil(position) if higher else rint(position)
        positions[i] = position
    return result


def quantile(TensorBase input not None, q, dim=None, keepdim=False, *, str interpolation not None="linear", out=None,
             axis=None, keepdims=None):
    """The `q`-th quantiles along `dim`, or of all elements. A 1-D `q` gives the result a new first dim.

    Between two elements, `interpolation` is "linear", "lower", "higher", "midpoint" or "nearest". Any NaN wins.

    >>> tt.quantile(tt.tensor([4., 1., 3., 2.]), 0.5)
    tensor(2.5000)
    """
    cdef bint keeps = read_keepdim(keepdim, keepdims, "quantile")
    cdef TensorBase fractions = read_operand(q, "quantile", "q")
    cdef Layout shape
    cdef Ordering task
    cdef Lanes lanes
    cdef int other, at = 0
    dim = dim_or_axis(dim, axis, None, "quantile")
    cdef Py_ssize_t given = 0 if dim is None else read_int(dim, "quantile", "dim")
    cdef TensorBase source = twin(input)
    if source.count == 0:
        raise RuntimeError("quantile: the tensor is empty")
    if source.code != FLOAT32 and source.code != FLOAT64:
        refuse_dtype(RuntimeError, source.code, "quantile")
    if fractions.rank > 1 or is_complex_code(fractions.code) or (is_tensor(q) and fractions.code != source.code):
        raise RuntimeError(f"quantile: q must be a number, or a 0-d or 1-D tensor of dtype {code_name(source.code)}")
    read_layout(source, &shape)
    if dim is None:
        shape.rank = source.rank if keeps else 0
        for other in range(shape.rank):
            shape.sizes[other] = 1
        source = flat_as(source, source.code)
    else:
        at = wrap_dim_or_scalar(given, source.rank, "quantile")
        reduce_shape(&shape, at, keeps)
    positions = quantile_positions(fractions, source.code, lane_length(source, at), interpolation)
    row_major_strides(shape.sizes, shape.rank, shape.strides)
    if fractions.rank:  # first in the shape, but innermost in memory
        for other in range(shape.rank):
            shape.strides[other] *= max(fractions.count, 1)
        insert_dim(&shape, 0, fractions.count, 1, "quantile")
    result = new_dense(source.code, shape.rank, shape.sizes, shape.strides)
    if result.count:
        task = Ordering(QUANTILES, positions.count, False, <const double*>data_of(positions))
        begin_lanes(&lanes, source, at, &task)
        attach(&lanes, quantile_lanes(result, source, at, task.k), at)
        run_ordering(&lanes, &task)
    return deliver_same_dtype(result, out, "quantile")


cdef TensorBase quantile_lanes(TensorBase result, TensorBase source, int dim, Py_ssize_t count):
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
