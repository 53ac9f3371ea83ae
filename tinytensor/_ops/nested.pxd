from tinytensor._core.base cimport TensorBase


cdef enum:
    # A one-element tensor in a list is a number and `bytes` is a string, as they are to `torch.tensor`.
    LIKE_PYTORCH = 1
    # Python floats and complex numbers infer the widest dtype, not the default one.
    KEEPS_PRECISION = 2

cdef TensorBase from_nested(object data, int asked, int mode, str op)
cdef object classify(object value, int mode)
