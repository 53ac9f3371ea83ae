"""Views of part of a tensor, one at a time or as a tuple of pieces."""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from tinytensor._core.base cimport bytes_needed, is_tensor, read_layout, twin, view_with
from tinytensor._core.dtype cimport code_name
from tinytensor._core.shape cimport Layout, append_dim, as_tuple, remove_dim, wrap_dim, wrap_dim_or_scalar
from tinytensor._engine.arguments cimport read_dim, read_int, read_strided_layout
from tinytensor._kernels.elements cimport INT64, divide_up


cdef TensorBase selected(TensorBase tensor, int dim, Py_ssize_t index):
    cdef Layout layout
    read_layout(tensor, &layout)
    layout.offset += index * layout.strides[dim]
    remove_dim(&layout, dim)
    return view_with(tensor, &layout)


cdef TensorBase narrowed(TensorBase tensor, int dim, Py_ssize_t start, Py_ssize_t length):
    cdef Layout layout
    read_layout(tensor, &layout)
    layout.offset += start * layout.strides[dim]
    layout.sizes[dim] = length
    return view_with(tensor, &layout)


@cython.final
@cython.no_gc
@cython.binding(False)
cdef class RowIterator:
    cdef TensorBase tensor
    cdef Py_ssize_t index, length

    def __iter__(self):
        return self

    def __next__(self):
        if self.index >= self.length:
            raise StopIteration
        self.index += 1
        return selected(self.tensor, 0, self.index - 1)

    def __length_hint__(self):
        return self.length - self.index


cdef object iterate(TensorBase tensor):
    cdef RowIterator rows = RowIterator.__new__(RowIterator)
    if tensor.rank == 0:
        raise TypeError("cannot iterate over a 0-d tensor")
    rows.tensor, rows.length = twin(tensor), tensor.sizes[0]
    return rows


def select(TensorBase input not None, dim=None, index=None, *, axis=None):
    """The slice at `index` along `dim`, as a view without that dim.

    >>> tt.select(tt.tensor([[1, 2], [3, 4]]), dim=1, index=0)
    tensor([1, 3])
    """
    cdef Py_ssize_t at = read_dim(dim, axis, None, "select"), position = read_int(index, "select", "index")
    at = wrap_dim(at, input.rank, "select")
    cdef Py_ssize_t size = input.sizes[at]
    if not -size <= position < size:
        raise IndexError(f"select: index {position} is out of range for dim {at} of size {size}")
    return selected(input, at, position + size if position < 0 else position)


def narrow(TensorBase input not None, dim=None, start=None, length=None, *, axis=None):
    """A view of `length` slices along `dim`, from `start` on.

    >>> tt.narrow(tt.arange(6), 0, start=2, length=3)
    tensor([2, 3, 4])
    """
    cdef Py_ssize_t at = read_dim(dim, axis, None, "narrow")
    cdef Py_ssize_t first = read_int(start, "narrow", "start"), count = read_int(length, "narrow", "length")
    at = dim_to_cut(input, at, "narrow")
    cdef Py_ssize_t size = input.sizes[at]
    if count >= 0 and not -size <= first <= size:
        raise IndexError(f"narrow: start {first} is out of range for dim {at} of size {size}")
    first += size if first < 0 else 0
    if not 0 <= count <= size - first:
        raise RuntimeError(f"narrow: a length of {count} from {first} does not fit dim {at} of size {size}")
    return narrowed(input, at, first, count)


def diagonal(TensorBase input not None, offset=0, dim1=0, dim2=1):
    """A view of the diagonal of `dim1` and `dim2`, as a last dim. A positive `offset` lies above the main one.

    >>> x = tt.arange(9).view(3, 3)
    >>> tt.diagonal(x), tt.diagonal(x, offset=1)
    (tensor([0, 4, 8]), tensor([1, 5]))
    """
    cdef Py_ssize_t shift = read_int(offset, "diagonal", "offset")
    cdef Py_ssize_t a = read_int(dim1, "diagonal", "dim1"), b = read_int(dim2, "diagonal", "dim2")
    cdef Layout layout
    a, b = wrap_dim_or_scalar(a, input.rank, "diagonal"), wrap_dim_or_scalar(b, input.rank, "diagonal")
    if a == b:
        raise RuntimeError(f"diagonal: dim1 and dim2 must differ; both are {a}")
    read_layout(input, &layout)
    cdef Py_ssize_t length = max(0, min(layout.sizes[a] + min(shift, 0), layout.sizes[b] - max(shift, 0)))
    if length:
        layout.offset += shift * layout.strides[b] if shift >= 0 else -shift * layout.strides[a]
    remove_dim(&layout, max(a, b))
    remove_dim(&layout, min(a, b))
    append_dim(&layout, length, input.strides[a] + input.strides[b], "diagonal")
    return view_with(input, &layout)


