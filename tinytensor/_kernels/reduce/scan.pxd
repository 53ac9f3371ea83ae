from tinytensor._kernels.parallel.axis cimport AxisIter


cdef enum:
    SUM
    PRODUCT
    MAXIMUM  # this and the next also write INDICES
    MINIMUM

cdef enum:
    SCANNED_AT_ONCE = 512  # neighbouring slices

# The dtype in which `scan_slices` does this scan of this dtype.
cdef int scan_type(int scan, int typenum) noexcept nogil
# The task is an int. VALUES may be the very elements of SOURCE.
cdef void scan_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
