from tinytensor._kernels.elements cimport MAX_DIMS

# One input. Seen from the joined dim, it is `rows` runs of `length * inner` elements.
ctypedef struct Piece:
    const char* data
    Py_ssize_t start  # along the joined dim of the output
    Py_ssize_t length
    Py_ssize_t row_step  # bytes from one run to the next
    const Py_ssize_t* steps  # byte strides by output dim; NULL when the runs are dense and evenly spaced
    void* owner  # for the caller; the kernel never looks at it
    int typenum
    int quirks

ctypedef struct Join:
    Piece* pieces
    Py_ssize_t count
    Py_ssize_t first_byte  # of the output, in its storage
    Py_ssize_t rows  # the product of the sizes before the joined dim
    Py_ssize_t inner  # the product of the sizes after it
    int rank
    int dim
    int typenum
    bint row_major  # of the output
    Py_ssize_t sizes[MAX_DIMS]
    Py_ssize_t steps[MAX_DIMS]  # the output's byte strides

# `output` is the bytes of the output's storage. It has at least one element, and shares no memory with a piece.
cdef void join_small(unsigned char[::1] output, const Join* join) noexcept nogil
cdef void join_large(unsigned char[::1] output, const Join* join) noexcept nogil
