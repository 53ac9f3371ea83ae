from tinytensor._kernels.lanes cimport Lanes


cdef enum:
    SUM
    PRODUCT
    MAXIMUM  # this and the next also write INDICES
    MINIMUM

cdef enum:
    SCANNED_AT_ONCE = 512  # neighbouring lanes

# The dtype in which `scan_lanes` does this scan of this dtype.
cdef int scan_code(int scan, int code) noexcept nogil
# The task is an int. VALUES may be the very elements of SOURCE.
cdef void scan_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil
