"""Make a storage for a file's bytes, and read them on all threads: from the page cache, reading is only copying."""

from cpython.exc cimport PyErr_CheckSignals

from tinytensor._core.storage cimport UntypedStorage, new_pin, new_storage
from tinytensor._kernels.memoryviews cimport start_of
from tinytensor._kernels.parallel.pool cimport parallel_for
from tinytensor._kernels.parallel.system cimport HUGE_PAGE, ask_small_pages, read_at


cdef enum:
    PIECE_BYTES = 128 * 1024
    ROUND_PIECES = 512  # Ctrl-C takes effect between rounds

ctypedef struct Round:
    int descriptor
    char* target
    Py_ssize_t offset
    Py_ssize_t nbytes
    char failed[ROUND_PIECES]  # by the first piece of a task, so that no two threads write the same


def tight_storage(Py_ssize_t nbytes):
    """An uninitialised storage that does not end in a part-used huge page. Those add a twentieth to a checkpoint."""
    if nbytes < 0:
        raise ValueError(f"a storage cannot have {nbytes} bytes")
    cdef UntypedStorage storage = new_storage(nbytes)
    cdef Py_ssize_t tail = <size_t>(start_of(storage.bytes) + nbytes) % HUGE_PAGE
    if storage.born_zeroed and 0 < tail < nbytes:  # it is newly mapped, and so has no pages yet
        ask_small_pages(start_of(storage.bytes) + nbytes - tail, tail)
    return storage


cdef void read_pieces(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Round* job = <Round*>context
    cdef Py_ssize_t start = begin * PIECE_BYTES, nbytes = min(end * PIECE_BYTES, job.nbytes) - start
    job.failed[begin] = not read_at(job.descriptor, job.target + start, nbytes, job.offset + start)


def read_in_parallel(UntypedStorage storage not None, int descriptor, Py_ssize_t offset):
    """Whether the storage could be filled from `offset` on. If not, an ordinary read will succeed or tell why."""
    cdef Round job
    cdef Py_ssize_t done = 0, piece, pieces
    if storage.readonly:
        return False
    _held = new_pin(storage)
    while done < len(storage.bytes):
        job.descriptor, job.target, job.offset = descriptor, start_of(storage.bytes) + done, offset + done
        job.nbytes = min(len(storage.bytes) - done, <Py_ssize_t>ROUND_PIECES * PIECE_BYTES)
        pieces = (job.nbytes + PIECE_BYTES - 1) // PIECE_BYTES
        for piece in range(pieces):
            job.failed[piece] = False
        with nogil:
            parallel_for(read_pieces, &job, pieces)
        for piece in range(pieces):
            if job.failed[piece]:
                return False
        done += job.nbytes
        PyErr_CheckSignals()
    return True
