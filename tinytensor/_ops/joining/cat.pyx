"""`cat` and `stack`: check the items once, reduce each to a plain record, and run the kernel.

The items are borrowed. References are taken only when the GIL is about to be released.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core.annotations cimport DType, Int, Out
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.free_threading cimport FREE_THREADED, snapshot
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport as_tuple, count_elements, refuse_rank, same_sizes, wrap_dim
from tinytensor._core.storage cimport UntypedStorage, lacks_bytes, pin, refuse_to_read, unpin
from tinytensor._core.tensor cimport describe_tensor, is_tensor, new_empty, public_type
from tinytensor._engine.arguments cimport is_short_int, short_int
from tinytensor._dispatch.call cimport add_short_cut
from tinytensor._dispatch.seam cimport is_plain, is_unusual
from tinytensor._engine.formats cimport new_batch, prefers_channels_last
from tinytensor._engine.outputs cimport check_out_cast, deliver, read_out_type, result_or_out
from tinytensor._engine.overlap cimport overlaps
from tinytensor._interop.arrays cimport as_array, describe, imported, may_be_masked, numpy_table
from tinytensor._interop.numpy_table cimport Match
from tinytensor._kernels.copy.cat cimport Join, Piece, join_large, join_small
from tinytensor._kernels.elements cimport MAX_DIMS, NO_TYPE, UINT8, Array, add_overflows, item_size
from tinytensor._kernels.memoryviews cimport dims_at, pointer_to, start_of
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES
from tinytensor._kernels.simd.intrinsics cimport prefetch

from tinytensor._dispatch.declaring import OPERATIONS, decorators
from tinytensor._ops.joining.shapes import concatenated, stacked

function, _, _ = decorators(any_dtype=True)


cdef extern from "tinytensor/_kernels/simd/inlining.h":
    pass


cdef enum:
    INLINE_PIECES = 128
    MANY_PIECES = 256  # their headers do not fit the first cache
    ITEMS_AHEAD = 8

ctypedef struct Survey:
    Join join
    PyObject** items
    Py_ssize_t dim  # as given
    bint stacks
    bint only_plain
    Py_ssize_t total  # the length so far along the joined dim
    # The shape that each item must have, at every dim but `free_dim`, which is -1 when stacking.
    const Py_ssize_t* sizes
    int rank
    int free_dim
    Py_ssize_t* steps  # room for every item's strides, allocated when the first needs it


cdef Tensor join(object given, Py_ssize_t dim, int asked, object out, int mode):
    cdef Piece inline_pieces[INLINE_PIECES]
    cdef Survey survey
    if not isinstance(given, (list, tuple)):
        if mode & ONLY_PLAIN:
            return None
        raise TypeError(f"expected a list or tuple of tensors, not {type(given).__name__}")
    items = snapshot(given)
    cdef int typenum = read_out_type(out, asked) if out is not None else asked
    cdef Py_ssize_t count = PySequence_Fast_GET_SIZE(items)
    if count == 0:
        raise (RuntimeError if mode & STACKS else ValueError)("expected at least one tensor, got none")
    survey.join.count, survey.items, survey.steps = count, PySequence_Fast_ITEMS(items), NULL
    survey.dim, survey.stacks, survey.only_plain = dim, mode & STACKS, mode & ONLY_PLAIN
    survey.join.pieces = inline_pieces
    if count > INLINE_PIECES:
        survey.join.pieces = <Piece*>checked_malloc(count * sizeof(Piece))
    try:
        if take_survey(&survey, asked):
            if out is None:
                return run(&survey.join, new_result(&survey))
            check_out_cast(survey.join.typenum, typenum)
            survey.join.typenum = typenum
            return deliver(run(&survey.join, target_for(&survey, <Tensor>out, mode)), out)
    finally:
        if survey.join.pieces != inline_pieces:
            PyMem_Free(survey.join.pieces)
        if survey.steps != NULL:
            PyMem_Free(survey.steps)
    return None if mode & ONLY_PLAIN else join(as_arrays(items), dim, asked, out, mode)


cdef void* checked_malloc(size_t nbytes) except NULL:
    cdef void* memory = PyMem_Malloc(nbytes)
    if memory == NULL:
        raise MemoryError(f"cannot allocate {nbytes} bytes")
    return memory


cdef list as_arrays(object items):
    """Importing a buffer or DLPack item runs user code, so it is all done before the survey starts anew."""
    cdef list arrays = list(items)
    for i, item in enumerate(arrays):
        arrays[i] = array = imported(item, "") if FREE_THREADED and may_be_masked(item) else as_array(item)
        if array is None:
            raise TypeError(f"item {i} must be a Tensor or an array, not {type(item).__name__}")
    return arrays


cdef inline bint take_survey(Survey* survey, int asked) except -1:
    """Fill in the join, but for the output's strides. False if some item must be imported or diverted first."""
    cdef Join* join = &survey.join
    cdef PyObject* owner
    cdef Array array
    cdef Py_ssize_t length, i = 0, model = -1
    join.typenum, survey.total = asked, 0
    if is_plain(<object>survey.items[0]) and (<Tensor>survey.items[0]).count:  # as usual, it needs no record
        i, model = start_with_tensor(survey, <Tensor>survey.items[0]), 0
    while i < join.count:
        if survey.only_plain and is_unusual(<object>survey.items[i]):
            return False
        owner = describe(<object>survey.items[i], &array)
        if owner == NULL or (FREE_THREADED and may_be_masked(<object>survey.items[i])):
            return False
        if asked == NO_TYPE:
            join.typenum = promote(join.typenum, array.typenum) if i else array.typenum
        if array.count == 0 and array.rank == 1 and not survey.stacks:
            # PyTorch lets shape (0,) stand for "nothing yet", beside any shape.
            join.pieces[i] = Piece(NULL, survey.total, 0, 0, NULL, owner, array.typenum, 0)
            i += 1
            continue
        if model < 0:
            take_shape(survey, array.sizes, array.rank, i)
            model = i
        elif array.rank != survey.rank or not same_but_for(array.sizes, survey.sizes, array.rank, survey.free_dim):
            refuse_shape(survey, array.sizes, array.rank, i, model)
        length = 1 if survey.stacks else array.sizes[join.dim]
        join.pieces[i] = Piece(array.data, survey.total, length, length * join.inner * item_size(array.typenum), NULL,
                               owner, array.typenum, array.quirks)
        if add_overflows(survey.total, length, &survey.total):
            raise RuntimeError("the joined size overflows")
        if not array.row_major:
            take_strides(survey, i)
        if owner != survey.items[i]:
            i = take_usual_tensors(survey, i + 1, array.typenum)
        elif numpy_table != NULL and PyObject_TypeCheck(<object>owner, numpy_table.array_type) and not array.quirks:
            i = take_usual_ndarrays(survey, i + 1, array.typenum)
        else:
            i += 1
    if model < 0:
        join.rank, join.dim, join.rows, join.inner = 1, 0, 1, 1
    join.sizes[join.dim] = survey.total
    return True


