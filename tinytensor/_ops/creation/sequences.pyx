"""Read numbers and nested sequences into a new tensor, in one pass.

The shape comes from the first item at each depth, and the dtype from the first leaf. A later leaf
that needs a wider dtype starts the pass again. Reading an unusual item can run user code that edits
the lists, so their lengths are checked again at each step.
"""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.exc cimport PyErr_CheckSignals
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.long cimport PyLong_AsDouble, PyLong_AsLongLongAndOverflow
from cpython.object cimport PyObject
from cpython.sequence cimport (
    PySequence_Check, PySequence_Fast_GET_ITEM, PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS,
)
from libc.stdint cimport int32_t, int64_t

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.classes cimport class_has
from tinytensor._core.dtype cimport type_name
from tinytensor._core.free_threading cimport snapshot
from tinytensor._core.promotion cimport number_type, promote
from tinytensor._core.shape cimport as_tuple, row_major_strides, same_sizes
from tinytensor._core.tensor cimport data_of, is_tensor, new_empty
from tinytensor._core.tuples cimport read_items
from tinytensor._engine.arguments cimport is_short_int, short_int
from tinytensor._engine.copy cimport transfer
from tinytensor._engine.scalars cimport Scalar, load_scalar, numpy_scalar_type, read_number, store_scalar
from tinytensor._interop.arrays cimport as_array, describe
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX128, FLOAT32, FLOAT64, INT32, INT64, MAX_DIMS, NO_TYPE, UINT64, Array, is_complex_type,
    is_integer_type, item_size,
)
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.memoryviews cimport array_sizes, dims_at


cdef enum:
    DONE = 0
    WIDENED = 1  # the dtype has changed, so the pass starts again

ctypedef struct Walk:
    int rank
    int typenum
    int mode
    bint infers
    bint met_huge_int  # an error, unless a later leaf widens the dtype to a float
    Py_ssize_t sizes[MAX_DIMS]
    Py_ssize_t strides[MAX_DIMS]
    Py_ssize_t path[MAX_DIMS]


cdef Tensor from_sequence(object data, int asked, int mode):
    """`data` is a number, or a list or tuple."""
    cdef Walk walk
    walk.typenum, walk.mode, walk.infers = asked, mode, asked == NO_TYPE
    find_shape(&walk, data)
    row_major_strides(dims_at(walk.sizes, walk.rank), dims_at(walk.strides, walk.rank))
    while True:
        walk.met_huge_int = False
        result = new_empty(walk.typenum, dims_at(walk.sizes, walk.rank))
        if read_item(&walk, data, 0, data_of(result)) == DONE:
            break
        result = None
    if walk.met_huge_int:
        raise ValueError(f"an int does not fit in {type_name(walk.typenum)}; pass a dtype that holds it")
    return result


cdef inline bint is_number(object value) except -1:
    if isinstance(value, (float, int, complex)):
        return True
    return not is_tensor(value) and numpy_scalar_type(value) != NO_TYPE


cdef bint is_buffer_of_numbers(object value) except -1:
    """PyTorch reads a `bytearray`, an `array.array` and the like as any other sequence, whatever their item type."""
    if isinstance(value, bytes):
        return False
    if isinstance(value, memoryview):
        return value.ndim == 1 and value.format in tuple("bBhHiIlLqQfd")
    return (not is_tensor(value) and PyObject_CheckBuffer(value) and PySequence_Check(value)
            and not class_has(value, "__array__") and hasattr(value, "__len__"))


cdef object classify(object value, int mode):
    """A number as it is, an array as `describe` takes it, a sequence as a list or tuple; or else None."""
    if isinstance(value, (list, tuple)) or is_number(value):
        return value
    if isinstance(value, str) or (mode & LIKE_PYTORCH and isinstance(value, bytes)):
        return None
    if mode & LIKE_PYTORCH and is_buffer_of_numbers(value):
        return read_items(value)
    array = as_array(value)
    if array is None and PySequence_Check(value) and hasattr(value, "__len__"):
        return read_items(value)
    return array


cdef inline bint counts_as_number(const Walk* walk, object value) noexcept:
    return walk.mode & LIKE_PYTORCH and is_tensor(value) and (<Tensor>value).count == 1


