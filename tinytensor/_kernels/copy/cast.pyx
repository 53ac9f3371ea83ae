"""Convert a dense run of elements from any dtype to any other.

Integers wrap. Floats become integers by truncation: NaN gives 0, and a value out of range gives
the nearer end of the range. But to uint8 they go by way of int64, and so wrap, as PyTorch defines it.
A complex number gives its real part, except to bool.
"""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tinytensor._kernels.copy.float8 cimport narrow_to_float8, widen_float8
from tinytensor._kernels.copy.rows cimport copy_bytes
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, COMPLEX64, COMPLEX128, FLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, TYPE_COUNT, UINT8,
    UINT16, UINT32, UINT64, bits_double, boolean, cdouble, cfloat, double_bits, is_storage_only, item_size,
)
from tinytensor._kernels.generic cimport (
    absolute, excess_bits, floating, integer, opaque_one, pair, small_to_double, small_to_integer, trunc,
)
from tinytensor._kernels.halves cimport narrow_to_bfloat, narrow_to_half, widen_bfloat, widen_half
from tinytensor._kernels.simd.intrinsics cimport (
    HAS_HALF_VECTORS, VECTOR_BYTES, Line, load, load_halves, store, store_halves,
)


cdef enum:
    LANES = VECTOR_BYTES // 4  # of floats

ctypedef fused origin:
    boolean
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double
    cfloat
    cdouble

ctypedef fused wide:
    uint32_t
    uint64_t
    int32_t
    int64_t
    double
    cdouble

ctypedef void (*Loop)(void* target, const void* source, Py_ssize_t count) noexcept nogil

cdef enum:
    STAGED_LINES = 32
    STAGED_FLOATS = STAGED_LINES * 16

# By source and target. Empty for the floats of 8 and 16 bits, which go through float32.
cdef Loop loops[TYPE_COUNT][TYPE_COUNT]
# By source, the first step to such a float where float32 cannot hold every value.
cdef Loop to_odd[TYPE_COUNT]


cdef void cast(void* target, int target_type, const void* source, int source_type, Py_ssize_t count) noexcept nogil:
    if target_type == source_type:
        copy_bytes(<char*>target, <const char*>source, count * item_size(source_type))
    elif loops[source_type][target_type] != NULL:
        loops[source_type][target_type](target, source, count)
    else:
        cast_through_float(<char*>target, target_type, <const char*>source, source_type, count)


cdef void cast_through_float(char* target, int target_type, const char* source, int source_type,
                             Py_ssize_t count) noexcept nogil:
    cdef Line staged[STAGED_LINES]
    cdef Py_ssize_t part, done = 0
    while done < count:
        part = min(<Py_ssize_t>STAGED_FLOATS, count - done)
        if is_storage_only(source_type):
            from_float8(<float*>staged, <const uint8_t*>source + done, part, source_type)
        elif to_odd[source_type] != NULL:
            to_odd[source_type](staged, source + done * item_size(source_type), part)
        else:
            loops[source_type][FLOAT32](staged, source + done * item_size(source_type), part)
        if is_storage_only(target_type):
            to_float8(<uint8_t*>target + done, <const float*>staged, part, target_type)
        else:
            loops[FLOAT32][target_type](target + done * item_size(target_type), staged, part)
        done += part


