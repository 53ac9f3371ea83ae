"""Views that reorder, add, drop or stretch dims."""

from libc.stdint cimport uint64_t

from tinytensor._core.annotations cimport Axes, Int, Ints, Size
from tinytensor._core.shape cimport (
    Layout, append_dim, as_tuple, broadcast_into, insert_dim, make_size, same_sizes, sizes_of, swap_dims, wrap_dim,
    wrap_dim_or_scalar,
)
from tinytensor._core.tensor cimport read_layout, shallow_copy, view_with
from tinytensor._engine.arguments cimport read_int_or_ints, read_ints, wrap_distinct_dims
from tinytensor._interop.arrays cimport as_operand
from tinytensor._kernels.elements cimport MAX_DIMS
from tinytensor._kernels.memoryviews cimport dims_at

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

function, method, operation = decorators(shape=shapes.as_written, any_dtype=True, view="always")


cdef Tensor transposed(Tensor tensor, Py_ssize_t a, Py_ssize_t b):
    cdef Layout layout
    a, b = wrap_dim_or_scalar(a, tensor.rank), wrap_dim_or_scalar(b, tensor.rank)
    read_layout(tensor, &layout)
    if a != b:
        swap_dims(&layout, a, b)
    return view_with(tensor, &layout)


cdef Tensor in_order(Tensor tensor, const Py_ssize_t* order):
    cdef Layout layout
    cdef int dim
    layout.rank, layout.offset = tensor.rank, tensor.offset
    for dim in range(tensor.rank):
        layout.sizes[dim], layout.strides[dim] = tensor.sizes[order[dim]], tensor.strides[order[dim]]
    return view_with(tensor, &layout)


