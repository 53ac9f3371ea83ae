/* AVX2, with FMA and F16C. A vector is two 16-byte lanes. */
#if defined(__clang__)
#include <immintrin.h>
#else /* gcc takes longer to parse the whole of that than to compile most kernels */
#define _IMMINTRIN_H_INCLUDED
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#endif

typedef __m256i tt_vector;
#define TT_VECTOR_BYTES 32
#define TT_REGISTERS 16
#define TT_HAS_FMA 1
#define TT_HAS_HALF_VECTORS 1

#define tt_load(at) _mm256_loadu_si256((const __m256i *)(at))
#define tt_store(at, value) _mm256_storeu_si256((__m256i *)(at), value)
#define TT_FIRST_WORDS(bytes) \
    _mm256_cmpgt_epi32(_mm256_set1_epi32(bytes), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28))
#define tt_load_first(at, bytes) _mm256_maskload_epi32((const int *)(at), TT_FIRST_WORDS(bytes))
#define tt_stream(at, value) _mm256_stream_si256((__m256i *)(at), value)
#define tt_stream_fence() _mm_sfence()

/* A masked store takes dozens of cycles on AMD's CPUs. */
static inline void tt_store_first(void *at, tt_vector value, int bytes) {
    char *to = (char *)at;
    __m128i rest = _mm256_castsi256_si128(value);
    if (bytes == 32) tt_store(to, value);
    if (bytes & 16) _mm_storeu_si128((__m128i *)to, rest), rest = _mm256_extracti128_si256(value, 1), to += 16;
    if (bytes & 8) *(tt_word8 *)to = _mm_cvtsi128_si64(rest), rest = _mm_srli_si128(rest, 8), to += 8;
    if (bytes & 4) *(tt_word4 *)to = _mm_cvtsi128_si32(rest);
}

#define tt_load_lanes(low, high) _mm256_loadu2_m128i((const __m128i *)(high), (const __m128i *)(low))
#define tt_low_lane _mm256_castsi256_si128
#define tt_store_lane(at, value, lane) \
    _mm_storeu_si128((__m128i *)(at), (lane) ? _mm256_extracti128_si256(value, 1) : tt_low_lane(value))
#define tt_repeat_pair(low, high) _mm256_set_epi64x(high, low, high, low)
#define TT_ZIP_LOW(bits, a, b) _mm256_unpacklo_epi##bits(a, b)
#define TT_ZIP_HIGH(bits, a, b) _mm256_unpackhi_epi##bits(a, b)

#define TT_OF_FLOATS(which) _mm256_##which##_ps
#define TT_OF_DOUBLES(which) _mm256_##which##_pd
#define TT_FMA_FLOATS _mm256_fmadd_ps
#define TT_FMA_DOUBLES _mm256_fmadd_pd
#define tt_zero_bytes(v) ((uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(v, _mm256_setzero_si256())))
#define TT_TRUE_LANES32(flags) _mm256_movemask_ps((__m256)(flags))
#define TT_TRUE_LANES64(flags) _mm256_movemask_pd((__m256d)(flags))

#define tt_load_halves(at) ((tt_vector)_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(at))))
#define tt_load_bfloats(at) _mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(at))), 16)
#define tt_store_halves(at, value) \
    _mm_storeu_si128((__m128i *)(at), _mm256_cvtps_ph((__m256)(value), _MM_FROUND_TO_NEAREST_INT))

static inline void tt_store_bfloats(void *at, tt_vector value) {
    __v8su bits = (__v8su)value;
    __m256 rounded = (__m256)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    __m256 is_nan = _mm256_cmp_ps((__m256)value, (__m256)value, _CMP_UNORD_Q);
    __m256i wide = (__m256i)_mm256_blendv_ps(rounded, (__m256)_mm256_set1_epi32(0x7FC0), is_nan);
    _mm_storeu_si128((__m128i *)at, _mm_packus_epi32(tt_low_lane(wide), _mm256_extracti128_si256(wide, 1)));
}
