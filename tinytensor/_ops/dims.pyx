"""Views that reorder, add, drop or stretch dims."""

from libc.stdint cimport uint64_t

from tinytensor._core.base cimport read_layout, take_over, twin, view_with
from tinytensor._core.shape cimport (
    Layout, append_dim, as_tuple, broadcast_into, insert_dim, make_size, same_sizes, swap_dims, wrap_dim,
    wrap_dim_or_scalar,
)
from tinytensor._engine.arguments cimport (
    dim_or_axis, read_dim, read_int, read_int_or_ints, read_ints, read_spread_ints, read_tensor,
    wrap_distinct_dims,
)
from tinytensor._kernels.elements cimport MAX_DIMS

from tinytensor._engine.variadic import variadic


cdef TensorBase transposed(TensorBase tensor, Py_ssize_t a, Py_ssize_t b, str op):
    cdef Layout layout
    a, b = wrap_dim_or_scalar(a, tensor.rank, op), wrap_dim_or_scalar(b, tensor.rank, op)
    read_layout(tensor, &layout)
    if a != b:
        swap_dims(&layout, a, b)
    return view_with(tensor, &layout)


cdef TensorBase in_order(TensorBase tensor, const Py_ssize_t* order):
    cdef Layout layout
    cdef int dim
    layout.rank, layout.offset = tensor.rank, tensor.offset
    for dim in range(tensor.rank):
        layout.sizes[dim], layout.strides[dim] = tensor.sizes[order[dim]], tensor.strides[order[dim]]
    return view_with(tensor, &layout)


