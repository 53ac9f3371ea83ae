/* AVX-512. It serves only the kernels that are bound by arithmetic, so it lacks what only copies need. */
#include <immintrin.h>

typedef __m512i tt_vector;
#define TT_VECTOR_BYTES 64
#define TT_REGISTERS 32
#define TT_HAS_FMA 1
#define TT_HAS_HALF_VECTORS 1

#define tt_load(at) _mm512_loadu_si512(at)
#define tt_store(at, value) _mm512_storeu_si512(at, value)
#define TT_FIRST_WORDS(bytes) ((__mmask16)_bzhi_u32(0xFFFF, (unsigned)(bytes) / 4))
#define tt_load_first(at, bytes) _mm512_maskz_loadu_epi32(TT_FIRST_WORDS(bytes), at)
#define tt_store_first(at, value, bytes) _mm512_mask_storeu_epi32(at, TT_FIRST_WORDS(bytes), value)

#define TT_OF_FLOATS(which) _mm512_##which##_ps
#define TT_OF_DOUBLES(which) _mm512_##which##_pd
#define TT_FMA_FLOATS _mm512_fmadd_ps
#define TT_FMA_DOUBLES _mm512_fmadd_pd
#define tt_zero_bytes(v) _mm512_testn_epi8_mask(v, v)
#define TT_TRUE_LANES32(flags) _mm512_movepi32_mask((__m512i)(flags))
#define TT_TRUE_LANES64(flags) _mm512_movepi64_mask((__m512i)(flags))

#define TT_LOAD_HALF_VECTOR(at) _mm256_loadu_si256((const __m256i *)(at))
#define tt_load_halves(at) ((tt_vector)_mm512_cvtph_ps(TT_LOAD_HALF_VECTOR(at)))
#define tt_load_bfloats(at) _mm512_slli_epi32(_mm512_cvtepu16_epi32(TT_LOAD_HALF_VECTOR(at)), 16)
#define tt_store_halves(at, value) \
    _mm256_storeu_si256((__m256i *)(at), _mm512_cvtps_ph((__m512)(value), _MM_FROUND_TO_NEAREST_INT))

static inline void tt_store_bfloats(void *at, tt_vector value) {
    __v16su bits = (__v16su)value;
    __m512i rounded = (__m512i)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    __mmask16 is_nan = _mm512_cmp_ps_mask((__m512)value, (__m512)value, _CMP_UNORD_Q);
    _mm256_storeu_si256((__m256i *)at, _mm512_cvtepi32_epi16(_mm512_mask_set1_epi32(rounded, is_nan, 0x7FC0)));
}
