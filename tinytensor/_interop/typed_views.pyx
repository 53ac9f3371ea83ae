"""All that uses Cython's typed memoryviews: work that is large or rare enough to afford acquiring one.

It is loaded on first need, because their support code imports `collections`, a seventh of the package's import.
"""

cimport cython
from cpython.memoryview cimport PyMemoryView_FromObject
from cpython.pycapsule cimport PyCapsule_GetPointer

from tinytensor._core.base cimport TensorBase, twin
from tinytensor._core.storage cimport borrow_storage
from tinytensor._kernels.cat cimport Join, join_large


@cython.final
@cython.no_gc
cdef class BorrowedBytes:
    """Keeps a byte buffer exported, so that its owner can neither free nor move it."""

    cdef const unsigned char[::1] view


def borrow_bytes(exporter):
    """A storage on the bytes of a contiguous buffer of any format."""
    cdef BorrowedBytes borrowed = BorrowedBytes.__new__(BorrowedBytes)
    held = PyMemoryView_FromObject(exporter)
    if not held.c_contiguous:
        raise ValueError("cannot borrow the bytes of a buffer that is not contiguous; feed() copies it")
    borrowed.view = held.cast("B") if held.nbytes else b"?"  # even an empty storage needs an address
    return borrow_storage(<char*>&borrowed.view[0], held.nbytes, borrowed, held.readonly)


def join_into(unsigned char[::1] storage not None, Py_ssize_t first_byte, capsule):
    """The cat kernel's entry for large outputs."""
    cdef const Join* join = <const Join*>PyCapsule_GetPointer(capsule, "tinytensor.join")
    with nogil:
        join_large(<char*>&storage[first_byte], join)


def explain_refused_view(TensorBase source not None, tuple wanted, int inner):
    """`inner` is the first dim of a run that cannot merge with the dim before it."""
    cdef TensorBase tensor = twin(source)
    cdef const Py_ssize_t[::1] sizes = <Py_ssize_t[:tensor.rank]>tensor.sizes
    cdef const Py_ssize_t[::1] strides = <Py_ssize_t[:tensor.rank]>tensor.strides
    cdef int outer = inner - 1
    while 0 <= inner < tensor.rank - 1 and sizes[inner] == 1:
        inner += 1
    return (
        f"cannot view shape {tuple(sizes)} with strides {tuple(strides)} as {wanted}, because dims {outer} and "
        f"{inner} cannot merge; use reshape, which copies when it must"
    )
