from tinytensor._core.base cimport TensorBase


cdef TensorBase shared_or_fed(object data, int asked, str op)
