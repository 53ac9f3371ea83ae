from tinytensor._core.base cimport TensorBase
from tinytensor._engine.selection cimport Selection


cdef TensorBase select_slices(TensorBase tensor, int dim, TensorBase index, Selection* selection, bint wraps, str op)
cdef TensorBase select_elements(TensorBase tensor, int dim, TensorBase index, Selection* selection, str op)
cdef TensorBase slices_at(TensorBase tensor, int dim, TensorBase index, object out, str op)
