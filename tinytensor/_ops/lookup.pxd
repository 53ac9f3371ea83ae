from tinytensor._core.base cimport TensorBase
from tinytensor._engine.selection cimport Selection


cdef TensorBase select_slices(TensorBase tensor, int dim, TensorBase index, Selection* selection, bint wraps, str op)
cdef TensorBase select_elements(TensorBase tensor, int dim, TensorBase index, Selection* selection, str op)
cdef TensorBase slices_at(TensorBase tensor, int dim, TensorBase index, object out, str op)
cdef int check_index_dtype(TensorBase index, bint int32_too, object error, str op) except -1
cdef int check_mask_dtype(TensorBase mask, str op) except -1
cdef int check_same_dtype(TensorBase tensor, object other, str op, str name) except -1
