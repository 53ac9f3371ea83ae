"""Vector operations that only the kernels for images need."""

from tinytensor._kernels.simd.vectors cimport ints


cdef extern from "tinytensor/_kernels/simd/pixels.h" nogil:
    ints even_lanes "tt_even_lanes"(ints low, ints high)  # every other lane of the two, from the first on
    ints weigh_bytes "tt_weigh_bytes"(const void* at, ints weights)  # a byte for each lane; the weights fit in int16
