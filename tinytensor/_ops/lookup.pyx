"""Functions that read elements by index or by mask."""

from libc.stdint cimport int64_t

from tinytensor._core.base cimport data_of, new_empty, read_layout, twin
from tinytensor._core.dtype cimport code_name
from tinytensor._core.gil cimport Released, release_gil_for, retake_gil
from tinytensor._core.shape cimport Layout, broadcast_into, insert_dim, remove_dim, wrap_dim, wrap_dim_or_scalar
from tinytensor._engine.arguments cimport dim_or_axis, read_dim, read_int, read_tensor
from tinytensor._engine.checks cimport check_index_dtype, check_mask_dtype, check_same_dtype
from tinytensor._engine.outputs cimport deliver
from tinytensor._engine.selection cimport (
    masked_offsets, offsets_along, quickly_read_rows, read_selection, select_listed, true_positions,
)
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport INT64, item_size
from tinytensor._ops.dims cimport expanded, transposed, unsqueezed
from tinytensor._ops.reshape cimport flattened
from tinytensor._ops.windows cimport selected


cdef TensorBase select_slices(TensorBase tensor, int dim, TensorBase index, Selection* selection, bint wraps, str op):
    """Select whole slices: the index's dims take the place of `dim`. Returns the offsets."""
    cdef int i
    read_layout(tensor, &selection.layout)
    if tensor.rank:
        remove_dim(&selection.layout, dim)
    selection.trailing = selection.layout.rank - dim
    for i in range(index.rank):
        insert_dim(&selection.layout, dim + i, index.sizes[i], 0, op)
    return offsets_along(tensor, dim, index, wraps, op)


cdef TensorBase slices_at(TensorBase tensor, int dim, TensorBase index, object out, str op):
    cdef Selection selection
    result = quickly_read_rows(tensor, index, False) if dim == 0 and out is None else None
    if result is not None:
        return result
    return read_selection(tensor, &selection, select_slices(tensor, dim, index, &selection, False, op), True, out, op)


cdef TensorBase select_elements(TensorBase tensor, int dim, TensorBase index, Selection* selection, str op):
    """Select one element for each of the index's, which gives its position along `dim`. Returns the offsets."""
    cdef int i
    read_layout(index, &selection.layout)
    selection.layout.offset, selection.trailing = tensor.offset, 0
    if index.count:
        check_index_dtype(index, True, RuntimeError, op)
        if max(index.rank, 1) != max(tensor.rank, 1):
            raise RuntimeError(f"{op}: the index must have {tensor.rank} dims, like the input; got {index.rank}")
    for i in range(index.rank):
        selection.layout.strides[i] = 0 if i == dim or index.count == 0 else tensor.strides[i]
        if index.count and i != dim and index.sizes[i] > tensor.sizes[i]:
            raise RuntimeError(
                f"{op}: an index of shape {tuple(index.shape)} is larger at dim {i} than the input, "
                f"of shape {tuple(tensor.shape)}"
            )
    return offsets_along(tensor, dim, index, False, op)


def index_select(TensorBase input not None, dim=None, TensorBase index=None, *, out=None, axis=None):
    """A copy of the slices along `dim` that a 1-D `index` names.

    >>> tt.index_select(tt.tensor([10, 20, 30]), 0, tt.tensor([2, 0, 2]))
    tensor([30, 10, 30])
    """
    cdef Py_ssize_t given = read_dim(dim, axis, None, "index_select")
    cdef TensorBase tensor = twin(input), positions = read_tensor(index, "index_select", "index")
    cdef int at = wrap_dim_or_scalar(given, tensor.rank, "index_select")
    if positions.rank > 1:
        raise IndexError(f"index_select: the index must have at most one dim; got {positions.rank}")
    check_index_dtype(positions, True, RuntimeError, "index_select")
    check_same_dtype(tensor, out, "index_select", "out")
    if tensor.rank == 0 and positions.count != 1:
        raise RuntimeError(f"index_select: a 0-d tensor takes one index; got {positions.count}")
    positions = flattened(positions) if tensor.rank else selected(flattened(positions), 0, 0)
    return slices_at(tensor, at, positions, out, "index_select")


def embedding_rows(TensorBase indices not None, TensorBase weight not None):
    """The rows of a matrix for indices of any shape."""
    check_index_dtype(indices, True, RuntimeError, "embedding")
    if weight.rank != 2:
        raise RuntimeError(f"embedding: the weight must have 2 dims; got {weight.rank}")
    return slices_at(twin(weight), 0, twin(indices), None, "embedding")


def gather(TensorBase input not None, dim=None, TensorBase index=None, *, sparse_grad=False, out=None, axis=None):
    """For each element of `index`, the element of `input` at the same position but for `dim`, where it says.

    >>> tt.gather(tt.tensor([[1, 2, 3], [4, 5, 6]]), 1, tt.tensor([[2, 0], [1, 1]]))
    tensor([[3, 1],
            [5, 5]])
    """
    cdef Py_ssize_t given = read_dim(dim, axis, None, "gather")
    cdef TensorBase tensor = twin(input), positions = twin(read_tensor(index, "gather", "index"))
    cdef int at = wrap_dim_or_scalar(given, tensor.rank, "gather")
    cdef Selection selection
    check_same_dtype(tensor, out, "gather", "out")
    offsets = select_elements(tensor, at, positions, &selection, "gather")
    return read_selection(tensor, &selection, offsets, True, out, "gather")


cdef TensorBase taken(TensorBase input, TensorBase index, bint wraps, object out, str op):
    cdef TensorBase tensor = twin(input), positions = twin(index)
    cdef Selection selection
    check_index_dtype(positions, False, RuntimeError, op)
    check_same_dtype(tensor, out, op, "out")
    tensor = flattened(tensor)
    offsets = select_slices(tensor, 0, positions, &selection, wraps, op)
    return read_selection(tensor, &selection, offsets, True, out, op)


