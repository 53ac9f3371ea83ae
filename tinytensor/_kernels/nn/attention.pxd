from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.parallel.iterator cimport StridedIter
from tinytensor._kernels.parallel.pool cimport Tasks

# The matrices of one head.
ctypedef struct Head:
    Matrix query  # `queries` by `depth`
    Matrix key  # `keys` by `depth`
    Matrix value  # `keys` by `columns`
    Matrix mask  # `queries` by `keys`
    Matrix target  # `queries` by `columns`

# Where the parts of a thread's scratch memory begin.
ctypedef struct Offsets:
    Py_ssize_t sums
    Py_ssize_t scores
    Py_ssize_t mask
    Py_ssize_t keys
    Py_ssize_t values

# No size is 0.
ctypedef struct Attention:
    StridedIter inputs  # the data of the query, key, value and mask, and their steps from head to head
    StridedIter outputs  # the same for the target
    Head steps  # the data is not used
    Py_ssize_t queries
    Py_ssize_t keys
    Py_ssize_t depth
    Py_ssize_t columns
    int typenum
    int mask_type  # bool, a float type or NO_TYPE
    bint causal
    double scale
    # `plan_attention` chooses these.
    bint by_rows
    Py_ssize_t panels  # of queries, in a head
    Py_ssize_t task_panels
    Py_ssize_t block_keys
    Offsets offsets

cdef void plan_attention(Attention* job, Tasks* tasks) noexcept nogil
