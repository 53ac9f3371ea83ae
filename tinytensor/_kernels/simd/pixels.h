/* Vector operations that only the kernels for images need. `pixels.pxd` describes each name. */
#ifndef TINYTENSOR_PIXELS_H
#define TINYTENSOR_PIXELS_H

#include "tinytensor/_kernels/simd/vectors.h"

static inline tt_ints tt_even_lanes(tt_ints low, tt_ints high) {
#if TT_VECTOR_BYTES == 64
    tt_ints places = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return (tt_ints)_mm512_permutex2var_epi32((tt_vector)low, (tt_vector)places, (tt_vector)high);
#elif TT_VECTOR_BYTES == 32
    return (tt_ints)_mm256_permute4x64_epi64((tt_vector)_mm256_shuffle_ps((__m256)low, (__m256)high, 0x88), 0xD8);
#else
    return (tt_ints){low[0], low[2], high[0], high[2]};
#endif
}

static inline tt_ints tt_weigh_bytes(const void *at, tt_ints weights) {
#if TT_VECTOR_BYTES == 64
    return (tt_ints)_mm512_madd_epi16(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)at)), (tt_vector)weights);
#elif TT_VECTOR_BYTES == 32
    return (tt_ints)_mm256_madd_epi16(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)at)), (tt_vector)weights);
#else
    const uint8_t *bytes = (const uint8_t *)at;
    return (tt_ints){bytes[0], bytes[1], bytes[2], bytes[3]} * weights;
#endif
}

#endif
