from tinytensor._core.tensor cimport Tensor


cdef enum:
    # A one-element tensor in a list is a number and `bytes` is a string, as they are to `torch.tensor`.
    LIKE_PYTORCH = 1
    # Python floats and complex numbers infer the widest dtype, not the default one.
    KEEPS_PRECISION = 2

cdef Tensor from_sequence(object data, int asked, int mode)
cdef object classify(object value, int mode)
cdef bint is_buffer_of_numbers(object value) except -1
