from tinytensor._core.tensor cimport Tensor
from tinytensor._engine.indexing cimport Selection

cdef Tensor select_slices(Tensor tensor, int dim, Tensor index, Selection* selection, bint wraps)
cdef Tensor select_elements(Tensor tensor, int dim, Tensor index, Selection* selection)
cdef Tensor slices_at(Tensor tensor, int dim, Tensor index, object out)
