from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "tinytensor/_kernels/simd/intrinsics.h" nogil:
    ctypedef uint8_t word1 "tt_word1"
    ctypedef uint16_t word2 "tt_word2"
    ctypedef uint32_t word4 "tt_word4"
    ctypedef uint64_t word8 "tt_word8"

    ctypedef struct vector "tt_vector":
        pass
    ctypedef struct Line "tt_line":
        pass

    enum:
        VECTOR_BYTES "TT_VECTOR_BYTES"
        REGISTERS "TT_REGISTERS"
        HAS_FMA "TT_HAS_FMA"
        HAS_HALF_VECTORS "TT_HAS_HALF_VECTORS"

    char* stack_buffer "tt_stack_buffer"(size_t nbytes)
    vector load "tt_load"(const void* at)
    vector load_lanes "tt_load_lanes"(const void* low, const void* high)  # one lane reads only `low`
    void store "tt_store"(void* at, vector value)
    void store_lane "tt_store_lane"(void* at, vector value, int lane)
    vector repeat_pair "tt_repeat_pair"(uint64_t low, uint64_t high)
    void stream "tt_stream"(void* aligned, vector value)
    void stream_fence "tt_stream_fence"()
    vector zip_low "tt_zip_low"(int width, vector a, vector b)
    vector zip_high "tt_zip_high"(int width, vector a, vector b)
    vector load_halves "tt_load_halves"(const void* at)  # as floats, and likewise the next three
    vector load_bfloats "tt_load_bfloats"(const void* at)
    void store_halves "tt_store_halves"(void* at, vector value)
    void store_bfloats "tt_store_bfloats"(void* at, vector value)
    uint32_t zero_bytes "tt_zero_bytes"(vector value)  # a bit for each
    float mul_add "tt_mul_add"(float a, float b, float c)
    double mul_add_wide "tt_mul_add_wide"(double a, double b, double c)
    void prefetch "__builtin_prefetch"(const void* at)


cdef enum:
    CACHE_LINE = 64
    LANE_BYTES = 16

# Data is moved by width, whatever its dtype.
ctypedef fused word:
    word1
    word2
    word4
    word8
