"""Copies of the triangles and diagonals of matrices."""

from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memset

from tinytensor._core.annotations cimport DType, Int, Out
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport Layout, as_tuple, insert_dim, remove_dim, sizes_of, wrap_dim
from tinytensor._core.tensor cimport Tensor, data_of, describe_tensor, new_empty, read_layout
from tinytensor._engine.checks cimport check_target
from tinytensor._engine.copy cimport assign_tensor, fill, row_major_as
from tinytensor._engine.outputs cimport copy_unless_in_place, deliver
from tinytensor._kernels.elements cimport INT64, Array, add_overflows, cdouble, item_size, magnitude
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._ops.creation.factories cimport new_zeroed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.joining import shapes as meta

function, _, operation = decorators(shape=shapes.same_sizes(), any_dtype=True)


cdef enum:
    MOST_TRIANGLE_ROWS = 0x7FFFFFFF
    WIDE_ROW_BYTES = 64


cdef int blank_dense_rows(Tensor tensor, Py_ssize_t matrices, Py_ssize_t first_edge, bint keeps_lower) except -1:
    cdef Py_ssize_t rows = tensor.sizes[tensor.rank - 2], columns = tensor.sizes[tensor.rank - 1]
    cdef Py_ssize_t _matrix, row, edge, width = item_size(tensor.typenum)
    cdef char* data = data_of(tensor)
    cdef Section section
    release_gil(&section, tensor.count * width, <PyObject*>tensor.storage)
    for _matrix in range(matrices):
        for row in range(rows):
            edge = max(0, min(row + first_edge, columns))
            if keeps_lower:
                memset(data + edge * width, 0, (columns - edge) * width)
            else:
                memset(data, 0, edge * width)
            data += columns * width
    retake_gil(&section)
    return 0


cdef Tensor blank_triangle(Tensor tensor, Py_ssize_t diagonal, bint keeps_lower):
    cdef cdouble zero = cdouble(0, 0)
    cdef Array array
    cdef Layout rest
    if tensor.rank < 2:
        raise RuntimeError(f"expected at least 2 dims, got {tensor.rank}")
    check_target(tensor)
    describe_tensor(tensor, &array)
    cdef int last = tensor.rank - 1
    cdef Py_ssize_t row, edge, rows = tensor.sizes[last - 1], columns = tensor.sizes[last]
    if tensor.count == 0:
        return tensor
    cdef Py_ssize_t matrices = tensor.count // (rows * columns)
    diagonal = max(-rows, min(diagonal, columns))
    if keeps_lower:
        diagonal += 1  # the first that is blanked
    if tensor.row_major and (matrices == 1 or columns * item_size(tensor.typenum) >= WIDE_ROW_BYTES):
        blank_dense_rows(tensor, matrices, diagonal, keeps_lower)
        return tensor
    read_layout(tensor, &rest)
    remove_dim(&rest, last - 1)  # one row of every matrix is blanked at a time
    array.rank, array.sizes, array.strides = last, rest.sizes, rest.strides
    array.row_major = matrices == 1 and tensor.strides[last] == 1
    for row in range(rows):
        edge = max(0, min(row + diagonal, columns))
        rest.sizes[last - 1] = columns - edge if keeps_lower else edge
        array.count = matrices * rest.sizes[last - 1]
        array.data = data_of(tensor) + array.stride_unit * (
            row * tensor.strides[last - 1] + (edge if keeps_lower else 0) * tensor.strides[last]
        )
        fill(&array, tensor.storage, &zero)
    return tensor


@operation(inplace="values")
def tril(input: Tensor, diagonal: Int = 0, *, out: Out = None) -> Tensor:
    """A copy with zeros above a diagonal of the last two dims.

    >>> tt.tril(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 0],
            [3, 4]])
    """
    return deliver(blank_triangle(copy_unless_in_place(input, out, True), diagonal, True), out)


@operation(inplace="values")
def triu(input: Tensor, diagonal: Int = 0, *, out: Out = None) -> Tensor:
    """A copy with zeros below a diagonal of the last two dims.

    >>> tt.triu(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 2],
            [0, 4]])
    """
    return deliver(blank_triangle(copy_unless_in_place(input, out, True), diagonal, False), out)


