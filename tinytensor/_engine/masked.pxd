from tinytensor._core.tensor cimport Tensor

cdef int fill_under_mask(Tensor tensor, Tensor mask, Tensor element) except -1
