"""The same elements in another shape, or the same bytes as another dtype."""

from cpython.object cimport PyObject

from tinytensor._core.annotations cimport DType, Int, Ints
from tinytensor._core.dtype cimport is_dtype, read_dtype, type_name
from tinytensor._core.shape cimport (
    append_dim, as_tuple, insert_dim, remove_dim, row_major_strides, same_sizes, sizes_of, strides_of,
    wrap_dim_or_scalar,
)
from tinytensor._core.sparse cimport is_sparse
from tinytensor._core.tensor cimport new_view, public_type, read_layout, shallow_copy, thawed, view_with
from tinytensor._engine.arguments cimport is_short_int, read_ints, short_int
from tinytensor._dispatch.call cimport add_short_cut
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.copy cimport copy_tensor, row_major_as
from tinytensor._kernels.elements cimport (
    COMPLEX64, COMPLEX128, FLOAT32, FLOAT64, MAX_DIMS, NO_TYPE, alignment, is_complex_type, item_size,
    multiply_overflows, real_type,
)
from tinytensor._kernels.memoryviews cimport Dims, dims_at, start_of

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import OPERATIONS, decorators

function, method, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


cdef enum:
    VIEWABLE = -1


cdef inline int infer_size(Py_ssize_t[::1] sizes, Py_ssize_t count) except -1:
    """Replace a -1 by what makes `count` elements, and check that the sizes make that many."""
    cdef Py_ssize_t dim, known = 1, unknown = -1
    cdef bint invalid = False
    for dim in range(len(sizes)):
        if sizes[dim] >= 0:
            invalid |= multiply_overflows(known, sizes[dim], &known)
        elif sizes[dim] == -1 and unknown < 0:
            unknown = dim
        else:
            invalid = True
    if invalid or (known != count if unknown < 0 else known == 0 or count % known != 0):
        refuse_sizes(as_tuple(sizes), count)
    if unknown >= 0:
        sizes[unknown] = count // known
    return 0


cdef int refuse_sizes(tuple sizes, Py_ssize_t count) except -1:
    if sizes.count(-1) > 1 or min(sizes, default=0) < -1:
        raise RuntimeError(f"shape {sizes} may have one -1, and no other negative size")
    if count == 0 and -1 in sizes and 0 in sizes:
        raise RuntimeError(f"the -1 in shape {sizes} could be any size, as another is 0")
    raise RuntimeError(f"shape {sizes} does not fit {count} elements")


cdef int find_strides(Dims sizes, Dims strides, Dims new_sizes, Py_ssize_t[::1] new_strides) noexcept nogil:
    """Strides that show a non-empty tensor in new sizes.

    The old dims fall into evenly strided runs, and the new dims must divide into the same runs.
    Returns VIEWABLE, or the first dim of a run that a new dim would have to reach beyond.
    """
    cdef Py_ssize_t run, covered, stride
    cdef int dim = len(sizes) - 1, new_dim = len(new_sizes) - 1
    while dim >= 0:
        run, stride = sizes[dim], strides[dim]
        while dim > 0 and (sizes[dim - 1] == 1 or strides[dim - 1] == run * stride):
            dim -= 1
            run *= sizes[dim]
        covered = 1
        while new_dim >= 0 and (covered < run or new_sizes[new_dim] == 1):
            new_strides[new_dim] = covered * stride
            covered *= new_sizes[new_dim]
            new_dim -= 1
        if covered != run:
            return dim
        dim -= 1
    return VIEWABLE


cdef inline int plan_view(Tensor tensor, Layout* layout) except -2:
    """Complete a layout of which only the sizes are given. Returns what `find_strides` does."""
    infer_size(sizes_of(layout), tensor.count)
    layout.offset = tensor.offset
    if tensor.count and tensor.rank and not (tensor.row_major and tensor.strides[tensor.rank - 1] == 1):
        return find_strides(tensor.sizes, tensor.strides, sizes_of(layout), strides_of(layout))
    if tensor.count == 0 and same_sizes(sizes_of(layout), tensor.sizes):
        read_layout(tensor, layout)
    else:
        row_major_strides(sizes_of(layout), strides_of(layout))
    return VIEWABLE


cdef inline Tensor viewed(Tensor tensor, Layout* layout):
    cdef int obstacle = plan_view(tensor, layout)
    if obstacle != VIEWABLE:
        refuse_view(tensor, layout, obstacle)
    return view_with(tensor, layout)


cdef int refuse_view(Tensor tensor, const Layout* wanted, int inner) except -1:
    """`inner` is the first dim of a run that cannot merge with the dim before it."""
    cdef int outer = inner - 1
    tensor = shallow_copy(tensor)
    while inner < tensor.rank - 1 and tensor.sizes[inner] == 1:
        inner += 1
    raise RuntimeError(
        f"cannot view shape {as_tuple(tensor.sizes)} with strides {as_tuple(tensor.strides)} as "
        f"{as_tuple(sizes_of(wanted))}, because dims {outer} and {inner} cannot merge; "
        "use reshape, which copies when it must"
    )


