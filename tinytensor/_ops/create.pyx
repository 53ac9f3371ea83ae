"""New tensors of one value, or of none.

`pin_memory` is accepted everywhere and means nothing without a GPU.
"""

from libc.string cimport memset

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport alias, bytes_needed, describe_tensor, new_empty as uninitialised
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.promotion cimport number_code
from tinytensor._core.shape cimport Layout
from tinytensor._core.storage cimport new_storage
from tinytensor._engine.arguments cimport (
    check_placement, read_int, read_ints, read_spread_ints, read_strided_layout, wants_row_major,
)
from tinytensor._engine.outputs cimport deliver, read_out_code, result_or_out
from tinytensor._engine.scalars cimport Element, Scalar, read_scalar, store_scalar
from tinytensor._engine.transfer cimport fill, fill_tensor, new_like
from tinytensor._kernels.elements cimport MAX_DIMS, NO_CODE, Array, cdouble
from tinytensor._kernels.pool cimport LARGE_BYTES

from tinytensor._engine.variadic import variadic

cdef object NOTHING = object()  # the value of a tensor that is left uninitialised
cdef object ZERO = 0


cdef inline TensorBase zeroed(TensorBase fresh):
    """Zero a gapless tensor that was just allocated. Pages straight from the system are zero already."""
    cdef cdouble zero = cdouble(0, 0)
    if 0 < fresh.storage.length < LARGE_BYTES:
        memset(fresh.storage.bytes, 0, fresh.storage.length)
    elif not fresh.storage.born_zeroed:
        fill_tensor(fresh, &zero)
    return fresh


cdef TensorBase new_zeroed(int code, int rank, const Py_ssize_t* sizes):
    return zeroed(uninitialised(code, rank, sizes))


cdef inline TensorBase filled(int rank, const Py_ssize_t* sizes, object value, object dtype, int default, object out,
                              str op):
    """The driver of every factory that takes a shape. Without a `default`, the value picks the dtype."""
    cdef Scalar scalar
    cdef Element element
    if value is ZERO and out is None and default != NO_CODE:
        return zeroed(uninitialised(read_dtype(dtype, default), rank, sizes))
    if value is not NOTHING:
        read_scalar(value, &scalar, op, "fill_value")
    cdef int code = read_dtype(dtype, NO_CODE)
    if out is not None:
        code = read_out_code(out, code, op)
    elif code == NO_CODE:
        code = number_code(scalar.code) if default == NO_CODE else default
    if value is not NOTHING:
        store_scalar(&element, code, &scalar)
    cdef TensorBase result = result_or_out(out, code, rank, sizes, op)
    if value is not NOTHING:
        fill_tensor(result, &element)
    return deliver(result, out, op)


cdef TensorBase filled_like(TensorBase model, object value, object dtype, object memory_format, str op):
    cdef Scalar scalar
    cdef Element element
    cdef Array array
    cdef int code = read_dtype(dtype, model.code)
    if value is not NOTHING:
        read_scalar(value, &scalar, op, "fill_value")
        store_scalar(&element, code, &scalar)
    cdef bint row_major = wants_row_major(memory_format, False)
    describe_tensor(model, &array)
    cdef TensorBase result = new_like(&array, code, row_major)
    if value is ZERO:
        return zeroed(result)
    if value is not NOTHING:
        fill_tensor(result, &element)
    return result


cdef inline TensorBase spread_filled(tuple sizes, object size, object value, object dtype, int default,
                                     object out, str op):
    cdef Py_ssize_t values[MAX_DIMS]
    cdef int rank = read_spread_ints(sizes, size, values, op, "size")
    return filled(rank, values, value, dtype, default, out, op)


