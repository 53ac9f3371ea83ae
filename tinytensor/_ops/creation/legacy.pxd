from tinytensor._core.tensor cimport Tensor

cdef int initialise(Tensor tensor, tuple args, object size, object device, bint is_new) except -1