cdef Tensor reshaped(Tensor tensor, Layout* layout):
    if plan_view(tensor, layout) == VIEWABLE:
        return view_with(tensor, layout)
    row_major_strides(sizes_of(layout), strides_of(layout))
    layout.offset = 0
    return view_with(copy_tensor(tensor, tensor.typenum, True), layout)


cdef Tensor flattened(Tensor tensor):
    cdef Layout layout
    layout.rank, layout.sizes[0] = 1, tensor.count
    return reshaped(tensor, &layout)


cdef Tensor reinterpreted(Tensor tensor, Layout* layout, int typenum):
    """The bytes of a layout on the tensor's storage as another dtype; the last dim absorbs the change."""
    cdef Py_ssize_t old_width = item_size(tensor.typenum), width = item_size(typenum)
    cdef Py_ssize_t* value
    cdef int i, last = layout.rank - 1
    problem = None
    if old_width != width and (layout.rank == 0 or layout.strides[last] != 1):
        problem = "the last dim must have stride 1"
    elif old_width != width:
        for i in range(layout.rank + 1):
            value = &layout.offset if i > last else &layout.sizes[last] if i == last else &layout.strides[i]
            if multiply_overflows(value[0], old_width, value) or value[0] % width:
                problem = f"the last size, the other strides and the offset must be whole {type_name(typenum)} elements"
            value[0] //= width
    if problem is None and len(tensor.storage.bytes) and <size_t>start_of(tensor.storage.bytes) % alignment(typenum):
        problem = "the borrowed memory is not aligned for it"
    if problem is not None:
        raise RuntimeError(f"cannot view {type_name(tensor.typenum)} as {type_name(typenum)}: {problem}")
    return new_view(tensor.storage, typenum, sizes_of(layout), strides_of(layout), layout.offset)


@method(spread="size", overloads=["(self: Tensor, *shape: Int | Ints, size: Ints | None = None) -> Tensor",
                                  "(self: Tensor, *shape: DType, dtype: DType | None = None) -> Tensor"], borrows=True,
        view="always", aten=["view", "_unsafe_view"])
def view(self: Tensor, size: Ints | None = None, *, dtype: DType | None = None) -> Tensor:
    """The same data in another shape, or its bytes as another dtype. Never copies.

    One size may be -1. If the strides do not allow the shape, this raises; `reshape` copies instead.

    >>> x = tt.zeros(4)
    >>> x.view(2, 2)[1, 0] = 9
    >>> x
    tensor([0., 0., 9., 0.])
    """
    cdef Layout layout
    if type(size) is tuple and len(<tuple>size) == 1 and is_dtype((<tuple>size)[0]) and dtype is None:
        size, dtype = None, (<tuple>size)[0]
    if dtype is None:
        layout.rank = read_ints(size, layout.sizes, "size")
        return viewed(self, &layout)
    if size is not None:
        raise TypeError("takes a shape or a dtype, not both")
    cdef int typenum = read_dtype(dtype, NO_TYPE)
    if is_lazy(self):  # it has no bytes to reread, and PyTorch refuses
        self = thawed(self)
    read_layout(self, &layout)
    return reinterpreted(self, &layout, typenum)


cdef object view_of_ints(PyObject** args, Py_ssize_t count):
    cdef Layout layout
    cdef Py_ssize_t i
    if not 1 < count <= MAX_DIMS or args[0].ob_type != public_type or is_sparse((<Tensor>args[0]).storage):
        return None
    for i in range(1, count):
        if not is_short_int(<object>args[i]):
            return None
        layout.sizes[i - 1] = short_int(<object>args[i])
    layout.rank = <int>count - 1
    return viewed(<Tensor>args[0], &layout)


add_short_cut(OPERATIONS["Tensor"]["view"], view_of_ints)


@method(borrows=True, view="always")
def view_as(self: Tensor, other: Tensor) -> Tensor:
    """A view in the shape of `other`.

    >>> tt.arange(4).view_as(tt.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])
    """
    cdef Layout layout
    read_layout(other, &layout)
    return viewed(self, &layout)


@function(borrows=True, view="maybe")
def reshape(input: Tensor, shape: Ints) -> Tensor:
    """The same elements in another shape: a view where the strides allow it, or else a copy.

    >>> tt.reshape(tt.arange(6), (2, -1))
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """
    cdef Layout layout
    layout.rank = read_ints(shape, layout.sizes, "shape")
    return reshaped(input, &layout)


