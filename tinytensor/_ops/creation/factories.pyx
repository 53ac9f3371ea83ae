"""New tensors of one value, or of none.

`pin_memory` is accepted everywhere and means nothing without a GPU.
"""

from libc.string cimport memset

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.allocator cimport zero_lazily
from tinytensor._core.annotations cimport DType, Int, Ints, MemoryFormat, Out, Value
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.free_threading cimport make_immortal
from tinytensor._core.promotion cimport number_type
from tinytensor._core.shape cimport Layout
from tinytensor._core.tensor cimport describe_header, describe_tensor, new_empty as uninitialised
from tinytensor._dispatch.blanks cimport new_strided
from tinytensor._engine.arguments cimport channels_last_rank, read_ints, read_strided_layout, wants_row_major
from tinytensor._engine.copy cimport fill, fill_tensor
from tinytensor._engine.formats cimport new_in_format
from tinytensor._engine.outputs cimport deliver, read_out_type, result_or_out
from tinytensor._engine.scalars cimport Element, Scalar, read_scalar, store_scalar
from tinytensor._kernels.elements cimport MAX_DIMS, NO_TYPE, Array, cdouble
from tinytensor._kernels.memoryviews cimport dims_at, start_of
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.creation.shapes import sized, strided

function, method, _ = decorators(shape=shapes.same_sizes("size", "n", "m"), any_dtype=True)

cdef object NOTHING = object()  # the value of a tensor that is left uninitialised
cdef object ZERO = 0
make_immortal(NOTHING)


cdef inline Tensor zeroed(Tensor fresh):
    """Zero a gapless tensor that was just allocated. Pages straight from the system are zero already."""
    cdef cdouble zero = cdouble(0, 0)
    if 0 < len(fresh.storage.bytes) < LARGE_BYTES:
        memset(start_of(fresh.storage.bytes), 0, len(fresh.storage.bytes))
    elif not (fresh.storage.born_zeroed or zero_lazily(start_of(fresh.storage.bytes), len(fresh.storage.bytes))):
        fill_tensor(fresh, &zero)
    return fresh


cdef Tensor new_zeroed(int typenum, Dims sizes):
    return zeroed(uninitialised(typenum, sizes))


cdef inline Tensor filled(Dims sizes, object value, object dtype, int default, object out):
    """The driver of every factory that takes a shape. Without a `default`, the value picks the dtype."""
    cdef Scalar scalar
    cdef Element element
    if value is ZERO and out is None and default != NO_TYPE:
        return zeroed(uninitialised(read_dtype(dtype, default), sizes))
    if value is not NOTHING:
        read_scalar(value, &scalar, "fill_value")
    cdef int typenum = read_dtype(dtype, NO_TYPE)
    if out is not None:
        typenum = read_out_type(out, typenum)
    elif typenum == NO_TYPE:
        typenum = number_type(scalar.typenum) if default == NO_TYPE else default
    if value is not NOTHING:
        store_scalar(&element, typenum, &scalar)
    cdef Tensor result = result_or_out(out, typenum, sizes)
    if value is not NOTHING:
        fill_tensor(result, &element)
    return deliver(result, out)


cdef Tensor filled_like(Tensor model, object value, object dtype, object memory_format):
    cdef Scalar scalar
    cdef Element element
    cdef Array array
    cdef int typenum = read_dtype(dtype, model.typenum)
    if value is not NOTHING:
        read_scalar(value, &scalar, "fill_value")
        store_scalar(&element, typenum, &scalar)
    describe_header(model, &array)
    cdef Tensor result = new_in_format(&array, typenum, memory_format)
    if value is ZERO:
        return zeroed(result)
    if value is not NOTHING:
        fill_tensor(result, &element)
    return result


cdef inline Tensor filled_to(object size, object value, object dtype, int default, object out):
    cdef Py_ssize_t values[MAX_DIMS]
    return filled(dims_at(values, read_ints(size, values, "size")), value, dtype, default, out)


@function(factory=True, spread="size", borrows=True, shape=sized)
def empty(size: Ints, *, out: Out = None, dtype: DType | None = None,
          memory_format: MemoryFormat | None = None) -> Tensor:
    """An uninitialised tensor of the given shape.

    >>> tt.empty(2, 3).shape
    tinytensor.Size([2, 3])
    """
    if memory_format is not None and channels_last_rank(memory_format):
        return deliver(filled_like(filled_to(size, NOTHING, dtype, dtypes.default_float, None), NOTHING, None,
                                   memory_format), out)
    if not wants_row_major(memory_format, True):
        raise RuntimeError("preserve_format needs a tensor to follow; use empty_like")
    return filled_to(size, NOTHING, dtype, dtypes.default_float, out)


