from tinytensor._core.tensor cimport Tensor

cdef int refuse_dtype(object error, int typenum) except -1
cdef int check_computable(int typenum) except -1
cdef int check_index_dtype(Tensor index, bint int32_too, object error) except -1
cdef int check_mask_dtype(Tensor mask) except -1
cdef int check_same_dtype(Tensor tensor, object other, str name) except -1
cdef int check_target(Tensor tensor) except -1
