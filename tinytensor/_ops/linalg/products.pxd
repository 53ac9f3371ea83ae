from tinytensor._core.tensor cimport Tensor

cdef object matmul_operator(object left, object right)
cdef object packed_form(Tensor weight, int out_dim)
