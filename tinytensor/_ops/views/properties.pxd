cimport cython

from tinytensor._core.shape cimport make_size
from tinytensor._core.tensor cimport Tensor


cdef inline object shape_of(Tensor tensor):
    with cython.critical_section(tensor):
        if tensor.cached_shape is None:
            tensor.cached_shape = make_size(tensor.sizes)
        return tensor.cached_shape
