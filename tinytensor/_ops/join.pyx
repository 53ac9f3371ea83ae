"""`cat` and `stack`: check the items once, reduce each to a plain record, and run the kernel.

The items are borrowed. References are taken only when the GIL is about to be released.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core.base cimport data_of, describe_tensor, new_empty
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport as_tuple, count_elements, refuse_rank, same_sizes, wrap_dim
from tinytensor._engine.arguments cimport read_dim
from tinytensor._engine.outputs cimport check_out_cast, deliver, read_out_code, result_or_out
from tinytensor._engine.overlap cimport overlaps
from tinytensor._engine.transfer cimport hold, let_go
from tinytensor._interop.arrays cimport as_array, describe
from tinytensor._kernels.cat cimport Join, Piece, join_large, join_small
from tinytensor._kernels.elements cimport MAX_DIMS, NO_CODE, UINT8, Array, add_overflows, item_size
from tinytensor._kernels.pool cimport LARGE_BYTES


cdef enum:
    INLINE_PIECES = 32

ctypedef struct Survey:
    Join join
    PyObject** items
    Py_ssize_t dim  # as given, until `model` is found
    Py_ssize_t model  # the item that sets the shape, or -1
    bint stacks
    Py_ssize_t* steps  # room for every item's strides, allocated when the first needs it


cdef TensorBase join(object items, Py_ssize_t dim, int asked, object out, int mode, str op):
    cdef Piece inline_pieces[INLINE_PIECES]
    cdef Survey survey
    if not isinstance(items, (list, tuple)):
        raise TypeError(f"{op}: expected a list or tuple of tensors, not {type(items).__name__}")
    cdef int code = read_out_code(out, asked, op) if out is not None else asked
    cdef Py_ssize_t count = PySequence_Fast_GET_SIZE(items)
    if count == 0:
        raise (RuntimeError if mode & STACKS else ValueError)(f"{op}: expected at least one tensor, got none")
    survey.join.count, survey.items, survey.steps = count, PySequence_Fast_ITEMS(items), NULL
    survey.dim, survey.stacks = dim, mode & STACKS
    survey.join.pieces = inline_pieces
    if count > INLINE_PIECES:
        survey.join.pieces = <Piece*>checked_malloc(count * sizeof(Piece))
    try:
        if take_survey(&survey, asked, op):
            if out is None:
                return run(&survey.join, new_empty(survey.join.code, survey.join.rank, survey.join.sizes))
            check_out_cast(survey.join.code, code, op)
            survey.join.code = code
            return deliver(run(&survey.join, target_for(&survey, <TensorBase>out, mode, op)), out, op)
    finally:
        if survey.join.pieces != inline_pieces:
            PyMem_Free(survey.join.pieces)
        if survey.steps != NULL:
            PyMem_Free(survey.steps)
    return join(as_arrays(items, op), dim, asked, out, mode, op)


cdef void* checked_malloc(size_t nbytes) except NULL:
    cdef void* memory = PyMem_Malloc(nbytes)
    if memory == NULL:
        raise MemoryError(f"cannot allocate {nbytes} bytes")
    return memory


cdef list as_arrays(object items, str op):
    """Importing a buffer or DLPack item runs user code, so it is all done before the survey starts anew."""
    cdef list arrays = list(items)
    for i, item in enumerate(arrays):
        arrays[i] = as_array(item)
        if arrays[i] is None:
            raise TypeError(f"{op}: item {i} must be a Tensor or an array, not {type(item).__name__}")
    return arrays


cdef inline bint take_survey(Survey* survey, int asked, str op) except -1:
    """Fill in the join, but for the output's strides. False if some item must be imported first."""
    cdef Join* join = &survey.join
    cdef Piece* piece
    cdef Array array
    cdef Py_ssize_t i, total = 0
    cdef int code = asked
    survey.model = -1
    for i in range(join.count):
        piece = &join.pieces[i]
        piece.owner = describe(<object>survey.items[i], &array)
        if piece.owner == NULL:
            return False
        if asked == NO_CODE:
            code = promote(code, array.code) if i else array.code
        piece.data, piece.code, piece.quirks = array.data, array.code, array.quirks
        piece.start, piece.length, piece.steps = total, 0, NULL
        if array.count == 0 and array.rank == 1 and not survey.stacks:
            piece.row_step = 0
            continue  # PyTorch lets shape (0,) stand for "nothing yet", beside any shape
        if survey.model < 0:
            take_shape(survey, &array, i, op)
        elif not fits(survey, &array):
            refuse_shape(survey, &array, i, op)
        piece.length = 1 if survey.stacks else array.sizes[join.dim]
        piece.row_step = piece.length * join.inner * item_size(array.code)
        if add_overflows(total, piece.length, &total):
            raise RuntimeError(f"{op}: the joined size overflows")
        if not array.row_major:
            take_strides(survey, &array, i)
    if survey.model < 0:
        join.rank, join.dim, join.rows, join.inner = 1, 0, 1, 1
    join.sizes[join.dim], join.code = total, code
    return True


