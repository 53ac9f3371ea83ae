"""Choose and make the memory format of a batch with channels: row-major, or channels-last."""

from tinytensor._core.tensor cimport new_empty
from tinytensor._engine.arguments cimport read_ints
from tinytensor._engine.copy cimport assign_tensor, row_major_as


cpdef bint prefers_channels_last(Tensor tensor) except -1:
    """Whether the strides of a batch of signals, images or volumes rise in the order of that format, gaps or not.

    PyTorch chooses the format of a result by this. Where the strides could mean either, they mean row-major.
    """
    cdef Py_ssize_t reach
    cdef int dim
    if not 3 <= tensor.rank <= 5 or tensor.count == 0 or tensor.strides[1] <= 0:
        return False
    reach = tensor.strides[1] * tensor.sizes[1]
    for dim in range(tensor.rank - 1, 1, -1):
        if tensor.strides[dim] < reach:
            return False
        reach = tensor.strides[dim] * tensor.sizes[dim]
    return tensor.strides[0] >= reach != tensor.strides[1]


cdef Tensor new_batch(int typenum, Dims sizes, bint channels_last):
    cdef Layout layout
    if not channels_last:
        return new_empty(typenum, sizes)
    lay_channels_last(&layout, &sizes[0], len(sizes), len(sizes))
    return new_dense(typenum, sizes_of(&layout), strides_of(&layout))


cdef Tensor dense_batch(Tensor tensor, int typenum, bint channels_last):
    """The tensor itself if it has this dtype and format, or else a copy."""
    if not channels_last:
        return row_major_as(tensor, typenum)
    if tensor.typenum == typenum and is_channels_last(tensor, tensor.rank):
        return tensor
    cdef Tensor copy = new_batch(typenum, tensor.sizes, True)
    assign_tensor(copy, tensor)
    return copy


# For the operations that are written in Python.

def empty_batch(Tensor model not None, tuple sizes, bint channels_last):
    """With the model's dtype."""
    cdef Layout shape
    shape.rank = read_ints(sizes, shape.sizes, "size")
    return new_batch(model.typenum, sizes_of(&shape), channels_last)


def in_format(Tensor tensor not None, bint channels_last):
    return dense_batch(tensor, tensor.typenum, channels_last)
