"""The same elements in another shape, or the same bytes as another dtype."""

from tinytensor._core.base cimport alias, read_layout, view_with
from tinytensor._core.dtype cimport code_name, dtype as dtype_class, read_dtype
from tinytensor._core.shape cimport (
    append_dim, as_tuple, insert_dim, remove_dim, row_major_strides, same_sizes, wrap_dim_or_scalar,
)
from tinytensor._engine.arguments cimport read_dim, read_int, read_ints, read_spread_ints
from tinytensor._engine.transfer cimport copy_tensor, row_major_as
from tinytensor._interop.buffer cimport typed_views
from tinytensor._kernels.elements cimport (
    COMPLEX64, COMPLEX128, FLOAT32, FLOAT64, MAX_DIMS, NO_CODE, is_complex_code, item_size, multiply_overflows,
    real_code,
)

from tinytensor._engine.variadic import variadic


cdef enum:
    VIEWABLE = -1


cdef inline int infer_size(Py_ssize_t* sizes, int rank, Py_ssize_t count, str op) except -1:
    """Replace a -1 by what makes `count` elements, and check that the sizes make that many."""
    cdef Py_ssize_t known = 1
    cdef int dim, unknown = -1
    cdef bint invalid = False
    for dim in range(rank):
        if sizes[dim] >= 0:
            invalid |= multiply_overflows(known, sizes[dim], &known)
        elif sizes[dim] == -1 and unknown < 0:
            unknown = dim
        else:
            invalid = True
    if invalid or (known != count if unknown < 0 else known == 0 or count % known != 0):
        refuse_sizes(as_tuple(sizes, rank), count, op)
    if unknown >= 0:
        sizes[unknown] = count // known
    return 0


cdef int refuse_sizes(tuple sizes, Py_ssize_t count, str op) except -1:
    if sizes.count(-1) > 1 or min(sizes, default=0) < -1:
        raise RuntimeError(f"{op}: shape {sizes} may have one -1, and no other negative size")
    if count == 0 and -1 in sizes and 0 in sizes:
        raise RuntimeError(f"{op}: the -1 in shape {sizes} could be any size, as another is 0")
    raise RuntimeError(f"{op}: shape {sizes} does not fit {count} elements")


cdef int find_strides(const Py_ssize_t* sizes, const Py_ssize_t* strides, int rank,
                      Layout* layout) noexcept nogil:
    """Strides that show a non-empty tensor in the layout's sizes.

    The old dims fall into evenly strided runs, and the new dims must divide into the same runs.
    Returns VIEWABLE, or the first dim of a run that a new dim would have to reach beyond.
    """
    cdef Py_ssize_t run, covered, stride
    cdef int dim = rank - 1, new_dim = layout.rank - 1
    while dim >= 0:
        run, stride = sizes[dim], strides[dim]
        while dim > 0 and (sizes[dim - 1] == 1 or strides[dim - 1] == run * stride):
            dim -= 1
            run *= sizes[dim]
        covered = 1
        while new_dim >= 0 and (covered < run or layout.sizes[new_dim] == 1):
            layout.strides[new_dim] = covered * stride
            covered *= layout.sizes[new_dim]
            new_dim -= 1
        if covered != run:
            return dim
        dim -= 1
    return VIEWABLE


cdef inline int plan_view(TensorBase tensor, Layout* layout, str op) except -2:
    """Complete a layout of which only the sizes are given. Returns what `find_strides` does."""
    infer_size(layout.sizes, layout.rank, tensor.count, op)
    layout.offset = tensor.offset
    if tensor.count and tensor.rank and tensor.row_major and tensor.strides[tensor.rank - 1] == 1:
        row_major_strides(layout.sizes, layout.rank, layout.strides)
        return VIEWABLE
    if tensor.count and tensor.rank:
        return find_strides(tensor.sizes, tensor.strides, tensor.rank, layout)
    if same_sizes(layout.sizes, layout.rank, tensor.sizes, tensor.rank):
        read_layout(tensor, layout)
    else:
        row_major_strides(layout.sizes, layout.rank, layout.strides)
    return VIEWABLE


cdef inline TensorBase viewed(TensorBase tensor, Layout* layout, str op):
    cdef int obstacle = plan_view(tensor, layout, op)
    if obstacle != VIEWABLE:
        refuse_view(tensor, layout, obstacle, op)
    return view_with(tensor, layout)