@method(name="reshape", spread="shape", borrows=True, view="maybe")
def reshape_method(self: Tensor, shape: Ints) -> Tensor:
    """The same elements in another shape: a view where the strides allow it, or else a copy.

    >>> tt.tensor([[1, 2], [3, 4]]).T.reshape(-1)
    tensor([1, 3, 2, 4])
    """
    cdef Layout layout
    layout.rank = read_ints(shape, layout.sizes, "shape")
    return reshaped(self, &layout)


@method(borrows=True, view="maybe")
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape` to the shape of `other`.

    >>> tt.arange(4).reshape_as(tt.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])
    """
    cdef Layout layout
    read_layout(other, &layout)
    return reshaped(self, &layout)


@operation(borrows=True, view="maybe")
def flatten(input: Tensor, start_dim: Int = 0, end_dim: Int = -1) -> Tensor:
    """Merge the dims from `start_dim` to `end_dim` into one, as `reshape` would.

    >>> tt.flatten(tt.zeros(2, 3, 4), start_dim=1).shape
    tinytensor.Size([2, 12])
    """
    cdef Layout layout
    start_dim, end_dim = wrap_dim_or_scalar(start_dim, input.rank), wrap_dim_or_scalar(end_dim, input.rank)
    if start_dim > end_dim:
        raise RuntimeError(f"start_dim {start_dim} comes after end_dim {end_dim}")
    if input.rank == 0:
        return flattened(input)
    if start_dim == end_dim:
        return input
    read_layout(input, &layout)
    for _ in range(end_dim - start_dim):
        layout.sizes[start_dim] *= layout.sizes[start_dim + 1]
        remove_dim(&layout, start_dim + 1)
    return reshaped(input, &layout)


@operation(borrows=True, view="maybe")
def ravel(input: Tensor) -> Tensor:
    """The elements in one contiguous dim: a view of a contiguous tensor, a copy of any other.

    >>> tt.ravel(tt.tensor([[1, 2], [3, 4]]).T)
    tensor([1, 3, 2, 4])
    """
    return flattened(row_major_as(input, input.typenum))


@operation(borrows=True, view="always")
def unflatten(input: Tensor, dim: Int, sizes: Ints) -> Tensor:
    """A view with `dim` split into several of the given sizes, one of which may be -1.

    >>> tt.unflatten(tt.zeros(2, 12), 1, (3, -1)).shape
    tinytensor.Size([2, 3, 4])
    """
    cdef Py_ssize_t parts[MAX_DIMS]
    cdef int i, count = read_ints(sizes, parts, "sizes")
    cdef Layout layout
    dim = wrap_dim_or_scalar(dim, input.rank)
    if count == 0 or input.rank == 0:
        raise RuntimeError("both the sizes and the tensor must have at least one dim")
    infer_size(dims_at(parts, count), input.sizes[dim])
    read_layout(input, &layout)
    layout.sizes[dim] = parts[0]
    for i in range(1, count):
        insert_dim(&layout, dim + i, parts[i], 0)
    return viewed(input, &layout)


@function(borrows=True, view="always")
def view_as_real(input: Tensor) -> Tensor:
    """A complex tensor as a real one, with a last dim of the real and imaginary parts.

    >>> tt.view_as_real(tt.tensor([1 + 2j]))
    tensor([[1., 2.]])
    """
    cdef Layout layout
    if not is_complex_type(input.typenum):
        raise RuntimeError(f"expected a complex tensor, got {type_name(input.typenum)}")
    if is_lazy(input):
        input = thawed(input)
    read_layout(input, &layout)
    append_dim(&layout, 1, 1)
    return reinterpreted(input, &layout, real_type(input.typenum))


@function(borrows=True, view="always")
def view_as_complex(input: Tensor) -> Tensor:
    """A real tensor whose last dim is the real and imaginary parts, as a complex one.

    >>> tt.view_as_complex(tt.tensor([[1., 2.], [3., 4.]]))
    tensor([1.+2.j, 3.+4.j])
    """
    cdef Layout layout
    cdef int dim
    if input.typenum != FLOAT32 and input.typenum != FLOAT64:
        raise RuntimeError(f"expected float32 or float64, got {type_name(input.typenum)}")
    if is_lazy(input):
        raise RuntimeError("a negated view cannot be read as complex; call resolve_neg() first")
    if input.rank == 0 or input.sizes[input.rank - 1] != 2:
        raise RuntimeError(f"the last size must be 2; got {as_tuple(input.sizes)}")
    read_layout(input, &layout)
    for dim in range(layout.rank - 1):
        if layout.sizes[dim] == 1:
            layout.strides[dim] -= layout.strides[dim] % 2
    pairs = reinterpreted(input, &layout, COMPLEX64 if input.typenum == FLOAT32 else COMPLEX128)
    layout.rank -= 1
    return view_with(pairs, &layout)
