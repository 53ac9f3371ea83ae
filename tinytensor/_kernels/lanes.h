/* Typed vectors for matrix products. Each macro finds the element type from the vector that it is given. */
#ifndef TINYTENSOR_LANES_H
#define TINYTENSOR_LANES_H

#include "tinytensor/_kernels/simd.h"

typedef float tt_floats __attribute__((vector_size(sizeof(tt_vector))));
typedef double tt_doubles __attribute__((vector_size(sizeof(tt_vector))));
typedef uint32_t tt_ints __attribute__((vector_size(sizeof(tt_vector))));
typedef uint64_t tt_longs __attribute__((vector_size(sizeof(tt_vector))));

#define TT_LIKE(v) __typeof__(*(v))
#define TT_ITEM(v) __typeof__((*(v))[0])
#define tt_lane_bytes(v) ((int)sizeof(TT_ITEM(v)))
#define tt_clear(v) (*(v) = (TT_LIKE(v)){0})
#define tt_splat(v, at) (*(v) = *(const TT_ITEM(v) *)(at) - (TT_LIKE(v)){0})
#define tt_read(v, at) (*(v) = (TT_LIKE(v))tt_load(at))
#define tt_write(at, v) tt_store(at, (tt_vector) * (v))
#define tt_add(v, other) (*(v) += *(other))

#define TT_SUM_EACH(totals, four) \
    for (int tt_i = 0; tt_i < 4; tt_i++) { \
        TT_ITEM(four) tt_total = 0; \
        for (int tt_j = 0; tt_j < TT_VECTOR_BYTES / tt_lane_bytes(four); tt_j++) tt_total += (four)[tt_i][tt_j]; \
        ((TT_ITEM(four) *)(totals))[tt_i] = tt_total; \
    }

#if defined(__AVX2__)
#define tt_multiply_add(v, a, b) \
    (*(v) = _Generic(*(v), \
         tt_floats: _mm256_fmadd_ps((__m256) * (a), (__m256) * (b), (__m256) * (v)), \
         tt_doubles: _mm256_fmadd_pd((__m256d) * (a), (__m256d) * (b), (__m256d) * (v)), \
         default: *(v) + *(a) * *(b)))

static inline tt_vector tt_load_first(const void *at, int bytes) {
    __m256i wanted = _mm256_cmpgt_epi32(_mm256_set1_epi32(bytes), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    return _mm256_maskload_epi32((const int *)at, wanted);
}

static inline void tt_sum_floats(void *totals, __m256 a, __m256 b, __m256 c, __m256 d) {
    __m256 ab = _mm256_shuffle_ps(a, b, 0x44) + _mm256_shuffle_ps(a, b, 0xEE);
    __m256 cd = _mm256_shuffle_ps(c, d, 0x44) + _mm256_shuffle_ps(c, d, 0xEE);
    __m256 halves = _mm256_shuffle_ps(ab, cd, 0x88) + _mm256_shuffle_ps(ab, cd, 0xDD);
    _mm_storeu_ps((float *)totals, _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1));
}

#define tt_sum_each(totals, four) \
    if (_Generic(*(four), tt_floats: 1, default: 0)) \
        tt_sum_floats(totals, (__m256)(four)[0], (__m256)(four)[1], (__m256)(four)[2], (__m256)(four)[3]); \
    else \
        TT_SUM_EACH(totals, four)

#else
#define tt_multiply_add(v, a, b) (*(v) += *(a) * *(b))
#define tt_sum_each TT_SUM_EACH

static inline tt_vector tt_load_first(const void *at, int bytes) {
    const tt_word4 *words = (const tt_word4 *)at;
    return (tt_vector)(tt_ints){words[0], bytes > 4 ? words[1] : 0, bytes > 8 ? words[2] : 0, 0};
}
#endif

#define tt_read_first(v, at, bytes) (*(v) = (TT_LIKE(v))tt_load_first(at, bytes))

#endif
