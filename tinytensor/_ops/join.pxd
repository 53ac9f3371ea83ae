from tinytensor._core.base cimport TensorBase


cdef enum:
    STACKS = 1  # along a new dim
    STAGES_OVERLAP = 2  # an `out` that overlaps an item is filled from a copy, and not refused

cdef TensorBase join(object items, Py_ssize_t dim, int asked, object out, int mode, str op)
