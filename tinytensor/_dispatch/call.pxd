cimport cython
from cpython.object cimport PyObject, PyTypeObject

ctypedef object (*Vectorcall)(object function, PyObject** args, size_t count, PyObject* keywords)
# Does the usual call straight from its positional arguments, or gives None for any other.
ctypedef object (*ShortCut)(PyObject** args, Py_ssize_t count)


cdef enum:
    MOST_ARGUMENTS = 26

# How an argument is read, by its parameter's annotation.
cdef enum:
    AS_GIVEN
    AS_SELF  # a tensor
    AS_TENSOR  # a tensor, or any other array as one
    AS_OPERAND  # an ndarray as a tensor, and anything else as given
    AS_INT
    AS_FLAG

# What becomes of a keyword.
cdef enum:
    PASSED
    RENAMED  # another name for a parameter; None stands for its absence
    DELIVERED  # an `out` that the function does not take itself
    PLACEMENT  # checked and dropped

ctypedef struct Parameter:
    PyObject* name  # as the caller spells it
    PyObject* own_name  # as the function does
    PyTypeObject* usual_type  # an argument of this very type needs no reading; NULL if none does
    int position
    int reader
    int role
    bint optional


@cython.final
cdef class Operation:
    cdef void* entry
    cdef readonly object _declared  # None until its module has been imported
    cdef readonly bint _in_place
    cdef str name, owner, source
    cdef ShortCut short_cut  # or NULL
    cdef dict __dict__
    cdef object __weakref__
    # These are worked out at the first call.
    cdef object function
    cdef Vectorcall call_function
    cdef tuple names  # that `parameters` borrows
    cdef Parameter* parameters  # the positional ones come first
    cdef int count, positional
    cdef bint is_direct  # whether positional arguments that are ready can go to the function without a `Call`
    cdef bint borrows, spreads, gathers
    cdef int diverting_traits  # of an operand, as `seam.pxd` names them
    cdef bint places  # whether a `device` of "meta" diverts the call
    cdef int device_position  # or -1
    cdef tuple in_place_keyword  # the one that gets `IN_PLACE`, or None
    cdef tuple last_passed


cdef void add_short_cut(Operation operation, ShortCut short_cut) noexcept
