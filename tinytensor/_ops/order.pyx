"""Operations on the order of values: sorting, selecting and searching."""

from libc.math cimport INFINITY, NAN, ceil, floor, rint

from tinytensor._core.base cimport (
    alias, data_of, describe_tensor, is_tensor, new_dense, new_empty, read_layout, twin, view_with,
)
from tinytensor._core.dtype cimport code_name
from tinytensor._core.promotion cimport PYTHON_NUMBER, WITH_DIMS, ZERO_DIM, number_code, promote, promote_ranked
from tinytensor._core.shape cimport (
    Layout, as_tuple, insert_dim, remove_dim, row_major_strides, same_sizes, wrap_dim_or_scalar,
)
from tinytensor._engine.arguments cimport dim_or_axis, read_dim, read_flag, read_int, read_keepdim, read_tensor
from tinytensor._engine.lanes cimport (
    attach, begin_lanes, deliver_pair, deliver_same_dtype, lane_length, refuse_dtype, run_lanes,
)
from tinytensor._engine.named cimport named_type
from tinytensor._engine.scalars cimport Element, Scalar, load_scalar, read_number
from tinytensor._engine.transfer cimport copy_tensor, new_like, row_major_as
from tinytensor._interop.arrays cimport as_array
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, FLOAT64, INT32, INT64, NO_CODE, Array, is_complex_code, is_integer_code, item_size,
)
from tinytensor._kernels.lanes cimport SOURCE, Lanes, plain_code
from tinytensor._kernels.order cimport (
    ABSENT, FEW_TO_SEARCH, FIRST_K, KTH, KTH_OR_NAN, LEFTMOST, PRESENT, QUANTILES, RIGHTMOST, ROWS, Ordering,
    order_lanes, ordering_scratch, permute_lanes, search_lanes,
)
from tinytensor._ops.create cimport new_zeroed
from tinytensor._ops.feed cimport shared_or_fed

# The effort for one element, as `run_lanes` counts it.
cdef enum:
    SORT_EFFORT = 64
    SELECT_EFFORT = 16
    SEARCH_EFFORT = 64

cdef enum:
    LARGEST_TABLE = 4 << 20  # in bytes, for `isin`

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
        effort = SORT_EFFORT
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


cdef inline int check_ordered(int code, object error, str op) except -1:
    return refuse_dtype(error, code, op) if code == BOOL or is_complex_code(code) else 0


# Sorting and selecting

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


# Searching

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


cdef inline int standing_of(TensorBase operand, object given) noexcept:
    return WITH_DIMS if operand.rank else ZERO_DIM if is_tensor(given) else PYTHON_NUMBER


cdef int common_code(TensorBase a, int a_standing, TensorBase b, int b_standing) except -1:
    """The dtype in which to compare two private operands."""
    if a_standing > b_standing:
        return common_code(b, b_standing, a, a_standing)
    if a_standing == b_standing:
        return promote(a.code, b.code)
    if b_standing < PYTHON_NUMBER:
        return promote_ranked(a.code, b.code)
    cdef int code = promote_ranked(a.code, number_code(b.code))
    return FLOAT64 if is_integer_code(code) and became_infinite(b, code) else code


cdef bint became_infinite(TensorBase number, int code) noexcept:
    """An int outside a dtype compares with all of its values as an infinity does, so turn it into one."""
    cdef Scalar given, held
    cdef Element element
    load_scalar(&given, data_of(number), number.code)
    cast(&element, code, data_of(number), number.code, 1)
    load_scalar(&held, &element, code)
    if given.code == BOOL or (held.code == given.code and held.value.integer == given.value.integer):
        return False
    number.code = FLOAT64
    (<double*>data_of(number))[0] = -INFINITY if given.code == INT64 and given.value.integer < 0 else INFINITY
    return True


cdef inline TensorBase comparable(TensorBase tensor, int code):
    """The values rounded to `code`, in a dtype that the search kernel takes."""
    if tensor.code != code:
        tensor = copy_tensor(tensor, code, True)
    return tensor if code == plain_code(code) else copy_tensor(tensor, plain_code(code), True)


