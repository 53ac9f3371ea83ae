from tinytensor._core.shape cimport Layout
from tinytensor._core.tensor cimport Tensor

cdef Tensor new_strided(Layout* layout, int typenum, bint is_meta)