def unfold(TensorBase self not None, dimension, size, step):
    """A view of the windows of `size` slices along `dimension`, `step` apart. Each window is a last dim.

    >>> tt.arange(5).unfold(0, size=3, step=2)
    tensor([[0, 1, 2],
            [2, 3, 4]])
    """
    cdef Py_ssize_t at = read_int(dimension, "unfold", "dimension")
    cdef Py_ssize_t width = read_int(size, "unfold", "size"), hop = read_int(step, "unfold", "step")
    cdef Layout layout
    at = wrap_dim_or_scalar(at, self.rank, "unfold")
    cdef Py_ssize_t length = self.sizes[at] if self.rank else 1
    if not 0 <= width <= length:
        raise RuntimeError(f"unfold: a window of {width} does not fit dim {at} of size {length}")
    if hop <= 0:
        raise RuntimeError(f"unfold: step must be positive; got {hop}")
    read_layout(self, &layout)
    append_dim(&layout, width, self.strides[at] if self.rank else 1, "unfold")
    if self.rank:
        layout.sizes[at] = (length - width) // hop + 1
        layout.strides[at] *= hop
    return view_with(self, &layout)


def as_strided(TensorBase input not None, size, stride, storage_offset=None):
    """Any view that stays inside the storage. The offset counts from the storage's start.

    >>> tt.as_strided(tt.arange(4), (2, 3), (1, 1))
    tensor([[0, 1, 2],
            [1, 2, 3]])
    """
    cdef Layout layout
    read_strided_layout(&layout, size, stride, "as_strided")
    layout.offset = input.offset if storage_offset is None else read_int(storage_offset, "as_strided", "the offset")
    cdef Py_ssize_t needed = bytes_needed(&layout, input.code, "as_strided")
    if needed > input.storage.length:
        raise RuntimeError(
            f"as_strided: sizes {as_tuple(layout.sizes, layout.rank)}, strides {as_tuple(layout.strides, layout.rank)} "
            f"and offset {layout.offset} need {needed} bytes, but the storage has {input.storage.length}"
        )
    return view_with(input, &layout)


cdef int dim_to_cut(TensorBase tensor, Py_ssize_t dim, str op) except -1:
    if tensor.rank == 0:
        raise RuntimeError(f"{op}: a 0-d tensor has no dim to cut")
    return wrap_dim(dim, tensor.rank, op)


cdef tuple even_pieces(TensorBase source, int dim, Py_ssize_t count, Py_ssize_t length, Py_ssize_t longer):
    """`count` pieces of `length`, the first `longer` of them one more, and the last cut short to fit."""
    cdef TensorBase tensor = twin(source)
    cdef Py_ssize_t i, size, start = 0
    pieces = PyTuple_New(count)
    for i in range(count):
        size = min(length + (i < longer), tensor.sizes[dim] - start)
        piece = narrowed(tensor, dim, start, size)
        Py_INCREF(piece)
        PyTuple_SET_ITEM(pieces, i, piece)
        start += size
    return pieces


cdef tuple pieces_of_sizes(TensorBase source, object sizes, Py_ssize_t dim, str op):
    cdef TensorBase tensor = twin(source)
    cdef Py_ssize_t size, start = 0
    cdef int at = dim_to_cut(tensor, dim, op)
    cdef list pieces = []
    if not isinstance(sizes, (tuple, list)):
        raise TypeError(f"{op}: the sizes must be a tuple or list of ints, not {type(sizes).__name__}")
    for item in sizes:
        size = read_int(item, op, "each size")
        if not 0 <= size <= tensor.sizes[at] - start:
            start = -1
            break
        pieces.append(narrowed(tensor, at, start, size))
        start += size
    if start != tensor.sizes[at]:
        raise RuntimeError(
            f"{op}: the sizes {sizes} must be non-negative and add up to {tensor.sizes[at]}, the size of dim {at}"
        )
    return tuple(pieces)


cdef tuple split_along(TensorBase tensor, object size_or_sizes, Py_ssize_t dim):
    if isinstance(size_or_sizes, (tuple, list)):
        return pieces_of_sizes(tensor, size_or_sizes, dim, "split")
    cdef Py_ssize_t length = read_int(size_or_sizes, "split", "split_size")
    cdef int at = dim_to_cut(tensor, dim, "split")
    if length < 0 or (length == 0 and tensor.sizes[at]):
        raise RuntimeError(f"split: cannot cut a dim of size {tensor.sizes[at]} into pieces of {length}")
    return even_pieces(tensor, at, divide_up(tensor.sizes[at], length) or 1, length, 0)


