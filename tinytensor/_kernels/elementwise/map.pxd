from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.parallel.iterator cimport MAX_OPERANDS, StridedIter


cdef enum:
    STAGE_BYTES = 8192

# Operand 0 is the result. It shares no memory with another operand, unless it is the very same elements.
ctypedef struct Map:
    Loop loop
    const double* parameters
    int unstaged  # its op code there
    int typenums[MAX_OPERANDS]  # as stored
    int loop_types[MAX_OPERANDS]  # as the loop takes them
    StridedIter it
    # `run_map` works these out.
    bint constant[MAX_OPERANDS]
    bint stages
    bint divided_by_zero

cdef void run_map(Map* job, bint threaded) noexcept nogil
cdef void copy_plane(char* target, int target_type, Py_ssize_t target_across, Py_ssize_t target_down,
                     const char* source, int source_type, Py_ssize_t source_across, Py_ssize_t source_down,
                     Py_ssize_t columns, Py_ssize_t rows) noexcept nogil