cdef int take_shape(Survey* survey, const Array* array, Py_ssize_t item, str op) except -1:
    cdef Join* join = &survey.join
    cdef int dim
    survey.model, join.rank = item, array.rank + survey.stacks
    if join.rank == 0:
        raise RuntimeError(f"{op}: tensor {item} is 0-d and has no dim to join along; use stack")
    if join.rank > MAX_DIMS:
        refuse_rank(join.rank, op)
    join.dim, join.rows, join.inner = wrap_dim(survey.dim, join.rank, op), 1, 1
    for dim in range(join.dim):
        join.sizes[dim] = array.sizes[dim]
        join.rows *= array.sizes[dim]
    for dim in range(join.dim + 1, join.rank):
        join.sizes[dim] = array.sizes[dim - survey.stacks]
        join.inner *= join.sizes[dim]
    return 0


cdef inline bint fits(const Survey* survey, const Array* array) noexcept:
    cdef const Join* join = &survey.join
    cdef int dim
    if array.rank + survey.stacks != join.rank:
        return False
    for dim in range(join.dim):
        if array.sizes[dim] != join.sizes[dim]:
            return False
    for dim in range(join.dim + 1, join.rank):
        if array.sizes[dim - survey.stacks] != join.sizes[dim]:
            return False
    return True


cdef int refuse_shape(Survey* survey, const Array* array, Py_ssize_t item, str op) except -1:
    given = as_tuple(array.sizes, array.rank)
    expected = list(as_tuple(survey.join.sizes, survey.join.rank))
    expected[survey.join.dim:survey.join.dim + 1] = [] if survey.stacks else ["*"]
    shown = str(tuple(expected)).replace("'", "")
    raise RuntimeError(f"{op}: tensor {item} has shape {given}; expected {shown}, like tensor {survey.model}")


cdef int take_strides(Survey* survey, const Array* array, Py_ssize_t item) except -1:
    """A strided item whose runs are dense and evenly spaced, such as a slice of a cache, stays plain."""
    cdef Join* join = &survey.join
    cdef Piece* piece = &join.pieces[item]
    cdef Py_ssize_t step, expected = item_size(array.code)
    cdef bint plain = True, found_rows = False
    cdef int dim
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
        steps[dim + (survey.stacks and dim >= join.dim)] = array.strides[dim] * array.stride_unit
    piece.steps = steps
    return 0


cdef TensorBase target_for(const Survey* survey, TensorBase out, int mode, str op):
    cdef const Join* join = &survey.join
    cdef Array written, array
    cdef Py_ssize_t i, nbytes, unit = 1
    describe_tensor(out, &written)
    if not same_sizes(out.sizes, out.rank, join.sizes, join.rank):
        # What will be written after resizing, as far as it lies in the present storage.
        nbytes = count_elements(join.sizes, join.rank, item_size(out.code)) * item_size(out.code)
        nbytes = max(0, min(nbytes, out.storage.length - min(out.offset, out.storage.length) * item_size(out.code)))
        written = Array(written.data, &nbytes, &unit, 1, nbytes, 1, UINT8, 0, True, False)
    for i in range(join.count):
        describe(<object>survey.items[i], &array)
        if overlaps(&written, &array):
            if mode & STAGES_OVERLAP:
                return new_empty(join.code, join.rank, join.sizes)
            raise RuntimeError(f"{op}: out shares memory with tensor {i}; clone() that, or leave out `out`")
    return result_or_out(out, join.code, join.rank, join.sizes, op)


cdef inline TensorBase run(Join* join, TensorBase target):
    cdef int dim
    join.row_major = target.row_major
    for dim in range(join.rank):
        join.steps[dim] = target.strides[dim] * item_size(join.code)
    if target.count * item_size(join.code) >= LARGE_BYTES:
        run_without_gil(join, target)
    elif target.count:
        join_small(data_of(target), join)
    return target


cdef int run_without_gil(const Join* join, TensorBase target) except -1:
    cdef unsigned char[::1] output
    cdef Py_ssize_t i, first_byte = target.offset * item_size(join.code)
    cdef PyObject* storage = <PyObject*>target.storage
    hold(storage)
    for i in range(join.count):
        hold(<PyObject*>join.pieces[i].owner)
    try:
        output = <object>storage
        with nogil:
            join_large(output, first_byte, join)
    finally:
        for i in range(join.count):
            let_go(<PyObject*>join.pieces[i].owner)
        let_go(storage)
    return 0


def cat(tensors, dim=0, *, out=None, dtype=None, axis=None):
    """Join tensors along an existing dim, into a new row-major tensor or into `out`.

    An item may also be an ndarray, or anything with a buffer or DLPack. The dtypes promote, unless
    `dtype` is given: then each item is cast to it during the one copy.
    """
    return join(tensors, read_dim(dim, axis, 0, "cat"), read_dtype(dtype, NO_CODE), out, 0, "cat")


def stack(tensors, dim=0, *, out=None, dtype=None, axis=None):
    """Join tensors of one shape along a new dim. Items, `out` and `dtype` are as for `cat`."""
    return join(tensors, read_dim(dim, axis, 0, "stack"), read_dtype(dtype, NO_CODE), out, STACKS, "stack")