cdef int refuse_view(TensorBase tensor, const Layout* wanted, int inner, str op) except -1:
    explanation = typed_views().explain_refused_view(tensor, as_tuple(wanted.sizes, wanted.rank), inner)
    raise RuntimeError(f"{op}: {explanation}")


cdef TensorBase reshaped(TensorBase tensor, Layout* layout, str op):
    if plan_view(tensor, layout, op) == VIEWABLE:
        return view_with(tensor, layout)
    row_major_strides(layout.sizes, layout.rank, layout.strides)
    layout.offset = 0
    return view_with(copy_tensor(tensor, tensor.code, True), layout)


cdef TensorBase flattened(TensorBase tensor):
    cdef Layout layout
    layout.rank, layout.sizes[0] = 1, tensor.count
    return reshaped(tensor, &layout, "flatten")


cdef TensorBase reinterpreted(TensorBase tensor, Layout* layout, int code, str op):
    """The bytes of a layout on the tensor's storage as another dtype; the last dim absorbs the change."""
    cdef Py_ssize_t old_width = item_size(tensor.code), width = item_size(code)
    cdef Py_ssize_t* value
    cdef int i, last = layout.rank - 1
    problem = None
    if old_width != width and (layout.rank == 0 or layout.strides[last] != 1):
        problem = "the last dim must have stride 1"
    elif old_width != width:
        for i in range(layout.rank + 1):
            value = &layout.offset if i > last else &layout.sizes[last] if i == last else &layout.strides[i]
            if multiply_overflows(value[0], old_width, value) or value[0] % width:
                problem = f"the last size, the other strides and the offset must be whole {code_name(code)} elements"
            value[0] //= width
    if problem is None and <size_t>tensor.storage.bytes % item_size(real_code(code)) and tensor.storage.length:
        problem = "the borrowed memory is not aligned for it"
    if problem is not None:
        raise RuntimeError(f"{op}: cannot view {code_name(tensor.code)} as {code_name(code)}: {problem}")
    return alias(tensor.storage, code, layout.rank, layout.sizes, layout.strides, layout.offset)


@variadic
def view(TensorBase self not None, tuple shape not None, *, size=None, dtype=None):
    """The same data in another shape, or its bytes as another dtype. Never copies.

    One size may be -1. If the strides do not allow the shape, this raises; `reshape` copies instead.

    >>> x = tt.zeros(4)
    >>> x.view(2, 2)[1, 0] = 9
    >>> x
    tensor([0., 0., 9., 0.])
    """
    cdef Layout layout
    cdef bint by_position = len(shape) == 1 and (type(shape[0]) is dtype_class or type(shape[0]) is type)
    if dtype is None and not by_position:
        layout.rank = read_spread_ints(shape, size, layout.sizes, "view", "size")
        return viewed(self, &layout, "view")
    if len(shape) + (dtype is not None) > 1 or size is not None:
        raise TypeError("view: takes a shape or a dtype, not both")
    cdef int code = read_dtype(shape[0] if by_position else dtype, NO_CODE)
    read_layout(self, &layout)
    return reinterpreted(self, &layout, code, "view")


def view_as(TensorBase self not None, TensorBase other not None):
    """A view in the shape of `other`.

    >>> tt.arange(4).view_as(tt.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])
    """
    cdef Layout layout
    read_layout(other, &layout)
    return viewed(self, &layout, "view_as")


def reshape(TensorBase input not None, shape):
    """The same elements in another shape: a view where the strides allow it, or else a copy.

    >>> tt.reshape(tt.arange(6), (2, -1))
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """
    cdef Layout layout
    layout.rank = read_ints(shape, layout.sizes, "reshape", "shape")
    return reshaped(input, &layout, "reshape")


@variadic
def reshape_method(TensorBase self not None, tuple sizes not None, *, shape=None):
    """The same elements in another shape: a view where the strides allow it, or else a copy.

    >>> tt.tensor([[1, 2], [3, 4]]).T.reshape(-1)
    tensor([1, 3, 2, 4])
    """
    cdef Layout layout
    layout.rank = read_spread_ints(sizes, shape, layout.sizes, "reshape", "shape")
    return reshaped(self, &layout, "reshape")


