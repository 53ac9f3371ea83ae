"""Looking values up in a sequence: `searchsorted`, `bucketize` and `isin`."""

from libc.math cimport INFINITY

from tinytensor._core.annotations cimport Flag, Number
from tinytensor._core.promotion cimport PYTHON_NUMBER, WITH_DIMS, ZERO_DIM, number_type, promote, promote_ranked
from tinytensor._core.shape cimport as_tuple, same_sizes
from tinytensor._core.tensor cimport Tensor, data_of, new_empty, new_vector
from tinytensor._engine.axis cimport attach, begin_axis_iter, run_along_axis
from tinytensor._engine.copy cimport copy_tensor, row_major_as
from tinytensor._engine.scalars cimport Element, Scalar, load_scalar, read_number
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, FLOAT64, INT32, INT64, is_integer_type, item_size
from tinytensor._kernels.memoryviews cimport dims_at, pointer_to
from tinytensor._kernels.parallel.axis cimport SOURCE, AxisIter, plain_type
from tinytensor._kernels.sort.search cimport (
    ABSENT, FEW_TO_SEARCH, LEFTMOST, PRESENT, RIGHTMOST, SORTER, Lookup, permute_slices, search_slices,
)
from tinytensor._kernels.sort.sort cimport FIRST_K
from tinytensor._ops.sorting.sort cimport check_ordered, flat_as, read_operand, write_order

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

function, _, _ = decorators(shape=shapes.same_sizes())

# The effort for one value, as `run_along_axis` counts it.
cdef enum:
    PLAIN_EFFORT = 16
    SEARCH_EFFORT = 64

cdef enum:
    LARGEST_TABLE = 4 << 20  # in bytes, for `isin`
    LEAST_SCANNED = 4096
    FEW_PER_SORTED = 64  # with fewer values than one to so many, a sorter is read only where the search goes
    FEW_PER_CAST = 1024  # and likewise for a sequence that needs a cast


cdef inline int standing_of(Tensor operand, object given) except -1:
    """A 0-d ndarray is no number: its operand lies on the user's memory, which `became_infinite` must not write."""
    cdef Scalar scalar
    return WITH_DIMS if operand.rank else PYTHON_NUMBER if read_number(given, &scalar) else ZERO_DIM


cdef int comparison_type(Tensor a, int a_standing, Tensor b, int b_standing) except -1:
    """The dtype in which to compare two private operands."""
    if a_standing > b_standing:
        return comparison_type(b, b_standing, a, a_standing)
    if a_standing == b_standing:
        return promote(a.typenum, b.typenum)
    if b_standing < PYTHON_NUMBER:
        return promote_ranked(a.typenum, b.typenum)
    cdef int typenum = promote_ranked(a.typenum, number_type(b.typenum))
    return FLOAT64 if is_integer_type(typenum) and became_infinite(b, typenum) else typenum


cdef bint became_infinite(Tensor number, int typenum) except -1:
    """An int outside a dtype compares with all of its values as an infinity does, so turn it into one."""
    cdef Scalar given, held
    cdef Element element
    load_scalar(&given, data_of(number), number.typenum)
    cast(&element, typenum, data_of(number), number.typenum, 1)
    load_scalar(&held, &element, typenum)
    if given.typenum == BOOL or (held.typenum == given.typenum and held.value.integer == given.value.integer):
        return False
    number.typenum = FLOAT64
    (<double*>data_of(number))[0] = -INFINITY if given.typenum == INT64 and given.value.integer < 0 else INFINITY
    return True


cdef inline Tensor comparable(Tensor tensor, int typenum):
    """The values rounded to `typenum`, in a dtype that the search kernel takes."""
    if tensor.typenum != typenum:
        tensor = copy_tensor(tensor, typenum, True)
    return tensor if typenum == plain_type(typenum) else copy_tensor(tensor, plain_type(typenum), True)


