from tinytensor._core.shape cimport Layout
from tinytensor._core.tensor cimport Tensor

cdef Tensor reshaped(Tensor tensor, Layout* layout)
cdef Tensor flattened(Tensor tensor)
