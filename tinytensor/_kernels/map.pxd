from tinytensor._kernels.formulas cimport Formula
from tinytensor._kernels.nest cimport MAX_OPERANDS, Nest


cdef enum:
    STAGE_BYTES = 8192

# Operand 0 is the result. It shares no memory with another operand, unless it is the very same elements.
ctypedef struct Map:
    Formula formula
    int codes[MAX_OPERANDS]  # as stored
    int loop_codes[MAX_OPERANDS]  # as the formula takes them
    Nest nest
    # `run_map` works these out.
    bint constant[MAX_OPERANDS]
    bint stages

cdef void run_map(Map* job, bint threaded) noexcept nogil
cdef void copy_plane(char* target, int target_code, Py_ssize_t target_across, Py_ssize_t target_down,
                     const char* source, int source_code, Py_ssize_t source_across, Py_ssize_t source_down,
                     Py_ssize_t columns, Py_ssize_t rows) noexcept nogil
