"""Memory formats. A channels-last tensor is dense in the order (batch, *spatial dims, channels)."""

from tinytensor._core.shape cimport Layout, sizes_of, strides_of
from tinytensor._core.tensor cimport Tensor, new_dense
from tinytensor._engine.arguments cimport channels_last_rank, wants_row_major
from tinytensor._engine.copy cimport new_like
from tinytensor._kernels.elements cimport Array
from tinytensor._kernels.memoryviews cimport Dims

cpdef bint prefers_channels_last(Tensor tensor) except -1
cdef Tensor new_batch(int typenum, Dims sizes, bint channels_last)
cdef Tensor dense_batch(Tensor tensor, int typenum, bint channels_last)


cdef inline int lay_channels_last(Layout* layout, const Py_ssize_t* sizes, int rank, int wanted_rank) except -1:
    cdef Py_ssize_t stride = 1
    cdef int i, dim
    if rank != wanted_rank:
        raise RuntimeError(f"this memory format is for {wanted_rank} dims; got {rank}")
    layout.rank, layout.offset = rank, 0
    for i in range(rank):
        dim = 1 if i == 0 else 0 if i == rank - 1 else rank - i
        layout.sizes[dim], layout.strides[dim] = sizes[dim], stride
        stride *= max(sizes[dim], 1)
    return 0


cdef inline Tensor new_in_format(const Array* model, int typenum, object memory_format):
    """By default in the model's own order of dims."""
    cdef Layout layout
    cdef int rank = channels_last_rank(memory_format)
    if not rank:
        return new_like(model, typenum, wants_row_major(memory_format, False))
    lay_channels_last(&layout, model.sizes, model.rank, rank)
    return new_dense(typenum, sizes_of(&layout), strides_of(&layout))


cdef inline bint is_channels_last(Tensor tensor, int rank) except -1:
    cdef Layout layout
    cdef int dim
    if tensor.rank != rank:
        return False
    lay_channels_last(&layout, &tensor.sizes[0], rank, rank)
    for dim in range(rank):
        if tensor.sizes[dim] != 1 and tensor.strides[dim] != layout.strides[dim]:
            return False
    return True
