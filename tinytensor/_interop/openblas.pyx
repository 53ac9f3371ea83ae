"""Raise MemoryError where OpenBLAS would end the process, as it does when a limit on memory refuses it anything.

NumPy and SciPy each have a copy. It takes a buffer and a stack for each thread as it loads, one more buffer in its
first call, and some scratch memory in each threaded call. So under a limit, room for those is looked for beforehand.
The sizes are those of the two libraries' wheels, with a margin.
"""

import os
import sys
from _thread import RLock

from libc.math cimport ceil

from tinytensor._core.allocator cimport drop_cache
from tinytensor._kernels.parallel.system cimport HUGE_PAGE, map_pages, memory_rlimit, unmap_pages, usable_cpus

from tinytensor._core.forks import fork_guard


cdef enum:
    BUFFER_BYTES = 32 << 20
    STACK_BYTES = 8 << 20  # of each of its threads; a threaded LU decomposition grows the caller's by nearly as much
    NUMPY_BYTES = 64 << 20  # the code that an import maps
    SCIPY_BYTES = 112 << 20
    SCIPY_MODULE_BYTES = 32 << 20
    MOST_THREADS = 64
    THREADED_ORDER = 160  # a product of such matrices takes the buffer, and starts the threads

cdef double NO_LIMIT = 2.0 ** 60
cdef object one_at_a_time = RLock()  # each call that overlapped another would take a buffer of its own
cdef set started = set()  # the libraries that are known to have their buffer and their threads


cdef int blas_threads() except -1:
    cdef int most = min(usable_cpus(), <int>MOST_THREADS)
    for name in ("OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"):
        setting = os.environ.get(name, "")
        if setting.isdecimal() and int(setting) > 0:
            return min(int(setting), most)
    return most


cdef int require_room(double nbytes, str purpose) except -1:
    if memory_rlimit() > NO_LIMIT:
        return 0
    cdef size_t size = <size_t>ceil(min(nbytes, NO_LIMIT) / HUGE_PAGE) * HUGE_PAGE
    cdef void* room = map_pages(size)
    if room == NULL and drop_cache():
        room = map_pages(size)
    if room == NULL:
        raise MemoryError(f"the process's limit on memory does not leave the {size >> 20} MiB needed {purpose}")
    unmap_pages(room, size)
    return 0


cdef int require_room_to_load(str library, double code_bytes) except -1:
    return require_room(code_bytes + <double>blas_threads() * (BUFFER_BYTES + STACK_BYTES),
                        f"to load {library}; OPENBLAS_NUM_THREADS=1 needs the least")


def load_numpy():
    """The way to import NumPy wherever it may not be loaded yet."""
    with fork_guard:
        if "numpy" not in sys.modules:
            require_room_to_load("NumPy", NUMPY_BYTES)
        import numpy
    return numpy


def load_scipy(str module):
    """`scipy.linalg` or `scipy.special`. Each loads OpenBLAS."""
    load_numpy()
    name = f"scipy.{module}"
    with fork_guard:
        if "scipy.linalg" not in sys.modules and "scipy.special" not in sys.modules:
            require_room_to_load("SciPy", SCIPY_BYTES)
        elif name not in sys.modules:
            require_room(SCIPY_MODULE_BYTES, f"to load {name}")
        try:
            return __import__(name, fromlist=["_"])
        except ModuleNotFoundError as error:
            raise ImportError("this operation needs SciPy; run `pip install scipy`") from error


cdef int start(str library) except -1:
    """Have it take what it keeps now, before a call's own arrays can fill the room."""
    require_room(BUFFER_BYTES + <double>blas_threads() * STACK_BYTES, "to start OpenBLAS")
    matrix = load_numpy().ones((THREADED_ORDER, THREADED_ORDER))
    if library == "scipy":
        load_scipy("linalg").blas.dgemm(1, matrix, matrix)
    else:
        matrix.dot(matrix)
    started.add(library)
    return 0


def run_blas(str library, call, double work_bytes):
    """`call()`, which uses the OpenBLAS of "numpy" or "scipy". It must be within a `fork_guard`.

    `work_bytes` is the most that its own arrays take; or negative if they are too small to be shared among threads.
    """
    if memory_rlimit() > NO_LIMIT:
        return call()
    with one_at_a_time:
        if library not in started:
            start(library)
        if work_bytes >= 0:
            require_room(work_bytes + STACK_BYTES, "for this call of OpenBLAS")
        result = call()
    return result


if sys.platform != "win32":  # a fork ends its threads, on both sides
    os.register_at_fork(after_in_parent=started.clear, after_in_child=started.clear)
