"""Storages on a file's own pages. Before Python 3.13, the `mmap` module holds a descriptor for each mapping."""

import os
import sys

cimport cython
from cpython.number cimport PyNumber_AsSsize_t
from libc.stdint cimport intptr_t

from tinytensor._core.storage cimport UntypedStorage, borrow_storage, lacks_bytes, new_pin
from tinytensor._kernels.elements cimport cdouble
from tinytensor._kernels.memoryviews cimport start_of
from tinytensor._kernels.parallel.system cimport discard_pages, map_file_pages, unmap_file_pages

if sys.platform == "win32":
    from msvcrt import get_osfhandle


cdef extern from *:
    """
    #if defined(_WIN32)
    #define tt_raise_system_error() PyErr_SetFromWindowsErr(0)
    #else
    #define tt_raise_system_error() PyErr_SetFromErrno(PyExc_OSError)
    #endif
    """
    object raise_system_error "tt_raise_system_error"()

cdef dict live = {}  # the device and inode of each mapping, by its address
cdef object MIRRORS_FILE = 1 << 61  # in an entry of Linux's page map
cdef cdouble no_data  # even an empty storage needs an address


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
            unmap_file_pages(self.start, self.length)
        if self.registry is not None:
            self.registry.pop(self.key, None)


def map_file(int descriptor, bint copy_on_write):
    """A storage on the whole of an open file: read-only, or else writable without changing the file."""
    status = os.fstat(descriptor)
    cdef Pages pages = Pages.__new__(Pages)
    cdef intptr_t file = get_osfhandle(descriptor) if sys.platform == "win32" else descriptor
    pages.length = status.st_size
    pages.start = <char*>map_file_pages(file, pages.length, copy_on_write)
    if pages.start == NULL:
        raise_system_error()
    pages.key, pages.registry = <size_t>pages.start, live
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


def release_file_pages(UntypedStorage storage not None, Py_ssize_t start, Py_ssize_t nbytes):
    """Take the pages of a run that only mirror a file out of resident memory. A read brings them back.

    Linux tells which those are, so a private page that has been written is left.
    """
    if sys.platform != "linux" or storage.owner is None or lacks_bytes(storage):
        return
    if not 0 <= start <= start + nbytes <= len(storage.bytes):
        raise ValueError(f"{nbytes} bytes from byte {start} on do not lie within {len(storage.bytes)}")
    _held = new_pin(storage)
    cdef size_t page = os.sysconf("SC_PAGE_SIZE"), address = <size_t>start_of(storage.bytes) + start
    cdef size_t i, first = (address + page - 1) // page, end = max((address + nbytes) // page, first), run_start = 0
    try:
        with open("/proc/self/pagemap", "rb", buffering=0) as file:
            entries = memoryview(os.pread(file.fileno(), 8 * (end - first), 8 * first)).cast("Q")
    except OSError:
        return
    for i, entry in enumerate([*entries, 0]):
        if not entry & MIRRORS_FILE:
            if i > run_start:
                discard_pages(<void*>((first + run_start) * page), (i - run_start) * page)
            run_start = i + 1


def is_mapped(status):
    """Whether any storage from `map_file` still lies on the file with this `os.stat_result`."""
    return (status.st_dev, status.st_ino) in live.copy().values()


def substorage(UntypedStorage whole not None, Py_ssize_t start, Py_ssize_t nbytes, bint readonly):
    """A storage on a run of another's bytes. It is read-only if asked to be, or if the other is."""
    if start < 0 or not 0 <= nbytes <= len(whole.bytes) - start:
        raise ValueError(f"{nbytes} bytes from byte {start} on do not lie within {len(whole.bytes)}")
    if whole.is_meta:
        return UntypedStorage(nbytes, device="meta")
    owner = new_pin(whole)
    return borrow_storage(start_of(whole.bytes) + start if nbytes else <char*>&no_data, nbytes, owner, readonly
                          or whole.readonly)
