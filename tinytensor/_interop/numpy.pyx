"""The only module that uses NumPy's C API. It is loaded when an ndarray is first met or asked for."""

from numpy import False_

cimport numpy as cnp
from cpython.object cimport PyObject, PyObject_GenericGetAttr, PyTypeObject
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport Py_INCREF
from libc.string cimport strcmp, strlen, strncmp

from tinytensor._interop.numpy_table cimport Match, NumpyTable
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX64, COMPLEX128, DTYPES, FLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, MAX_DIMS, MISALIGNED,
    NO_TYPE, SWAPPED, TYPE_COUNT, UINT8, UINT16, UINT32, UINT64, Array, cdouble, item_size,
)


cdef extern from "numpy/arrayobject.h":
    ctypedef struct Descriptor "PyArray_Descr":
        PyTypeObject* typeobj
    Descriptor* descriptor_of "PyArray_DESCR"(cnp.ndarray ndarray)
    object new_array "PyArray_New"(PyTypeObject* cls, int rank, const Py_ssize_t* sizes, int number,
                                   const Py_ssize_t* strides, void* data, int itemsize, int flags, void* unused)


cdef extern from "Python.h":
    ctypedef struct TypeSlots "PyTypeObject":
        PyObject* tp_mro
        PyObject* tp_dict

cnp.import_array()

cdef object NO_MASK = False_

cdef int numbers[TYPE_COUNT]  # NumPy's type number by ours
cdef int typenums[cnp.NPY_NTYPES_LEGACY]
cdef cdouble no_data  # NumPy would allocate for a null pointer
cdef NumpyTable table = NumpyTable(<PyTypeObject*>cnp.ndarray, describe, export, compare)


cdef int unusual_type(cnp.ndarray ndarray) except -1:
    """The types of ml_dtypes have no fixed numbers. They go by name, since an import here could run user code."""
    cdef const PyTypeObject* scalar_type = descriptor_of(ndarray).typeobj
    cdef const char* package = "ml_dtypes."
    cdef int typenum
    if strncmp(scalar_type.tp_name, package, strlen(package)) == 0:
        for typenum in range(TYPE_COUNT):
            if (strcmp(scalar_type.tp_name + strlen(package), DTYPES[typenum].name) == 0
                    and cnp.PyArray_ITEMSIZE(ndarray) == item_size(typenum)):
                return typenum
    hint = ". A column becomes object through text, mixed types or missing values"
    raise TypeError(
        f"cannot convert an ndarray of dtype {(<object>ndarray).dtype}; expected bool, an integer type, float16, "
        f"bfloat16, float32, float64, complex64 or complex128{hint if cnp.PyArray_ISOBJECT(ndarray) else ''}"
    )


cdef bint hides_elements(object ndarray) except -1:
    """Whether it is a masked array with anything masked. This may neither run user code nor release the GIL."""
    cdef bint is_masked = False, has_own_lookup = False
    cdef PyObject* cls
    cdef tuple classes = <tuple>(<TypeSlots*>(<PyObject*>ndarray).ob_type).tp_mro
    cdef Py_ssize_t i
    for i in range(len(classes)):
        cls = <PyObject*>classes[i]
        is_masked |= strcmp((<PyTypeObject*>cls).tp_name, "MaskedArray") == 0
        has_own_lookup |= (<TypeSlots*>cls).tp_dict != NULL and "_mask" in <dict>(<TypeSlots*>cls).tp_dict
    if not is_masked or has_own_lookup:
        return is_masked
    mask = PyObject_GenericGetAttr(ndarray, "_mask")
    if not cnp.PyArray_Check(mask):
        return mask is not NO_MASK
    return any_set(<cnp.ndarray>mask, cnp.PyArray_BYTES(<cnp.ndarray>mask), 0)


cdef bint any_set(cnp.ndarray mask, const char* data, int dim) noexcept:
    cdef Py_ssize_t i
    if dim == cnp.PyArray_NDIM(mask):
        return cnp.PyArray_ITEMSIZE(mask) and data[0]
    for i in range(cnp.PyArray_DIM(mask, dim)):
        if any_set(mask, data + i * cnp.PyArray_STRIDE(mask, dim), dim + 1):
            return True
    return False