def split(TensorBase tensor not None, split_size_or_sections, dim=0, *, axis=None):
    """Views along `dim`, all of one size (the last may be shorter) or of the sizes in a list.

    >>> tt.split(tt.arange(5), 2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    """
    return split_along(tensor, split_size_or_sections, read_dim(dim, axis, 0, "split"))


def split_method(TensorBase self not None, split_size, dim=0, *, axis=None):
    """Views along `dim`, all of one size (the last may be shorter) or of the sizes in a list.

    >>> tt.arange(5).split(2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    >>> tt.arange(5).split([1, 4])
    (tensor([0]), tensor([1, 2, 3, 4]))
    """
    return split_along(self, split_size, read_dim(dim, axis, 0, "split"))


def split_with_sizes(TensorBase input not None, split_sizes, dim=0, *, axis=None):
    """Views along `dim` of the given sizes.

    >>> tt.split_with_sizes(tt.arange(4), [1, 3])
    (tensor([0]), tensor([1, 2, 3]))
    """
    return pieces_of_sizes(input, split_sizes, read_dim(dim, axis, 0, "split_with_sizes"), "split_with_sizes")


def chunk(TensorBase input not None, chunks, dim=0, *, axis=None):
    """At most `chunks` views along `dim`, of one size but for the last.

    >>> tt.chunk(tt.arange(5), 2)
    (tensor([0, 1, 2]), tensor([3, 4]))
    """
    cdef Py_ssize_t count = read_int(chunks, "chunk", "chunks")
    cdef int at = dim_to_cut(input, read_dim(dim, axis, 0, "chunk"), "chunk")
    if count <= 0:
        raise RuntimeError(f"chunk: chunks must be positive; got {count}")
    cdef Py_ssize_t length = divide_up(input.sizes[at], count)
    return even_pieces(input, at, divide_up(input.sizes[at], length) or count, length, 0)


def tensor_split(TensorBase input not None, indices_or_sections=None, dim=0, *, sections=None, indices=None,
                 tensor_indices_or_sections=None, axis=None):
    """Views along `dim`: a number of nearly equal ones, or those between the given indices.

    >>> tt.tensor_split(tt.arange(4), 3)
    (tensor([0, 1]), tensor([2]), tensor([3]))
    >>> tt.tensor_split(tt.arange(4), [1])
    (tensor([0]), tensor([1, 2, 3]))
    """
    given = [
        value for value in (indices_or_sections, sections, indices, tensor_indices_or_sections) if value is not None
    ]
    if len(given) != 1:
        raise TypeError("tensor_split: expected one number of sections, or one sequence of indices")
    cuts = given[0]
    if is_tensor(cuts):
        if (<TensorBase>cuts).code != INT64 or (<TensorBase>cuts).rank > 1:
            raise RuntimeError(
                f"tensor_split: expected int64 indices in at most one dim, got {code_name((<TensorBase>cuts).code)} "
                f"in {(<TensorBase>cuts).rank}"
            )
        cuts = cuts.tolist()
    cdef TensorBase tensor = twin(input)
    cdef int at = dim_to_cut(tensor, read_dim(dim, axis, 0, "tensor_split"), "tensor_split")
    cdef Py_ssize_t count, end, start = 0, size = tensor.sizes[at]
    if not isinstance(cuts, (tuple, list)):
        count = read_int(cuts, "tensor_split", "sections")
        if count <= 0:
            raise RuntimeError(f"tensor_split: the number of sections must be positive; got {count}")
        return even_pieces(tensor, at, count, size // count, size % count)
    pieces = []
    for cut in (*cuts, size):
        end = read_int(cut, "tensor_split", "each index")
        end = max(0, end + size) if end < 0 else min(end, size)
        pieces.append(narrowed(tensor, at, start, max(0, end - start)))
        start = end
    return tuple(pieces)


def unbind(TensorBase input not None, dim=0, *, axis=None):
    """Every slice along `dim`, as views without that dim.

    >>> tt.unbind(tt.tensor([[1, 2], [3, 4]]), dim=1)
    (tensor([1, 3]), tensor([2, 4]))
    """
    cdef TensorBase tensor = twin(input)
    cdef int at = wrap_dim(read_dim(dim, axis, 0, "unbind"), tensor.rank, "unbind")
    cdef Py_ssize_t i
    slices = PyTuple_New(tensor.sizes[at])
    for i in range(tensor.sizes[at]):
        piece = selected(tensor, at, i)
        Py_INCREF(piece)
        PyTuple_SET_ITEM(slices, i, piece)
    return slices
