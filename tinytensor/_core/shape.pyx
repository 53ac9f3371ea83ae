"""`Size`, and arithmetic on sizes and strides that cannot overflow unnoticed."""

from cpython.number cimport PyIndex_Check, PyNumber_AsSsize_t, PyNumber_Index
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from tinytensor._core.free_threading cimport make_immortal
from tinytensor._core.tuples cimport check_fits, forget_hash, read_items
from tinytensor._kernels.elements cimport add_overflows, magnitude, multiply_overflows
from tinytensor._kernels.memoryviews cimport dims_at

from tinytensor._core import device


cdef extern from "Python.h":
    ctypedef struct MappingSlots "PyMappingMethods":
        object (*mp_subscript)(object, object)
    ctypedef struct TypeSlots "PyTypeObject":
        MappingSlots* tp_as_mapping

    object PyType_GenericAlloc(PyTypeObject* cls, Py_ssize_t items)


class Size(tuple):
    """A shape: a tuple of ints whose slices and sums are shapes too.

    >>> tt.zeros(2, 3, 4).shape[1:]
    tinytensor.Size([3, 4])
    """

    __module__ = "tinytensor"
    __slots__ = ()

    def __new__(cls, sizes=(), /):
        return tuple.__new__(cls, [PyNumber_Index(size) for size in read_items(sizes)])

    def __repr__(self):
        return f"{device.package}.Size({list(self)})"

    def __reduce__(self):
        return Size, (list(self),)

    def __getitem__(self, key, /):
        return subscript_size(self, key)

    def __add__(self, other, /):
        return like_size(tuple.__add__(self, other)) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other, /):
        return like_size(tuple.__add__(other, self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times, /):
        if not PyIndex_Check(times):
            return NotImplemented
        count = PyNumber_AsSsize_t(times, OverflowError)
        check_fits(count, 8 * len(self))
        return like_size(tuple.__mul__(self, count))

    __rmul__ = __mul__

    def numel(self):
        """The number of elements in a tensor of this shape.

        >>> tt.Size([2, 3]).numel()
        6
        """
        count = 1
        for size in self:
            count *= size
        return count


cdef type size_type = Size
make_immortal(Size)


cdef inline object new_tuple(type cls, Py_ssize_t length):
    if cls is tuple:
        return PyTuple_New(length)
    items = PyType_GenericAlloc(<PyTypeObject*>cls, length)
    forget_hash(<PyObject*>items)
    return items


cdef object like_size(tuple items):
    """The items as a Size, unless some are not ints."""
    cdef Py_ssize_t i
    for item in items:
        if not PyIndex_Check(item):
            return items
        if type(item) is not int:
            return Size(items)
    size = new_tuple(size_type, len(items))
    for i, item in enumerate(items):
        Py_INCREF(item)
        PyTuple_SET_ITEM(size, i, item)
    return size


cdef object subscript_size(object size, object key):
    if not isinstance(size, tuple):
        raise TypeError(f"expected a Size, got {type(size).__name__}")
    item = (<TypeSlots*>tuple).tp_as_mapping.mp_subscript(size, key)
    return like_size(item) if type(key) is slice else item


# `shape[0]` is too common to go through a method lookup.
(<TypeSlots*>size_type).tp_as_mapping.mp_subscript = subscript_size


cdef object new_int_tuple(type cls, Dims values):
    cdef Py_ssize_t kept[MAX_DIMS]
    cdef Py_ssize_t i, count = len(values)
    for i in range(count):  # allocating can run a finalizer that frees them
        kept[i] = values[i]
    result = new_tuple(cls, count)
    for i in range(count):
        item = <object>kept[i]
        Py_INCREF(item)
        PyTuple_SET_ITEM(result, i, item)
    return result


cdef object make_size(Dims sizes):
    return new_int_tuple(size_type, sizes)


cdef tuple tuple_of(const Py_ssize_t* values, Py_ssize_t count):
    return new_int_tuple(tuple, dims_at(values, count))


cdef bint is_size(object value) noexcept:
    return type(value) is size_type


cdef int refuse_dim(Py_ssize_t dim, int rank) except -1:
    if rank == 0:
        raise IndexError(f"got dim {dim}, but the tensor has no dims")
    raise IndexError(f"dim {dim} is out of range; expected {-rank} to {rank - 1}")


cdef int refuse_rank(Py_ssize_t rank) except -1:
    raise RuntimeError(f"a tensor has at most {<int>MAX_DIMS} dims; got {rank}")


cdef Py_ssize_t count_elements(Dims sizes, Py_ssize_t itemsize) except -1:
    """Check a shape. Its bytes must be countable even with each 0 read as 1, so that its strides are."""
    cdef Py_ssize_t count = 1, nbytes = itemsize
    cdef Py_ssize_t dim
    for dim in range(len(sizes)):
        if sizes[dim] < 0:
            raise RuntimeError(f"a size cannot be negative; got shape {as_tuple(sizes)}")
        if multiply_overflows(nbytes, sizes[dim] if sizes[dim] else 1, &nbytes):
            raise RuntimeError(f"shape {as_tuple(sizes)} is too large: its size in bytes overflows")
        count *= sizes[dim]
    return count


cdef bint find_reach(Dims sizes, Dims strides, Py_ssize_t* lowest, Py_ssize_t* highest) noexcept nogil:
    """Where the outermost elements of a non-empty layout lie, from its first. False on overflow."""
    cdef Py_ssize_t span = 0
    cdef Py_ssize_t* end
    cdef Py_ssize_t dim
    lowest[0] = highest[0] = 0
    for dim in range(len(sizes)):
        end = lowest if strides[dim] < 0 else highest
        if multiply_overflows(sizes[dim] - 1, strides[dim], &span) or add_overflows(end[0], span, end):
            return False
    return True


cdef void strides_in_order_of(const Py_ssize_t* sizes, int rank, const Py_ssize_t** models, int count,
                              Py_ssize_t* dense) noexcept nogil:
    """Gapless positive strides that order the dims as the first model that can tell does, as in PyTorch."""
    cdef int order[MAX_DIMS]  # innermost first
    cdef int i, moving, inner, verdict
    cdef Py_ssize_t stride = 1
    for i in range(rank):
        order[i] = rank - 1 - i
    for i in range(1, rank):
        moving = i
        for inner in range(i - 1, -1, -1):
            verdict = compare_dims(sizes, models, count, order[inner], order[moving])
            if verdict < 0:
                break
            if verdict > 0:
                order[inner], order[moving] = order[moving], order[inner]
                moving = inner
    for i in range(rank):
        dense[order[i]] = stride
        stride *= max(sizes[order[i]], 1)


cdef inline int compare_dims(const Py_ssize_t* sizes, const Py_ssize_t** models, int count, int a,
                             int b) noexcept nogil:
    """Positive if dim `a` lies outside dim `b` in memory, negative if inside, and 0 if no model can tell."""
    cdef Py_ssize_t a_stride, b_stride
    cdef int i
    for i in range(count):
        a_stride, b_stride = magnitude(models[i][a]), magnitude(models[i][b])
        if a_stride == 0 or b_stride == 0:
            continue  # a broadcast dim says nothing about order
        if a_stride < b_stride:
            return -1
        if a_stride > b_stride or sizes[a] > sizes[b]:
            return 1
    return 0


cdef int broadcast_into(Layout* shape, Dims sizes) except -1:
    """Grow the sizes of `shape` so that `sizes` broadcasts to them too."""
    cdef int dim, at, rank = len(sizes)
    for dim in range(max(0, rank - shape.rank), rank):
        at = shape.rank - rank + dim
        if sizes[dim] != shape.sizes[at] and sizes[dim] != 1 and shape.sizes[at] != 1:
            given = as_tuple(sizes)
            raise RuntimeError(f"shapes {as_tuple(sizes_of(shape))} and {given} do not broadcast")
    while shape.rank < rank:
        insert_dim(shape, 0, 1, 0)
    for dim in range(rank):
        if sizes[dim] != 1:
            shape.sizes[shape.rank - rank + dim] = sizes[dim]
    return 0
