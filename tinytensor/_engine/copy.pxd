from tinytensor._core.storage cimport UntypedStorage
from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.elements cimport Array

cdef int transfer(const Array* target, object target_owner, const Array* source, object source_owner) except -1
cdef int assign(const Array* target, UntypedStorage storage, const Array* source, object source_owner) except -1
cdef int assign_tensor(Tensor target, Tensor source) except -1
cdef int fill(const Array* target, object owner, const void* element) except -1
cdef int fill_tensor(Tensor target, const void* element) except -1
cdef Tensor new_like(const Array* model, int typenum, bint row_major)
cdef Tensor copy_of(const Array* source, object owner, int typenum, bint row_major)
cdef Tensor copy_tensor(Tensor source, int typenum, bint row_major)
cdef Tensor copy_to_meta(Tensor source, int typenum, bint row_major)
cdef bint is_gapless(Tensor tensor) noexcept


cdef inline Tensor row_major_as(Tensor tensor, int typenum):
    return tensor if tensor.row_major and tensor.typenum == typenum else copy_tensor(tensor, typenum, True)
