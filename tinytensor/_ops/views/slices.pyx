"""Views of part of a tensor, one at a time or as a tuple of pieces."""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from tinytensor._core.annotations cimport Int, Ints, SupportsIndex
from tinytensor._core.dtype cimport type_name
from tinytensor._core.shape cimport (
    Layout, append_dim, as_tuple, remove_dim, sizes_of, strides_of, wrap_dim, wrap_dim_or_scalar,
)
from tinytensor._core.tensor cimport bytes_needed, is_tensor, public_type, read_layout, shallow_copy, view_with
from tinytensor._core.tuples cimport check_fits
from tinytensor._engine.arguments cimport read_int, read_strided_layout
from tinytensor._interop.arrays cimport as_operand, is_ndarray
from tinytensor._kernels.elements cimport INT64, divide_up, is_integral_type

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

function, method, operation = decorators(shape=shapes.as_written, any_dtype=True, view="always")


cdef Tensor selected(Tensor tensor, int dim, Py_ssize_t index):
    cdef Layout layout
    read_layout(tensor, &layout)
    layout.offset += index * layout.strides[dim]
    remove_dim(&layout, dim)
    return view_with(tensor, &layout)


cdef Tensor narrowed(Tensor tensor, int dim, Py_ssize_t start, Py_ssize_t length):
    cdef Layout layout
    read_layout(tensor, &layout)
    layout.offset += start * layout.strides[dim]
    layout.sizes[dim] = length
    return view_with(tensor, &layout)


@cython.final
@cython.no_gc
@cython.binding(False)
cdef class RowIterator:
    cdef Tensor tensor
    cdef Py_ssize_t index, length

    def __iter__(self):
        return self

    def __next__(self):
        cdef Py_ssize_t index
        with cython.critical_section(self):
            index = self.index
            if index == self.length:
                raise StopIteration
            self.index += 1
        return selected(self.tensor, 0, index)

    def __length_hint__(self):
        return self.length - self.index


cdef object iterate(Tensor tensor):
    cdef RowIterator rows = RowIterator.__new__(RowIterator)
    if tensor.rank == 0:
        raise TypeError("cannot iterate over a 0-d tensor")
    rows.tensor, rows.length = shallow_copy(tensor), tensor.sizes[0]
    return rows


@operation(borrows=True)
def select(input: Tensor, dim: Int, index: Int) -> Tensor:
    """The slice at `index` along `dim`, as a view without that dim.

    >>> tt.select(tt.tensor([[1, 2], [3, 4]]), dim=1, index=0)
    tensor([1, 3])
    """
    dim = wrap_dim(dim, input.rank)
    cdef Py_ssize_t size = input.sizes[dim]
    if not -size <= index < size:
        raise IndexError(f"index {index} is out of range for dim {dim} of size {size}")
    return selected(input, dim, index + size if index < 0 else index)


@operation(borrows=True)
def narrow(input: Tensor, dim: Int, start: SupportsIndex, length: Int) -> Tensor:
    """A view of `length` slices along `dim`, from `start` on.

    >>> tt.narrow(tt.arange(6), 0, start=2, length=3)
    tensor([2, 3, 4])
    """
    if is_tensor(start) and ((<Tensor>start).count != 1 or not is_integral_type((<Tensor>start).typenum)):
        raise RuntimeError(f"start must be one integer; got {start.dtype} of shape {tuple(start.shape)}")
    cdef Py_ssize_t first = read_int(start, "start")
    dim = dim_to_cut(input, dim)
    cdef Py_ssize_t size = input.sizes[dim]
    if length >= 0 and not -size <= first <= size:
        raise IndexError(f"start {first} is out of range for dim {dim} of size {size}")
    first += size if first < 0 else 0
    if not 0 <= length <= size - first:
        raise RuntimeError(f"a length of {length} from {first} does not fit dim {dim} of size {size}")
    return narrowed(input, dim, first, length)


@operation(borrows=True)
def diagonal(input: Tensor, offset: Int = 0, dim1: Int = 0, dim2: Int = 1) -> Tensor:
    """A view of the diagonal of `dim1` and `dim2`, as a last dim. A positive `offset` lies above the main one.

    >>> x = tt.arange(9).view(3, 3)
    >>> tt.diagonal(x), tt.diagonal(x, offset=1)
    (tensor([0, 4, 8]), tensor([1, 5]))
    """
    cdef Layout layout
    dim1, dim2 = wrap_dim_or_scalar(dim1, input.rank), wrap_dim_or_scalar(dim2, input.rank)
    if dim1 == dim2:
        raise RuntimeError(f"dim1 and dim2 must differ; both are {dim1}")
    read_layout(input, &layout)
    cdef Py_ssize_t length = max(0, min(layout.sizes[dim1] + min(offset, 0), layout.sizes[dim2] - max(offset, 0)))
    if length:
        layout.offset += offset * layout.strides[dim2] if offset >= 0 else -offset * layout.strides[dim1]
    remove_dim(&layout, max(dim1, dim2))
    remove_dim(&layout, min(dim1, dim2))
    append_dim(&layout, length, input.strides[dim1] + input.strides[dim2])
    return view_with(input, &layout)


