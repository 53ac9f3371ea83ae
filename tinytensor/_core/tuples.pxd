from cpython.object cimport PyObject

from tinytensor._kernels.parallel.system cimport physical_memory


cdef extern from *:
    """
    #if PY_VERSION_HEX >= 0x030E0000 /* from here on a tuple caches its hash */
    #define tt_forget_hash(items) (((PyTupleObject *)(items))->ob_hash = -1)
    #else
    #define tt_forget_hash(items) ((void)0)
    #endif
    """
    void forget_hash "tt_forget_hash"(PyObject* items)
    Py_ssize_t PyObject_LengthHint(object items, Py_ssize_t default) except -1


cdef PyObject* borrowed_tuple(PyObject** items, Py_ssize_t count) except NULL
cdef void give_back_tuple(PyObject* used) noexcept


cdef inline int check_fits(Py_ssize_t length, double item_bytes) except -1:
    """An allocator may grant a sequence of any length, and filling it would then exhaust the machine."""
    if length > 4096 and length * item_bytes > physical_memory():
        raise MemoryError(f"a sequence of {length} items does not fit in this machine's memory")
    return 0


cdef inline tuple read_items(object items):
    """`tuple(items)`, which from Python 3.14 on would fill the memory before it failed on an absurd length."""
    if type(items) is tuple or type(items) is list:
        return tuple(items)
    check_fits(PyObject_LengthHint(items, 0), 40 if type(items) is range else 8)  # a range makes its ints as it goes
    return tuple(items)