cdef Tensor triangle_indices(Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t diagonal, object dtype, bint lower):
    cdef Py_ssize_t i, j, edge, first, last
    cdef Py_ssize_t[2] sizes = [2, 0]
    cdef int typenum = read_dtype(dtype, INT64)
    if not (0 <= rows <= MOST_TRIANGLE_ROWS and 0 <= columns <= MOST_TRIANGLE_ROWS):
        raise RuntimeError(f"row and col must be from 0 to 2**31 - 1; got {rows} and {columns}")
    diagonal = max(-rows, min(diagonal, columns))
    if lower:
        diagonal += 1  # the first that is left out
    first, last = max(0, -diagonal) if lower else 0, rows if lower else min(rows, columns - diagonal)
    for i in range(first, last):
        edge = max(0, min(i + diagonal, columns))
        sizes[1] += edge if lower else columns - edge
    cdef Tensor result = new_empty(INT64, dims_at(sizes, 2))
    cdef int64_t* written = <int64_t*>data_of(result)
    cdef Section section
    release_gil(&section, len(result.storage.bytes))
    for i in range(first, last):
        edge = max(0, min(i + diagonal, columns))
        for j in range(0 if lower else edge, edge if lower else columns):
            written[0], written[sizes[1]] = i, j
            written += 1
    retake_gil(&section)
    return row_major_as(result, typenum)


@function(factory=True, any_dtype=False, shape=shapes.same_sizes("row", "col", shape_of=meta.lower_triangle))
def tril_indices(row: Int, col: Int, offset: Int = 0, *, dtype: DType | None = None) -> Tensor:
    """The rows and the columns of the elements that `tril` keeps, as a tensor of two rows.

    >>> tt.tril_indices(2, 2)
    tensor([[0, 1, 1],
            [0, 0, 1]])
    """
    return triangle_indices(row, col, offset, dtype, True)


@function(factory=True, any_dtype=False, shape=shapes.same_sizes("row", "col", shape_of=meta.upper_triangle))
def triu_indices(row: Int, col: Int, offset: Int = 0, *, dtype: DType | None = None) -> Tensor:
    """The rows and the columns of the elements that `triu` keeps, as a tensor of two rows.

    >>> tt.triu_indices(2, 2)
    tensor([[0, 0, 1],
            [0, 1, 1]])
    """
    return triangle_indices(row, col, offset, dtype, False)


@operation(shape=shapes.as_written)
def diag_embed(input: Tensor, offset: Int = 0, dim1: Int = -2, dim2: Int = -1) -> Tensor:
    """Zeros with the last dim of `input` on a diagonal of two new dims.

    >>> tt.diag_embed(tt.ones(5, 3)).shape
    tinytensor.Size([5, 3, 3])
    """
    cdef Py_ssize_t side = 0
    cdef Layout shape
    dim1, dim2 = wrap_dim(dim1, input.rank + 1), wrap_dim(dim2, input.rank + 1)
    if dim1 == dim2:
        raise RuntimeError(f"dim1 and dim2 must differ; both are {dim1}")
    cdef Py_ssize_t length = input.sizes[wrap_dim(-1, input.rank)]
    if magnitude(offset) < 0 or add_overflows(length, magnitude(offset), &side):
        raise RuntimeError(f"the size for an offset of {offset} overflows")
    read_layout(input, &shape)
    shape.rank -= 1
    insert_dim(&shape, min(dim1, dim2), side, 0)
    insert_dim(&shape, max(dim1, dim2), side, 0)
    if input.storage.is_meta:
        return input.new_empty(as_tuple(sizes_of(&shape)))
    result = new_zeroed(input.typenum, sizes_of(&shape))
    assign_tensor(result.diagonal(offset, dim1, dim2), input)
    return result


@operation(out="same dtype", shape=shapes.as_written)
def diag(input: Tensor, diagonal: Int = 0) -> Tensor:
    """A matrix with a vector on a diagonal, or a copy of a matrix's diagonal.

    >>> tt.diag(tt.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    >>> tt.diag(tt.tensor([[1, 2], [3, 4]]))
    tensor([1, 4])
    """
    if input.rank != 1 and input.rank != 2:
        raise RuntimeError(f"expected 1 or 2 dims, got {input.rank}")
    return diag_embed(input, diagonal) if input.rank == 1 else input.diagonal(diagonal).clone()


@operation(shape=shapes.as_written, any_dtype=False)
def diagflat(input: Tensor, offset: Int = 0) -> Tensor:
    """A matrix with all the elements on one diagonal.

    >>> tt.diagflat(tt.tensor([[1], [2]]))
    tensor([[1, 0],
            [0, 2]])
    """
    return input.flatten().diag(offset)
