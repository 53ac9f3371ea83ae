from tinytensor._kernels.parallel.pool cimport Tasks

# Along the middle dim of two row-major arrays of one float type, which are apart.
ctypedef struct Softmax:
    char* target
    char* source
    int typenum
    bint logarithm
    Py_ssize_t outer
    Py_ssize_t length
    Py_ssize_t inner
    Py_ssize_t block  # `plan_softmax` chooses how many columns a task has

cdef void plan_softmax(Softmax* job, Tasks* tasks) noexcept nogil