@function(factory=True, spread="size", borrows=True, shape=sized)
def zeros(size: Ints, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """A tensor of the given shape, full of zeros.

    >>> tt.zeros(3, dtype=tt.int8)
    tensor([0, 0, 0], dtype=tinytensor.int8)
    """
    return filled_to(size, ZERO, dtype, dtypes.default_float, out)


@function(factory=True, spread="size", borrows=True, shape=sized)
def ones(size: Ints, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """A tensor of the given shape, full of ones.

    >>> tt.ones(1, 3)
    tensor([[1., 1., 1.]])
    """
    return filled_to(size, 1, dtype, dtypes.default_float, out)


@function(factory=True, borrows=True)
def full(size: Ints, fill_value: Value, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """A tensor of shape `size`, full of `fill_value`, whose kind picks the dtype.

    >>> tt.full((2,), 7), tt.full((2,), 7.0)
    (tensor([7, 7]), tensor([7., 7.]))
    """
    return filled_to(size, fill_value, dtype, NO_TYPE, out)


@method(factory=True, spread="size", borrows=True, takes_frozen=True)
def new_empty(self: Tensor, size: Ints, *, dtype: DType | None = None) -> Tensor:
    """An uninitialised tensor of the given shape, by default of this tensor's dtype.

    >>> x = tt.tensor([1]).new_empty(2, 3)
    >>> x.shape, x.dtype
    (tinytensor.Size([2, 3]), tinytensor.int64)
    """
    return filled_to(size, NOTHING, dtype, self.typenum, None)


@method(factory=True, spread="size", borrows=True, takes_frozen=True)
def new_zeros(self: Tensor, size: Ints, *, dtype: DType | None = None) -> Tensor:
    """Zeros of the given shape, by default of this tensor's dtype.

    >>> tt.tensor([7]).new_zeros(3)
    tensor([0, 0, 0])
    """
    return filled_to(size, ZERO, dtype, self.typenum, None)


@method(factory=True, spread="size", borrows=True, takes_frozen=True)
def new_ones(self: Tensor, size: Ints, *, dtype: DType | None = None) -> Tensor:
    """Ones of the given shape, by default of this tensor's dtype.

    >>> tt.tensor([False]).new_ones(2)
    tensor([True, True])
    """
    return filled_to(size, 1, dtype, self.typenum, None)


@method(factory=True, borrows=True)
def new_full(self: Tensor, size: Ints, fill_value: Value, *, dtype: DType | None = None) -> Tensor:
    """A tensor of shape `size`, full of `fill_value`, by default of this tensor's dtype.

    >>> tt.tensor([1.5]).new_full((3,), 7)
    tensor([7., 7., 7.])
    """
    return filled_to(size, fill_value, dtype, self.typenum, None)


@function(factory=True, borrows=True, takes_frozen=True)
def empty_like(input: Tensor, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None) -> Tensor:
    """An uninitialised tensor with the shape, dtype and stride order of `input`.

    >>> tt.empty_like(tt.zeros(2, 3).T).stride()
    (1, 3)
    """
    return filled_like(input, NOTHING, dtype, memory_format)


@function(factory=True, borrows=True, takes_frozen=True)
def zeros_like(input: Tensor, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None) -> Tensor:
    """Zeros with the shape, dtype and stride order of `input`.

    >>> tt.zeros_like(tt.tensor([4, 5]))
    tensor([0, 0])
    """
    return filled_like(input, ZERO, dtype, memory_format)


@function(factory=True, borrows=True, takes_frozen=True)
def ones_like(input: Tensor, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None) -> Tensor:
    """Ones with the shape, dtype and stride order of `input`.

    >>> tt.ones_like(tt.tensor([4, 5]))
    tensor([1, 1])
    """
    return filled_like(input, 1, dtype, memory_format)


@function(factory=True, borrows=True)
def full_like(input: Tensor, fill_value: Value, *, dtype: DType | None = None,
              memory_format: MemoryFormat | None = None) -> Tensor:
    """A tensor full of `fill_value`, with the shape, dtype and stride order of `input`.

    >>> tt.full_like(tt.zeros(2), 7)
    tensor([7., 7.])
    """
    return filled_like(input, fill_value, dtype, memory_format)


@function(factory=True, borrows=True, shape=strided)
def empty_strided(size: Ints, stride: Ints, *, dtype: DType | None = None) -> Tensor:
    """An uninitialised tensor with exactly these sizes and strides.

    >>> tt.empty_strided((2, 3), (1, 2)).stride()
    (1, 2)
    """
    cdef Layout given
    cdef int typenum = read_dtype(dtype, dtypes.default_float)
    read_strided_layout(&given, size, stride)
    return new_strided(&given, typenum, False)


@function(factory=True, borrows=True)
def eye(n: Int, m: int | None = None, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """An `n` by `m` matrix with ones on its diagonal and zeros elsewhere. It is square without `m`.

    >>> tt.eye(2, 3)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])
    """
    cdef Py_ssize_t[2] sizes = [n, n if m is None else m]
    cdef Py_ssize_t length = min(sizes[0], sizes[1]), stride = sizes[1] + 1
    cdef Scalar one
    cdef Element element
    cdef Array diagonal
    cdef int typenum = read_out_type(out, read_dtype(dtype, dtypes.default_float if out is None else NO_TYPE))
    cdef Tensor result = new_zeroed(typenum, dims_at(sizes, 2))
    read_scalar(1, &one, "the diagonal")
    store_scalar(&element, typenum, &one)
    describe_tensor(result, &diagonal)
    diagonal.rank, diagonal.sizes, diagonal.strides = 1, &length, &stride
    diagonal.count, diagonal.row_major = length, False
    fill(&diagonal, None, &element)
    return deliver(result, out)