cdef int find_shape(Walk* walk, object data) except -1:
    cdef Array array
    cdef int dim, typenum = dtypes.default_float
    walk.rank = 0
    item = data
    while isinstance(item, (list, tuple)):
        item = snapshot(item)
        add_dim(walk, PySequence_Fast_GET_SIZE(item))
        if PySequence_Fast_GET_SIZE(item) == 0:
            item = None
            break
        first = <object>PySequence_Fast_GET_ITEM(item, 0)
        item = classify(first, walk.mode)
        if item is None:
            if isinstance(first, (str, bytes)):
                raise ValueError(f"{place(walk, walk.rank)} is a {type(first).__name__}, not a number")
            refuse_leaf(walk, first, walk.rank)
    if describe(item, &array) != NULL:
        typenum = array.typenum
        if not counts_as_number(walk, item):
            for dim in range(array.rank):
                add_dim(walk, array.sizes[dim])
    elif item is not None:
        typenum = natural_type(walk, item)
    if walk.infers:
        walk.typenum = typenum
    return 0


cdef inline int add_dim(Walk* walk, Py_ssize_t size) except -1:
    if walk.rank == MAX_DIMS:
        raise ValueError(f"the data is nested more than {<int>MAX_DIMS} deep, or contains itself")
    walk.sizes[walk.rank], walk.path[walk.rank] = size, 0
    walk.rank += 1
    return 0


cdef int natural_type(const Walk* walk, object number) except -1:
    cdef int typenum
    if type(number) is bool:
        return BOOL
    if isinstance(number, int):
        return INT64
    typenum = NO_TYPE if PyFloat_CheckExact(number) else numpy_scalar_type(number)
    if typenum != NO_TYPE:
        return typenum
    typenum = FLOAT64 if isinstance(number, float) else COMPLEX128
    return typenum if walk.mode & KEEPS_PRECISION else number_type(typenum)


cdef inline bint widens(Walk* walk, int typenum) except -1:
    if not walk.infers or promote(walk.typenum, typenum) == walk.typenum:
        return False
    walk.typenum = promote(walk.typenum, typenum)
    return True


cdef int read_item(Walk* walk, object given, int depth, char* target) except -1:
    cdef Array array
    if isinstance(given, (list, tuple)):
        return read_sequence(walk, snapshot(given), depth, target)
    cdef PyObject* owner = describe(given, &array)
    if owner != NULL:
        return read_array(walk, &array, <object>owner, counts_as_number(walk, given), depth, target)
    if depth == walk.rank and is_number(given):
        return read_leaf(walk, given, target)
    item = classify(given, walk.mode)
    if item is None or is_number(item):
        refuse_leaf(walk, given, depth)
    return read_item(walk, item, depth, target)


cdef int read_sequence(Walk* walk, object items, int depth, char* target) except -1:
    cdef Py_ssize_t i = 0
    if depth == walk.rank:
        raise TypeError(
            f"{place(walk, depth)} is a sequence where the first item has a number: "
            "the data is ragged, or contains itself"
        )
    cdef Py_ssize_t length = walk.sizes[depth], step = walk.strides[depth] * item_size(walk.typenum)
    if depth < walk.rank - 1:
        PyErr_CheckSignals()
    while True:
        if PySequence_Fast_GET_SIZE(items) != length:
            raise ValueError(
                f"{place(walk, depth)} has length {PySequence_Fast_GET_SIZE(items)}; expected {length}, "
                "like the first item at its depth"
            )
        if depth == walk.rank - 1:
            i = read_plain_numbers(walk, PySequence_Fast_ITEMS(items), i, length, target)
        if i == length:
            return DONE
        walk.path[depth] = i
        item = <object>PySequence_Fast_GET_ITEM(items, i)
        if read_item(walk, item, depth + 1, target + i * step) == WIDENED:
            return WIDENED
        item = None  # dropping it may run user code too, so do that before the check
        i += 1


