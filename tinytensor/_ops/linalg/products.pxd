cdef object matmul_operator(object left, object right)
