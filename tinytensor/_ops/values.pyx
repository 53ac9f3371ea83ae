"""Elements out of a tensor, as Python values."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from tinytensor._core.allocator cimport drop_cache
from tinytensor._core.base cimport data_of, describe_tensor, read_layout, twin
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport Layout, row_major_strides, same_sizes
from tinytensor._core.storage cimport pin
from tinytensor._engine.scalars cimport load_number
from tinytensor._engine.transfer cimport row_major_as, transfer
from tinytensor._kernels.compare cimport all_equal
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, INT64, MAX_DIMS, Array, item_size
from tinytensor._kernels.pool cimport LARGE_BYTES


cdef extern from "Python.h":
    # On bare pointers: a list takes each reference as it is made.
    PyObject* PyFloat_FromDouble(double value) except NULL
    PyObject* PyLong_FromLongLong(long long value) except NULL
    PyObject* Py_NewRef(object value)
    list PyList_New(Py_ssize_t length)
    void PyList_SET_ITEM(object items, Py_ssize_t index, PyObject* item)


cdef object only_number(TensorBase tensor, object error):
    if tensor.count != 1:
        raise error(f"only a tensor of one element has a single value; this one has {tensor.count}")
    return load_number(data_of(tensor), tensor.code)


cdef object real_number(TensorBase tensor):
    number = only_number(tensor, ValueError)
    if type(number) is not complex:
        return number
    if number.imag:
        raise RuntimeError(f"{number} cannot be converted to a real number")
    return number.real


def item(TensorBase self not None):
    """The one element of this tensor, as a Python number.

    >>> tt.tensor([[2.5]]).item()
    2.5
    """
    return only_number(self, RuntimeError)


cdef list as_lists(const char* data, int code, const Layout* layout, int dim):
    cdef Py_ssize_t i, length = layout.sizes[dim], step = layout.strides[dim] * item_size(code)
    cdef list items = PyList_New(length)
    if dim < layout.rank - 1:
        PyErr_CheckSignals()
        for i in range(length):
            PyList_SET_ITEM(items, i, Py_NewRef(as_lists(data + i * step, code, layout, dim + 1)))
    elif code == FLOAT32:
        for i in range(length):
            PyList_SET_ITEM(items, i, PyFloat_FromDouble((<const float*>(data + i * step))[0]))
    elif code == FLOAT64:
        for i in range(length):
            PyList_SET_ITEM(items, i, PyFloat_FromDouble((<const double*>(data + i * step))[0]))
    elif code == INT64:
        for i in range(length):
            PyList_SET_ITEM(items, i, PyLong_FromLongLong((<const int64_t*>(data + i * step))[0]))
    else:
        for i in range(length):
            PyList_SET_ITEM(items, i, Py_NewRef(load_number(data + i * step, code)))
    return items


def tolist(TensorBase self not None):
    """The elements as nested lists of Python numbers; a single number for a 0-d tensor.

    >>> tt.arange(4).view(2, 2).tolist()
    [[0, 1], [2, 3]]
    """
    cdef Layout layout
    if self.rank == 0:
        return load_number(data_of(self), self.code)
    _held = pin(self.storage)  # making lists can start the garbage collector, and so any code
    read_layout(self, &layout)
    try:
        return as_lists(data_of(self), self.code, &layout, 0)
    except MemoryError:
        if not drop_cache():
            raise
    return tolist(self)


def to_bytes(TensorBase self not None):
    """The raw elements, row-major."""
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array source, target
    try:
        raw = PyBytes_FromStringAndSize(NULL, self.count * item_size(self.code))
    except MemoryError:
        if not drop_cache():
            raise
        return to_bytes(self)
    describe_tensor(self, &source)
    row_major_strides(self.sizes, self.rank, strides)
    target = source
    target.data, target.strides, target.row_major = PyBytes_AS_STRING(raw), strides, True
    transfer(&target, None, &source, self.storage)
    return raw


def equal(TensorBase input not None, TensorBase other not None):
    """Whether two tensors have the same shape and the same values, in whatever dtypes.

    >>> tt.equal(tt.ones(2), tt.ones(2)), tt.equal(tt.ones(2), tt.ones(1, 2))
    (True, False)
    """
    if not same_sizes(input.sizes, input.rank, other.sizes, other.rank):
        return False
    cdef int code = promote(input.code, other.code)
    cdef TensorBase a = twin(input), b = twin(other)
    cdef bint same
    a, b = row_major_as(a, code), row_major_as(b, code)
    cdef const char* left = data_of(a)
    cdef const char* right = data_of(b)
    cdef Py_ssize_t count = a.count
    if count * item_size(code) < LARGE_BYTES:
        return all_equal(left, right, code, count)
    _held_a, _held_b = pin(a.storage), pin(b.storage)
    with nogil:
        same = all_equal(left, right, code, count)
    return same
