from tinytensor._core.base cimport TensorBase
from tinytensor._core.shape cimport make_size


cdef inline object shape_of(TensorBase tensor):
    if tensor.cached_shape is None:
        tensor.cached_shape = make_size(tensor.sizes, tensor.rank)
    return tensor.cached_shape
