"""Looking values up in a sequence: `searchsorted`, `bucketize` and `isin`."""

from libc.math cimport INFINITY

from tinytensor._core.base cimport TensorBase, data_of, new_empty, twin
from tinytensor._core.promotion cimport PYTHON_NUMBER, WITH_DIMS, ZERO_DIM, number_code, promote, promote_ranked
from tinytensor._core.shape cimport as_tuple, same_sizes
from tinytensor._engine.arguments cimport read_flag, read_tensor
from tinytensor._engine.checks cimport input_or_self
from tinytensor._engine.lanes cimport attach, begin_lanes, run_lanes
from tinytensor._engine.outputs cimport deliver_same_dtype
from tinytensor._engine.scalars cimport Element, Scalar, load_scalar, read_number
from tinytensor._engine.transfer cimport copy_tensor, row_major_as
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, FLOAT64, INT32, INT64, is_integer_code, item_size
from tinytensor._kernels.lanes cimport SOURCE, Lanes, plain_code
from tinytensor._kernels.order cimport FIRST_K
from tinytensor._kernels.search cimport ABSENT, FEW_TO_SEARCH, LEFTMOST, PRESENT, RIGHTMOST, permute_lanes, search_lanes
from tinytensor._ops.order cimport check_ordered, flat_as, read_operand, write_order

# The effort for one value, as `run_lanes` counts it.
cdef enum:
    PLAIN_EFFORT = 16
    SEARCH_EFFORT = 64

cdef enum:
    LARGEST_TABLE = 4 << 20  # in bytes, for `isin`


cdef inline int standing_of(TensorBase operand, object given) except -1:
    """A 0-d ndarray is no number: its operand lies on the user's memory, which `became_infinite` must not write."""
    cdef Scalar scalar
    return WITH_DIMS if operand.rank else PYTHON_NUMBER if read_number(given, &scalar) else ZERO_DIM


cdef int comparison_code(TensorBase a, int a_standing, TensorBase b, int b_standing) except -1:
    """The dtype in which to compare two private operands."""
    if a_standing > b_standing:
        return comparison_code(b, b_standing, a, a_standing)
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
    run_lanes(&lanes, search_lanes, PLAIN_EFFORT if lanes.length <= FEW_TO_SEARCH else SEARCH_EFFORT)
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
        run_lanes(&lanes, permute_lanes, PLAIN_EFFORT * lanes.length)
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
    cdef int code = comparison_code(sequence, WITH_DIMS, sought, standing_of(sought, input))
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
    input = input_or_self(input, self, "searchsorted")
    if side is not None:
        if side != "right" and (side != "left" or after):
            raise RuntimeError(f"searchsorted: side must be 'left' or 'right', and agree with right; got {side!r}")
        after = side == "right"
    return insertion_points(twin(sorted_sequence), input, sorter, after, out_int32, out, "searchsorted")


def bucketize(input=None, boundaries=None, *, out_int32=False, right=False, out=None, self=None):
    """The bucket of each of `input` among the sorted, 1-D `boundaries`: `searchsorted(boundaries, input)`.

    >>> tt.bucketize(tt.tensor([5, 10, 25]), tt.tensor([10, 20]))
    tensor([0, 0, 2])
    """
    cdef bint after = read_flag(right, "bucketize", "right")
    cdef TensorBase edges = twin(read_tensor(boundaries, "bucketize", "boundaries"))
    if edges.rank != 1:
        raise RuntimeError(f"bucketize: boundaries must be 1-D; got {edges.rank} dims")
    return insertion_points(edges, input_or_self(input, self, "bucketize"), None, after, out_int32, out, "bucketize")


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
    cdef int code = comparison_code(sought, sought_standing, known, known_standing)
    known = comparable(known, code)
    if known.rank != 1:
        known = flat_as(known, known.code)
    if known.count > FEW_TO_SEARCH:
        unsorted, known = known, new_empty(known.code, 1, &known.count)
        write_order(known, None, unsorted, 0, FIRST_K, known.count, False)
    return deliver_same_dtype(searched(known, comparable(sought, code), answer), out, "isin")