cdef inline Py_ssize_t start_with_tensor(Survey* survey, Tensor first) except -1:
    take_shape(survey, pointer_to(first.sizes), first.rank, 0)
    if survey.join.typenum == NO_TYPE:
        survey.join.typenum = first.typenum
    return take_usual_tensors(survey, 0, first.typenum)


cdef inline Py_ssize_t take_usual_tensors(Survey* survey, Py_ssize_t first, int typenum) noexcept:
    """The survey's inner loop, which stays in registers: row-major tensors of one dtype that fit.

    Returns the position of the first item that is anything else.
    """
    cdef PyObject** item = survey.items + first
    cdef PyObject** end = survey.items + survey.join.count
    cdef Piece* piece = survey.join.pieces + first
    cdef const Py_ssize_t* model = survey.sizes
    cdef Py_ssize_t length, total = survey.total, width = item_size(typenum), unit = survey.join.inner * width
    cdef int rank = survey.rank, free_dim = survey.free_dim
    cdef PyObject** last_to_fetch = end - 2 * ITEMS_AHEAD if survey.join.count > MANY_PIECES else item
    cdef const PyTypeObject* plain = public_type
    cdef const Py_ssize_t* sizes
    cdef const char* data
    cdef PyObject* tensor  # a variable of type Tensor would count a reference
    while item < end and item[0].ob_type == plain:
        if item < last_to_fetch:
            fetch_ahead(item)
        tensor = item[0]
        data = start_of((<Tensor>tensor).storage.bytes)  # NULL if meta or frozen, whose flags lie in another cache line
        if ((<Tensor>tensor).typenum != typenum or (<Tensor>tensor).rank != rank or not (<Tensor>tensor).row_major
                or data == NULL):
            break
        sizes = pointer_to((<Tensor>tensor).sizes)
        length = 1 if free_dim < 0 else sizes[free_dim]
        if not same_but_for(sizes, model, rank, free_dim) or length > PY_SSIZE_T_MAX - total:
            break
        set_plain_piece(piece, data + (<Tensor>tensor).offset * width, <PyObject*>(<Tensor>tensor).storage, total,
                        length, unit, typenum)
        total += length
        item += 1
        piece += 1
    survey.total = total
    return item - survey.items