cdef Tensor with_dims_reversed(Tensor tensor):
    cdef Layout layout
    cdef int dim
    read_layout(tensor, &layout)
    for dim in range(tensor.rank // 2):
        swap_dims(&layout, dim, tensor.rank - 1 - dim)
    return view_with(tensor, &layout)


cdef Tensor permuted(Tensor tensor, Py_ssize_t* order, int count):
    if count != tensor.rank:
        raise RuntimeError(f"got {count} dims for a tensor that has {tensor.rank}")
    wrap_distinct_dims(order, count, count)
    return in_order(tensor, order)


cdef Tensor unsqueezed(Tensor tensor, Py_ssize_t dim):
    cdef Layout layout
    cdef int at = wrap_dim(dim, tensor.rank + 1)
    read_layout(tensor, &layout)
    insert_dim(&layout, at, 1, layout.sizes[at] * layout.strides[at] if at < layout.rank else 1)
    return view_with(tensor, &layout)


cdef Tensor expanded(Tensor tensor, Dims sizes):
    cdef Layout layout
    cdef Py_ssize_t size, stride = 0
    cdef int dim, rank = len(sizes), added = rank - tensor.rank
    layout.rank, layout.offset = rank, tensor.offset
    if added < 0:
        raise RuntimeError(f"got {rank} sizes for a tensor that has {tensor.rank} dims")
    for dim in range(rank - 1, -1, -1):
        size = 1
        if dim >= added:
            size, stride = tensor.sizes[dim - added], tensor.strides[dim - added]
        elif tensor.rank:
            stride = layout.sizes[dim + 1] * layout.strides[dim + 1]
        if sizes[dim] != size and not (sizes[dim] == -1 and dim >= added):
            if size != 1 or sizes[dim] < 0:
                wanted = as_tuple(sizes)
                raise RuntimeError(
                    f"cannot stretch shape {as_tuple(tensor.sizes)} to {wanted} at dim {dim}; "
                    "only a size of 1 can change, and -1 keeps an existing size"
                )
            size, stride = sizes[dim], 0
        layout.sizes[dim], layout.strides[dim] = size, stride
    return view_with(tensor, &layout)


@operation(aliases=["swapdims"], inplace="header", borrows=True)
def transpose(input: Tensor, dim0: Int, dim1: Int) -> Tensor:
    """A view with two dims swapped.

    >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
    >>> x.shape, x.stride()
    (tinytensor.Size([3, 2]), (1, 3))
    """
    return transposed(input, dim0, dim1)


@operation(inplace="header", borrows=True)
def swapaxes(input: Tensor, axis0: Int, axis1: Int) -> Tensor:
    """`transpose` by its NumPy name.

    >>> tt.swapaxes(tt.zeros(2, 3, 4), 0, 2).shape
    tinytensor.Size([4, 3, 2])
    """
    return transposed(input, axis0, axis1)


@operation(inplace="header", borrows=True)
def t(input: Tensor) -> Tensor:
    """The transpose of a tensor of at most two dims, as a view.

    >>> tt.t(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 3],
            [2, 4]])
    """
    if input.rank > 2:
        raise RuntimeError(f"expected at most 2 dims, got {input.rank}; use transpose or permute")
    return with_dims_reversed(input)


@function(borrows=True)
def permute(input: Tensor, dims: Ints) -> Tensor:
    """A view with the dims in the given order.

    >>> tt.permute(tt.zeros(2, 3, 4), (2, 0, 1)).shape
    tinytensor.Size([4, 2, 3])
    """
    cdef Py_ssize_t order[MAX_DIMS]
    return permuted(input, order, read_ints(dims, order, "dims"))


@method(name="permute", spread="dims", borrows=True)
def permute_method(self: Tensor, dims: Ints) -> Tensor:
    """A view with the dims in the given order.

    >>> tt.zeros(2, 3, 4).permute(2, 0, 1).shape
    tinytensor.Size([4, 2, 3])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return permuted(self, values, read_ints(dims, values, "dims"))


@operation(aliases=["moveaxis"], borrows=True)
def movedim(input: Tensor, source: Int | Ints, destination: Int | Ints) -> Tensor:
    """A view with the dims `source` moved to `destination`, and the others in their old order.

    >>> tt.movedim(tt.zeros(2, 3, 4), 0, -1).shape
    tinytensor.Size([3, 4, 2])
    """
    cdef Py_ssize_t sources[MAX_DIMS]
    cdef Py_ssize_t places[MAX_DIMS]
    cdef Py_ssize_t order[MAX_DIMS]
    cdef uint64_t moved = 0
    cdef int i, dim = 0, count = read_int_or_ints(source, sources, "source")
    if isinstance(source, (tuple, list)) != isinstance(destination, (tuple, list)):
        raise TypeError("source and destination must both be ints, or both be sequences")
    if read_int_or_ints(destination, places, "destination") != count:
        raise RuntimeError(f"source {source} and destination {destination} differ in length")
    wrap_distinct_dims(sources, count, input.rank)
    wrap_distinct_dims(places, count, input.rank)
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


@operation(inplace="header", borrows=True)
def unsqueeze(input: Tensor, dim: Int) -> Tensor:
    """A view with a new dim of size 1 at `dim`.

    >>> tt.unsqueeze(tt.zeros(2, 3), -1).shape
    tinytensor.Size([2, 3, 1])
    """
    return unsqueezed(input, dim)


@operation(inplace="header", spread="dim", borrows=True)
def squeeze(input: Tensor, dim: Axes = None) -> Tensor:
    """A view without the dims of size 1: all of them, or those among `dim`.

    >>> x = tt.zeros(1, 3, 1)
    >>> tt.squeeze(x).shape, tt.squeeze(x, 0).shape
    (tinytensor.Size([3]), tinytensor.Size([3, 1]))
    """
    cdef Py_ssize_t dims[MAX_DIMS]
    cdef uint64_t chosen = ~<uint64_t>0
    cdef Layout layout
    cdef int i, count
    if dim is not None:
        count = read_int_or_ints(dim, dims, "dim")
        wrap_distinct_dims(dims, count, input.rank)
        chosen = 0
        for i in range(count):
            chosen |= <uint64_t>1 << dims[i]
    layout.rank, layout.offset = 0, input.offset
    for i in range(input.rank):
        if input.sizes[i] != 1 or not chosen >> i & 1:
            append_dim(&layout, input.sizes[i], input.strides[i])
    return view_with(input, &layout)


@method(spread="size", borrows=True)
def expand(self: Tensor, size: Ints, *, implicit: bool = False) -> Tensor:
    """A view with dims of size 1 stretched, and new leading dims. -1 keeps a size.

    >>> x = tt.zeros(3, 1).expand(-1, 4)
    >>> x.shape, x.stride()
    (tinytensor.Size([3, 4]), (1, 0))
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return expanded(self, dims_at(values, read_ints(size, values, "size")))


@method(borrows=True)
def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """`expand` to the shape of `other`.

    >>> tt.tensor([7]).expand_as(tt.zeros(3))
    tensor([7, 7, 7])
    """
    return expanded(self, other.sizes)


@function(borrows=True)
def broadcast_to(input: Tensor, size: Ints) -> Tensor:
    """`expand` by its NumPy name.

    >>> tt.broadcast_to(tt.tensor([1, 2]), (2, 2))
    tensor([[1, 2],
            [1, 2]])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return expanded(input, dims_at(values, read_ints(size, values, "size")))


@method(name="broadcast_to", spread="size", borrows=True)
def broadcast_to_method(self: Tensor, size: Ints) -> Tensor:
    """`expand` by its NumPy name.

    >>> tt.tensor([1, 2]).broadcast_to(2, 2)
    tensor([[1, 2],
            [1, 2]])
    """
    return expand(self, size)


@function(borrows=True, view=None)
def broadcast_shapes(*shapes: Int | Ints) -> Size:
    """The shape to which all of the given ones broadcast.

    >>> tt.broadcast_shapes((2, 1), (3,))
    tinytensor.Size([2, 3])
    """
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Layout common
    cdef int dim, rank
    common.rank = 0
    for shape in shapes:
        rank = read_int_or_ints(shape, sizes, "a shape")
        for dim in range(rank):
            if sizes[dim] < 0:
                raise ValueError(f"a size cannot be negative; got {shape}")
        broadcast_into(&common, dims_at(sizes, rank))
    return make_size(sizes_of(&common))


@function(borrows=True)
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """The tensors in their common shape: expanded views, or themselves where they have it already.

    >>> [x.shape for x in tt.broadcast_tensors(tt.ones(2, 1), tt.ones(3))]
    [tinytensor.Size([2, 3]), tinytensor.Size([2, 3])]
    """
    cdef Tensor tensor
    cdef Layout common
    common.rank = 0
    items = [as_operand(item, "each argument") for item in tensors]
    for tensor in items:
        broadcast_into(&common, tensor.sizes)
    return tuple([
        tensor if same_sizes(tensor.sizes, sizes_of(&common))
        else expanded(tensor, sizes_of(&common))
        for tensor in items
    ])


@operation(borrows=True, aten=["detach", "alias"])
def detach(input: Tensor) -> Tensor:
    """A view of the whole tensor. There is no autograd graph to leave.

    >>> x = tt.zeros(2)
    >>> tt.detach(x)[0] = 9
    >>> x
    tensor([9., 0.])
    """
    return shallow_copy(input)
