cimport cython

from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.packed.layout cimport Packed


@cython.final
cdef class PackedMatrix:
    cdef Packed packed
    cdef Tensor memory  # nothing else can reach it, so it never moves
    cdef int typenum  # of the values
    cdef readonly str format

    cpdef Tensor product(self, Tensor input, Tensor bias=*)
    cpdef Tensor rows(self, Tensor indices)
    cpdef Tensor unpack(self)