cdef inline void fetch_ahead(PyObject** item) noexcept:
    """One header, and the storage of a nearer one, which has arrived by now."""
    cdef PyObject* far = item[2 * ITEMS_AHEAD]
    prefetch(<char*>far)
    prefetch(<char*>&(<Tensor>far).rank)
    prefetch(<char*>(<Tensor>far).inline_dims)
    if item[ITEMS_AHEAD].ob_type == public_type:
        prefetch(<char*><PyObject*>(<Tensor>item[ITEMS_AHEAD]).storage + sizeof(PyObject) + 16)


cdef Py_ssize_t take_usual_ndarrays(Survey* survey, Py_ssize_t first, int typenum) noexcept:
    """The same for the ndarrays that are like the one before `first`."""
    cdef PyObject** item = survey.items + first
    cdef PyObject** end = survey.items + survey.join.count
    cdef PyObject* model = survey.items[first - 1]
    cdef Piece* piece = survey.join.pieces + first
    cdef Py_ssize_t total = survey.total, unit = survey.join.inner * item_size(typenum)
    cdef Match found
    while item < end:
        found = numpy_table.compare(item[0], model, survey.free_dim)
        if found.data == NULL or found.length > PY_SSIZE_T_MAX - total:
            break
        set_plain_piece(piece, found.data, item[0], total, found.length, unit, typenum)
        total += found.length
        item += 1
        piece += 1
    survey.total = total
    return item - survey.items


cdef inline void set_plain_piece(Piece* piece, const char* data, PyObject* owner, Py_ssize_t start, Py_ssize_t length,
                                 Py_ssize_t unit, int typenum) noexcept:
    piece.data, piece.owner, piece.start, piece.length = data, owner, start, length
    piece.row_step, piece.steps, piece.typenum, piece.quirks = length * unit, NULL, typenum, 0


cdef inline bint same_but_for(const Py_ssize_t* sizes, const Py_ssize_t* model, int rank, int free_dim) noexcept:
    cdef Py_ssize_t dim
    for dim in range(rank):
        if sizes[dim] != model[dim] and dim != free_dim:
            return False
    return True


cdef inline int take_shape(Survey* survey, const Py_ssize_t* sizes, int rank, Py_ssize_t item) except -1:
    cdef Join* join = &survey.join
    cdef Py_ssize_t dim, rows = 1, inner = 1
    cdef int new_dims = 1 if survey.stacks else 0
    join.rank = rank + new_dims
    if join.rank == 0:
        raise RuntimeError(f"tensor {item} is 0-d and has no dim to join along; use stack")
    if join.rank > MAX_DIMS:
        refuse_rank(join.rank)
    join.dim = wrap_dim(survey.dim, join.rank)
    for dim in range(join.dim):
        join.sizes[dim] = sizes[dim]
        rows *= sizes[dim]
    for dim in range(join.dim + 1 - new_dims, rank):
        join.sizes[dim + new_dims] = sizes[dim]
        inner *= sizes[dim]
    join.rows, join.inner = rows, inner
    survey.sizes, survey.rank, survey.free_dim = sizes, rank, -1 if survey.stacks else join.dim
    return 0


cdef int refuse_shape(Survey* survey, const Py_ssize_t* sizes, int rank, Py_ssize_t item, Py_ssize_t model) except -1:
    given = as_tuple(dims_at(sizes, rank))
    expected = list(as_tuple(dims_at(survey.join.sizes, survey.join.rank)))
    expected[survey.join.dim:survey.join.dim + 1] = [] if survey.stacks else ["*"]
    shown = str(tuple(expected)).replace("'", "")
    raise RuntimeError(f"tensor {item} has shape {given}; expected {shown}, like tensor {model}")


cdef int take_strides(Survey* survey, Py_ssize_t item) except -1:
    """A strided item whose runs are dense and evenly spaced, such as a slice of a cache, stays plain."""
    cdef Join* join = &survey.join
    cdef Piece* piece = &join.pieces[item]
    cdef Py_ssize_t step, expected = item_size(piece.typenum)
    cdef bint plain = True, found_rows = False
    cdef Array array
    cdef int dim
    describe(<object>survey.items[item], &array)
    for dim in range(array.rank - 1, -1, -1):
        if array.sizes[dim] == 1:
            continue
        step = array.strides[dim] * array.stride_unit
        if dim < join.dim and not found_rows:
            found_rows, piece.row_step, expected = True, step, step
        plain &= step == expected
        expected *= array.sizes[dim]
    if plain:
        return 0
    if survey.steps == NULL:
        survey.steps = <Py_ssize_t*>checked_malloc(join.count * join.rank * sizeof(Py_ssize_t))
    cdef Py_ssize_t* steps = survey.steps + item * join.rank
    steps[join.dim] = 0
    for dim in range(array.rank):
        steps[dim + 1 if survey.stacks and dim >= join.dim else dim] = array.strides[dim] * array.stride_unit
    piece.steps = steps
    return 0


