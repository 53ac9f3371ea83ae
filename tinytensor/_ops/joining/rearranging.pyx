"""Copies that repeat, mirror, rotate or blank a tensor's elements."""

from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memset

from tinytensor._core.annotations cimport Axes, DType, Int, Ints, Operand, Out
from tinytensor._core.dtype cimport read_dtype, type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport (
    Layout, append_dim, as_tuple, count_elements, insert_dim, remove_dim, row_major_strides, sizes_of, wrap_dim,
)
from tinytensor._core.tensor cimport (
    Tensor, data_of, describe_tensor, is_tensor, new_empty, new_vector, read_layout, view_with,
)
from tinytensor._engine.arguments cimport read_int, read_int_or_ints, read_ints, read_tensor, wrap_distinct_dims
from tinytensor._engine.checks cimport check_target
from tinytensor._engine.copy cimport assign_tensor, copy_tensor, fill, new_like, row_major_as
from tinytensor._engine.outputs cimport copy_unless_in_place, deliver
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.elements cimport (
    INT32, INT64, MAX_DIMS, NO_TYPE, Array, add_overflows, cdouble, is_integral_type, item_size, magnitude,
    multiply_overflows,
)
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._ops.creation.factories cimport new_zeroed
from tinytensor._ops.indexing.gather cimport slices_at
from tinytensor._ops.joining.cat cimport join
from tinytensor._ops.views.dims cimport transposed
from tinytensor._ops.views.reshape cimport flattened, reshaped
from tinytensor._ops.views.slices cimport narrowed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.joining import shapes as meta

function, method, operation = decorators(shape=shapes.same_sizes(), any_dtype=True)


cdef enum:
    LONG_RUN = 8  # of repeats, which is filled in one go


cdef enum:
    MOST_TRIANGLE_ROWS = 0x7FFFFFFF
    WIDE_ROW_BYTES = 64


cdef Tensor repeated(Tensor tensor, const Py_ssize_t* times, int rank, bint each_slice):
    """Repeat along every dim, as a whole or each slice by itself: a copy of a view with stride-0 dims."""
    cdef Layout shape, source
    cdef Py_ssize_t size
    cdef int dim, added = rank - tensor.rank
    shape.rank, shape.offset, source.rank, source.offset = rank, 0, 0, tensor.offset
    for dim in range(rank):
        size = tensor.sizes[dim - added] if dim >= added else 1
        if times[dim] < 0 or multiply_overflows(size, times[dim], &shape.sizes[dim]):
            raise RuntimeError(f"cannot repeat a dim of size {size} {times[dim]} times")
    if count_elements(dims_at(shape.sizes, rank), item_size(tensor.typenum)) == 0:
        return new_empty(tensor.typenum, dims_at(shape.sizes, rank))
    for dim in range(rank):  # without the dims of size 1, these are fewer than 64
        size = tensor.sizes[dim - added] if dim >= added else 1
        if times[dim] > 1 and not each_slice:
            append_dim(&source, times[dim], 0)
        if size > 1:
            append_dim(&source, size, tensor.strides[dim - added])
        if times[dim] > 1 and each_slice:
            append_dim(&source, times[dim], 0)
    row_major_strides(dims_at(shape.sizes, rank), dims_at(shape.strides, rank))
    return view_with(copy_tensor(view_with(tensor, &source), tensor.typenum, True), &shape)


@method(spread="repeats", shape=shapes.same_sizes("repeats", shape_of=meta.repeated))
def repeat(self: Tensor, repeats: Ints) -> Tensor:
    """Copies of this tensor side by side, so many along each dim. Extra counts add leading dims.

    >>> tt.tensor([1, 2]).repeat(2, 2)
    tensor([[1, 2, 1, 2],
            [1, 2, 1, 2]])
    """
    cdef Py_ssize_t counts[MAX_DIMS]
    cdef int rank = read_ints(repeats, counts, "repeats")
    if rank < self.rank:
        raise RuntimeError(f"got {rank} counts for a tensor of {self.rank} dims")
    return repeated(self, counts, rank, False)


@operation(spread="dims", shape=shapes.same_sizes("dims", shape_of=meta.tiled))
def tile(input: Tensor, dims: Ints) -> Tensor:
    """`repeat`, with the counts that are left out for leading dims taken as 1.

    >>> tt.tile(tt.tensor([[1, 2]]), (2,))
    tensor([[1, 2, 1, 2]])
    """
    cdef Py_ssize_t counts[2 * MAX_DIMS]
    cdef int i, given = read_ints(dims, &counts[MAX_DIMS], "dims")
    cdef int missing = max(0, input.rank - given)
    for i in range(missing):
        counts[MAX_DIMS - 1 - i] = 1
    return repeated(input, &counts[MAX_DIMS - missing], given + missing, False)


