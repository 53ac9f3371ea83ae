"""Copies that repeat, mirror, rotate or blank a tensor's elements."""

from libc.stdint cimport int64_t
from libc.string cimport memset

from tinytensor._core.base cimport (
    TensorBase, data_of, describe_tensor, is_tensor, new_empty, read_layout, twin, view_with,
)
from tinytensor._core.dtype cimport code_name, read_dtype
from tinytensor._core.gil cimport Released, release_gil_for, retake_gil
from tinytensor._core.shape cimport (
    Layout, append_dim, count_elements, insert_dim, remove_dim, row_major_strides, wrap_dim,
)
from tinytensor._core.storage cimport pin
from tinytensor._engine.arguments cimport (
    check_placement, dim_or_axis, read_int, read_int_or_ints, read_ints, read_spread_ints, read_tensor,
    wrap_distinct_dims,
)
from tinytensor._engine.checks cimport check_same_dtype, check_target
from tinytensor._engine.outputs cimport deliver
from tinytensor._engine.transfer cimport assign_tensor, copy_tensor, fill, new_like, row_major_as
from tinytensor._kernels.elements cimport (
    INT32, INT64, MAX_DIMS, NO_CODE, Array, add_overflows, cdouble, item_size, magnitude, multiply_overflows,
)
from tinytensor._ops.create cimport new_zeroed
from tinytensor._ops.dims cimport transposed
from tinytensor._ops.join cimport join
from tinytensor._ops.lookup cimport slices_at
from tinytensor._ops.reshape cimport flattened, reshaped
from tinytensor._ops.windows cimport narrowed

from tinytensor._engine.variadic import variadic


cdef enum:
    MOST_TRIANGLE_ROWS = 0x7FFFFFFF
    WIDE_ROW_BYTES = 64


cdef TensorBase repeated(TensorBase tensor, const Py_ssize_t* times, int rank, bint each_slice, str op):
    """Repeat along every dim, as a whole or each slice by itself: a copy of a view with stride-0 dims."""
    cdef Layout shape, source
    cdef Py_ssize_t size
    cdef int dim, added = rank - tensor.rank
    shape.rank, shape.offset, source.rank, source.offset = rank, 0, 0, tensor.offset
    for dim in range(rank):
        size = tensor.sizes[dim - added] if dim >= added else 1
        if times[dim] < 0 or multiply_overflows(size, times[dim], &shape.sizes[dim]):
            raise RuntimeError(f"{op}: cannot repeat a dim of size {size} {times[dim]} times")
    if count_elements(shape.sizes, rank, item_size(tensor.code)) == 0:
        return new_empty(tensor.code, rank, shape.sizes)
    for dim in range(rank):  # without the dims of size 1, these are fewer than 64
        size = tensor.sizes[dim - added] if dim >= added else 1
        if times[dim] > 1 and not each_slice:
            append_dim(&source, times[dim], 0, op)
        if size > 1:
            append_dim(&source, size, tensor.strides[dim - added], op)
        if times[dim] > 1 and each_slice:
            append_dim(&source, times[dim], 0, op)
    row_major_strides(shape.sizes, rank, shape.strides)
    return view_with(copy_tensor(view_with(tensor, &source), tensor.code, True), &shape)


@variadic
def repeat(TensorBase self not None, tuple times not None, *, repeats=None):
    """Copies of this tensor side by side, so many along each dim. Extra counts add leading dims.

    >>> tt.tensor([1, 2]).repeat(2, 2)
    tensor([[1, 2, 1, 2],
            [1, 2, 1, 2]])
    """
    cdef Py_ssize_t counts[MAX_DIMS]
    cdef int rank = read_spread_ints(times, repeats, counts, "repeat", "repeats")
    if rank < self.rank:
        raise RuntimeError(f"repeat: got {rank} counts for a tensor of {self.rank} dims")
    return repeated(self, counts, rank, False, "repeat")


@variadic
def tile(TensorBase input not None, tuple times not None, *, dims=None):
    """`repeat`, with the counts that are left out for leading dims taken as 1.

    >>> tt.tile(tt.tensor([[1, 2]]), (2,))
    tensor([[1, 2, 1, 2]])
    """
    cdef Py_ssize_t counts[2 * MAX_DIMS]
    cdef int i, given = read_spread_ints(times, dims, &counts[MAX_DIMS], "tile", "dims")
    cdef int missing = max(0, input.rank - given)
    for i in range(missing):
        counts[MAX_DIMS - 1 - i] = 1
    return repeated(input, &counts[MAX_DIMS - missing], given + missing, False, "tile")


