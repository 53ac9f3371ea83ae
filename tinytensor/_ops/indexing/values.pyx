"""Elements out of a tensor, as Python values."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from tinytensor._core.allocator cimport drop_cache
from tinytensor._core.annotations cimport Any
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport Layout, row_major_strides, same_sizes
from tinytensor._core.storage cimport new_pin
from tinytensor._core.tensor cimport data_of, describe_tensor, public_type, read_layout, thawed
from tinytensor._core.tuples cimport check_fits
from tinytensor._dispatch.call cimport add_short_cut
from tinytensor._dispatch.seam cimport traits_of
from tinytensor._engine.copy cimport row_major_as, transfer
from tinytensor._engine.scalars cimport load_number
from tinytensor._interop.buffer cimport check_unambiguous_bytes
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, INT64, MAX_DIMS, Array, is_storage_only, item_size
from tinytensor._kernels.elementwise.equal cimport all_equal
from tinytensor._kernels.memoryviews cimport dims_at

from tinytensor._dispatch.declaring import OPERATIONS, decorators

_, method, operation = decorators(any_dtype=True)


cdef extern from "Python.h":
    # On bare pointers: a list takes each reference as it is made.
    PyObject* PyFloat_FromDouble(double value) except NULL
    PyObject* PyLong_FromLongLong(long long value) except NULL
    PyObject* Py_NewRef(object value)
    list PyList_New(Py_ssize_t length)
    void PyList_SET_ITEM(object items, Py_ssize_t index, PyObject* item)


cdef enum:
    MOST_COPIED = 1 << 17  # elements at a time, for `equal`


cdef object only_number(Tensor tensor, object error):
    if tensor.storage.is_frozen and tensor.count == 1:
        tensor = thawed(tensor)
    if tensor.count != 1:
        raise error(f"only a tensor of one element has a single value; this one has {tensor.count}")
    return load_number(data_of(tensor), tensor.typenum)


cdef object real_number(Tensor tensor):
    number = only_number(tensor, ValueError)
    if type(number) is not complex:
        return number
    if number.imag:
        raise RuntimeError(f"{number} cannot be converted to a real number")
    return number.real


@method(borrows=True, aten=["item", "_local_scalar_dense"])
def item(self: Tensor) -> Any:
    """The one element of this tensor, as a Python number.

    >>> tt.tensor([[2.5]]).item()
    2.5
    """
    return only_number(self, RuntimeError)


cdef object plain_item(PyObject** args, Py_ssize_t count):
    if count != 1 or args[0].ob_type != public_type or traits_of(args[0]):
        return None
    return only_number(<Tensor>args[0], RuntimeError)


add_short_cut(OPERATIONS["Tensor"]["item"], plain_item)


cdef list as_lists(const char* data, int typenum, const Layout* layout, int dim):
    cdef Py_ssize_t i, length = layout.sizes[dim], step = layout.strides[dim] * item_size(typenum)
    cdef list items = PyList_New(length)
    if dim < layout.rank - 1:
        PyErr_CheckSignals()
        for i in range(length):
            PyList_SET_ITEM(items, i, Py_NewRef(as_lists(data + i * step, typenum, layout, dim + 1)))
    elif typenum == FLOAT32:
        for i in range(length):
            PyList_SET_ITEM(items, i, PyFloat_FromDouble((<const float*>(data + i * step))[0]))
    elif typenum == FLOAT64:
        for i in range(length):
            PyList_SET_ITEM(items, i, PyFloat_FromDouble((<const double*>(data + i * step))[0]))
    elif typenum == INT64:
        for i in range(length):
            PyList_SET_ITEM(items, i, PyLong_FromLongLong((<const int64_t*>(data + i * step))[0]))
    else:
        for i in range(length):
            PyList_SET_ITEM(items, i, Py_NewRef(load_number(data + i * step, typenum)))
    return items


@method(borrows=True, aten=[])
def tolist(self: Tensor) -> Any:
    """The elements as nested lists of Python numbers; a single number for a 0-d tensor.

    >>> tt.arange(4).view(2, 2).tolist()
    [[0, 1], [2, 3]]
    """
    cdef Layout layout
    if self.rank == 0:
        return load_number(data_of(self), self.typenum)
    check_fits(self.count, sizeof(PyObject*))
    _held = new_pin(self.storage)  # making lists can start the garbage collector, and so any code
    read_layout(self, &layout)
    try:
        return as_lists(data_of(self), self.typenum, &layout, 0)
    except MemoryError:
        if not drop_cache():
            raise
    return tolist(self)


@method(name="__bytes__", borrows=True)
def to_bytes(self: Tensor) -> bytes:
    """The raw elements, row-major. It refuses the integers that PyTorch would read as one byte each, or as a length."""
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array source, target
    check_unambiguous_bytes(self)
    try:
        raw = PyBytes_FromStringAndSize(NULL, self.count * item_size(self.typenum))
    except MemoryError:
        if not drop_cache():
            raise
        return to_bytes(self)
    describe_tensor(self, &source)
    row_major_strides(self.sizes, dims_at(strides, self.rank))
    target = source
    target.data, target.strides, target.row_major = PyBytes_AS_STRING(raw), strides, True
    transfer(&target, None, &source, self.storage)
    return raw


cdef bint is_same_quantized(Tensor a, Tensor b) except -1:
    return (a.storage is b.storage and a.storage.is_frozen and a.offset == b.offset and same_sizes(a.strides, b.strides)
            and a.storage.owner.is_quantized and dtype_of(a.typenum) is dtype_of(b.typenum) is a.storage.owner.dtype)


@operation(takes_frozen=True)
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values, in whatever dtypes.

    >>> tt.equal(tt.ones(2), tt.ones(2)), tt.equal(tt.ones(2), tt.ones(1, 2))
    (True, False)
    """
    if not same_sizes(input.sizes, other.sizes):
        return False
    if is_same_quantized(input, other):  # as libraries ask of tied weights. It holds no NaN, and stays packed
        return True
    input, other = thawed(input), thawed(other)
    cdef int typenum = promote(input.typenum, other.typenum)
    if is_storage_only(typenum):
        typenum = FLOAT32
    if input.count <= MOST_COPIED or (is_ready(input, typenum) and is_ready(other, typenum)):
        return same_values(input, other, typenum)
    # The copies are made piece by piece, in the order of memory, as the first piece may settle it.
    order = sorted(range(input.rank), key=input.stride, reverse=True)
    cdef Tensor a = input.permute(order).squeeze(), b = other.permute(order).squeeze()
    cdef Py_ssize_t start, step = max(MOST_COPIED // (a.count // a.sizes[0]), 1)
    for start in range(0, a.sizes[0], step):
        if not same_values(a[start : start + step], b[start : start + step], typenum):
            return False
        PyErr_CheckSignals()
    return True


cdef inline bint is_ready(Tensor tensor, int typenum) noexcept:
    return tensor.row_major and tensor.typenum == typenum


cdef bint same_values(Tensor input, Tensor other, int typenum) except -1:
    cdef bint same
    cdef Tensor a = row_major_as(input, typenum), b = row_major_as(other, typenum)
    cdef const char* left = data_of(a)
    cdef const char* right = data_of(b)
    cdef Py_ssize_t count = a.count
    cdef Section section
    release_gil(&section, count * item_size(typenum), <PyObject*>a.storage, <PyObject*>b.storage)
    same = all_equal(left, right, typenum, count)
    retake_gil(&section)
    return same