@variadic
def empty(tuple sizes not None, *, size=None, out=None, dtype=None, layout=None, device=None, requires_grad=False,
          pin_memory=False, memory_format=None):
    """An uninitialised tensor of the given shape.

    >>> tt.empty(2, 3).shape
    tinytensor.Size([2, 3])
    """
    check_placement(layout, device, requires_grad)
    if not wants_row_major(memory_format, True):
        raise RuntimeError("empty: preserve_format needs a tensor to follow; use empty_like")
    return spread_filled(sizes, size, NOTHING, dtype, dtypes.default_float, out, "empty")


@variadic
def zeros(tuple sizes not None, *, size=None, out=None, dtype=None, layout=None, device=None, requires_grad=False,
          pin_memory=False):
    """A tensor of the given shape, full of zeros.

    >>> tt.zeros(3, dtype=tt.int8)
    tensor([0, 0, 0], dtype=tinytensor.int8)
    """
    check_placement(layout, device, requires_grad)
    return spread_filled(sizes, size, ZERO, dtype, dtypes.default_float, out, "zeros")


@variadic
def ones(tuple sizes not None, *, size=None, out=None, dtype=None, layout=None, device=None, requires_grad=False,
         pin_memory=False):
    """A tensor of the given shape, full of ones.

    >>> tt.ones(1, 3)
    tensor([[1., 1., 1.]])
    """
    check_placement(layout, device, requires_grad)
    return spread_filled(sizes, size, 1, dtype, dtypes.default_float, out, "ones")


def full(size, fill_value, *, out=None, dtype=None, layout=None, device=None, requires_grad=False,
         pin_memory=False):
    """A tensor of shape `size`, full of `fill_value`, whose kind picks the dtype.

    >>> tt.full((2,), 7), tt.full((2,), 7.0)
    (tensor([7, 7]), tensor([7., 7.]))
    """
    cdef Py_ssize_t sizes[MAX_DIMS]
    check_placement(layout, device, requires_grad)
    return filled(read_ints(size, sizes, "full", "size"), sizes, fill_value, dtype, NO_CODE, out, "full")


@variadic
def new_empty(TensorBase self not None, tuple sizes not None, *, size=None, dtype=None, layout=None, device=None,
              requires_grad=False, pin_memory=False):
    """An uninitialised tensor of the given shape, by default of this tensor's dtype.

    >>> x = tt.tensor([1]).new_empty(2, 3)
    >>> x.shape, x.dtype
    (tinytensor.Size([2, 3]), tinytensor.int64)
    """
    check_placement(layout, device, requires_grad)
    return spread_filled(sizes, size, NOTHING, dtype, self.code, None, "new_empty")


@variadic
def new_zeros(TensorBase self not None, tuple sizes not None, *, size=None, dtype=None, layout=None, device=None,
              requires_grad=False, pin_memory=False):
    """Zeros of the given shape, by default of this tensor's dtype.

    >>> tt.tensor([7]).new_zeros(3)
    tensor([0, 0, 0])
    """
    check_placement(layout, device, requires_grad)
    return spread_filled(sizes, size, ZERO, dtype, self.code, None, "new_zeros")


@variadic
def new_ones(TensorBase self not None, tuple sizes not None, *, size=None, dtype=None, layout=None, device=None,
             requires_grad=False, pin_memory=False):
    """Ones of the given shape, by default of this tensor's dtype.

    >>> tt.tensor([False]).new_ones(2)
    tensor([True, True])
    """
    check_placement(layout, device, requires_grad)
    return spread_filled(sizes, size, 1, dtype, self.code, None, "new_ones")


def new_full(TensorBase self not None, size, fill_value, *, dtype=None, layout=None, device=None,
             requires_grad=False, pin_memory=False):
    """A tensor of shape `size`, full of `fill_value`, by default of this tensor's dtype.

    >>> tt.tensor([1.5]).new_full((3,), 7)
    tensor([7., 7., 7.])
    """
    cdef Py_ssize_t sizes[MAX_DIMS]
    check_placement(layout, device, requires_grad)
    return filled(read_ints(size, sizes, "new_full", "size"), sizes, fill_value, dtype, self.code, None, "new_full")


