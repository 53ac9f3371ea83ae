"""Call our own Fourier transform, which works on many rows or columns at once."""

from libc.stdint cimport int64_t

from tinytensor._core.shape cimport Layout, sizes_of, wrap_dim
from tinytensor._core.tensor cimport Tensor, data_of, new_empty, new_vector, read_layout
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport COMPLEX64, COMPLEX128, FLOAT32, UINT8, is_complex_type, item_size, real_type
from tinytensor._kernels.fft.rows cimport (
    COMPLEX, FROM_REAL, LARGEST_RADIX, TO_REAL, Mirror, Transform, fill_tables, mirror_rows, plan_transform,
    table_bytes,
)
from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    LONGEST = 1 << 15  # a block of longer rows outgrows the caches
    FEW_ROWS = 4  # these leave the vectors mostly empty,
    SHORT = 512  # which matters less than a call of NumPy if they are short
    MOST_TABLES = 8

cdef dict tables = {}  # by length, kind and dtype


def suits(Py_ssize_t length, Py_ssize_t rows):
    """Whether this transform can do it, and faster than NumPy's."""
    cdef Py_ssize_t radix
    if not 0 < length <= LONGEST or (rows < FEW_ROWS and length > SHORT) or rows == 0:
        return False
    for radix in range(2, LARGEST_RADIX + 1):
        while length % radix == 0:
            length //= radix
    return length == 1


cdef Tensor tables_for(Transform* job):
    key = job.length, job.kind == COMPLEX, job.typenum
    cdef Tensor found = tables.get(key)
    if found is not None:
        job.tables = data_of(found)
        return found
    found = new_vector(UINT8, table_bytes(job.length))
    job.tables = data_of(found)
    fill_tables(job)
    if len(tables) >= MOST_TABLES:
        tables.clear()
    tables[key] = found
    return found


def transform(Tensor signal not None, Py_ssize_t dim, Py_ssize_t length, bint to_real, bint inverse, double scale,
              bint overwrite):
    """Along a dim that has just the elements that this length needs. A real signal gives half a spectrum.

    Unless both sides are complex, the dim is the last. With `overwrite`, the signal may become the result.
    """
    cdef Transform job
    cdef Tasks tasks
    cdef Layout shape
    cdef Tensor result
    cdef int later, along = wrap_dim(dim, signal.rank), typenum = real_type(signal.typenum)
    job.kind = TO_REAL if to_real else COMPLEX if is_complex_type(signal.typenum) else FROM_REAL
    job.typenum, job.inverse, job.scale, job.length, job.columns = typenum, inverse, scale, length, 1
    signal, _held = row_major_as(signal, signal.typenum), tables_for(&job)
    read_layout(signal, &shape)
    for later in range(along + 1, shape.rank):
        job.columns *= shape.sizes[later]
    job.rows = signal.count // (shape.sizes[along] * job.columns)
    shape.sizes[along] = length // 2 + 1 if job.kind == FROM_REAL else length
    if overwrite and job.kind == COMPLEX:
        result = signal
    else:
        result = new_empty(typenum if to_real else COMPLEX64 if typenum == FLOAT32 else COMPLEX128, sizes_of(&shape))
    job.source, job.target = data_of(signal), data_of(result)
    plan_transform(&job, &tasks)
    run_tasks(&tasks, signal)
    return result


def mirrored(Tensor half not None, Py_ssize_t length, Tensor opposites not None):
    """The whole spectrum along the last dim. `opposites` is as in `Mirror`, and row-major."""
    cdef Layout shape
    half = row_major_as(half, half.typenum)
    read_layout(half, &shape)
    shape.sizes[shape.rank - 1] = length
    cdef Tensor result = new_empty(half.typenum, sizes_of(&shape))
    cdef Mirror job = Mirror(data_of(result), data_of(half), <int64_t*>data_of(opposites), real_type(half.typenum),
                             length)
    cdef Tasks tasks = Tasks(mirror_rows, &job, opposites.count, 0, result.count * item_size(result.typenum))
    run_tasks(&tasks, half, opposites)
    return result
