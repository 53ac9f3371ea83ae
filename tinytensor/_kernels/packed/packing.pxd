from libc.stdint cimport int8_t, int64_t, uint8_t

from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.packed.layout cimport Packed
from tinytensor._kernels.parallel.pool cimport Tasks

# Quantized weights as dense arrays, with a row for each of their columns. `docs/architecture.md` has the layout.
ctypedef struct Portable:
    uint8_t* codes
    float* scales
    uint8_t* steps  # these two for 4 bits only
    int8_t* lowest

# Between packed weights and their values, of shape (out, in), or else their portable form.
ctypedef struct Conversion:
    const Packed* packed
    Matrix values
    int values_type  # NO_TYPE for the portable form
    Portable portable
    const int64_t* indices  # of the rows to unpack, which must be in range; NULL for all
    float* reciprocals  # of the factors, if there are any, to pack values
    bint small_pairs  # whether values get scales that make each pair of codes small
    int64_t failed  # packing found a value that is not finite, or a block whose codes do not fit 8 bits
    int64_t has_large_pair  # among the codes of 8 bits

# These two find the factors and their reciprocals, from the values.
cdef void plan_measuring(Conversion* conversion, Tasks* tasks) noexcept nogil
cdef void choose_factors(Conversion* conversion) noexcept nogil
cdef void plan_packing(Conversion* conversion, Tasks* tasks) noexcept nogil
# The rows of the values must be dense.
cdef void plan_unpacking(Conversion* conversion, Py_ssize_t rows, Tasks* tasks) noexcept nogil
