from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.parallel.iterator cimport StridedIter
from tinytensor._kernels.parallel.pool cimport Tasks

# No size is 0.
ctypedef struct Attention:
    StridedIter heads  # the data and steps of the next four, in order
    Matrix query  # `queries` by `depth`
    Matrix key  # `keys` by `depth`
    Matrix value  # `keys` by `columns`
    Matrix mask  # `queries` by `keys`
    char* target  # row-major
    Py_ssize_t queries
    Py_ssize_t keys
    Py_ssize_t depth
    Py_ssize_t columns
    int typenum
    int mask_type  # bool, a float type or NO_TYPE
    bint causal
    double scale
    # `plan_attention` chooses these.
    Py_ssize_t block_queries
    Py_ssize_t block_keys

cdef void plan_attention(Attention* job, Tasks* tasks) noexcept nogil