@method(borrows=True)
def unfold(self: Tensor, dimension: Int, size: Int, step: Int) -> Tensor:
    """A view of the windows of `size` slices along `dimension`, `step` apart. Each window is a last dim.

    >>> tt.arange(5).unfold(0, size=3, step=2)
    tensor([[0, 1, 2],
            [2, 3, 4]])
    """
    cdef Layout layout
    dimension = wrap_dim_or_scalar(dimension, self.rank)
    cdef Py_ssize_t length = self.sizes[dimension] if self.rank else 1
    if not 0 <= size <= length:
        raise RuntimeError(f"a window of {size} does not fit dim {dimension} of size {length}")
    if step <= 0:
        raise RuntimeError(f"step must be positive; got {step}")
    read_layout(self, &layout)
    append_dim(&layout, size, self.strides[dimension] if self.rank else 1)
    if self.rank:
        layout.sizes[dimension] = (length - size) // step + 1
        layout.strides[dimension] *= step
    return view_with(self, &layout)


@operation(inplace="header", borrows=True)
def as_strided(input: Tensor, size: Ints, stride: Ints, storage_offset: int | None = None) -> Tensor:
    """Any view that stays inside the storage. The offset counts from the storage's start.

    >>> tt.as_strided(tt.arange(4), (2, 3), (1, 1))
    tensor([[0, 1, 2],
            [1, 2, 3]])
    """
    cdef Layout layout
    read_strided_layout(&layout, size, stride)
    layout.offset = input.offset if storage_offset is None else storage_offset
    cdef Py_ssize_t needed = bytes_needed(&layout, input.typenum)
    if needed > len(input.storage.bytes):
        raise RuntimeError(
            f"sizes {as_tuple(sizes_of(&layout))}, strides {as_tuple(strides_of(&layout))} "
            f"and offset {layout.offset} need {needed} bytes, but the storage has {len(input.storage.bytes)}"
        )
    return view_with(input, &layout)


cdef int dim_to_cut(Tensor tensor, Py_ssize_t dim) except -1:
    if tensor.rank == 0:
        raise RuntimeError("a 0-d tensor has no dim to cut")
    return wrap_dim(dim, tensor.rank)


cdef tuple even_pieces(Tensor tensor, int dim, Py_ssize_t count, Py_ssize_t length, Py_ssize_t longer):
    """`count` pieces of `length`, the first `longer` of them one more, and the last cut short to fit."""
    cdef Py_ssize_t i, size, start = 0
    check_fits(count, public_type.tp_basicsize)
    pieces = PyTuple_New(count)
    for i in range(count):
        size = min(length + 1 if i < longer else length, tensor.sizes[dim] - start)
        piece = narrowed(tensor, dim, start, size)
        Py_INCREF(piece)
        PyTuple_SET_ITEM(pieces, i, piece)
        start += size
    return pieces


cdef tuple pieces_of_sizes(Tensor tensor, object sizes, Py_ssize_t dim):
    cdef Py_ssize_t size, start = 0
    cdef int at = dim_to_cut(tensor, dim)
    cdef list pieces = []
    if not isinstance(sizes, (tuple, list)):
        raise TypeError(f"the sizes must be a tuple or list of ints, not {type(sizes).__name__}")
    for item in sizes:
        size = read_int(item, "each size")
        if not 0 <= size <= tensor.sizes[at] - start:
            start = -1
            break
        pieces.append(narrowed(tensor, at, start, size))
        start += size
    if start != tensor.sizes[at]:
        raise RuntimeError(
            f"the sizes {sizes} must be non-negative and add up to {tensor.sizes[at]}, the size of dim {at}"
        )
    return tuple(pieces)


cdef tuple split_along(Tensor tensor, object size_or_sizes, Py_ssize_t dim):
    if isinstance(size_or_sizes, (tuple, list)):
        return pieces_of_sizes(tensor, size_or_sizes, dim)
    cdef Py_ssize_t length = read_int(size_or_sizes, "split_size")
    cdef int at = dim_to_cut(tensor, dim)
    if length < 0 or (length == 0 and tensor.sizes[at]):
        raise RuntimeError(f"cannot cut a dim of size {tensor.sizes[at]} into pieces of {length}")
    return even_pieces(tensor, at, divide_up(tensor.sizes[at], length) or 1, length, 0)


@function()
def split(tensor: Tensor, split_size_or_sections: Int | Ints, dim: Int = 0) -> tuple[Tensor, ...]:
    """Views along `dim`, all of one size (the last may be shorter) or of the sizes in a list.

    >>> tt.split(tt.arange(5), 2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    """
    return split_along(tensor, split_size_or_sections, dim)


@method(name="split")
def split_method(self: Tensor, split_size: Int | Ints, dim: Int = 0) -> tuple[Tensor, ...]:
    """Views along `dim`, all of one size (the last may be shorter) or of the sizes in a list.

    >>> tt.arange(5).split(2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    >>> tt.arange(5).split([1, 4])
    (tensor([0]), tensor([1, 2, 3, 4]))
    """
    return split_along(self, split_size, dim)