cdef TensorBase with_dims_reversed(TensorBase tensor):
    cdef Layout layout
    cdef int dim
    read_layout(tensor, &layout)
    for dim in range(tensor.rank // 2):
        swap_dims(&layout, dim, tensor.rank - 1 - dim)
    return view_with(tensor, &layout)


cdef TensorBase permuted(TensorBase tensor, Py_ssize_t* order, int count):
    if count != tensor.rank:
        raise RuntimeError(f"permute: got {count} dims for a tensor that has {tensor.rank}")
    wrap_distinct_dims(order, count, count, "permute")
    return in_order(tensor, order)


cdef TensorBase unsqueezed(TensorBase tensor, Py_ssize_t dim):
    cdef Layout layout
    cdef int at = wrap_dim(dim, tensor.rank + 1, "unsqueeze")
    read_layout(tensor, &layout)
    insert_dim(&layout, at, 1, layout.sizes[at] * layout.strides[at] if at < layout.rank else 1, "unsqueeze")
    return view_with(tensor, &layout)


cdef TensorBase squeezed(TensorBase tensor, tuple given, object keyword):
    cdef Py_ssize_t dims[MAX_DIMS]
    cdef uint64_t chosen = ~<uint64_t>0
    cdef Layout layout
    cdef int dim, count
    if given or keyword is not None:
        if given:
            count = read_spread_ints(given, keyword, dims, "squeeze", "dim")
        else:
            count = read_int_or_ints(keyword, dims, "squeeze", "dim")
        wrap_distinct_dims(dims, count, tensor.rank, "squeeze")
        chosen = 0
        for dim in range(count):
            chosen |= <uint64_t>1 << dims[dim]
    layout.rank, layout.offset = 0, tensor.offset
    for dim in range(tensor.rank):
        if tensor.sizes[dim] != 1 or not chosen >> dim & 1:
            append_dim(&layout, tensor.sizes[dim], tensor.strides[dim], "squeeze")
    return view_with(tensor, &layout)


cdef TensorBase expanded(TensorBase tensor, const Py_ssize_t* sizes, int rank, str op):
    cdef Layout layout
    cdef Py_ssize_t size, stride = 0
    cdef int dim, added = rank - tensor.rank
    layout.rank, layout.offset = rank, tensor.offset
    if added < 0:
        raise RuntimeError(f"{op}: got {rank} sizes for a tensor that has {tensor.rank} dims")
    for dim in range(rank - 1, -1, -1):
        size = 1
        if dim >= added:
            size, stride = tensor.sizes[dim - added], tensor.strides[dim - added]
        elif tensor.rank:
            stride = layout.sizes[dim + 1] * layout.strides[dim + 1]
        if sizes[dim] != size and not (sizes[dim] == -1 and dim >= added):
            if size != 1 or sizes[dim] < 0:
                wanted = as_tuple(sizes, rank)
                raise RuntimeError(
                    f"{op}: cannot stretch shape {as_tuple(tensor.sizes, tensor.rank)} to {wanted} at dim {dim}; "
                    "only a size of 1 can change, and -1 keeps an existing size"
                )
            size, stride = sizes[dim], 0
        layout.sizes[dim], layout.strides[dim] = size, stride
    return view_with(tensor, &layout)


cdef inline TensorBase in_place(TensorBase tensor, TensorBase view):
    take_over(tensor, view)
    return tensor


def transpose(TensorBase input not None, dim0, dim1):
    """A view with two dims swapped.

    >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
    >>> x.shape, x.stride()
    (tinytensor.Size([3, 2]), (1, 3))
    """
    return transposed(input, read_int(dim0, "transpose", "dim0"), read_int(dim1, "transpose", "dim1"), "transpose")


def transpose_(TensorBase self not None, dim0, dim1):
    """Swap two dims in place.

    >>> x = tt.zeros(2, 3, 4)
    >>> _ = x.transpose_(0, 2)
    >>> x.shape
    tinytensor.Size([4, 3, 2])
    """
    return in_place(self, transpose(self, dim0, dim1))


def swapaxes(TensorBase input not None, axis0, axis1):
    """`transpose` by its NumPy name.

    >>> tt.swapaxes(tt.zeros(2, 3, 4), 0, 2).shape
    tinytensor.Size([4, 3, 2])
    """
    return transposed(input, read_int(axis0, "swapaxes", "axis0"), read_int(axis1, "swapaxes", "axis1"), "swapaxes")


def t(TensorBase input not None):
    """The transpose of a tensor of at most two dims, as a view.

    >>> tt.t(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 3],
            [2, 4]])
    """
    if input.rank > 2:
        raise RuntimeError(f"t: expected at most 2 dims, got {input.rank}; use transpose or permute")
    return with_dims_reversed(input)


def t_(TensorBase self not None):
    """Transpose a tensor of at most two dims in place.

    >>> x = tt.zeros(2, 3)
    >>> _ = x.t_()
    >>> x.shape
    tinytensor.Size([3, 2])
    """
    return in_place(self, t(self))


def permute(TensorBase input not None, dims):
    """A view with the dims in the given order.

    >>> tt.permute(tt.zeros(2, 3, 4), (2, 0, 1)).shape
    tinytensor.Size([4, 2, 3])
    """
    cdef Py_ssize_t order[MAX_DIMS]
    return permuted(input, order, read_ints(dims, order, "permute", "dims"))


@variadic
def permute_method(TensorBase self not None, tuple order not None, *, dims=None):
    """A view with the dims in the given order.

    >>> tt.zeros(2, 3, 4).permute(2, 0, 1).shape
    tinytensor.Size([4, 2, 3])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return permuted(self, values, read_spread_ints(order, dims, values, "permute", "dims"))


def movedim(TensorBase input not None, source, destination):
    """A view with the dims `source` moved to `destination`, and the others in their old order.

    >>> tt.movedim(tt.zeros(2, 3, 4), 0, -1).shape
    tinytensor.Size([3, 4, 2])
    """
    cdef Py_ssize_t sources[MAX_DIMS]
    cdef Py_ssize_t places[MAX_DIMS]
    cdef Py_ssize_t order[MAX_DIMS]
    cdef uint64_t moved = 0
    cdef int i, dim = 0, count = read_int_or_ints(source, sources, "movedim", "source")
    if isinstance(source, (tuple, list)) != isinstance(destination, (tuple, list)):
        raise TypeError("movedim: source and destination must both be ints, or both be sequences")
    if read_int_or_ints(destination, places, "movedim", "destination") != count:
        raise RuntimeError(f"movedim: source {source} and destination {destination} differ in length")
    wrap_distinct_dims(sources, count, input.rank, "movedim")
    wrap_distinct_dims(places, count, input.rank, "movedim")
    for i in range(input.rank):
        order[i] = -1
    for i in range(count):
        order[places[i]] = sources[i]
        moved |= <uint64_t>1 << sources[i]
    for i in range(input.rank):
        if order[i] < 0:
            while moved >> dim & 1:
                dim += 1
            order[i] = dim
            dim += 1
    return in_order(input, order)


def unsqueeze(TensorBase input not None, dim=None, *, axis=None):
    """A view with a new dim of size 1 at `dim`.

    >>> tt.unsqueeze(tt.zeros(2, 3), -1).shape
    tinytensor.Size([2, 3, 1])
    """
    return unsqueezed(input, read_dim(dim, axis, None, "unsqueeze"))


def unsqueeze_(TensorBase self not None, dim=None, *, axis=None):
    """Add a dim of size 1 at `dim`, in place.

    >>> x = tt.zeros(3)
    >>> _ = x.unsqueeze_(0)
    >>> x.shape
    tinytensor.Size([1, 3])
    """
    return in_place(self, unsqueezed(self, read_dim(dim, axis, None, "unsqueeze_")))


@variadic
def squeeze(TensorBase input not None, tuple dims not None, *, dim=None, axis=None):
    """A view without the dims of size 1: all of them, or those among `dim`.

    >>> x = tt.zeros(1, 3, 1)
    >>> tt.squeeze(x).shape, tt.squeeze(x, 0).shape
    (tinytensor.Size([3]), tinytensor.Size([3, 1]))
    """
    return squeezed(input, dims, dim_or_axis(dim, axis, None, "squeeze"))


@variadic
def squeeze_(TensorBase self not None, tuple dims not None, *, dim=None, axis=None):
    """Drop the dims of size 1 in place: all of them, or those among `dim`.

    >>> x = tt.zeros(1, 3, 1)
    >>> _ = x.squeeze_()
    >>> x.shape
    tinytensor.Size([3])
    """
    return in_place(self, squeezed(self, dims, dim_or_axis(dim, axis, None, "squeeze_")))


@variadic
def expand(TensorBase self not None, tuple sizes not None, *, size=None, implicit=False):
    """A view with dims of size 1 stretched, and new leading dims. -1 keeps a size.

    >>> x = tt.zeros(3, 1).expand(-1, 4)
    >>> x.shape, x.stride()
    (tinytensor.Size([3, 4]), (1, 0))
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return expanded(self, values, read_spread_ints(sizes, size, values, "expand", "size"), "expand")


def expand_as(TensorBase self not None, TensorBase other not None):
    """`expand` to the shape of `other`.

    >>> tt.tensor([7]).expand_as(tt.zeros(3))
    tensor([7, 7, 7])
    """
    return expanded(self, other.sizes, other.rank, "expand_as")


def broadcast_to(TensorBase input not None, size):
    """`expand` by its NumPy name.

    >>> tt.broadcast_to(tt.tensor([1, 2]), (2, 2))
    tensor([[1, 2],
            [1, 2]])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return expanded(input, values, read_ints(size, values, "broadcast_to", "size"), "broadcast_to")


@variadic
def broadcast_to_method(TensorBase self not None, tuple sizes not None, *, size=None):
    """`expand` by its NumPy name.

    >>> tt.tensor([1, 2]).broadcast_to(2, 2)
    tensor([[1, 2],
            [1, 2]])
    """
    return expand(self, *sizes, size=size)


def broadcast_shapes(*shapes):
    """The shape to which all of the given ones broadcast.

    >>> tt.broadcast_shapes((2, 1), (3,))
    tinytensor.Size([2, 3])
    """
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Layout common
    cdef int dim, rank
    common.rank = 0
    for shape in shapes:
        rank = read_int_or_ints(shape, sizes, "broadcast_shapes", "a shape")
        for dim in range(rank):
            if sizes[dim] < 0:
                raise ValueError(f"broadcast_shapes: a size cannot be negative; got {shape}")
        broadcast_into(&common, sizes, rank, "broadcast_shapes")
    return make_size(common.sizes, common.rank)


def broadcast_tensors(*tensors):
    """The tensors in their common shape: expanded views, or themselves where they have it already.

    >>> [x.shape for x in tt.broadcast_tensors(tt.ones(2, 1), tt.ones(3))]
    [tinytensor.Size([2, 3]), tinytensor.Size([2, 3])]
    """
    cdef TensorBase tensor
    cdef Layout common
    common.rank = 0
    for item in tensors:
        tensor = read_tensor(item, "broadcast_tensors", "each argument")
        broadcast_into(&common, tensor.sizes, tensor.rank, "broadcast_tensors")
    return tuple([
        tensor if same_sizes(tensor.sizes, tensor.rank, common.sizes, common.rank)
        else expanded(tensor, common.sizes, common.rank, "broadcast_tensors")
        for tensor in tensors
    ])


def detach(TensorBase input not None):
    """A view of the whole tensor. There is no autograd graph to leave.

    >>> x = tt.zeros(2)
    >>> tt.detach(x)[0] = 9
    >>> x
    tensor([9., 0.])
    """
    return twin(input)
