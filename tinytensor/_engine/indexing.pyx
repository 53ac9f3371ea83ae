"""Indexed reads and writes, all by one route: check the indices into a private list of offsets, then move.

So nothing is written before every index is known to be good, and an index may alias the target.
Every tensor passed here must be private (a `shallow_copy`), since a step may release the GIL.

The `quickly_` functions are short cuts for row-major operands, which need no offsets and take any tensors.
They decline anything else, bad input included, and leave it to the route above.
"""

from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t

from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport count_elements, find_reach, same_sizes, sizes_of, strides_in_same_order, strides_of
from tinytensor._core.storage cimport first_byte
from tinytensor._core.tensor cimport (
    check_writable, data_of, describe_tensor, new_dense, new_empty, new_vector, new_view, read_layout, shallow_copy,
)
from tinytensor._engine.copy cimport copy_tensor, row_major_as
from tinytensor._engine.outputs cimport deliver, result_or_out
from tinytensor._engine.overlap cimport overlaps
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.copy.gather cimport (
    OFFSETS, PLACES, READ, WRITE, Bounds, add_at, all_below, combine_halves, find_offsets, list_set_bits, move_indexed,
    move_marked, pack_mask, take_rows,
)
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, FLOAT64, INT64, MAX_DIMS, Array, is_half_type, item_size, multiply_overflows,
)
from tinytensor._kernels.memoryviews cimport dims_at, pointer_to
from tinytensor._kernels.parallel.iterator cimport Axis, StridedIter, add_operand, begin_iter, merge_axes
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, Tasks
from tinytensor._kernels.parallel.tiles cimport walk_tiles


cdef enum:
    INLINE_MASK_WORDS = 128
    FEW_OFFSETS = 128

ctypedef struct Rows:
    char* target
    const char* source
    const int64_t* indices
    Py_ssize_t size
    Py_ssize_t width
    bint wraps
    bint* failed


class IndexRangeError(IndexError, RuntimeError):
    """PyTorch raises one or the other, according to which of its kernels meets the index."""

    __module__, __qualname__ = "tinytensor", "_IndexRangeError"


cdef Tensor offsets_along(Tensor tensor, int dim, Tensor index, bint wraps):
    """The offsets for one index into one dim. Where the index is expanded, they have size 1."""
    cdef Layout distinct
    cdef int i
    if not index.row_major:
        read_layout(index, &distinct)
        for i in range(index.rank):
            distinct.sizes[i] = distinct.sizes[i] if distinct.strides[i] else 1
        index = new_view(index.storage, index.typenum, sizes_of(&distinct), strides_of(&distinct), index.offset)
    cdef Tensor offsets = new_empty(INT64, index.sizes)
    cdef Py_ssize_t step = tensor.strides[dim] * item_size(tensor.typenum) if tensor.rank else 0
    add_offsets(offsets, False, index, tensor.sizes[dim] if tensor.rank else 1, step, wraps, dim)
    return offsets


cdef int add_offsets(Tensor offsets, bint adds, Tensor index, Py_ssize_t size, Py_ssize_t step, bint wraps,
                     int dim) except -1:
    """Check an integer index that broadcasts to `offsets`, and set them to, or add, `step` times it."""
    cdef Bounds bounds = Bounds(size, step, wraps, adds, False, 0)
    cdef Array target, source
    if offsets.count == 0:
        return 0
    if index.typenum != INT64:
        index = copy_tensor(index, INT64, True)
    describe_tensor(offsets, &target)
    describe_tensor(index, &source)
    cdef Section section
    release_gil(&section, 8 * offsets.count, <PyObject*>index.storage)
    offsets_of_array(&target, &source, &bounds)
    retake_gil(&section)
    if bounds.broken:
        raise IndexRangeError(f"index {bounds.bad_index} is out of range for dim {dim} of size {size}")
    return 0


cdef inline void offsets_of_array(const Array* offsets, const Array* index, Bounds* bounds) noexcept nogil:
    cdef StridedIter it
    if index.row_major and index.count == offsets.count:
        find_offsets(<int64_t*>offsets.data, 1, <const int64_t*>index.data, 1, offsets.count, bounds)
        return
    begin_iter(&it, offsets.rank, offsets.sizes)
    add_operand(&it, offsets)
    add_operand(&it, index)
    merge_axes(&it)
    walk_tiles(&it, offsets.count, False, False, offsets_of_tile, bounds)


