"""Typed vectors, for the loops that compilers do not vectorise well by themselves."""

from libc.stdint cimport uint32_t, uint64_t

from tinytensor._kernels.elements cimport FLOAT16, is_half_type
from tinytensor._kernels.simd.intrinsics cimport (
    VECTOR_BYTES, load_bfloats, load_halves, store_bfloats, store_halves, vector,
)


cdef extern from "tinytensor/_kernels/simd/inlining.h":
    pass

cdef extern from "tinytensor/_kernels/simd/vectors.h" nogil:
    # Cython takes each for one of its elements, and so lets +, -, * and / through to the C compiler.
    ctypedef float floats "tt_floats"
    ctypedef double doubles "tt_doubles"
    ctypedef uint32_t ints "tt_ints"
    ctypedef uint64_t longs "tt_longs"

    # Macros that take pointers to any of the four.
    int lane_bytes "tt_lane_bytes"(...)
    void clear "tt_clear"(...)
    void splat "tt_splat"(...)  # (vector, address of one element)
    void read "tt_read"(...)  # (vector, address)
    void read_first "tt_read_first"(...)  # (vector, address, from 4 bytes to all); the rest is zero
    void write "tt_write"(...)  # (address, vector)
    void write_first "tt_write_first"(...)  # (address, vector, from 4 bytes to all)
    void multiply_add "tt_multiply_add"(...)  # (sum, factor, factor)
    void sum_lanes "tt_sum_lanes"(...)  # (address of the total, vector)
    void sum_each "tt_sum_each"(...)  # (address of four totals, four vectors)
    int first_equal "tt_first_equal"(...)  # (vector, vector): the first such lane, or -1
    bint four_hold "tt_four_hold"(...)  # (address of four vectors, vector): whether any lane is equal

    # For floats and doubles.
    void keep_higher "tt_keep_higher"(...)  # (vector, other)
    void keep_lower "tt_keep_lower"(...)
    void keep_nan "tt_keep_nan"(...)  # (vector, other): NaN wherever the other is
    void highest_lane "tt_highest_lane"(...)  # (address of the result, vector)
    void clear_below "tt_clear_below"(...)  # (vector, other, bounds): 0 wherever the other is less
    void keep_first "tt_keep_first"(...)  # (vector, bytes, the vector that gives the rest)
    void to_exponent "tt_to_exponent"(...)  # shift the lowest bits of each lane into the exponent
    bint any_nan "tt_any_nan"(...)

    void drop_negatives "tt_drop_negatives"(floats* vector)
    float short_sum "tt_short_sum"(const float* items, Py_ssize_t at_least_8)

ctypedef fused reals:
    floats
    doubles

ctypedef fused lanes:
    floats
    doubles
    ints
    longs


cdef inline reals filled(const reals* _, double value) noexcept nogil:
    cdef float narrow = <float>value
    cdef reals copies
    if reals is floats:
        splat(&copies, &narrow)
    else:
        splat(&copies, &value)
    return copies


cdef inline double total_of(reals values) noexcept nogil:
    cdef float narrow = 0
    cdef double wide = 0
    if reals is floats:
        sum_lanes(&narrow, &values)
        return narrow
    else:
        sum_lanes(&wide, &values)
        return wide


cdef inline double highest_of(reals values) noexcept nogil:
    cdef float narrow = 0
    cdef double wide = 0
    if reals is floats:
        highest_lane(&narrow, &values)
        return narrow
    else:
        highest_lane(&wide, &values)
        return wide


cdef inline reals times_plus(reals a, reals b, reals c) noexcept nogil:
    multiply_add(&c, &a, &b)
    return c


cdef inline void read_some(lanes* value, const char* at, Py_ssize_t nbytes) noexcept nogil:
    """Up to a whole vector; any rest is zero."""
    if nbytes >= VECTOR_BYTES:
        read(value, at)
    else:
        read_first(value, at, nbytes)


cdef inline void write_some(char* at, lanes value, Py_ssize_t nbytes) noexcept nogil:
    if nbytes >= VECTOR_BYTES:
        write(at, &value)
    else:
        write_first(at, &value, nbytes)


cdef inline void read_as(reals* value, const char* at, int typenum) noexcept nogil:
    """A half type is widened, which needs HAS_HALF_VECTORS."""
    if not is_half_type(typenum):
        read(value, at)
    else:
        (<vector*>value)[0] = load_halves(at) if typenum == FLOAT16 else load_bfloats(at)


cdef inline void write_as(char* at, const reals* value, int typenum) noexcept nogil:
    if not is_half_type(typenum):
        write(at, value)
    elif typenum == FLOAT16:
        store_halves(at, (<const vector*>value)[0])
    else:
        store_bfloats(at, (<const vector*>value)[0])


cdef inline void copy_words(char* target, const char* source, Py_ssize_t nbytes) noexcept nogil:
    """A short run whose length is a positive multiple of 4 bytes."""
    cdef ints some
    while nbytes > VECTOR_BYTES:
        read(&some, source)
        write(target, &some)
        target, source, nbytes = target + VECTOR_BYTES, source + VECTOR_BYTES, nbytes - VECTOR_BYTES
    read_first(&some, source, nbytes)
    write_first(target, &some, nbytes)
