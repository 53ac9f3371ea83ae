"""Storages on a file's own pages. Before Python 3.13, the `mmap` module holds a descriptor for each mapping."""

import os

cimport cython
from cpython.exc cimport PyErr_SetFromErrno
from cpython.number cimport PyNumber_AsSsize_t
from posix.mman cimport MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_READ, PROT_WRITE, mmap, munmap

from tinytensor._core.storage cimport UntypedStorage, borrow_storage, new_pin
from tinytensor._kernels.memoryviews cimport start_of

cdef dict live = {}  # the device and inode of each mapping, by its address
cdef long double no_data  # even an empty storage needs an address


@cython.final
@cython.no_gc
cdef class Pages:
    """Owns a mapping."""

    cdef char* start
    cdef size_t length
    cdef object key  # made beforehand, so that freeing allocates nothing
    cdef dict registry  # the module's own reference may be gone at exit

    def __dealloc__(self):
        if self.start != NULL:
            munmap(self.start, self.length)
        if self.registry is not None:
            self.registry.pop(self.key, None)


def map_file(int descriptor, bint copy_on_write):
    """A storage on the whole of an open file: read-only, or else writable without changing the file."""
    status = os.fstat(descriptor)
    cdef Pages pages = Pages.__new__(Pages)
    cdef void* start
    pages.length = status.st_size
    if copy_on_write:  # without NORESERVE, a file larger than the memory could not be mapped
        start = mmap(NULL, pages.length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0)
    else:
        start = mmap(NULL, pages.length, PROT_READ, MAP_SHARED, descriptor, 0)
    if start == MAP_FAILED:
        PyErr_SetFromErrno(OSError)
    pages.start = <char*>start
    pages.key, pages.registry = <size_t>start, live
    live[pages.key] = status.st_dev, status.st_ino
    return borrow_storage(pages.start, pages.length, pages, not copy_on_write)


def map_start(filename, nbytes):
    cdef Py_ssize_t length = PyNumber_AsSsize_t(nbytes, RuntimeError)
    with open(os.fspath(filename), "rb") as file:
        whole = map_file(file.fileno(), True) if length else UntypedStorage()
    if not 0 <= length <= len(whole):
        raise RuntimeError(f"from_file: {filename!r} has {len(whole)} bytes, not {length}")
    return borrow_storage(start_of((<UntypedStorage>whole).bytes), length, (<UntypedStorage>whole).owner,
                          False) if length else whole


def is_mapped(status):
    """Whether any storage from `map_file` still lies on the file with this `os.stat_result`."""
    return (status.st_dev, status.st_ino) in list(live.values())


def substorage(UntypedStorage whole not None, Py_ssize_t start, Py_ssize_t nbytes, bint readonly):
    """A storage on a run of another's bytes. It is read-only if asked to be, or if the other is."""
    if start < 0 or not 0 <= nbytes <= len(whole.bytes) - start:
        raise ValueError(f"{nbytes} bytes from byte {start} on do not lie within {len(whole.bytes)}")
    owner = new_pin(whole)
    return borrow_storage(start_of(whole.bytes) + start if nbytes else <char*>&no_data, nbytes, owner, readonly
                          or whole.readonly)
