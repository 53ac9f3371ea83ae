from tinytensor._core.base cimport TensorBase
from tinytensor._core.shape cimport Layout


cdef TensorBase reshaped(TensorBase tensor, Layout* layout, str op)
cdef TensorBase flattened(TensorBase tensor)
