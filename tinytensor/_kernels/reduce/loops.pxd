from libc.stdint cimport int64_t

from tinytensor._kernels.elements cimport FLOAT64, INT64, is_integral_type


cdef enum:
    SUM
    PRODUCT
    DEVIATIONS  # the sum of the signed distances from the centres; this and the next are for floats
    SQUARES  # of those distances
    POWER  # the sum of the squares themselves; for floats
    COUNT  # of the non-zero bytes; this and the next two are for uint8
    FIND_TRUE  # the total is not 0 if there is a non-zero byte
    FIND_FALSE
    HIGHEST  # NaN wins, and so does the first of equals
    LOWEST

# Running results for a block of outputs, each dense.
ctypedef struct Accumulator:
    int how
    int typenum  # of the items: an integer type, float32 or float64
    char* totals  # of `total_type`
    int64_t* places  # where each extreme was found, or NULL
    const double* centres

cdef void start_accumulator(const Accumulator* acc, Py_ssize_t outputs) noexcept nogil
# Dense rows, `step` bytes apart. Either each row has one output, or each column has.
# `first` is the position, among all that an output reduces, of its first item here.
cdef void accumulate(const Accumulator* acc, bint each_row, const char* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t columns, Py_ssize_t first) noexcept nogil
# Rows of a half type, each with one output, reduced as float32 without a stage. False if there is no loop for that.
cdef bint accumulate_halves(const Accumulator* acc, int typenum, const char* data, Py_ssize_t step, Py_ssize_t rows,
                            Py_ssize_t columns) noexcept nogil


cdef inline bint takes_truths(int how) noexcept nogil:
    return COUNT <= how <= FIND_FALSE


cdef inline bint takes_centres(int how) noexcept nogil:
    return how == DEVIATIONS or how == SQUARES


cdef inline int merging(int how) noexcept nogil:
    """How totals are reduced into one."""
    return how if how == PRODUCT or how >= HIGHEST else SUM


cdef inline int total_type(int how, int typenum) noexcept nogil:
    return typenum if how >= HIGHEST else INT64 if is_integral_type(typenum) else FLOAT64
