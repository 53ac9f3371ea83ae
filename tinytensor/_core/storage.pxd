cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport uint8_t, uint32_t

from tinytensor._core.free_threading cimport add_to
from tinytensor._kernels.memoryviews cimport start_of


# Why a storage is read-only.
cdef enum:
    BORROWED_READ_ONLY = 1
    VALUES_OF_FROZEN = 2


@cython.final
cdef class UntypedStorage:
    cdef unsigned char[::1] bytes
    cdef object owner  # keeps borrowed bytes alive; None when they are the allocator's
    cdef object __weakref__
    cdef uint32_t pins  # exports and running kernels, which need the bytes to stay where they are
    cdef uint32_t tensors  # how many use it; it cannot shrink under them
    cdef uint8_t shift
    cdef uint8_t readonly
    cdef uint8_t can_grow
    cdef uint8_t born_zeroed
    # With either of these, `bytes` has a length but no address. They never change while anything uses the storage.
    cdef uint8_t is_meta
    cdef uint8_t is_frozen  # `owner` has the values, in a form of its own: see `_freezing/values.py`


@cython.final
cdef class Pin:
    cdef UntypedStorage storage


cdef UntypedStorage new_storage(Py_ssize_t nbytes)
cdef UntypedStorage new_meta_storage(Py_ssize_t nbytes)
cdef UntypedStorage borrow_storage(char* data, Py_ssize_t nbytes, object owner, bint readonly)
cdef UntypedStorage copy_storage(UntypedStorage source)
cdef int grow_storage(UntypedStorage storage, Py_ssize_t nbytes) except -1
cdef Pin new_pin(UntypedStorage storage)
cpdef int refuse_meta() except -1
cdef int refuse_to_read(UntypedStorage storage) except -1
cdef int refuse_read_only(UntypedStorage storage) except -1


cdef inline bint lacks_bytes(UntypedStorage storage) noexcept:
    return storage.is_meta or storage.is_frozen


cdef inline char* first_byte(UntypedStorage storage) except? NULL:
    """The way to a storage's bytes, which so keeps every kernel from a meta or frozen tensor."""
    if lacks_bytes(storage):
        refuse_to_read(storage)
    return start_of(storage.bytes)


# An owner is what keeps an array's memory alive: a storage, an ndarray, or None for memory of the caller's.
cdef inline void pin(PyObject* owner) noexcept:
    """Keep an owner's memory alive and in place."""
    Py_INCREF(<object>owner)
    if type(<object>owner) is UntypedStorage:
        add_to(&(<UntypedStorage>owner).pins, 1)


cdef inline void unpin(PyObject* owner) noexcept:
    if type(<object>owner) is UntypedStorage:
        add_to(&(<UntypedStorage>owner).pins, -1)
    Py_DECREF(<object>owner)
