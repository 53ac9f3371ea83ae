from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF, Py_INCREF

from tinytensor._core.base cimport TensorBase
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._kernels.elements cimport Array


# An owner is what keeps an array's memory alive: a storage, an ndarray, or None for memory of the caller's.
cdef int transfer(const Array* target, object target_owner, const Array* source, object source_owner) except -1
cdef int assign(const Array* target, UntypedStorage storage, const Array* source, object source_owner,
                str op) except -1
cdef int assign_tensor(TensorBase target, TensorBase source, str op) except -1
cdef int fill(const Array* target, object owner, const void* element) except -1
cdef int fill_tensor(TensorBase target, const void* element) except -1
cdef TensorBase new_like(const Array* model, int code, bint row_major)
cdef TensorBase copy_of(const Array* source, object owner, int code, bint row_major)
cdef TensorBase copy_tensor(TensorBase source, int code, bint row_major)
cdef bint is_gapless(TensorBase tensor) noexcept


cdef inline TensorBase row_major_as(TensorBase tensor, int code):
    return tensor if tensor.row_major and tensor.code == code else copy_tensor(tensor, code, True)


cdef inline void hold(PyObject* owner) noexcept:
    """Keep an owner's memory alive and in place while the GIL is released."""
    Py_INCREF(<object>owner)
    if type(<object>owner) is UntypedStorage:
        (<UntypedStorage>owner).pins += 1


cdef inline void let_go(PyObject* owner) noexcept:
    if type(<object>owner) is UntypedStorage:
        (<UntypedStorage>owner).pins -= 1
    Py_DECREF(<object>owner)