cdef TensorBase each_position(TensorBase repeats):
    """0 as often as the first count says, then 1, and so on."""
    if repeats.code != INT64 and repeats.code != INT32:
        raise NotImplementedError(f"repeat_interleave: repeats must be int64 or int32; got {code_name(repeats.code)}")
    cdef TensorBase private = copy_tensor(repeats, INT64, True)
    cdef const int64_t* counts = <const int64_t*>data_of(private)
    cdef Py_ssize_t i, j, total = 0
    for i in range(private.count):
        if counts[i] < 0 or add_overflows(total, counts[i], &total):
            raise RuntimeError(f"repeat_interleave: cannot repeat {counts[i]} times")
    cdef TensorBase result = new_empty(INT64, 1, &total)
    cdef int64_t* written = <int64_t*>data_of(result)
    cdef Released released = release_gil_for(result.storage.length)
    for i in range(private.count):
        for j in range(counts[i]):
            written[j] = i
        written += counts[i]
    retake_gil(released)
    return result


def repeat_interleave(TensorBase input=None, repeats=None, dim=None, *, output_size=None, axis=None):
    """Repeat each slice along `dim`, or each element: a number of times, or as often as a tensor says for each.

    Given only the counts, it repeats 0, 1, 2 and so on.

    >>> tt.repeat_interleave(tt.tensor([7, 8, 9]), tt.tensor([2, 0, 1]))
    tensor([7, 7, 9])
    """
    cdef Py_ssize_t counts[MAX_DIMS]
    cdef TensorBase tensor, result
    cdef Py_ssize_t times, at = 0
    cdef int i
    dim = dim_or_axis(dim, axis, None, "repeat_interleave")
    if input is None or repeats is None:
        tensor = read_tensor(repeats if input is None else input, "repeat_interleave", "repeats")
        if tensor.rank != 1:
            raise RuntimeError(f"repeat_interleave: repeats must have 1 dim; got {tensor.rank}")
        result = row_major_as(each_position(tensor), tensor.code)
    else:
        if is_tensor(repeats) and (<TensorBase>repeats).rank > 1:
            raise RuntimeError("repeat_interleave: repeats must have at most 1 dim")
        if is_tensor(repeats) and ((<TensorBase>repeats).count != 1 or (<TensorBase>repeats).code > INT64):
            times, repeats = -1, twin(<TensorBase>repeats)
        else:
            times, repeats = read_int(repeats, "repeat_interleave", "repeats"), None
        at = 0 if dim is None else read_int(dim, "repeat_interleave", "dim")
        tensor = flattened(input) if dim is None else twin(input)
        at = wrap_dim(at, tensor.rank, "repeat_interleave")
        if repeats is None:
            for i in range(tensor.rank):
                counts[i] = times if i == at else 1
            result = repeated(tensor, counts, tensor.rank, True, "repeat_interleave")
        elif (<TensorBase>repeats).count == tensor.sizes[at]:
            result = slices_at(tensor, at, each_position(<TensorBase>repeats), None, "repeat_interleave")
        else:
            raise RuntimeError(
                f"repeat_interleave: got {(<TensorBase>repeats).count} counts for dim {at} of size {tensor.sizes[at]}"
            )
    if output_size is not None and read_int(output_size, "repeat_interleave", "output_size") != result.sizes[at]:
        raise RuntimeError(f"repeat_interleave: output_size is {output_size}, but the result has {result.sizes[at]}")
    return result


cdef TensorBase flipped(TensorBase tensor, Py_ssize_t* dims, int count, str op):
    cdef Layout mirror
    cdef Array array
    cdef int i
    wrap_distinct_dims(dims, count, tensor.rank, op)
    read_layout(tensor, &mirror)
    for i in range(count if tensor.rank and tensor.count else 0):
        mirror.offset += (mirror.sizes[dims[i]] - 1) * mirror.strides[dims[i]]
        mirror.strides[dims[i]] *= -1
    describe_tensor(tensor, &array)
    cdef TensorBase result = new_like(&array, tensor.code, False)
    assign_tensor(result, view_with(tensor, &mirror), op)
    return result