cdef inline Py_ssize_t read_plain_numbers(const Walk* walk, PyObject** items, Py_ssize_t i, Py_ssize_t length,
                                          char* target) noexcept:
    """The usual leaves in the usual dtypes. Returns the position of the first item that is not one."""
    if walk.typenum == FLOAT32:
        return read_floats(<float*>target, items, i, length) if takes_floats(walk) else i
    if walk.typenum == FLOAT64:
        return read_floats(<double*>target, items, i, length)
    if walk.typenum == INT64:
        while i < length and is_short_int(<object>items[i]):
            (<int64_t*>target)[i] = short_int(<object>items[i])
            i += 1
    elif walk.typenum == INT32 and not walk.infers:
        while i < length and is_short_int(<object>items[i]):
            (<int32_t*>target)[i] = <int32_t>short_int(<object>items[i])
            i += 1
    elif walk.typenum == BOOL:
        while i < length and type(<object>items[i]) is bool:
            target[i] = <object>items[i] is True
            i += 1
    return i


cdef inline bint takes_floats(const Walk* walk) noexcept:
    """Whether a Python float leaves a float32 result as it is."""
    return not walk.infers or (dtypes.default_float != FLOAT64 and not walk.mode & KEEPS_PRECISION)


cdef inline Py_ssize_t read_floats(floating* target, PyObject** items, Py_ssize_t i, Py_ssize_t length) noexcept:
    while i < length:
        if PyFloat_CheckExact(<object>items[i]):
            target[i] = <floating>PyFloat_AS_DOUBLE(<object>items[i])
        elif is_short_int(<object>items[i]):
            target[i] = <floating>short_int(<object>items[i])
        else:
            break
        i += 1
    return i


cdef int read_leaf(Walk* walk, object number, char* target) except -1:
    cdef Scalar scalar
    cdef int overflow = 0
    if widens(walk, natural_type(walk, number)):
        return WIDENED
    if isinstance(number, int):
        PyLong_AsLongLongAndOverflow(number, &overflow)
    if overflow and not is_integer_type(walk.typenum):
        scalar.typenum, scalar.value.real = FLOAT64, 1 if walk.typenum == BOOL else PyLong_AsDouble(number)
    elif overflow and walk.typenum != UINT64:
        walk.met_huge_int = True
        return DONE
    else:
        read_number(number, &scalar)
    store_leaf(walk, &scalar, target)
    return DONE


cdef int store_leaf(const Walk* walk, const Scalar* scalar, char* target) except -1:
    """Integers are checked against their range, while floats overflow to infinity, as in PyTorch."""
    if scalar.typenum == COMPLEX128 and walk.typenum != BOOL and not is_complex_type(walk.typenum):
        raise TypeError(f"{place(walk, walk.rank)} is complex, but the dtype is {type_name(walk.typenum)}")
    if walk.typenum == UINT64 and scalar.typenum == INT64 and scalar.value.integer < 0:
        raise OverflowError(f"{place(walk, walk.rank)} is negative, but the dtype is uint64")
    if is_integer_type(walk.typenum):
        return store_scalar(target, walk.typenum, scalar)
    cast(target, walk.typenum, &scalar.value, INT64 if scalar.typenum == BOOL else scalar.typenum, 1)
    return 0


cdef int read_array(Walk* walk, const Array* array, object owner, bint as_number, int depth, char* target) except -1:
    cdef Scalar scalar
    cdef int rank = walk.rank - depth
    if widens(walk, array.typenum):
        return WIDENED
    if as_number and rank == 0:
        load_scalar(&scalar, array.data, array.typenum)
        store_leaf(walk, &scalar, target)
        return DONE
    if not same_sizes(array_sizes(array), dims_at(walk.sizes + depth, rank)):
        given = as_tuple(array_sizes(array))
        raise ValueError(
            f"{place(walk, depth)} has shape {given}; expected {as_tuple(dims_at(walk.sizes + depth, rank))}, "
            "like the first item at its depth"
        )
    cdef Array block = Array(target, &walk.sizes[depth], &walk.strides[depth], item_size(walk.typenum), array.count,
                             rank, walk.typenum, 0, True, False)
    transfer(&block, None, array, owner)
    return DONE


cdef str place(const Walk* walk, int depth):
    return "data" + "".join([f"[{index}]" for index in as_tuple(dims_at(walk.path, depth))])


cdef int refuse_leaf(const Walk* walk, object given, int depth) except -1:
    if is_number(given):
        raise TypeError(f"{place(walk, depth)} is a number where the first item has a sequence: ragged data")
    error = RuntimeError if walk.infers and not isinstance(given, (str, bytes)) else TypeError
    raise error(f"{place(walk, depth)} is a {type(given).__name__}, not a number, a sequence or an array")
