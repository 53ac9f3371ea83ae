from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.parallel.iterator cimport StridedIter


cdef enum:
    TASK_ITEMS = 16 * 1024

# The operands of the kept iterator. The last three are present or absent, each by itself.
cdef enum:
    SOURCE = 0
    RESULT = 1
    PLACES = 2  # int64
    CENTRES = 3  # float64

# The last step from a total to a result.
cdef enum:
    AS_IS
    DIVIDED
    ROOT_OF_DIVIDED
    IS_NOT_ZERO
    IS_ZERO

ctypedef struct Reduce:
    int how
    int finish
    double divisor
    Loop prepare  # applied to the items first, or NULL
    int source_type
    int item_type
    int result_type
    bint has_result
    bint has_places
    bint has_centres
    StridedIter kept  # the dims that stay
    StridedIter reduced_axes  # the dims that go, with the source as the only operand
    # `plan_reduce` works these out.
    Py_ssize_t length  # of what each output reduces
    Py_ssize_t block  # outputs that are reduced side by side
    Py_ssize_t blocks  # along the innermost kept axis
    Py_ssize_t parts  # into which the length is cut, where there are too few blocks to share out
    char* partials

# Returns how many bytes the caller must provide as `partials`. There must be an output.
cdef Py_ssize_t plan_reduce(Reduce* job) noexcept nogil
cdef void reduce_run(Reduce* job, Py_ssize_t length) noexcept nogil
cdef void run_reduce(Reduce* job, bint threaded) noexcept nogil