def reshape_as(TensorBase self not None, TensorBase other not None):
    """`reshape` to the shape of `other`.

    >>> tt.arange(4).reshape_as(tt.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])
    """
    cdef Layout layout
    read_layout(other, &layout)
    return reshaped(self, &layout, "reshape_as")


def flatten(TensorBase input not None, start_dim=0, end_dim=-1):
    """Merge the dims from `start_dim` to `end_dim` into one, as `reshape` would.

    >>> tt.flatten(tt.zeros(2, 3, 4), start_dim=1).shape
    tinytensor.Size([2, 12])
    """
    cdef Py_ssize_t start = read_int(start_dim, "flatten", "start_dim"), end = read_int(end_dim, "flatten", "end_dim")
    cdef Layout layout
    start, end = wrap_dim_or_scalar(start, input.rank, "flatten"), wrap_dim_or_scalar(end, input.rank, "flatten")
    if start > end:
        raise RuntimeError(f"flatten: start_dim {start} comes after end_dim {end}")
    if input.rank == 0:
        return flattened(input)
    if start == end:
        return input
    read_layout(input, &layout)
    for _ in range(end - start):
        layout.sizes[start] *= layout.sizes[start + 1]
        remove_dim(&layout, start + 1)
    return reshaped(input, &layout, "flatten")


def ravel(TensorBase input not None):
    """The elements in one contiguous dim: a view of a contiguous tensor, a copy of any other.

    >>> tt.ravel(tt.tensor([[1, 2], [3, 4]]).T)
    tensor([1, 3, 2, 4])
    """
    return flattened(row_major_as(input, input.code))


def unflatten(TensorBase input not None, dim=None, sizes=None, *, axis=None):
    """A view with `dim` split into several of the given sizes, one of which may be -1.

    >>> tt.unflatten(tt.zeros(2, 12), 1, (3, -1)).shape
    tinytensor.Size([2, 3, 4])
    """
    cdef Py_ssize_t parts[MAX_DIMS]
    cdef Py_ssize_t at = read_dim(dim, axis, None, "unflatten")
    cdef int i, count = read_ints(sizes, parts, "unflatten", "sizes")
    cdef Layout layout
    at = wrap_dim_or_scalar(at, input.rank, "unflatten")
    if count == 0 or input.rank == 0:
        raise RuntimeError("unflatten: both the sizes and the tensor must have at least one dim")
    infer_size(parts, count, input.sizes[at], "unflatten")
    read_layout(input, &layout)
    layout.sizes[at] = parts[0]
    for i in range(1, count):
        insert_dim(&layout, at + i, parts[i], 0, "unflatten")
    return viewed(input, &layout, "unflatten")


def view_as_real(TensorBase input not None):
    """A complex tensor as a real one, with a last dim of the real and imaginary parts.

    >>> tt.view_as_real(tt.tensor([1 + 2j]))
    tensor([[1., 2.]])
    """
    cdef Layout layout
    if not is_complex_code(input.code):
        raise RuntimeError(f"view_as_real: expected a complex tensor, got {code_name(input.code)}")
    read_layout(input, &layout)
    append_dim(&layout, 1, 1, "view_as_real")
    return reinterpreted(input, &layout, real_code(input.code), "view_as_real")


def view_as_complex(TensorBase input not None):
    """A real tensor whose last dim is the real and imaginary parts, as a complex one.

    >>> tt.view_as_complex(tt.tensor([[1., 2.], [3., 4.]]))
    tensor([1.+2.j, 3.+4.j])
    """
    cdef Layout layout
    cdef int dim
    if input.code != FLOAT32 and input.code != FLOAT64:
        raise RuntimeError(f"view_as_complex: expected float32 or float64, got {code_name(input.code)}")
    if input.rank == 0 or input.sizes[input.rank - 1] != 2:
        raise RuntimeError(f"view_as_complex: the last size must be 2; got {as_tuple(input.sizes, input.rank)}")
    read_layout(input, &layout)
    for dim in range(layout.rank - 1):
        if layout.sizes[dim] == 1:
            layout.strides[dim] -= layout.strides[dim] % 2
    pairs = reinterpreted(input, &layout, COMPLEX64 if input.code == FLOAT32 else COMPLEX128, "view_as_complex")
    layout.rank -= 1
    return view_with(pairs, &layout)