cdef Tensor read_counts(Tensor repeats, Py_ssize_t* total):
    """A private copy."""
    if repeats.typenum != INT64 and repeats.typenum != INT32:
        raise NotImplementedError(f"repeats must be int64 or int32; got {type_name(repeats.typenum)}")
    cdef Tensor private = copy_tensor(repeats, INT64, True)
    cdef const int64_t* counts = <const int64_t*>data_of(private)
    cdef Py_ssize_t i
    total[0] = 0
    for i in range(private.count):
        if counts[i] < 0 or add_overflows(total[0], counts[i], total):
            raise RuntimeError(f"cannot repeat {counts[i]} times")
    return private


cdef Tensor each_position(Tensor repeats):
    """0 as often as the first count says, then 1, and so on."""
    cdef Py_ssize_t i, j, total
    cdef Tensor private = read_counts(repeats, &total), result = new_vector(INT64, total)
    cdef const int64_t* counts = <const int64_t*>data_of(private)
    cdef int64_t* written = <int64_t*>data_of(result)
    cdef Section section
    release_gil(&section, len(result.storage.bytes))
    for i in range(private.count):
        for j in range(counts[i]):
            written[j] = i
        written += counts[i]
    retake_gil(&section)
    return result


cdef Tensor repeated_slices(Tensor tensor, int dim, Tensor repeats):
    cdef Py_ssize_t i, total, width = item_size(tensor.typenum)
    cdef Tensor private = read_counts(repeats, &total)
    cdef Layout shape
    if total < LONG_RUN * private.count or tensor.count == 0:
        return slices_at(tensor, dim, each_position(private), None)
    read_layout(tensor, &shape)
    shape.sizes[dim] = total
    cdef Tensor result = new_empty(tensor.typenum, sizes_of(&shape)), dense = row_major_as(tensor, tensor.typenum)
    cdef const int64_t* counts = <const int64_t*>data_of(private)
    cdef const char* source = data_of(dense)
    cdef char* target = data_of(result)
    width *= result.strides[dim]
    cdef Section section
    release_gil(&section, len(result.storage.bytes), <PyObject*>dense.storage)
    for _ in range(result.count // total // result.strides[dim]):
        for i in range(private.count):
            if counts[i]:
                copy_rows(target, width, source, 0, width, counts[i])
            target, source = target + counts[i] * width, source + width
    retake_gil(&section)
    return result


@operation(shape=meta.interleaved)
def repeat_interleave(input: Tensor | None = None, repeats: Operand | None = None, dim: int | None = None, *,
                      output_size: int | None = None) -> Tensor:
    """Repeat each slice along `dim`, or each element: a number of times, or as often as a tensor says for each.

    Given only the counts, it repeats 0, 1, 2 and so on.

    >>> tt.repeat_interleave(tt.tensor([7, 8, 9]), tt.tensor([2, 0, 1]))
    tensor([7, 7, 9])
    """
    cdef Py_ssize_t counts[MAX_DIMS]
    cdef Tensor tensor, result
    cdef Py_ssize_t times, at = 0
    cdef int i
    if input is None or repeats is None:
        tensor = read_tensor(repeats if input is None else input, "repeats")
        if tensor.rank != 1:
            raise RuntimeError(f"repeats must have 1 dim; got {tensor.rank}")
        result = row_major_as(each_position(tensor), tensor.typenum)
    else:
        if is_tensor(repeats) and (<Tensor>repeats).rank > 1:
            raise RuntimeError("repeats must have at most 1 dim")
        if is_tensor(repeats) and ((<Tensor>repeats).count != 1 or not is_integral_type((<Tensor>repeats).typenum)):
            times = -1
        else:
            times, repeats = read_int(repeats, "repeats"), None
        at = 0 if dim is None else dim
        tensor = flattened(input) if dim is None else input
        at = wrap_dim(at, tensor.rank)
        if repeats is None:
            for i in range(tensor.rank):
                counts[i] = times if i == at else 1
            result = repeated(tensor, counts, tensor.rank, True)
        elif (<Tensor>repeats).count == tensor.sizes[at]:
            result = repeated_slices(tensor, <int>at, repeats)
        else:
            raise RuntimeError(f"got {(<Tensor>repeats).count} counts for dim {at} of size {tensor.sizes[at]}")
    if output_size is not None and output_size != result.sizes[at]:
        raise RuntimeError(f"output_size is {output_size}, but the result has {result.sizes[at]}")
    return result


cdef Tensor flipped(Tensor tensor, Py_ssize_t* dims, int count):
    cdef Layout mirror
    cdef Array array
    cdef int i
    wrap_distinct_dims(dims, count, tensor.rank)
    read_layout(tensor, &mirror)
    if tensor.rank and tensor.count:
        for i in range(count):
            mirror.offset += (mirror.sizes[dims[i]] - 1) * mirror.strides[dims[i]]
            mirror.strides[dims[i]] *= -1
    describe_tensor(tensor, &array)
    cdef Tensor result = new_like(&array, tensor.typenum, False)
    assign_tensor(result, view_with(tensor, &mirror))
    return result


@operation(spread="dims")
def flip(input: Tensor, dims: Ints) -> Tensor:
    """A copy with the given dims reversed. For a view, slice with a step of -1.

    >>> tt.flip(tt.tensor([[1, 2], [3, 4]]), (0, 1))
    tensor([[4, 3],
            [2, 1]])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return flipped(input, values, read_ints(dims, values, "dims"))


cdef Tensor flipped_once(Tensor tensor, Py_ssize_t dim):
    if tensor.rank <= dim:
        raise RuntimeError(f"expected at least {dim + 1} dims, got {tensor.rank}")
    return flipped(tensor, &dim, 1)


@operation()
def flipud(input: Tensor) -> Tensor:
    """A copy with dim 0 reversed.

    >>> tt.flipud(tt.tensor([[1, 2], [3, 4]]))
    tensor([[3, 4],
            [1, 2]])
    """
    return flipped_once(input, 0)


@operation()
def fliplr(input: Tensor) -> Tensor:
    """A copy with dim 1 reversed.

    >>> tt.fliplr(tt.tensor([[1, 2], [3, 4]]))
    tensor([[2, 1],
            [4, 3]])
    """
    return flipped_once(input, 1)


@operation()
def rot90(input: Tensor, k: Int = 1, dims: Ints = (0, 1)) -> Tensor:
    """A copy turned by `k` quarter turns, from the first of `dims` towards the second.

    >>> tt.rot90(tt.tensor([[1, 2], [3, 4]]))
    tensor([[2, 4],
            [1, 3]])
    """
    cdef Py_ssize_t plane[MAX_DIMS]
    cdef Py_ssize_t turns = k & 3
    if read_ints(dims, plane, "dims") != 2 or input.rank < 2:
        raise RuntimeError(f"expected 2 dims of a tensor that has at least 2; got {dims} of {input.rank}")
    wrap_distinct_dims(plane, 2, input.rank)
    if turns % 2:
        return transposed(flipped(input, &plane[1] if turns == 1 else &plane[0], 1), plane[0], plane[1])
    return flipped(input, plane, 2) if turns else copy_tensor(input, input.typenum, True)


cdef Tensor rolled(Tensor tensor, Py_ssize_t shift, int dim):
    cdef Py_ssize_t size = tensor.sizes[dim]
    cdef Py_ssize_t cut = (size - shift % size) % size if size else 0
    return join((narrowed(tensor, dim, cut, size - cut), narrowed(tensor, dim, 0, cut)), dim, NO_TYPE, None, 0)


@operation()
def roll(input: Tensor, shifts: Int | Ints, dims: Axes | None = ()) -> Tensor:
    """A copy with the slices moved along `dims`, those that fall off one end entering at the other.

    Without `dims`, the flattened elements move.

    >>> tt.roll(tt.arange(4), 1)
    tensor([3, 0, 1, 2])
    """
    cdef Py_ssize_t by[MAX_DIMS]
    cdef Py_ssize_t along[MAX_DIMS]
    cdef Layout shape
    cdef int i, count = read_int_or_ints(shifts, by, "shifts")
    cdef int dim_count = 0 if dims is None else read_int_or_ints(dims, along, "dims")
    if count == 0 or count != (dim_count or 1):
        raise RuntimeError(f"got {count} shifts for {dim_count} dims")
    if dim_count == 0:
        read_layout(input, &shape)
        return reshaped(rolled(flattened(input), by[0], 0), &shape)
    for i in range(count):
        input = rolled(input, by[i], wrap_dim(along[i], input.rank))
    return input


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


cdef tuple split_evenly(Tensor tensor, int least_rank, int dim, object given):
    if tensor.rank < least_rank:
        raise RuntimeError(f"expected at least {least_rank} dims, got {tensor.rank}")
    pieces = tensor.tensor_split(given, dim)
    if not isinstance(given, (tuple, list)) and pieces[0].shape != pieces[len(pieces) - 1].shape:
        raise RuntimeError(f"dim {dim} of shape {tuple(tensor.shape)} does not divide into {len(pieces)} pieces")
    return pieces


@operation(synonyms=dict.fromkeys(["sections", "indices"], "indices_or_sections"), shape=shapes.as_written,
           view="always")
def hsplit(input: Tensor, indices_or_sections: Int | Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 1, or a vector's only dim. A number of sections must divide the size.

    >>> tt.hsplit(tt.tensor([[1, 2, 3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """
    return split_evenly(input, 1, input.rank > 1, indices_or_sections)


@operation(synonyms=dict.fromkeys(["sections", "indices"], "indices_or_sections"), shape=shapes.as_written,
           view="always")
def vsplit(input: Tensor, indices_or_sections: Int | Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 0 of a matrix or more. A number of sections must divide the size.

    >>> tt.vsplit(tt.tensor([[1, 2], [3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """
    return split_evenly(input, 2, 0, indices_or_sections)


@operation(synonyms=dict.fromkeys(["sections", "indices"], "indices_or_sections"), shape=shapes.as_written,
           view="always")
def dsplit(input: Tensor, indices_or_sections: Int | Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 2. A number of sections must divide the size.

    >>> tt.dsplit(tt.tensor([[[1, 2]]]), 2)
    (tensor([[[1]]]), tensor([[[2]]]))
    """
    return split_evenly(input, 3, 2, indices_or_sections)
