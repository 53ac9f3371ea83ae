from tinytensor._core.base cimport TensorBase


cdef TensorBase fed(object data, int asked, object out, int mode, str op)
cdef TensorBase shared_or_fed(object data, int asked, str op)
