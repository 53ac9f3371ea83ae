"""Copies that repeat, mirror or rotate a tensor's elements."""

from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from tinytensor._core.annotations cimport Axes, Int, Ints, Operand
from tinytensor._core.dtype cimport type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport Layout, append_dim, count_elements, row_major_strides, sizes_of, wrap_dim
from tinytensor._core.tensor cimport (
    Tensor, data_of, describe_tensor, is_tensor, new_empty, new_vector, read_layout, view_with,
)
from tinytensor._engine.arguments cimport read_int, read_int_or_ints, read_ints, read_tensor, wrap_distinct_dims
from tinytensor._engine.copy cimport assign_tensor, copy_tensor, new_like, row_major_as
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.elements cimport (
    INT32, INT64, MAX_DIMS, NO_TYPE, Array, add_overflows, is_integral_type, item_size, multiply_overflows,
)
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._ops.indexing.gather cimport slices_at
from tinytensor._ops.joining.cat cimport join
from tinytensor._ops.views.dims cimport transposed
from tinytensor._ops.views.reshape cimport flattened, reshaped
from tinytensor._ops.views.slices cimport narrowed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.joining import shapes as meta

_, method, operation = decorators(shape=shapes.same_sizes(), any_dtype=True)


cdef enum:
    LONG_RUN = 8  # of repeats, which is filled in one go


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
