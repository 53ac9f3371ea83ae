from libc.stdint cimport int64_t

from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    COMPLEX
    FROM_REAL  # to the first `length // 2 + 1` frequencies
    TO_REAL  # from those

cdef enum:
    LARGEST_RADIX = 31

# Both arrays are row-major, of shape (rows, points, columns), and the signals lie along the middle dim.
ctypedef struct Transform:
    char* target  # for COMPLEX, it may be the source
    const char* source
    int typenum  # of a real number: float32 or float64
    int kind
    bint inverse  # the sign in the exponent is +
    double scale
    Py_ssize_t rows
    Py_ssize_t columns  # more than 1 only for COMPLEX
    Py_ssize_t length  # its prime factors are at most LARGEST_RADIX
    char* tables  # of `table_bytes`, filled by `fill_tables`

# The whole spectrum of a real signal, from the first `length // 2 + 1` frequencies of each row.
ctypedef struct Mirror:
    char* target
    const char* source
    const int64_t* opposites  # for each row, the one whose other frequencies are negated
    int typenum  # of a real number
    Py_ssize_t length

cdef void mirror_rows(const void* mirror, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil
cdef Py_ssize_t table_bytes(Py_ssize_t length) noexcept nogil
cdef void fill_tables(const Transform* job) noexcept nogil
cdef void plan_transform(const Transform* job, Tasks* tasks) noexcept nogil
