from tinytensor._core.tensor cimport Tensor
from tinytensor._engine.reduction cimport Request

cdef Tensor totalled(Tensor tensor, Request* request, int how, int typenum)
cdef int check_extreme(Tensor tensor, Request* request, int how, object if_complex, object if_empty) except -1