@operation()
def split_with_sizes(input: Tensor, split_sizes: Ints, dim: Int = 0) -> tuple[Tensor, ...]:
    """Views along `dim` of the given sizes.

    >>> tt.split_with_sizes(tt.arange(4), [1, 3])
    (tensor([0]), tensor([1, 2, 3]))
    """
    return pieces_of_sizes(input, split_sizes, dim)


@operation()
def chunk(input: Tensor, chunks: Int, dim: Int = 0) -> tuple[Tensor, ...]:
    """At most `chunks` views along `dim`, of one size but for the last.

    >>> tt.chunk(tt.arange(5), 2)
    (tensor([0, 1, 2]), tensor([3, 4]))
    """
    cdef int at = dim_to_cut(input, dim)
    if chunks <= 0:
        raise RuntimeError(f"chunks must be positive; got {chunks}")
    cdef Py_ssize_t length = divide_up(input.sizes[at], chunks)
    return even_pieces(input, at, divide_up(input.sizes[at], length) or chunks, length, 0)


@operation(synonyms=dict.fromkeys(["sections", "indices", "tensor_indices_or_sections"], "indices_or_sections"))
def tensor_split(input: Tensor, indices_or_sections: Int | Ints | Tensor, dim: Int = 0) -> tuple[Tensor, ...]:
    """Views along `dim`: a number of nearly equal ones, or those between the given indices.

    >>> tt.tensor_split(tt.arange(4), 3)
    (tensor([0, 1]), tensor([2]), tensor([3]))
    >>> tt.tensor_split(tt.arange(4), [1])
    (tensor([0]), tensor([1, 2, 3]))
    """
    cuts = as_operand(indices_or_sections, "indices") if is_ndarray(indices_or_sections) else indices_or_sections
    if is_tensor(cuts):
        if (<Tensor>cuts).typenum != INT64 or (<Tensor>cuts).rank > 1:
            raise RuntimeError(
                f"expected int64 indices in at most one dim, got {type_name((<Tensor>cuts).typenum)} "
                f"in {(<Tensor>cuts).rank}"
            )
        cuts = cuts.tolist()
    cdef int at = dim_to_cut(input, dim)
    cdef Py_ssize_t count, end, start = 0, size = input.sizes[at]
    if not isinstance(cuts, (tuple, list)):
        count = read_int(cuts, "sections")
        if count <= 0:
            raise RuntimeError(f"the number of sections must be positive; got {count}")
        return even_pieces(input, at, count, size // count, size % count)
    pieces = []
    for cut in (*cuts, size):
        end = read_int(cut, "each index")
        end = max(0, end + size) if end < 0 else min(end, size)
        pieces.append(narrowed(input, at, start, max(0, end - start)))
        start = end
    return tuple(pieces)


@operation()
def unbind(input: Tensor, dim: Int = 0) -> tuple[Tensor, ...]:
    """Every slice along `dim`, as views without that dim.

    >>> tt.unbind(tt.tensor([[1, 2], [3, 4]]), dim=1)
    (tensor([1, 3]), tensor([2, 4]))
    """
    cdef int at = wrap_dim(dim, input.rank)
    cdef Py_ssize_t i
    check_fits(input.sizes[at], public_type.tp_basicsize)
    slices = PyTuple_New(input.sizes[at])
    for i in range(input.sizes[at]):
        piece = selected(input, at, i)
        Py_INCREF(piece)
        PyTuple_SET_ITEM(slices, i, piece)
    return slices


cdef tuple split_evenly(Tensor tensor, int least_rank, int dim, object given):
    if tensor.rank < least_rank:
        raise RuntimeError(f"expected at least {least_rank} dims, got {tensor.rank}")
    pieces = tensor.tensor_split(given, dim)
    if not isinstance(given, (tuple, list)) and pieces[0].shape != pieces[len(pieces) - 1].shape:
        raise RuntimeError(f"dim {dim} of shape {tuple(tensor.shape)} does not divide into {len(pieces)} pieces")
    return pieces


@operation(synonyms=dict.fromkeys(["sections", "indices"], "indices_or_sections"))
def hsplit(input: Tensor, indices_or_sections: Int | Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 1, or a vector's only dim. A number of sections must divide the size.

    >>> tt.hsplit(tt.tensor([[1, 2, 3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """
    return split_evenly(input, 1, input.rank > 1, indices_or_sections)


@operation(synonyms=dict.fromkeys(["sections", "indices"], "indices_or_sections"))
def vsplit(input: Tensor, indices_or_sections: Int | Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 0 of a matrix or more. A number of sections must divide the size.

    >>> tt.vsplit(tt.tensor([[1, 2], [3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """
    return split_evenly(input, 2, 0, indices_or_sections)


@operation(synonyms=dict.fromkeys(["sections", "indices"], "indices_or_sections"))
def dsplit(input: Tensor, indices_or_sections: Int | Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 2. A number of sections must divide the size.

    >>> tt.dsplit(tt.tensor([[[1, 2]]]), 2)
    (tensor([[[1]]]), tensor([[[2]]]))
    """
    return split_evenly(input, 3, 2, indices_or_sections)