cdef Tensor searched(Tensor sequence, Tensor sought, int typenum, int answer, Tensor sorter=None):
    """Each value is a slice, beside the row of the sequence that it is looked up in. They compare as `typenum`."""
    cdef Tensor result = new_empty(INT64 if answer < PRESENT else BOOL, sought.sizes)
    cdef AxisIter slices
    cdef Lookup task = Lookup(answer, sequence.typenum, typenum, False)
    cdef Py_ssize_t stride
    cdef int dim, last = sequence.rank - 1
    sought = row_major_as(comparable(sought, typenum), plain_type(typenum))
    begin_axis_iter(&slices, sought, sought.rank, &task)
    slices.it.data[SOURCE], slices.owners[SOURCE] = data_of(sequence), <void*>sequence.storage
    slices.length, slices.along[SOURCE] = sequence.sizes[last], sequence.strides[last]
    for dim in range(sought.rank):
        stride = sequence.strides[last - dim] if 0 < dim <= last else 0
        slices.it.axes[dim].step[SOURCE] = stride * item_size(sequence.typenum)
    if answer >= PRESENT and slices.length > FEW_TO_SEARCH:
        slices.scratch_bytes = 64 * min(sought.count, <Py_ssize_t>LARGEST_TABLE // 64)
    attach(&slices, sought, sought.rank)
    attach(&slices, result, sought.rank)
    if sorter is not None:
        slices.it.operands, slices.it.data[SORTER], slices.owners[SORTER] = 4, data_of(sorter), <void*>sorter.storage
        slices.along[SORTER] = sorter.strides[last]
        for dim in range(1, last + 1):
            slices.it.axes[dim].step[SORTER] = sorter.strides[last - dim] * 8
    run_along_axis(&slices, search_slices, PLAIN_EFFORT if slices.length <= FEW_TO_SEARCH else SEARCH_EFFORT)
    if task.out_of_range:
        raise RuntimeError(f"sorter holds an index outside 0 to {slices.length - 1}")
    return result


cdef Tensor permuted(Tensor sequence, Tensor sorter):
    cdef bint out_of_range = False
    cdef AxisIter slices
    cdef int dim = sequence.rank - 1
    result = new_empty(sequence.typenum, sequence.sizes)
    if result.count:
        begin_axis_iter(&slices, sequence, dim, &out_of_range)
        attach(&slices, result, dim)
        attach(&slices, sorter, dim)
        slices.scratch_bytes = slices.length * sizeof(Py_ssize_t)
        run_along_axis(&slices, permute_slices, PLAIN_EFFORT * slices.length)
    if out_of_range:
        raise RuntimeError(f"sorter holds an index outside 0 to {sequence.sizes[dim] - 1}")
    return result


cdef Tensor insertion_points(Tensor sequence, object input, Tensor sorter, bint right, bint narrow):
    """The sequence is private."""
    cdef Tensor sought = read_operand(input, "input")
    cdef int leading = sequence.rank - 1
    if leading < 0:
        raise RuntimeError("the sorted sequence must have at least one dim")
    if leading and not same_sizes(dims_at(pointer_to(sequence.sizes), leading),
                                  dims_at(pointer_to(sought.sizes), sought.rank - 1)):
        raise RuntimeError(
            f"a sorted sequence of shape {as_tuple(sequence.sizes)} needs values that differ "
            f"from it only in the last dim; got {as_tuple(sought.sizes)}"
        )
    if narrow and sequence.sizes[leading] >> 31:
        raise RuntimeError(f"int32 cannot index a sequence of {sequence.sizes[leading]} elements")
    if sorter is not None and (sorter.typenum != INT64 or not same_sizes(sorter.sizes, sequence.sizes)):
        raise RuntimeError(f"sorter must be int64 and of shape {as_tuple(sequence.sizes)}")
    if sorter is not None and sought.count >= sequence.count // FEW_PER_SORTED - 1:
        sequence, sorter = permuted(sequence, sorter), None
    cdef int typenum = comparison_type(sequence, WITH_DIMS, sought, standing_of(sought, input))
    if sought.count:
        check_ordered(typenum, NotImplementedError)
    if sought.count >= sequence.count // FEW_PER_CAST:
        sequence = comparable(sequence, typenum)
    result = searched(sequence, sought, typenum, RIGHTMOST if right else LEFTMOST, sorter)
    return copy_tensor(result, INT32, True) if narrow else result


@function(out="same dtype", synonyms={"self": "input"})
def searchsorted(sorted_sequence: Tensor, input: Number | Tensor, *, out_int32: Flag = False, right: Flag = False,
                 side: Literal['left', 'right'] | None = None, sorter: Tensor | None = None) -> Tensor:
    """Where each of `input` would go into the last dim of `sorted_sequence`: before its equals, or to their `right`.

    `sorter` holds the indices that sort the sequence, if it is not sorted. `self` is PyTorch's name for a number.

    >>> x = tt.tensor([1, 3, 3, 5])
    >>> tt.searchsorted(x, 3), tt.searchsorted(x, 3, right=True)
    (tensor(1), tensor(3))
    """
    if side is not None:
        if side != "right" and (side != "left" or right):
            raise RuntimeError(f"side must be 'left' or 'right', and agree with right; got {side!r}")
        right = side == "right"
    return insertion_points(sorted_sequence, input, sorter, right, out_int32)


@function(out="same dtype", synonyms={"self": "input"})
def bucketize(input: Number | Tensor, boundaries: Tensor, *, out_int32: Flag = False, right: Flag = False) -> Tensor:
    """The bucket of each of `input` among the sorted, 1-D `boundaries`: `searchsorted(boundaries, input)`.

    >>> tt.bucketize(tt.tensor([5, 10, 25]), tt.tensor([10, 20]))
    tensor([0, 0, 2])
    """
    if boundaries.rank != 1:
        raise RuntimeError(f"boundaries must be 1-D; got {boundaries.rank} dims")
    return insertion_points(boundaries, input, None, right, out_int32)


@function(out="same dtype", synonyms={"element": "elements", "test_element": "test_elements"})
def isin(elements: Number | Tensor, test_elements: Number | Tensor, *, assume_unique: Flag = False,
         invert: Flag = False) -> Tensor:
    """Whether each of `elements` is among `test_elements`. One of the two may be a number. NaN equals nothing.

    >>> tt.isin(tt.tensor([1, 2, 3]), tt.tensor([3, 1]))
    tensor([ True, False,  True])
    """
    cdef int answer = ABSENT if invert else PRESENT
    sought, known = read_operand(elements, "elements"), read_operand(test_elements, "test_elements")
    cdef int sought_standing = standing_of(sought, elements), known_standing = standing_of(known, test_elements)
    if sought_standing == known_standing == PYTHON_NUMBER:
        raise TypeError("elements or test_elements must be a Tensor")
    check_ordered(sought.typenum, RuntimeError)
    check_ordered(known.typenum, RuntimeError)
    cdef int typenum = comparison_type(sought, sought_standing, known, known_standing)
    known = comparable(known, typenum)
    if known.rank != 1:
        known = flat_as(known, known.typenum)
    if sought.count <= FEW_TO_SEARCH and known.count >= LEAST_SCANNED:  # a pass for each is quicker than a sort
        found = new_empty(BOOL, sought.sizes)
        for place, value in zip(found.view(-1), flat_as(comparable(sought, typenum), known.typenum), strict=True):
            place.copy_(known.eq(value).any())
        return found.logical_not_() if invert else found
    if known.count > FEW_TO_SEARCH:
        unsorted, known = known, new_vector(known.typenum, known.count)
        write_order(known, None, unsorted, 0, FIRST_K, known.count, False)
    return searched(known, sought, typenum, answer)
