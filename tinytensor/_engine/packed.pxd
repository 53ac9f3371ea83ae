cimport cython

from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.packed.layout cimport Packed


@cython.final
cdef class PackedMatrix:
    cdef Packed packed
    cdef object memory  # which its parts share
    cdef int typenum  # of the values
    cdef readonly str format

    cpdef Tensor product(self, Tensor input, Tensor bias=*)
    cdef Tensor fused_product(self, Tensor input, Tensor bias, Tensor addend, Loop activation, Tensor gate)
    cpdef Tensor rows(self, Tensor indices)
    cpdef Tensor unpack(self)
