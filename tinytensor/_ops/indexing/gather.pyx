"""Functions that read elements by index or by mask."""

from libc.stdint cimport int64_t

from tinytensor._core.annotations cimport Any, Int, Out
from tinytensor._core.dtype cimport type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport (
    Layout, broadcast_into, insert_dim, remove_dim, sizes_of, wrap_dim, wrap_dim_or_scalar,
)
from tinytensor._core.tensor cimport check_writable, data_of, new_empty, read_layout, thawed
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.checks cimport check_index_dtype, check_mask_dtype, check_same_dtype
from tinytensor._engine.indexing cimport (
    masked_offsets, offsets_along, offsets_of_positions, quickly_read_rows, read_selection, select_listed,
    true_positions,
)
from tinytensor._engine.outputs cimport deliver
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport INT64, item_size
from tinytensor._kernels.memoryviews cimport dims_at, pointer_to
from tinytensor._ops.views.dims cimport expanded, transposed, unsqueezed
from tinytensor._ops.views.reshape cimport flattened
from tinytensor._ops.views.slices cimport selected

from operator import methodcaller

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, _, operation = decorators(shape=shapes.same_sizes(), any_dtype=True)


cdef Tensor select_slices(Tensor tensor, int dim, Tensor index, Selection* selection, bint wraps):
    """Select whole slices: the index's dims take the place of `dim`. Returns the offsets."""
    cdef int i
    read_layout(tensor, &selection.layout)
    if tensor.rank:
        remove_dim(&selection.layout, dim)
    selection.trailing = selection.layout.rank - dim
    for i in range(index.rank):
        insert_dim(&selection.layout, dim + i, index.sizes[i], 0)
    return offsets_along(tensor, dim, index, wraps)


cdef Tensor slices_at(Tensor tensor, int dim, Tensor index, object out):
    cdef Selection selection
    result = quickly_read_rows(tensor, index, False) if dim == 0 and out is None else None
    if result is not None:
        return result
    return read_selection(tensor, &selection, select_slices(tensor, dim, index, &selection, False), True, out)


cdef Tensor select_elements(Tensor tensor, int dim, Tensor index, Selection* selection):
    """Select one element for each of the index's, which gives its position along `dim`. Returns the offsets."""
    cdef int i
    read_layout(index, &selection.layout)
    selection.layout.offset, selection.trailing = tensor.offset, 0
    if index.count:
        check_index_dtype(index, True, RuntimeError)
        if max(index.rank, 1) != max(tensor.rank, 1):
            raise RuntimeError(f"the index must have {tensor.rank} dims, like the input; got {index.rank}")
    for i in range(index.rank):
        selection.layout.strides[i] = 0 if i == dim or index.count == 0 else tensor.strides[i]
        if index.count and i != dim and index.sizes[i] > tensor.sizes[i]:
            raise RuntimeError(
                f"an index of shape {tuple(index.shape)} is larger at dim {i} than the input, "
                f"of shape {tuple(tensor.shape)}"
            )
    return offsets_along(tensor, dim, index, False)


@operation(takes_frozen=True)
def index_select(input: Tensor, dim: Int, index: Tensor, *, out: Out = None) -> Tensor:
    """A copy of the slices along `dim` that a 1-D `index` names.

    >>> tt.index_select(tt.tensor([10, 20, 30]), 0, tt.tensor([2, 0, 2]))
    tensor([30, 10, 30])
    """
    cdef int at = wrap_dim_or_scalar(dim, input.rank)
    if input.storage.is_frozen and at == 0 and out is None:
        return input.storage.owner.slices_of(input, methodcaller("index_select", 0, index))
    input, index = thawed(input), thawed(index)
    if index.rank > 1:
        raise IndexError(f"the index must have at most one dim; got {index.rank}")
    check_index_dtype(index, True, RuntimeError)
    check_same_dtype(input, out, "out")
    if out is not None:
        check_writable(<Tensor>out)
    if input.rank == 0 and index.count != 1:
        raise RuntimeError(f"a 0-d tensor takes one index; got {index.count}")
    if index.rank != min(input.rank, 1):
        index = flattened(index) if input.rank else selected(index, 0, 0)
    return slices_at(input, at, index, out)