cdef inline void saturate(integer* target, floating value) noexcept nogil:
    cdef bint is_signed = <integer>-1 < <integer>1
    cdef integer lowest = <integer>(<uint64_t>is_signed << (8 * sizeof(integer) - 1))
    cdef integer highest = <integer>~lowest
    cdef floating past_highest = <floating>(highest // 2 + 1) * 2  # a power of two, so exact
    cdef floating inside = value if value > <floating>lowest else <floating>lowest
    inside = inside if value < past_highest else 0  # NaN fails this comparison too
    target[0] = highest if value >= past_highest else <integer>inside


cdef inline void truncate(integer* target, floating value) noexcept nogil:
    cdef int64_t whole
    if integer is uint8_t:
        saturate[int64_t, floating](&whole, value)
        target[0] = <uint8_t>whole
    else:
        saturate[integer, floating](target, value)


cdef inline void saturate_narrow(integer* target, const floating* source, Py_ssize_t count) noexcept nogil:
    """Below 32 bits both ends are exact, so clamping will do. Were they constants, the compiler would branch."""
    cdef floating span = (1 << 8 * (sizeof(integer) % 4)) * opaque_one
    cdef floating value, lowest = -span / 2 if <integer>-1 < <integer>1 else span - span, highest = lowest + span - 1
    cdef Py_ssize_t i
    for i in range(count):
        value = source[i]
        if <integer>-1 < <integer>1:
            value = value if value == value else span - span
        value = value if value > lowest else lowest
        target[i] = <integer><int32_t>(value if value < highest else highest)


cdef inline bint small_floats_to_uint8(uint8_t* target, const floating* source, Py_ssize_t count) noexcept nogil:
    """By way of int32, which has vectors. False if some value had to be clamped, and the run must be done again."""
    cdef floating value, limit = <floating>2.0 ** 30 * opaque_one
    cdef int32_t all_small = -1
    cdef Py_ssize_t i
    for i in range(count):
        value = source[i] if source[i] > -limit else -limit
        value = value if value < limit else limit
        all_small &= -1 if value == source[i] else 0
        target[i] = <uint8_t><int32_t>value
    return all_small != 0


cdef inline bint small_floats_to_int64(int64_t* target, const floating* source, Py_ssize_t count) noexcept nogil:
    cdef int64_t all_small = -1
    cdef Py_ssize_t i
    for i in range(count):
        all_small &= -1 if absolute(<double>source[i]) < 2.0 ** 50 else 0
        target[i] = small_to_integer(trunc(<double>source[i]))
    return all_small != 0


cdef inline bint small_int64_to_floats(floating* target, const int64_t* source, Py_ssize_t count) noexcept nogil:
    cdef uint64_t excess = 0
    cdef Py_ssize_t i
    for i in range(count):
        excess |= excess_bits(source[i])
        target[i] = <floating>small_to_double(source[i])
    return excess == 0


cdef void to_boolean(uint8_t* target, const origin* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        if origin is boolean:
            target[i] = source[i].bits != 0
        elif origin is cfloat or origin is cdouble:
            target[i] = (source[i].real != 0) | (source[i].imag != 0)
        else:
            target[i] = source[i] != 0


cdef void to_integer(integer* target, const origin* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    if origin is float or origin is double:
        if integer is uint8_t:
            if small_floats_to_uint8[origin](target, source, count):
                return
        elif sizeof(integer) < 4:
            saturate_narrow[integer, origin](target, source, count)
            return
        if integer is int64_t:
            if VECTOR_BYTES == 32 and small_floats_to_int64[origin](target, source, count):
                return
    for i in range(count):
        if origin is boolean:
            target[i] = source[i].bits != 0
        elif origin is cfloat:
            truncate[integer, float](&target[i], source[i].real)
        elif origin is cdouble:
            truncate[integer, double](&target[i], source[i].real)
        elif origin is float or origin is double:
            truncate[integer, origin](&target[i], source[i])
        else:
            target[i] = <integer>source[i]


cdef void to_floating(floating* target, const origin* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    if origin is int64_t:
        if VECTOR_BYTES == 32 and small_int64_to_floats(target, source, count):
            return
    for i in range(count):
        if origin is boolean:
            target[i] = source[i].bits != 0
        elif origin is cfloat or origin is cdouble:
            target[i] = <floating>source[i].real
        else:
            target[i] = <floating>source[i]


cdef void to_odd_floats(float* target, const wide* source, Py_ssize_t count) noexcept nogil:
    """Truncate to 13 bits, and set the last if anything was lost. Rounding that again is like rounding once."""
    cdef Py_ssize_t i
    cdef double exact
    cdef uint64_t bits, lost = (1ULL << 40) - 1
    for i in range(count):
        if wide is cdouble:
            exact = source[i].real
        elif wide is int64_t or wide is uint64_t:  # the same trick, to fit a double
            exact = <double>source[i]
            if absolute(exact) >= 2.0 ** 53:
                exact = <double><wide>((source[i] | ((source[i] & 0x7FF) + 0x7FF)) & ~0x7FFLL)
        else:
            exact = source[i]
        bits = double_bits(exact)
        target[i] = <float>bits_double((bits | ((bits & lost) + lost)) & ~lost)


cdef void to_pair(pair* target, const origin* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        if origin is boolean:
            target[i].real, target[i].imag = source[i].bits != 0, 0
        elif origin is cfloat or origin is cdouble:
            target[i].real, target[i].imag = source[i].real, source[i].imag
        else:
            target[i].real, target[i].imag = source[i], 0


cdef void from_half(float* target, const uint16_t* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, groups = count // LANES if HAS_HALF_VECTORS else 0
    for i in range(groups):
        store(target + LANES * i, load_halves(source + LANES * i))
    for i in range(LANES * groups, count):
        target[i] = widen_half(source[i])


cdef void to_half(uint16_t* target, const float* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, groups = count // LANES if HAS_HALF_VECTORS else 0
    for i in range(groups):
        store_halves(target + LANES * i, load(source + LANES * i))
    for i in range(LANES * groups, count):
        target[i] = narrow_to_half(source[i])


cdef void from_bfloat(float* target, const uint16_t* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = widen_bfloat(source[i])


cdef void to_bfloat(uint16_t* target, const float* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = narrow_to_bfloat(source[i])


cdef void from_float8(float* target, const uint8_t* source, Py_ssize_t count, int typenum) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = widen_float8(source[i], typenum)


cdef void to_float8(uint8_t* target, const float* source, Py_ssize_t count, int typenum) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = narrow_to_float8(source[i], typenum)


cdef void list_loops(int typenum, origin* _) noexcept nogil:
    cdef Loop* row = loops[typenum]
    row[BOOL] = <Loop>to_boolean[origin]
    row[UINT8] = <Loop>to_integer[uint8_t, origin]
    row[UINT16] = <Loop>to_integer[uint16_t, origin]
    row[UINT32] = <Loop>to_integer[uint32_t, origin]
    row[UINT64] = <Loop>to_integer[uint64_t, origin]
    row[INT8] = <Loop>to_integer[int8_t, origin]
    row[INT16] = <Loop>to_integer[int16_t, origin]
    row[INT32] = <Loop>to_integer[int32_t, origin]
    row[INT64] = <Loop>to_integer[int64_t, origin]
    row[FLOAT32] = <Loop>to_floating[float, origin]
    row[FLOAT64] = <Loop>to_floating[double, origin]
    row[COMPLEX64] = <Loop>to_pair[cfloat, origin]
    row[COMPLEX128] = <Loop>to_pair[cdouble, origin]


list_loops(BOOL, <boolean*>NULL)
list_loops(UINT8, <uint8_t*>NULL)
list_loops(UINT16, <uint16_t*>NULL)
list_loops(UINT32, <uint32_t*>NULL)
list_loops(UINT64, <uint64_t*>NULL)
list_loops(INT8, <int8_t*>NULL)
list_loops(INT16, <int16_t*>NULL)
list_loops(INT32, <int32_t*>NULL)
list_loops(INT64, <int64_t*>NULL)
list_loops(FLOAT32, <float*>NULL)
list_loops(FLOAT64, <double*>NULL)
list_loops(COMPLEX64, <cfloat*>NULL)
list_loops(COMPLEX128, <cdouble*>NULL)
loops[FLOAT16][FLOAT32], loops[FLOAT32][FLOAT16] = <Loop>from_half, <Loop>to_half
loops[BFLOAT16][FLOAT32], loops[FLOAT32][BFLOAT16] = <Loop>from_bfloat, <Loop>to_bfloat
to_odd[UINT32], to_odd[UINT64] = <Loop>to_odd_floats[uint32_t], <Loop>to_odd_floats[uint64_t]
to_odd[INT32], to_odd[INT64] = <Loop>to_odd_floats[int32_t], <Loop>to_odd_floats[int64_t]
to_odd[FLOAT64], to_odd[COMPLEX128] = <Loop>to_odd_floats[double], <Loop>to_odd_floats[cdouble]
