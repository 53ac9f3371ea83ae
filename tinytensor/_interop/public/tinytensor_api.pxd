"""tinytensor for your own Cython: `cimport tinytensor_api`, with `tinytensor.get_include()` in `include_path`.

Every function needs the GIL, and goes through a table, so nothing of tinytensor's own layout is compiled into yours.
"""

from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_GetPointer


cdef enum:
    VERSION = 1  # of all that is declared here
    MOST_DIMS = 64

# What `pin` is to make sure of. They can be combined with `|`.
cdef enum:
    WRITABLE = 1
    CONTIGUOUS = 2  # a tensor that is not is copied, or if it is to be WRITABLE, refused

ctypedef struct Array:
    void* data  # of the first element, aligned for the dtype
    PyObject* dtype  # such as `tinytensor.float32`, which lives for ever
    Py_ssize_t count  # of elements
    int rank
    bint is_contiguous
    Py_ssize_t sizes[MOST_DIMS]
    Py_ssize_t strides[MOST_DIMS]  # in elements; they can be 0 or negative

ctypedef void (*Task)(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil

ctypedef struct Table:
    int version
    object (*pin)(object, object, int, Array*)
    object (*empty)(object, int, const Py_ssize_t*, Array*)
    object (*view)(object, int, const Py_ssize_t*, const Py_ssize_t*, Py_ssize_t)
    int (*run)(Task, void*, Py_ssize_t, double) except -1


cdef extern from *:
    """
    static void *tinytensor_api_table;
    """
    void* loaded_table "tinytensor_api_table"


cdef inline int import_tinytensor() except -1:
    """Call this at the top of your module, so that a mismatch of versions fails its import and not its first call."""
    global loaded_table
    from tinytensor._interop.cython_api import TABLE
    cdef Table* found = <Table*>PyCapsule_GetPointer(TABLE, "tinytensor.cython_api")
    if found.version != VERSION:
        raise ImportError(f"this module was built for version {<int>VERSION} of tinytensor's Cython interface, but the "
                          f"installed tinytensor has version {found.version}; build it again")
    loaded_table = found
    return 0


cdef inline Table* table() except NULL:
    if loaded_table == NULL:
        import_tinytensor()
    return <Table*>loaded_table


cdef inline object pin(object tensor, object dtype, int flags, Array* array):
    """Describe a tensor of this dtype, or with None of any. The data stays in place for as long as the result lives."""
    return table().pin(tensor, dtype, flags, array)


cdef inline object empty(object dtype, int rank, const Py_ssize_t* sizes, Array* array):
    """A new contiguous tensor, which `array` describes. Its data stays in place until other code can reach it."""
    return table().empty(dtype, rank, sizes, array)


cdef inline object view(object tensor, int rank, const Py_ssize_t* sizes, const Py_ssize_t* strides, Py_ssize_t offset):
    """A view that starts `offset` elements from the tensor's first. It raises unless it lies inside the storage."""
    return table().view(tensor, rank, sizes, strides, offset)


cdef inline int run(Task task, void* context, Py_ssize_t count, double cost) except -1:
    """Call `task` on ranges that cover 0 to `count`. `cost` is about how many bytes could be copied in the time of it.

    A small job runs at once. A large one releases the GIL, is shared among tinytensor's threads, and stops at Ctrl-C.
    """
    return table().run(task, context, count, cost)