def embedding_rows(Tensor indices not None, Tensor weight not None):
    """The rows of a matrix for indices of any shape."""
    check_index_dtype(indices, True, RuntimeError)
    if weight.rank != 2:
        raise RuntimeError(f"the weight must have 2 dims; got {weight.rank}")
    if weight.storage.is_frozen and (rows := weight.storage.owner.rows_of(weight, indices)) is not None:
        return rows
    return slices_at(thawed(weight), 0, indices, None)


@operation()
def gather(input: Tensor, dim: Int, index: Tensor, *, sparse_grad: bool = False, out: Out = None) -> Tensor:
    """For each element of `index`, the element of `input` at the same position but for `dim`, where it says.

    >>> tt.gather(tt.tensor([[1, 2, 3], [4, 5, 6]]), 1, tt.tensor([[2, 0], [1, 1]]))
    tensor([[3, 1],
            [5, 5]])
    """
    cdef int at = wrap_dim_or_scalar(dim, input.rank)
    cdef Selection selection
    check_same_dtype(input, out, "out")
    offsets = select_elements(input, at, index, &selection)
    return read_selection(input, &selection, offsets, True, out)


cdef Tensor taken(Tensor tensor, Tensor positions, bint wraps, object out):
    cdef Selection selection
    cdef int dim
    check_index_dtype(positions, False, RuntimeError)
    check_same_dtype(tensor, out, "out")
    if not tensor.row_major and positions.count < tensor.count // 8:  # flattening would copy it all
        read_layout(positions, &selection.layout)
        selection.layout.offset, selection.trailing = tensor.offset, 0
        for dim in range(positions.rank):
            selection.layout.strides[dim] = 0
        return read_selection(tensor, &selection, offsets_of_positions(tensor, positions, wraps), True, out)
    tensor = flattened(tensor)
    offsets = select_slices(tensor, 0, positions, &selection, wraps)
    return read_selection(tensor, &selection, offsets, True, out)


@operation()
def take(input: Tensor, index: Tensor, *, out: Out = None) -> Tensor:
    """The elements at row-major positions, in the shape of `index`.

    >>> tt.take(tt.tensor([[10, 20], [30, 40]]), tt.tensor([3, 0]))
    tensor([40, 10])
    """
    return taken(input, index, True, out)


@shapes.rule
def taken_along_dim(call):
    if call.given.get("dim") is None:
        return call.scaled_down(shape_of=lambda indices, **_: [indices.numel()])
    return call.scaled_down()


@operation(shape=taken_along_dim)
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None, *, out: Out = None) -> Tensor:
    """`gather`, with the other dims broadcast and negative indices allowed. Without `dim`, both are flattened.

    >>> x = tt.tensor([[30, 10, 20]])
    >>> tt.take_along_dim(x, x.argsort(), dim=1)
    tensor([[10, 20, 30]])
    """
    cdef Selection selection
    cdef Layout shape
    cdef Py_ssize_t length
    if dim is None:
        return taken(input, flattened(indices), False, out)
    cdef Py_ssize_t given = dim
    cdef Tensor tensor = input, positions = indices
    if tensor.rank != positions.rank:
        raise RuntimeError(f"indices must have {tensor.rank} dims, like input; got {positions.rank}")
    check_index_dtype(positions, False, RuntimeError)
    check_same_dtype(tensor, out, "out")
    cdef int at = wrap_dim(given, tensor.rank)
    read_layout(tensor, &shape)
    length, shape.sizes[at] = shape.sizes[at], 1
    broadcast_into(&shape, positions.sizes)
    length, shape.sizes[at] = shape.sizes[at], length
    tensor = expanded(tensor, sizes_of(&shape))
    read_layout(tensor, &selection.layout)
    selection.layout.sizes[at], selection.layout.strides[at], selection.trailing = length, 0, 0
    offsets = offsets_along(tensor, at, positions, True)
    return read_selection(tensor, &selection, offsets, True, out)


