from cpython.object cimport PyObject, PyObject_TypeCheck

from tinytensor._core.tensor cimport Tensor, describe_tensor, is_tensor
from tinytensor._interop.foreign cimport Foreign
from tinytensor._interop.numpy_table cimport NumpyTable
from tinytensor._kernels.elements cimport Array

cdef const NumpyTable* numpy_table  # NULL until NumPy is needed

cdef int load_numpy_table() except -1
cdef bint is_ndarray(object value) except -1
cdef object as_array(object value, bint may_copy=*)
cdef int refuse_masked(object value) except -1
cdef object as_tensor_if_array(object value, bint any_kind)
cdef Tensor imported(object value, str name)


cdef inline Tensor as_operand(object value, str name):
    return <Tensor>value if is_tensor(value) else imported(value, name)


cdef inline PyObject* describe(object value, Array* array) except? NULL:
    """Fill in the record of a tensor, an ndarray or a result of `as_array`, and return its memory's owner.

    Gives NULL for anything else. Runs no user code and takes no reference. But without the GIL, a look at an ndarray's
    mask can let other threads change the tensors of earlier records.
    """
    if is_tensor(value):
        describe_tensor(<Tensor>value, array)
        return <PyObject*>(<Tensor>value).storage
    if numpy_table != NULL and PyObject_TypeCheck(value, numpy_table.array_type):
        numpy_table.describe(value, array)
        return <PyObject*>value
    if type(value) is Foreign and (<Foreign>value).owner is not None:
        array[0] = (<Foreign>value).array
        return <PyObject*>value
    return NULL


cdef inline bint may_be_masked(object value) noexcept:
    return (numpy_table != NULL and (<PyObject*>value).ob_type != numpy_table.array_type
            and PyObject_TypeCheck(value, numpy_table.array_type))


cdef inline void keep_sizes(Array* array, Py_ssize_t* room) noexcept:
    """So that the record's sizes hold whatever happens to its array."""
    cdef int dim
    for dim in range(array.rank):
        room[dim] = array.sizes[dim]
    array.sizes = room