cdef void offsets_of_tile(void* bounds, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef Py_ssize_t row
    if across.size < down.size:
        across, down = down, across
    for row in range(down.size):
        find_offsets(<int64_t*>(data[0] + row * down.step[0]), across.step[0] // 8,
                     <const int64_t*>(data[1] + row * down.step[1]), across.step[1] // 8, across.size, <Bounds*>bounds)


cdef Py_ssize_t pack_large_mask(uint64_t* bits, Tensor mask) except -1:
    cdef const char* flags = data_of(mask)
    cdef Section section
    release_gil(&section, mask.count, <PyObject*>mask.storage)
    cdef Py_ssize_t found = pack_mask(bits, flags, mask.count)
    retake_gil(&section)
    return found


cdef Tensor true_positions(Tensor mask, Py_ssize_t step):
    """`step` times the row-major position of each non-zero element."""
    cdef uint64_t inline_bits[INLINE_MASK_WORDS]
    cdef uint64_t* bits = inline_bits
    cdef Py_ssize_t words = (mask.count + 63) // 64
    mask = row_major_as(mask, BOOL)
    if words > INLINE_MASK_WORDS:
        spilled = new_vector(INT64, words)
        bits = <uint64_t*>data_of(spilled)
    cdef Section section
    cdef Py_ssize_t found = pack_large_mask(bits, mask)
    cdef Tensor offsets = new_vector(INT64, found)
    cdef int64_t* listed = <int64_t*>data_of(offsets)
    release_gil(&section, 8 * (words + found))
    list_set_bits(listed, bits, mask.count, step)
    retake_gil(&section)
    return offsets


cdef Tensor masked_offsets(Tensor mask, const Py_ssize_t* strides, Py_ssize_t width):
    """The offsets of the elements under a mask, in a tensor whose masked dims have these strides."""
    cdef Py_ssize_t step = 0, covered = 1
    cdef bint evenly_spaced = True
    cdef int dim
    for dim in range(mask.rank - 1, -1, -1):
        if mask.sizes[dim] != 1:
            step = strides[dim] if covered == 1 else step
            evenly_spaced &= strides[dim] == step * covered
            covered *= mask.sizes[dim]
    cdef Tensor offsets = true_positions(mask, step * width if evenly_spaced else 1)
    if evenly_spaced:
        return offsets
    cdef int64_t* listed = <int64_t*>data_of(offsets)
    cdef const Py_ssize_t* sizes = pointer_to(mask.sizes)
    cdef Section section
    release_gil(&section, 8 * offsets.count)
    positions_to_offsets(listed, offsets.count, sizes, strides, mask.rank, width)
    retake_gil(&section)
    return offsets


cdef Tensor offsets_of_positions(Tensor tensor, Tensor positions, bint wraps):
    """For row-major positions in a tensor with dims."""
    cdef Tensor offsets = new_empty(INT64, positions.sizes)
    add_offsets(offsets, False, positions, tensor.count, 1, wraps, 0)
    positions_to_offsets(<int64_t*>data_of(offsets), offsets.count, pointer_to(tensor.sizes),
                         pointer_to(tensor.strides), tensor.rank, item_size(tensor.typenum))
    return offsets


cdef void positions_to_offsets(int64_t* listed, Py_ssize_t count, const Py_ssize_t* sizes, const Py_ssize_t* strides,
                               int rank, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t i, position, offset
    cdef int dim
    for i in range(count):
        position, offset = listed[i], 0
        for dim in range(rank - 1, 0, -1):
            offset += position % sizes[dim] * strides[dim]
            position //= sizes[dim]
        listed[i] = (offset + position * strides[0]) * width


cdef bint may_repeat(const StridedIter* it, Tensor offsets) except -1:
    """False only if it is cheap to see that no place is selected twice."""
    cdef const int64_t* listed = <const int64_t*>data_of(offsets)
    cdef Py_ssize_t i, j
    for i in range(it.rank):
        if it.axes[i].size > 1 and (it.axes[i].step[PLACES] == 0) == (it.axes[i].step[OFFSETS] == 0):
            return True
    if offsets.count > FEW_OFFSETS:  # too many to compare in pairs, so they must rise
        for i in range(1, offsets.count):
            if listed[i - 1] >= listed[i]:
                return True
        return False
    for i in range(1, offsets.count):
        for j in range(i):
            if listed[j] == listed[i]:
                return True
    return False


cdef int move(Tensor tensor, const Selection* selection, Tensor offsets, const Array* values,
              object values_owner, int action) except -1:
    cdef const Layout* layout = &selection.layout
    cdef Py_ssize_t width = item_size(tensor.typenum), count = 1
    cdef StridedIter it
    cdef int i
    begin_iter(&it, layout.rank, layout.sizes)
    add_operand(&it, values)
    it.data[PLACES], it.data[OFFSETS] = first_byte(tensor.storage) + layout.offset * width, data_of(offsets)
    it.operands = 3
    for i in range(layout.rank):
        it.axes[i].step[PLACES] = layout.strides[layout.rank - 1 - i] * width
        count *= layout.sizes[i]
    for i in range(offsets.rank):
        if offsets.sizes[i] != 1:
            it.axes[selection.trailing + offsets.rank - 1 - i].step[OFFSETS] = offsets.strides[i] * 8
    cdef int typenum = tensor.typenum
    cdef Py_ssize_t lowest = 0, span = 0
    cdef const char* first = NULL
    cdef float* totals = NULL
    if count == 0:
        return 0
    cdef bint widens = action > WRITE and (is_half_type(typenum))
    if widens and may_repeat(&it, offsets):
        find_reach(tensor.sizes, tensor.strides, &lowest, &span)
        span += 1 - lowest
        room = new_vector(FLOAT32, span)
        first, totals = data_of(tensor) + lowest * width, <float*>data_of(room)
    cdef Section section
    cdef bint threaded = release_gil(&section, count * width, <PyObject*>tensor.storage, <PyObject*>values_owner)
    if not widens:
        move_indexed(&it, action, typenum, threaded)
    else:
        combine_halves(&it, action, typenum, first, totals)
    retake_gil(&section)
    return 0


cdef Tensor read_selection(Tensor tensor, const Selection* selection, Tensor offsets, bint row_major, object out):
    """Unless `row_major`, the dims that are not indexed keep their order in memory. `out` has the right dtype."""
    cdef const Layout* layout = &selection.layout
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Tensor result
    cdef Array array, source
    if out is not None:
        describe_tensor(<Tensor>out, &array)
        describe_tensor(tensor, &source)
    if out is not None and array.row_major and array.typenum == tensor.typenum and not overlaps(&array, &source):
        result = result_or_out(out, tensor.typenum, sizes_of(layout))
    elif row_major or tensor.row_major:
        result = new_empty(tensor.typenum, sizes_of(layout))
    else:
        strides_in_same_order(layout.sizes, layout.strides, layout.rank, strides)
        result = new_dense(tensor.typenum, sizes_of(layout), dims_at(strides, layout.rank))
    describe_tensor(result, &array)
    move(tensor, selection, offsets, &array, result.storage, READ)
    return deliver(result, out)


cdef int write_selection(Tensor tensor, const Selection* selection, Tensor offsets, Tensor values,
                         int action) except -1:
    """`values` has the tensor's dtype and broadcasts to the selection."""
    cdef Array array
    check_writable(tensor)
    count_elements(sizes_of(&selection.layout), item_size(tensor.typenum))
    values = apart_from(values, tensor)
    describe_tensor(values, &array)
    return move(tensor, selection, offsets, &array, values.storage, action)


cdef Tensor apart_from(Tensor values, Tensor target):
    """The values, copied if they share memory with the target."""
    cdef Array a, b
    describe_tensor(values, &a)
    describe_tensor(target, &b)
    return copy_tensor(values, values.typenum, True) if overlaps(&a, &b) else values


cdef int fill_selection(Tensor tensor, const Selection* selection, Tensor offsets, const void* element) except -1:
    cdef Array value = Array(<char*>element, NULL, NULL, 0, 1, 0, tensor.typenum, 0, True, True)
    check_writable(tensor)
    count_elements(sizes_of(&selection.layout), item_size(tensor.typenum))
    return move(tensor, selection, offsets, &value, None, WRITE)


cdef inline Py_ssize_t slice_bytes(Tensor tensor, int first_dim) noexcept:
    cdef Py_ssize_t dim, nbytes = item_size(tensor.typenum)
    for dim in range(first_dim, tensor.rank):
        nbytes *= tensor.sizes[dim]
    return nbytes


cdef inline Tensor new_slices(const Py_ssize_t* leading, int count, Tensor tensor, int first_dim):
    """A tensor with some leading sizes, and then those of another from one of its dims on."""
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int dim, rank = count + tensor.rank - first_dim
    for dim in range(rank):
        sizes[dim] = leading[dim] if dim < count else tensor.sizes[dim - count + first_dim]
    return new_empty(tensor.typenum, dims_at(sizes, rank))


cdef Tensor quickly_read_rows(Tensor tensor, Tensor index, bint wraps):
    """The slices along dim 0 that an index names, or None."""
    cdef Py_ssize_t nbytes = 0, width = slice_bytes(tensor, 1)
    if not (index.typenum == INT64 and index.row_major and tensor.row_major and tensor.rank and tensor.count
            and index.rank + tensor.rank <= MAX_DIMS and not multiply_overflows(index.count, width, &nbytes)
            and (nbytes < LARGE_BYTES or width <= 8)):  # the other route prefetches long rows
        return None
    cdef Tensor result = new_slices(pointer_to(index.sizes), index.rank, tensor, 1)
    cdef bint failed = False
    cdef Rows rows = Rows(data_of(result), data_of(tensor), <int64_t*>data_of(index), tensor.sizes[0], width, wraps,
                          &failed)
    cdef Tasks tasks = Tasks(read_rows, &rows, index.count, 0, nbytes + 8.0 * index.count)
    run_tasks(&tasks, tensor, index)
    return None if failed else result


cdef void read_rows(const void* job, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Rows* rows = <const Rows*>job
    if not take_rows(rows.target + begin * rows.width, rows.source, rows.size, rows.width, rows.indices + begin,
                     end - begin, rows.wraps):
        rows.failed[0] = True


cdef void check_rows(const void* job, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Rows* rows = <const Rows*>job
    if not all_below(rows.indices + begin, end - begin, rows.size):
        rows.failed[0] = True


cdef inline bint is_dense_vector(Tensor tensor, int typenum) noexcept:
    return tensor.rank == 1 and tensor.row_major and tensor.typenum == typenum


cdef bint quickly_add(Tensor tensor, Tensor index, Tensor values) except -1:
    """Whether it has added each of the values at its index in a writable vector. The tensors are private."""
    cdef int typenum = tensor.typenum
    cdef Array target, indices, source
    if not (typenum in (FLOAT32, FLOAT64, INT64) and is_dense_vector(tensor, typenum) and is_dense_vector(index, INT64)
            and is_dense_vector(values, typenum) and 0 < index.count <= values.count):
        return False
    cdef bint failed = False
    cdef Rows rows = Rows(NULL, NULL, <int64_t*>data_of(index), tensor.count, 0, False, &failed)
    cdef Tasks tasks = Tasks(check_rows, &rows, index.count, 0, 8.0 * index.count)
    run_tasks(&tasks, index)
    describe_tensor(tensor, &target)
    describe_tensor(index, &indices)
    describe_tensor(values, &source)
    if failed or overlaps(&target, &indices) or overlaps(&target, &source):
        return False
    cdef Section section
    release_gil(&section, 8 * index.count, <PyObject*>tensor.storage, <PyObject*>index.storage,
                <PyObject*>values.storage)
    add_at(target.data, target.count, <const int64_t*>indices.data, source.data, typenum, indices.count)
    retake_gil(&section)
    return True


cdef inline bint is_quick_mask(Tensor tensor, Tensor mask) noexcept:
    return (mask.typenum == BOOL and mask.row_major and tensor.row_major and 0 < mask.rank <= tensor.rank
            and same_sizes(mask.sizes, dims_at(pointer_to(tensor.sizes), mask.rank)))


cdef inline bint is_small_mask(Tensor tensor, Tensor mask) noexcept:
    return mask.count <= 64 * INLINE_MASK_WORDS and tensor.count * item_size(tensor.typenum) < LARGE_BYTES


cdef Tensor move_under_mask(Tensor tensor, Tensor mask, const void* element):
    """Set the elements under a large mask, or without an element, read them."""
    cdef Tensor bits = new_vector(INT64, (mask.count + 63) // 64), result = None
    cdef uint64_t* words = <uint64_t*>data_of(bits)
    cdef Py_ssize_t width = item_size(tensor.typenum), found = pack_large_mask(words, mask)
    if element == NULL:
        result = new_vector(tensor.typenum, found)
    cdef char* values = <char*>element if element != NULL else data_of(result)
    cdef char* places = data_of(tensor)
    cdef Section section
    release_gil(&section, 8 * bits.count + found * width, <PyObject*>tensor.storage)
    move_marked(values, 0 if element else width, places, width, words, mask.count, WRITE if element else READ)
    retake_gil(&section)
    return result


cdef Tensor quickly_read_masked(Tensor tensor, Tensor mask):
    """The slices under a mask of the leading dims, or None."""
    cdef uint64_t bits[INLINE_MASK_WORDS]
    if not is_quick_mask(tensor, mask):
        return None
    if not is_small_mask(tensor, mask):
        return move_under_mask(shallow_copy(tensor), shallow_copy(mask), NULL) if mask.rank == tensor.rank else None
    cdef Py_ssize_t found = pack_mask(bits, data_of(mask), mask.count), width = slice_bytes(tensor, mask.rank)
    cdef Tensor result = new_slices(&found, 1, tensor, mask.rank)
    move_marked(data_of(result), width, data_of(tensor), width, bits, mask.count, READ)
    return result


cdef bint quickly_fill_masked(Tensor tensor, Tensor mask, const void* element) except -1:
    """Whether it has set the elements of a writable tensor under a mask of its shape."""
    cdef uint64_t bits[INLINE_MASK_WORDS]
    if mask.rank != tensor.rank or not is_quick_mask(tensor, mask):
        return False
    if not is_small_mask(tensor, mask):
        move_under_mask(shallow_copy(tensor), shallow_copy(mask), element)
        return True
    pack_mask(bits, data_of(mask), mask.count)
    move_marked(<char*>element, 0, data_of(tensor), item_size(tensor.typenum), bits, mask.count, WRITE)
    return True
