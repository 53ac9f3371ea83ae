from tinytensor._core.tensor cimport Tensor


cdef class DeclaredOperators(Tensor):
    pass


cdef class Operators(DeclaredOperators):
    pass