cdef inline Tensor new_result(const Survey* survey):
    cdef const Join* join = &survey.join
    if join.rank >= 4 and not survey.stacks and are_channels_last(survey):
        return new_batch(join.typenum, dims_at(join.sizes, join.rank), True)
    return new_empty(join.typenum, dims_at(join.sizes, join.rank))


cdef bint are_channels_last(const Survey* survey) except -1:
    cdef Py_ssize_t i
    for i in range(survey.join.count):
        if not is_tensor(<object>survey.items[i]) or not prefers_channels_last(<Tensor>survey.items[i]):
            return False
    return True


cdef Tensor target_for(const Survey* survey, Tensor out, int mode):
    cdef const Join* join = &survey.join
    cdef Array written, array
    cdef Py_ssize_t i, nbytes, unit = 1, room = len(out.storage.bytes)
    describe_tensor(out, &written)
    if not same_sizes(out.sizes, dims_at(join.sizes, join.rank)):
        # What will be written after resizing, as far as it lies in the present storage.
        nbytes = count_elements(dims_at(join.sizes, join.rank), item_size(out.typenum)) * item_size(out.typenum)
        nbytes = max(0, min(nbytes, room - min(out.offset, room) * item_size(out.typenum)))
        written = Array(written.data, &nbytes, &unit, 1, nbytes, 1, UINT8, 0, True, False)
    for i in range(join.count):
        describe(<object>survey.items[i], &array)
        if overlaps(&written, &array):
            if mode & STAGES_OVERLAP:
                return new_empty(join.typenum, dims_at(join.sizes, join.rank))
            raise RuntimeError(f"out shares memory with tensor {i}; clone() that, or leave out `out`")
    return result_or_out(out, join.typenum, dims_at(join.sizes, join.rank))


cdef inline Tensor run(Join* join, Tensor target):
    cdef int dim
    if lacks_bytes(target.storage):
        refuse_to_read(target.storage)
    join.row_major = target.row_major
    for dim in range(join.rank):
        join.steps[dim] = target.strides[dim] * item_size(join.typenum)
    join.first_byte = target.offset * item_size(join.typenum)
    if target.count * item_size(join.typenum) >= LARGE_BYTES:
        run_without_gil(join, target.storage)
    elif target.count:
        join_small(target.storage.bytes, join)
    return target


cdef int run_without_gil(const Join* join, UntypedStorage storage) except -1:
    cdef Section section
    cdef Py_ssize_t i
    for i in range(join.count):
        pin(<PyObject*>join.pieces[i].owner)
    release_gil(&section, LARGE_BYTES, <PyObject*>storage)
    join_large(storage.bytes, join)
    try:
        return retake_gil(&section)
    finally:
        for i in range(join.count):
            unpin(<PyObject*>join.pieces[i].owner)


@function(aliases=["concat", "concatenate"], borrows=True, shape=concatenated)
def cat(tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """Join tensors along an existing dim, into `out` or a new tensor: row-major, or channels-last if all items are.

    An item may also be an ndarray, or anything with a buffer or DLPack. The dtypes promote, unless
    `dtype` is given: then each item is cast to it during the one copy.

    >>> tt.cat([tt.tensor([1, 2]), tt.tensor([3.5])])
    tensor([1.0000, 2.0000, 3.5000])
    """
    return join(tensors, dim, read_dtype(dtype, NO_TYPE), out, 0)


@function(borrows=True, shape=stacked)
def stack(tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """Join tensors of one shape along a new dim. Items, `out` and `dtype` are as for `cat`.

    >>> tt.stack([tt.tensor([1, 2]), tt.tensor([3, 4])], dim=1)
    tensor([[1, 3],
            [2, 4]])
    """
    return join(tensors, dim, read_dtype(dtype, NO_TYPE), out, STACKS)


cdef inline object join_by_position(PyObject** args, Py_ssize_t count, int mode):
    if count == 1 or (count == 2 and is_short_int(<object>args[1])):
        return join(<object>args[0], short_int(<object>args[1]) if count == 2 else 0, NO_TYPE, None, mode | ONLY_PLAIN)
    return None


cdef object cat_by_position(PyObject** args, Py_ssize_t count):
    return join_by_position(args, count, 0)


cdef object stack_by_position(PyObject** args, Py_ssize_t count):
    return join_by_position(args, count, STACKS)


add_short_cut(OPERATIONS["tinytensor"]["cat"], cat_by_position)
add_short_cut(OPERATIONS["tinytensor"]["stack"], stack_by_position)