def take(TensorBase input not None, TensorBase index not None, *, out=None):
    """The elements at row-major positions, in the shape of `index`.

    >>> tt.take(tt.tensor([[10, 20], [30, 40]]), tt.tensor([3, 0]))
    tensor([40, 10])
    """
    return taken(input, index, True, out, "take")


def take_along_dim(TensorBase input not None, TensorBase indices not None, dim=None, *, out=None, axis=None):
    """`gather`, with the other dims broadcast and negative indices allowed. Without `dim`, both are flattened.

    >>> x = tt.tensor([[30, 10, 20]])
    >>> tt.take_along_dim(x, x.argsort(), dim=1)
    tensor([[10, 20, 30]])
    """
    cdef Selection selection
    cdef Layout shape
    cdef Py_ssize_t length
    dim = dim_or_axis(dim, axis, None, "take_along_dim")
    if dim is None:
        return taken(input, flattened(indices), False, out, "take_along_dim")
    cdef Py_ssize_t given = read_int(dim, "take_along_dim", "dim")
    cdef TensorBase tensor = twin(input), positions = twin(indices)
    if tensor.rank != positions.rank:
        raise RuntimeError(f"take_along_dim: indices must have {tensor.rank} dims, like input; got {positions.rank}")
    check_index_dtype(positions, False, RuntimeError, "take_along_dim")
    check_same_dtype(tensor, out, "take_along_dim", "out")
    cdef int at = wrap_dim(given, tensor.rank, "take_along_dim")
    read_layout(tensor, &shape)
    length, shape.sizes[at] = shape.sizes[at], 1
    broadcast_into(&shape, positions.sizes, positions.rank, "take_along_dim")
    length, shape.sizes[at] = shape.sizes[at], length
    tensor = expanded(tensor, shape.sizes, shape.rank, "take_along_dim")
    read_layout(tensor, &selection.layout)
    selection.layout.sizes[at], selection.layout.strides[at], selection.trailing = length, 0, 0
    offsets = offsets_along(tensor, at, positions, True, "take_along_dim")
    return read_selection(tensor, &selection, offsets, True, out, "take_along_dim")


def masked_select(TensorBase input not None, TensorBase mask not None, *, out=None):
    """The elements under a mask, in one dim. The two broadcast.

    >>> x = tt.tensor([[1, -2], [-3, 4]])
    >>> tt.masked_select(x, x > 0)
    tensor([1, 4])
    """
    cdef Selection selection
    cdef Layout shape
    check_mask_dtype(mask, "masked_select")
    check_same_dtype(input, out, "masked_select", "out")
    read_layout(input, &shape)
    broadcast_into(&shape, mask.sizes, mask.rank, "masked_select")
    cdef TensorBase tensor = expanded(input, shape.sizes, shape.rank, "masked_select")
    cdef TensorBase offsets = masked_offsets(expanded(mask, shape.sizes, shape.rank, "masked_select"), tensor.strides,
                                             item_size(tensor.code))
    select_listed(tensor, offsets, &selection)
    return read_selection(tensor, &selection, offsets, True, out, "masked_select")


cdef TensorBase coordinates(TensorBase source):
    """A row for each dim, of the positions of the non-zero elements along it."""
    cdef TensorBase tensor = twin(source), positions = true_positions(tensor, 1)
    cdef Py_ssize_t i, size, count = positions.count
    cdef Py_ssize_t[2] sizes = [tensor.rank, count]
    if tensor.rank == 1:
        return unsqueezed(positions, 0)
    cdef TensorBase result = new_empty(INT64, 2, sizes)
    cdef int64_t* rest = <int64_t*>data_of(positions)
    cdef int64_t* rows = <int64_t*>data_of(result)
    cdef int64_t* row
    cdef int dim
    cdef Released released = release_gil_for(result.storage.length)
    for dim in range(tensor.rank - 1, -1, -1):
        row, size = rows + dim * count, tensor.sizes[dim]
        if dim == 0:
            cast(row, INT64, rest, INT64, count)
            break
        for i in range(count):
            row[i], rest[i] = rest[i] % size, rest[i] // size
    retake_gil(released)
    return result


def nonzero(TensorBase input not None, *, out=None, as_tuple=False):
    """The coordinates of the non-zero elements: a row for each, or with `as_tuple` a tensor for each dim.

    >>> tt.nonzero(tt.tensor([0, 7, 8]))
    tensor([[1],
            [2]])
    >>> tt.nonzero(tt.tensor([0, 7, 8]), as_tuple=True)
    (tensor([1, 2]),)
    """
    if as_tuple:
        if out is not None:
            raise TypeError("nonzero: as_tuple and out exclude each other")
        return tuple(coordinates(input if input.rank else flattened(input)))
    if out is not None and read_tensor(out, "nonzero", "out").code != INT64:
        raise RuntimeError(f"nonzero: out must be int64; got {code_name((<TensorBase>out).code)}")
    cdef TensorBase by_dim = coordinates(input), result = transposed(by_dim, 0, 1, "nonzero")
    if out is not None and (<TensorBase>out).count == 0 and result.count:  # it gets the strides of the result
        return deliver(by_dim, out, "nonzero").t_()
    return deliver(result, out, "nonzero")


def argwhere(TensorBase input not None):
    """The coordinates of the non-zero elements, a row for each.

    >>> tt.argwhere(tt.tensor([[0, 7], [8, 0]]))
    tensor([[0, 1],
            [1, 0]])
    """
    return transposed(coordinates(input), 0, 1, "argwhere")
