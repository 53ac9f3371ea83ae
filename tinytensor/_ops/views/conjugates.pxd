from tinytensor._core.tensor cimport Tensor


cpdef Tensor conjugate_view(Tensor tensor)
cpdef Tensor resolved(Tensor tensor)