cdef TensorBase searched(TensorBase sequence, TensorBase sought, int answer):
    """Each value is a lane, beside the row of the sequence that it is looked up in."""
    cdef TensorBase result = new_empty(INT64 if answer < PRESENT else BOOL, sought.rank, sought.sizes)
    cdef Lanes lanes
    cdef Py_ssize_t stride
    cdef int dim, last = sequence.rank - 1
    sought = row_major_as(sought, sought.code)
    begin_lanes(&lanes, sought, sought.rank, &answer)
    lanes.nest.data[SOURCE], lanes.owners[SOURCE] = data_of(sequence), <void*>sequence.storage
    lanes.length, lanes.along[SOURCE] = sequence.sizes[last], sequence.strides[last]
    for dim in range(sought.rank):
        stride = sequence.strides[last - dim] if 0 < dim <= last else 0
        lanes.nest.axes[dim].step[SOURCE] = stride * item_size(lanes.code)
    if answer >= PRESENT and lanes.length > FEW_TO_SEARCH:
        lanes.scratch_bytes = 64 * min(sought.count, <Py_ssize_t>LARGEST_TABLE // 64)
    attach(&lanes, sought, sought.rank)
    attach(&lanes, result, sought.rank)
    run_lanes(&lanes, search_lanes, SELECT_EFFORT if lanes.length <= FEW_TO_SEARCH else SEARCH_EFFORT)
    return result


cdef TensorBase permuted(TensorBase sequence, TensorBase sorter, str op):
    cdef bint out_of_range = False
    cdef Lanes lanes
    cdef int dim = sequence.rank - 1
    if sorter.code != INT64 or not same_sizes(sorter.sizes, sorter.rank, sequence.sizes, sequence.rank):
        raise RuntimeError(f"{op}: sorter must be int64 and of shape {as_tuple(sequence.sizes, sequence.rank)}")
    result = new_empty(sequence.code, sequence.rank, sequence.sizes)
    if result.count:
        begin_lanes(&lanes, sequence, dim, &out_of_range)
        attach(&lanes, result, dim)
        attach(&lanes, sorter, dim)
        lanes.scratch_bytes = lanes.length * sizeof(Py_ssize_t)
        run_lanes(&lanes, permute_lanes, SELECT_EFFORT * lanes.length)
    if out_of_range:
        raise RuntimeError(f"{op}: sorter holds an index outside 0 to {sequence.sizes[dim] - 1}")
    return result


cdef TensorBase insertion_points(TensorBase sequence, object input, object sorter, bint right, object out_int32,
                                 object out, str op):
    """The sequence is private."""
    cdef bint narrow = read_flag(out_int32, op, "out_int32")
    cdef TensorBase sought = read_operand(input, op, "input")
    cdef int leading = sequence.rank - 1
    if leading < 0:
        raise RuntimeError(f"{op}: the sorted sequence must have at least one dim")
    if leading and not same_sizes(sequence.sizes, leading, sought.sizes, sought.rank - 1):
        raise RuntimeError(
            f"{op}: a sorted sequence of shape {as_tuple(sequence.sizes, sequence.rank)} needs values that differ "
            f"from it only in the last dim; got {as_tuple(sought.sizes, sought.rank)}"
        )
    if narrow and sequence.sizes[leading] >> 31:
        raise RuntimeError(f"{op}: int32 cannot index a sequence of {sequence.sizes[leading]} elements")
    if sorter is not None:
        sequence = permuted(sequence, twin(read_tensor(sorter, op, "sorter")), op)
    cdef int code = common_code(sequence, WITH_DIMS, sought, standing_of(sought, input))
    if sought.count:
        check_ordered(code, NotImplementedError, op)
    result = searched(comparable(sequence, code), comparable(sought, code), RIGHTMOST if right else LEFTMOST)
    return deliver_same_dtype(copy_tensor(result, INT32, True) if narrow else result, out, op)


def searchsorted(TensorBase sorted_sequence not None, input=None, *, out_int32=False, right=False, str side=None,
                 out=None, sorter=None, self=None):
    """Where each of `input` would go into the last dim of `sorted_sequence`: before its equals, or to their `right`.

    `sorter` holds the indices that sort the sequence, if it is not sorted. `self` is PyTorch's name for a number.

    >>> x = tt.tensor([1, 3, 3, 5])
    >>> tt.searchsorted(x, 3), tt.searchsorted(x, 3, right=True)
    (tensor(1), tensor(3))
    """
    cdef bint after = read_flag(right, "searchsorted", "right")
    if self is not None and input is not None:
        raise TypeError("searchsorted: got both input and self, which are the same argument")
    if side is not None:
        if side != "right" and (side != "left" or after):
            raise RuntimeError(f"searchsorted: side must be 'left' or 'right', and agree with right; got {side!r}")
        after = side == "right"
    return insertion_points(twin(sorted_sequence), input if self is None else self, sorter, after, out_int32, out,
                            "searchsorted")


def bucketize(input, TensorBase boundaries not None, *, out_int32=False, right=False, out=None):
    """The bucket of each of `input` among the sorted, 1-D `boundaries`: `searchsorted(boundaries, input)`.

    >>> tt.bucketize(tt.tensor([5, 10, 25]), tt.tensor([10, 20]))
    tensor([0, 0, 2])
    """
    cdef bint after = read_flag(right, "bucketize", "right")
    if boundaries.rank != 1:
        raise RuntimeError(f"bucketize: boundaries must be 1-D; got {boundaries.rank} dims")
    return insertion_points(twin(boundaries), input, None, after, out_int32, out, "bucketize")


def isin(elements=None, test_elements=None, *, assume_unique=False, invert=False, out=None, element=None,
         test_element=None):
    """Whether each of `elements` is among `test_elements`. One of the two may be a number. NaN equals nothing.

    >>> tt.isin(tt.tensor([1, 2, 3]), tt.tensor([3, 1]))
    tensor([ True, False,  True])
    """
    cdef int answer = ABSENT if read_flag(invert, "isin", "invert") else PRESENT
    read_flag(assume_unique, "isin", "assume_unique")
    if (element is not None and elements is not None) or (test_element is not None and test_elements is not None):
        raise TypeError("isin: got an argument by both its singular and its plural name")
    elements = elements if element is None else element
    test_elements = test_elements if test_element is None else test_element
    sought, known = read_operand(elements, "isin", "elements"), read_operand(test_elements, "isin", "test_elements")
    cdef int sought_standing = standing_of(sought, elements), known_standing = standing_of(known, test_elements)
    if sought_standing == known_standing == PYTHON_NUMBER:
        raise TypeError("isin: elements or test_elements must be a Tensor")
    check_ordered(sought.code, RuntimeError, "isin")
    check_ordered(known.code, RuntimeError, "isin")
    cdef int code = common_code(sought, sought_standing, known, known_standing)
    known = comparable(known, code)
    if known.rank != 1:
        known = flat_as(known, known.code)
    if known.count > FEW_TO_SEARCH:
        unsorted, known = known, new_empty(known.code, 1, &known.count)
        write_order(known, None, unsorted, 0, FIRST_K, known.count, False)
    return deliver_same_dtype(searched(known, comparable(sought, code), answer), out, "isin")