cdef int describe(object given, Array* array) except -1:
    cdef cnp.ndarray ndarray = <cnp.ndarray>given
    cdef int dim, number = cnp.PyArray_TYPE(ndarray), flags = cnp.PyArray_FLAGS(ndarray)
    if type(given) is not cnp.ndarray and hides_elements(given):
        raise ValueError("a masked array hides some of its elements, and a tensor cannot; pass array.filled(value)")
    array.typenum = typenums[number] if 0 <= number < <int>cnp.NPY_NTYPES_LEGACY else NO_TYPE
    if array.typenum == NO_TYPE:
        array.typenum = unusual_type(ndarray)
    array.data, array.rank = cnp.PyArray_BYTES(ndarray), cnp.PyArray_NDIM(ndarray)
    array.sizes = <const Py_ssize_t*>cnp.PyArray_DIMS(ndarray)
    array.strides = <const Py_ssize_t*>cnp.PyArray_STRIDES(ndarray)
    array.stride_unit = array.count = 1
    for dim in range(array.rank):
        array.count *= array.sizes[dim]
    array.quirks = 0 if flags & cnp.NPY_ARRAY_ALIGNED else MISALIGNED
    if cnp.PyArray_ISBYTESWAPPED(ndarray):
        array.quirks |= SWAPPED
    array.row_major = flags & cnp.NPY_ARRAY_C_CONTIGUOUS != 0
    array.readonly = not flags & cnp.NPY_ARRAY_WRITEABLE
    return 0


cdef Match compare(PyObject* item, PyObject* model, int free_dim) noexcept:
    """Whether an item is a plain ndarray, row-major and aligned, with the model's dtype and, but for one dim, shape."""
    cdef Match found
    cdef int dim, rank = cnp.PyArray_NDIM(<cnp.ndarray>model)
    found.data, found.length = NULL, 1
    if (item.ob_type != table.array_type or dtype_of(item) != dtype_of(model)
            or cnp.PyArray_NDIM(<cnp.ndarray>item) != rank
            or not cnp.PyArray_CHKFLAGS(<cnp.ndarray>item, cnp.NPY_ARRAY_CARRAY_RO)):
        return found
    for dim in range(rank):
        if dim == free_dim:
            found.length = cnp.PyArray_DIM(<cnp.ndarray>item, dim)
        elif cnp.PyArray_DIM(<cnp.ndarray>item, dim) != cnp.PyArray_DIM(<cnp.ndarray>model, dim):
            return found
    found.data = cnp.PyArray_BYTES(<cnp.ndarray>item)
    return found


cdef inline void* dtype_of(PyObject* ndarray) noexcept:
    return cnp.PyArray_DESCR(<cnp.ndarray>ndarray)


cdef object export(const Array* array, object owner):
    """Only for a dtype that NumPy has."""
    cdef Py_ssize_t steps[MAX_DIMS]
    cdef int dim
    for dim in range(array.rank):
        steps[dim] = array.strides[dim] * array.stride_unit
    ndarray = new_array(table.array_type, array.rank, array.sizes, numbers[array.typenum], steps, <void*>array.data
                        if array.count else <void*>&no_data, 0, 0 if array.readonly else cnp.NPY_ARRAY_WRITEABLE, NULL)
    Py_INCREF(owner)  # the call steals a reference
    cnp.PyArray_SetBaseObject(<cnp.ndarray>ndarray, owner)
    return ndarray


cdef void list_types():
    cdef int typenum, number
    for typenum in range(TYPE_COUNT):
        numbers[typenum] = -1
    for number in range(<int>cnp.NPY_NTYPES_LEGACY):
        typenums[number] = NO_TYPE
    for typenum, number in (  # of two numbers for one dtype, the later is exported
        (INT32, cnp.NPY_INT), (UINT32, cnp.NPY_UINT),
        (BOOL, cnp.NPY_BOOL), (UINT8, cnp.NPY_UINT8), (UINT16, cnp.NPY_UINT16), (UINT32, cnp.NPY_UINT32),
        (UINT64, cnp.NPY_ULONGLONG), (UINT64, cnp.NPY_UINT64), (INT8, cnp.NPY_INT8), (INT16, cnp.NPY_INT16),
        (INT32, cnp.NPY_INT32), (INT64, cnp.NPY_LONGLONG), (INT64, cnp.NPY_INT64), (FLOAT16, cnp.NPY_FLOAT16),
        (FLOAT32, cnp.NPY_FLOAT32), (FLOAT64, cnp.NPY_FLOAT64), (COMPLEX64, cnp.NPY_COMPLEX64),
        (COMPLEX128, cnp.NPY_COMPLEX128),
    ):
        numbers[typenum], typenums[number] = number, typenum


list_types()
TABLE = PyCapsule_New(&table, "tinytensor.numpy_table", NULL)
