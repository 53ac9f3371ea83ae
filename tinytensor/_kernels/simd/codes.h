/* Vectors of 8-bit codes, four to a lane of `tt_ints`. `codes.pxd` describes each name. */
#ifndef TINYTENSOR_CODES_H
#define TINYTENSOR_CODES_H

#include "tinytensor/_kernels/simd/vectors.h"

typedef uint8_t tt_bytes __attribute__((vector_size(TT_VECTOR_BYTES)));
typedef uint16_t tt_shorts __attribute__((vector_size(TT_VECTOR_BYTES)));
typedef int16_t tt_signed_shorts __attribute__((vector_size(TT_VECTOR_BYTES)));
typedef int32_t tt_signed_ints __attribute__((vector_size(TT_VECTOR_BYTES)));

#if TT_VECTOR_BYTES == 64
#define TT_OF_SHORTS(which) _mm512_##which##_epi16
#else
#define TT_OF_SHORTS(which) _mm256_##which##_epi16
#endif

/* gcc would put off a chain of integer additions until its end, and spill every term. */
#if defined(__x86_64__)
#define TT_ADD_NOW(type, sums, terms) \
    do { \
        tt_ints tt_total = (tt_ints)((type) * (sums) + (type)(terms)); \
        __asm__ volatile("" : "+v"(tt_total)); \
        *(sums) = tt_total; \
    } while (0)
#endif

/* The instructions are written out, because gcc 12 copies the sums around each of their intrinsics. */
#if defined(TT_VNNI) /* it takes the left side as unsigned */
#define TT_ZERO_CODE 128
#define TT_HAS_DOTS 1
static inline void tt_add_dots(tt_ints *sums, tt_ints left, tt_ints right) {
    tt_ints total = *sums;
#if TT_VECTOR_BYTES == 64 || defined(__AVX512VNNI__)
    __asm__("vpdpbusd %2, %1, %0" : "+v"(total) : "v"(left), "v"(right));
#else
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(total) : "x"(left), "x"(right));
#endif
    *sums = total;
}

#elif defined(TT_DOTPROD)
#define TT_ZERO_CODE 0
#define TT_HAS_DOTS 1
static inline void tt_add_dots(tt_ints *sums, tt_ints left, tt_ints right) {
    *sums = (tt_ints)vdotq_s32((int32x4_t)*sums, (int8x16_t)left, (int8x16_t)right);
}

#else
#define TT_ZERO_CODE 0
#define TT_HAS_DOTS 0
/* Two products fit in 16 bits, as the left side is signed and never -128. */
static inline void tt_add_dots(tt_ints *sums, tt_ints left, tt_ints right) {
    tt_vector a = (tt_vector)left, b = (tt_vector)right;
#if TT_VECTOR_BYTES == 64
    a = _mm512_mask_sub_epi8(a, _mm512_movepi8_mask(b), _mm512_setzero_si512(), a);
    TT_ADD_NOW(tt_ints, sums, _mm512_madd_epi16(_mm512_maddubs_epi16(_mm512_abs_epi8(b), a), _mm512_set1_epi16(1)));
#elif TT_VECTOR_BYTES == 32
    a = _mm256_sign_epi8(a, b);
    TT_ADD_NOW(tt_ints, sums, _mm256_madd_epi16(_mm256_maddubs_epi16(_mm256_abs_epi8(b), a), _mm256_set1_epi16(1)));
#elif defined(__x86_64__)
#define TT_EVEN_BYTES(v) _mm_srai_epi16(_mm_slli_epi16(v, 8), 8)
    TT_ADD_NOW(tt_ints, sums, _mm_madd_epi16(TT_EVEN_BYTES(a), TT_EVEN_BYTES(b)));
    TT_ADD_NOW(tt_ints, sums, _mm_madd_epi16(_mm_srai_epi16(a, 8), _mm_srai_epi16(b, 8)));
#else
    int16x8_t low = vmull_s8(vget_low_s8((int8x16_t)a), vget_low_s8((int8x16_t)b));
    *sums = (tt_ints)vpadalq_s16((int32x4_t)*sums, vpaddq_s16(low, vmull_high_s8((int8x16_t)a, (int8x16_t)b)));
#endif
}
#endif

#define TT_HAS_PAIRS (!TT_HAS_DOTS && TT_VECTOR_BYTES > 16)
#if TT_HAS_PAIRS
#define tt_add_byte_pairs(sums, a, b) \
    TT_ADD_NOW(tt_shorts, sums, TT_OF_SHORTS(maddubs)((tt_vector)(a), (tt_vector)(b)))
#define tt_add_short_pairs(sums, a, b) TT_ADD_NOW(tt_ints, sums, TT_OF_SHORTS(madd)((tt_vector)(a), (tt_vector)(b)))
#define tt_add_small_dots(sums, a, b) \
    tt_add_short_pairs(sums, TT_OF_SHORTS(maddubs)((tt_vector)(a), (tt_vector)(b)), TT_OF_SHORTS(set1)(1))
#else /* so these are never reached */
#define tt_add_small_dots tt_add_dots
#define tt_add_byte_pairs tt_add_dots
#define tt_add_short_pairs tt_add_dots
#endif

#define tt_to_floats(v) __builtin_convertvector((tt_signed_ints)(v), tt_floats)
#define tt_multiply_shorts(a, b) ((tt_ints)((tt_shorts)(a) * (tt_shorts)(b)))
#define tt_odd_bytes(v) ((tt_ints)((tt_signed_shorts)(v) >> 8))
#define tt_add_bytes(a, b) ((tt_ints)((tt_bytes)(a) + (tt_bytes)(b)))

static inline void tt_butterfly(tt_floats *v, unsigned distance) {
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    tt_ints lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    tt_floats others, signs = tt_to_floats((lanes & distance) != 0) * 2 + 1;
#if defined(__clang__)
    for (unsigned i = 0; i < TT_VECTOR_BYTES / 4; i++) others[i] = (*v)[i ^ distance];
#else
    others = __builtin_shuffle(*v, lanes ^ distance);
#endif
    *v = TT_FMA_FLOATS(*v, signs, others);
}

#endif
