from libc.stdint cimport int64_t, uint8_t

from tinytensor._kernels.parallel.pool cimport Tasks

ctypedef struct Recursion:
    char* target  # rows, order + length; each starts with the outputs before the first
    const char* source  # rows, length
    const char* factors  # channels, order + 1; the oldest output's first. The rows take the channels in turn
    int typenum
    Py_ssize_t rows
    Py_ssize_t channels
    Py_ssize_t length
    Py_ssize_t order

# The states of CTC are the targets, with a blank before, between and after them.
ctypedef struct Alignment:
    int64_t* path  # frames: the label of each
    const char* scores  # frames, classes
    const int64_t* labels  # states
    uint8_t* moves  # frames, states: how many states back the best path to each came from
    int typenum
    Py_ssize_t frames
    Py_ssize_t classes
    Py_ssize_t states

cdef void plan_recursion(const Recursion* job, Tasks* tasks) noexcept nogil
cdef void plan_alignment(const Alignment* job, Tasks* tasks) noexcept nogil