@variadic
def flip(TensorBase input not None, tuple which not None, *, dims=None):
    """A copy with the given dims reversed. For a view, slice with a step of -1.

    >>> tt.flip(tt.tensor([[1, 2], [3, 4]]), (0, 1))
    tensor([[4, 3],
            [2, 1]])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return flipped(input, values, read_spread_ints(which, dims, values, "flip", "dims"), "flip")


cdef TensorBase flipped_once(TensorBase tensor, Py_ssize_t dim, str op):
    if tensor.rank <= dim:
        raise RuntimeError(f"{op}: expected at least {dim + 1} dims, got {tensor.rank}")
    return flipped(tensor, &dim, 1, op)


def flipud(TensorBase input not None):
    """A copy with dim 0 reversed.

    >>> tt.flipud(tt.tensor([[1, 2], [3, 4]]))
    tensor([[3, 4],
            [1, 2]])
    """
    return flipped_once(input, 0, "flipud")


def fliplr(TensorBase input not None):
    """A copy with dim 1 reversed.

    >>> tt.fliplr(tt.tensor([[1, 2], [3, 4]]))
    tensor([[2, 1],
            [4, 3]])
    """
    return flipped_once(input, 1, "fliplr")


def rot90(TensorBase input not None, k=1, dims=(0, 1)):
    """A copy turned by `k` quarter turns, from the first of `dims` towards the second.

    >>> tt.rot90(tt.tensor([[1, 2], [3, 4]]))
    tensor([[2, 4],
            [1, 3]])
    """
    cdef Py_ssize_t plane[MAX_DIMS]
    cdef Py_ssize_t turns = read_int(k, "rot90", "k") & 3
    if read_ints(dims, plane, "rot90", "dims") != 2 or input.rank < 2:
        raise RuntimeError(f"rot90: expected 2 dims of a tensor that has at least 2; got {dims} of {input.rank}")
    wrap_distinct_dims(plane, 2, input.rank, "rot90")
    if turns % 2:
        return transposed(flipped(input, &plane[turns == 1], 1, "rot90"), plane[0], plane[1], "rot90")
    return flipped(input, plane, 2, "rot90") if turns else copy_tensor(input, input.code, True)


cdef TensorBase rolled(TensorBase tensor, Py_ssize_t shift, int dim):
    cdef Py_ssize_t size = tensor.sizes[dim]
    cdef Py_ssize_t cut = (size - shift % size) % size if size else 0
    return join((narrowed(tensor, dim, cut, size - cut), narrowed(tensor, dim, 0, cut)), dim, NO_CODE, None, 0, "roll")


def roll(TensorBase input not None, shifts, dims=()):
    """A copy with the slices moved along `dims`, those that fall off one end entering at the other.

    Without `dims`, the flattened elements move.

    >>> tt.roll(tt.arange(4), 1)
    tensor([3, 0, 1, 2])
    """
    cdef Py_ssize_t by[MAX_DIMS]
    cdef Py_ssize_t along[MAX_DIMS]
    cdef Layout shape
    cdef int i, count = read_int_or_ints(shifts, by, "roll", "shifts")
    cdef int dim_count = 0 if dims is None else read_int_or_ints(dims, along, "roll", "dims")
    cdef TensorBase tensor = twin(input)
    if count == 0 or count != (dim_count or 1):
        raise RuntimeError(f"roll: got {count} shifts for {dim_count} dims")
    if dim_count == 0:
        read_layout(tensor, &shape)
        return reshaped(rolled(flattened(tensor), by[0], 0), &shape, "roll")
    for i in range(count):
        tensor = rolled(tensor, by[i], wrap_dim(along[i], tensor.rank, "roll"))
    return tensor


cdef int blank_dense_rows(TensorBase tensor, Py_ssize_t matrices, Py_ssize_t first_edge, bint keeps_lower) except -1:
    cdef Py_ssize_t rows = tensor.sizes[tensor.rank - 2], columns = tensor.sizes[tensor.rank - 1]
    cdef Py_ssize_t _matrix, row, edge, width = item_size(tensor.code)
    _held = pin(tensor.storage)
    cdef char* data = data_of(tensor)
    cdef Released released = release_gil_for(tensor.count * width)
    for _matrix in range(matrices):
        for row in range(rows):
            edge = max(0, min(row + first_edge, columns))
            memset(data + edge * keeps_lower * width, 0, (columns - edge if keeps_lower else edge) * width)
            data += columns * width
    retake_gil(released)
    return 0


cdef TensorBase blank_triangle(TensorBase self, Py_ssize_t diagonal, bint keeps_lower, str op):
    cdef TensorBase tensor = twin(self)
    cdef cdouble zero = cdouble(0, 0)
    cdef Array array
    cdef Layout rest
    if tensor.rank < 2:
        raise RuntimeError(f"{op}: expected at least 2 dims, got {tensor.rank}")
    check_target(tensor, op)
    describe_tensor(tensor, &array)
    cdef int last = tensor.rank - 1
    cdef Py_ssize_t row, edge, rows = tensor.sizes[last - 1], columns = tensor.sizes[last]
    cdef Py_ssize_t matrices = tensor.count // (rows * columns) if tensor.count else 0
    diagonal = max(-rows, min(diagonal, columns))
    if matrices and tensor.row_major and (matrices == 1 or columns * item_size(tensor.code) >= WIDE_ROW_BYTES):
        blank_dense_rows(tensor, matrices, diagonal + keeps_lower, keeps_lower)
        return self
    read_layout(tensor, &rest)
    remove_dim(&rest, last - 1)  # one row of every matrix is blanked at a time
    array.rank, array.sizes, array.strides = last, rest.sizes, rest.strides
    array.row_major = matrices == 1 and tensor.strides[last] == 1
    for row in range(rows if matrices else 0):
        edge = max(0, min(row + diagonal + keeps_lower, columns))
        rest.sizes[last - 1] = columns - edge if keeps_lower else edge
        array.count = matrices * rest.sizes[last - 1]
        array.data = data_of(tensor) + array.stride_unit * (
            row * tensor.strides[last - 1] + edge * keeps_lower * tensor.strides[last]
        )
        fill(&array, tensor.storage, &zero)
    return self


cdef TensorBase triangle(TensorBase input, object diagonal, bint lower, object out, str op):
    cdef Py_ssize_t offset = read_int(diagonal, op, "diagonal")
    check_same_dtype(input, out, op, "out")
    return deliver(blank_triangle(copy_tensor(input, input.code, True), offset, lower, op), out, op)


def tril_(TensorBase self not None, diagonal=0):
    """Zero what lies above a diagonal of the last two dims.

    >>> tt.ones(2, 3).tril_()
    tensor([[1., 0., 0.],
            [1., 1., 0.]])
    """
    return blank_triangle(self, read_int(diagonal, "tril_", "diagonal"), True, "tril_")


def triu_(TensorBase self not None, diagonal=0):
    """Zero what lies below a diagonal of the last two dims.

    >>> tt.ones(2, 3).triu_(diagonal=1)
    tensor([[0., 1., 1.],
            [0., 0., 1.]])
    """
    return blank_triangle(self, read_int(diagonal, "triu_", "diagonal"), False, "triu_")


def tril(TensorBase input not None, diagonal=0, *, out=None):
    """A copy with zeros above a diagonal of the last two dims.

    >>> tt.tril(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 0],
            [3, 4]])
    """
    return triangle(input, diagonal, True, out, "tril")


def triu(TensorBase input not None, diagonal=0, *, out=None):
    """A copy with zeros below a diagonal of the last two dims.

    >>> tt.triu(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 2],
            [0, 4]])
    """
    return triangle(input, diagonal, False, out, "triu")


cdef TensorBase triangle_indices(object row, object col, object offset, object dtype, bint lower, str op):
    cdef Py_ssize_t rows = read_int(row, op, "row"), columns = read_int(col, op, "col")
    cdef Py_ssize_t i, j, edge, first, last, diagonal = read_int(offset, op, "offset")
    cdef Py_ssize_t[2] sizes = [2, 0]
    cdef int code = read_dtype(dtype, INT64)
    if not (0 <= rows <= MOST_TRIANGLE_ROWS and 0 <= columns <= MOST_TRIANGLE_ROWS):
        raise RuntimeError(f"{op}: row and col must be from 0 to 2**31 - 1; got {rows} and {columns}")
    diagonal = max(-rows, min(diagonal, columns)) + lower
    first, last = max(0, -diagonal) if lower else 0, rows if lower else min(rows, columns - diagonal)
    for i in range(first, last):
        edge = max(0, min(i + diagonal, columns))
        sizes[1] += edge if lower else columns - edge
    cdef TensorBase result = new_empty(INT64, 2, sizes)
    cdef int64_t* written = <int64_t*>data_of(result)
    cdef Released released = release_gil_for(result.storage.length)
    for i in range(first, last):
        edge = max(0, min(i + diagonal, columns))
        for j in range(0 if lower else edge, edge if lower else columns):
            written[0], written[sizes[1]] = i, j
            written += 1
    retake_gil(released)
    return row_major_as(result, code)


def tril_indices(row, col, offset=0, *, dtype=None, layout=None, device=None, requires_grad=False, pin_memory=False):
    """The rows and the columns of the elements that `tril` keeps, as a tensor of two rows.

    >>> tt.tril_indices(2, 2)
    tensor([[0, 1, 1],
            [0, 0, 1]])
    """
    check_placement(layout, device, requires_grad)
    return triangle_indices(row, col, offset, dtype, True, "tril_indices")


def triu_indices(row, col, offset=0, *, dtype=None, layout=None, device=None, requires_grad=False, pin_memory=False):
    """The rows and the columns of the elements that `triu` keeps, as a tensor of two rows.

    >>> tt.triu_indices(2, 2)
    tensor([[0, 0, 1],
            [0, 1, 1]])
    """
    check_placement(layout, device, requires_grad)
    return triangle_indices(row, col, offset, dtype, False, "triu_indices")


def diag_embed(TensorBase input not None, offset=0, dim1=-2, dim2=-1):
    """Zeros with the last dim of `input` on a diagonal of two new dims.

    >>> tt.diag_embed(tt.ones(5, 3)).shape
    tinytensor.Size([5, 3, 3])
    """
    cdef Py_ssize_t side = 0, shift = read_int(offset, "diag_embed", "offset")
    cdef Py_ssize_t a = read_int(dim1, "diag_embed", "dim1"), b = read_int(dim2, "diag_embed", "dim2")
    cdef TensorBase tensor = twin(input)
    cdef Layout shape
    a, b = wrap_dim(a, tensor.rank + 1, "diag_embed"), wrap_dim(b, tensor.rank + 1, "diag_embed")
    if a == b:
        raise RuntimeError(f"diag_embed: dim1 and dim2 must differ; both are {a}")
    cdef Py_ssize_t length = tensor.sizes[wrap_dim(-1, tensor.rank, "diag_embed")]
    if magnitude(shift) < 0 or add_overflows(length, magnitude(shift), &side):
        raise RuntimeError(f"diag_embed: the size for an offset of {shift} overflows")
    read_layout(tensor, &shape)
    shape.rank -= 1
    insert_dim(&shape, min(a, b), side, 0, "diag_embed")
    insert_dim(&shape, max(a, b), side, 0, "diag_embed")
    result = new_zeroed(tensor.code, shape.rank, shape.sizes)
    assign_tensor(result.diagonal(shift, a, b), tensor, "diag_embed")
    return result


def diag(TensorBase input not None, diagonal=0, *, out=None):
    """A matrix with a vector on a diagonal, or a copy of a matrix's diagonal.

    >>> tt.diag(tt.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    >>> tt.diag(tt.tensor([[1, 2], [3, 4]]))
    tensor([1, 4])
    """
    if input.rank != 1 and input.rank != 2:
        raise RuntimeError(f"diag: expected 1 or 2 dims, got {input.rank}")
    check_same_dtype(input, out, "diag", "out")
    return deliver(diag_embed(input, diagonal) if input.rank == 1 else input.diagonal(diagonal).clone(), out, "diag")


cdef tuple split_evenly(TensorBase tensor, int least_rank, int dim, object given, object sections, object indices,
                        str op):
    if tensor.rank < least_rank:
        raise RuntimeError(f"{op}: expected at least {least_rank} dims, got {tensor.rank}")
    pieces = tensor.tensor_split(given, dim, sections=sections, indices=indices)
    if indices is None and not isinstance(given, (tuple, list)) and pieces[0].shape != pieces[len(pieces) - 1].shape:
        raise RuntimeError(f"{op}: dim {dim} of shape {tuple(tensor.shape)} does not divide into {len(pieces)} pieces")
    return pieces


def hsplit(TensorBase input not None, indices_or_sections=None, *, sections=None, indices=None):
    """`tensor_split` along dim 1, or a vector's only dim. A number of sections must divide the size.

    >>> tt.hsplit(tt.tensor([[1, 2, 3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """
    return split_evenly(input, 1, input.rank > 1, indices_or_sections, sections, indices, "hsplit")


def vsplit(TensorBase input not None, indices_or_sections=None, *, sections=None, indices=None):
    """`tensor_split` along dim 0 of a matrix or more. A number of sections must divide the size.

    >>> tt.vsplit(tt.tensor([[1, 2], [3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """
    return split_evenly(input, 2, 0, indices_or_sections, sections, indices, "vsplit")
