from tinytensor._core.tensor cimport Tensor

cdef Tensor shared_or_fed(object data, int asked)
