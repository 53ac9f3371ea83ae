from tinytensor._core.tensor cimport Tensor


cdef enum:
    STACKS = 1  # along a new dim
    STAGES_OVERLAP = 2  # an `out` that overlaps an item is filled from a copy, and not refused
    ONLY_PLAIN = 4  # the result is None if an item must be diverted or imported

cdef Tensor join(object given, Py_ssize_t dim, int asked, object out, int mode)