def empty_like(TensorBase input not None, *, dtype=None, layout=None, device=None, requires_grad=False,
               pin_memory=False, memory_format=None):
    """An uninitialised tensor with the shape, dtype and stride order of `input`.

    >>> tt.empty_like(tt.zeros(2, 3).T).stride()
    (1, 3)
    """
    check_placement(layout, device, requires_grad)
    return filled_like(input, NOTHING, dtype, memory_format, "empty_like")


def zeros_like(TensorBase input not None, *, dtype=None, layout=None, device=None, requires_grad=False,
               pin_memory=False, memory_format=None):
    """Zeros with the shape, dtype and stride order of `input`.

    >>> tt.zeros_like(tt.tensor([4, 5]))
    tensor([0, 0])
    """
    check_placement(layout, device, requires_grad)
    return filled_like(input, ZERO, dtype, memory_format, "zeros_like")


def ones_like(TensorBase input not None, *, dtype=None, layout=None, device=None, requires_grad=False,
              pin_memory=False, memory_format=None):
    """Ones with the shape, dtype and stride order of `input`.

    >>> tt.ones_like(tt.tensor([4, 5]))
    tensor([1, 1])
    """
    check_placement(layout, device, requires_grad)
    return filled_like(input, 1, dtype, memory_format, "ones_like")


def full_like(TensorBase input not None, fill_value, *, dtype=None, layout=None, device=None,
              requires_grad=False, pin_memory=False, memory_format=None):
    """A tensor full of `fill_value`, with the shape, dtype and stride order of `input`.

    >>> tt.full_like(tt.zeros(2), 7)
    tensor([7., 7.])
    """
    check_placement(layout, device, requires_grad)
    return filled_like(input, fill_value, dtype, memory_format, "full_like")


def empty_strided(size, stride, *, dtype=None, layout=None, device=None, requires_grad=False, pin_memory=False):
    """An uninitialised tensor with exactly these sizes and strides.

    >>> tt.empty_strided((2, 3), (1, 2)).stride()
    (1, 2)
    """
    cdef Layout given
    cdef int dim, code = read_dtype(dtype, dtypes.default_float)
    check_placement(layout, device, requires_grad)
    read_strided_layout(&given, size, stride, "empty_strided")
    given.offset = 0
    for dim in range(given.rank):
        if given.strides[dim] < 0 < given.sizes[dim]:
            given.offset -= (given.sizes[dim] - 1) * given.strides[dim]
    storage = new_storage(bytes_needed(&given, code, "empty_strided"))
    return alias(storage, code, given.rank, given.sizes, given.strides, given.offset)


def eye(n, m=None, *, out=None, dtype=None, layout=None, device=None, requires_grad=False, pin_memory=False):
    """An `n` by `m` matrix with ones on its diagonal and zeros elsewhere. It is square without `m`.

    >>> tt.eye(2, 3)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])
    """
    cdef Py_ssize_t[2] sizes = [read_int(n, "eye", "n"), read_int(n if m is None else m, "eye", "m")]
    cdef Py_ssize_t length = min(sizes[0], sizes[1]), stride = sizes[1] + 1
    cdef Scalar one
    cdef Element element
    cdef Array diagonal
    check_placement(layout, device, requires_grad)
    cdef int code = read_out_code(out, read_dtype(dtype, dtypes.default_float if out is None else NO_CODE), "eye")
    cdef TensorBase result = new_zeroed(code, 2, sizes)
    read_scalar(1, &one, "eye", "the diagonal")
    store_scalar(&element, code, &one)
    describe_tensor(result, &diagonal)
    diagonal.rank, diagonal.sizes, diagonal.strides = 1, &length, &stride
    diagonal.count, diagonal.row_major = length, False
    fill(&diagonal, None, &element)
    return deliver(result, out, "eye")