@operation(shape=shapes.needs_values)
def masked_select(input: Tensor, mask: Tensor, *, out: Out = None) -> Tensor:
    """The elements under a mask, in one dim. The two broadcast.

    >>> x = tt.tensor([[1, -2], [-3, 4]])
    >>> tt.masked_select(x, x > 0)
    tensor([1, 4])
    """
    cdef Selection selection
    cdef Layout shape
    check_mask_dtype(mask)
    check_same_dtype(input, out, "out")
    read_layout(input, &shape)
    broadcast_into(&shape, mask.sizes)
    cdef Tensor tensor = expanded(input, sizes_of(&shape))
    cdef Tensor offsets = masked_offsets(expanded(mask, sizes_of(&shape)), pointer_to(tensor.strides),
                                         item_size(tensor.typenum))
    select_listed(tensor, offsets, &selection)
    return read_selection(tensor, &selection, offsets, True, out)


cdef Tensor coordinates(Tensor tensor):
    """A row for each dim, of the positions of the non-zero elements along it."""
    cdef Tensor positions = true_positions(tensor, 1)
    cdef Py_ssize_t i, size, count = positions.count
    cdef Py_ssize_t[2] sizes = [tensor.rank, count]
    if tensor.rank == 1:
        return unsqueezed(positions, 0)
    cdef Tensor result = new_empty(INT64, dims_at(sizes, 2))
    cdef int64_t* rest = <int64_t*>data_of(positions)
    cdef int64_t* rows = <int64_t*>data_of(result)
    cdef int64_t* row
    cdef int dim
    cdef Section section
    release_gil(&section, len(result.storage.bytes))
    for dim in range(tensor.rank - 1, -1, -1):
        row, size = rows + dim * count, tensor.sizes[dim]
        if dim == 0:
            cast(row, INT64, rest, INT64, count)
            break
        for i in range(count):
            row[i], rest[i] = rest[i] % size, rest[i] // size
    retake_gil(&section)
    return result


@operation(overloads=["(input: Tensor, *, out: Tensor | None=None, as_tuple: Literal[False]=False) -> Tensor",
                      "(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]"], any_dtype=False,
           shape=shapes.needs_values)
def nonzero(input: Tensor, *, out: Out = None, as_tuple: bool = False) -> Any:
    """The coordinates of the non-zero elements: a row for each, or with `as_tuple` a tensor for each dim.

    >>> tt.nonzero(tt.tensor([0, 7, 8]))
    tensor([[1],
            [2]])
    >>> tt.nonzero(tt.tensor([0, 7, 8]), as_tuple=True)
    (tensor([1, 2]),)
    """
    if as_tuple:
        if out is not None:
            raise TypeError("as_tuple and out exclude each other")
        return tuple(coordinates(input if input.rank else flattened(input)))
    if out is not None and read_tensor(out, "out").typenum != INT64:
        raise RuntimeError(f"out must be int64; got {type_name((<Tensor>out).typenum)}")
    cdef Tensor by_dim = coordinates(input), result = transposed(by_dim, 0, 1)
    if out is not None and (<Tensor>out).count == 0 and result.count:  # it gets the strides of the result
        return deliver(by_dim, out).t_()
    return deliver(result, out)


@operation(any_dtype=False, shape=shapes.needs_values)
def argwhere(input: Tensor) -> Tensor:
    """The coordinates of the non-zero elements, a row for each.

    >>> tt.argwhere(tt.tensor([[0, 7], [8, 0]]))
    tensor([[0, 1],
            [1, 0]])
    """
    return transposed(coordinates(input), 0, 1)
