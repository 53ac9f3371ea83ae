/* Typed vectors. Each macro finds the element type from the vector that it is given. */
#ifndef TINYTENSOR_VECTORS_H
#define TINYTENSOR_VECTORS_H

#include <stddef.h>

#include "tinytensor/_kernels/simd/intrinsics.h"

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
#define tt_subtract(v, other) (*(v) -= *(other))
#define tt_multiply(v, other) (*(v) *= *(other))
#define tt_divide(v, other) (*(v) /= *(other))
#define tt_negate(v) (*(v) = -*(v))
#define tt_drop_signs(v) (*(v) = (tt_floats)((tt_ints) * (v) & 0x7FFFFFFF))
#define tt_drop_negatives(v) (*(v) = (tt_floats)((tt_ints) * (v) & ~(tt_ints)(*(v) < 0)))
#define TT_ANY(mask) (tt_first_set((tt_vector)(mask), 1) >= 0)
#define tt_any_nan(v) TT_ANY(*(v) != *(v))
#define TT_EQUALS(at, i, v) ((TT_LIKE(v))tt_load((at) + i * TT_VECTOR_BYTES) == *(v))
#define tt_four_hold(at, v) \
    TT_ANY(TT_EQUALS(at, 0, v) | TT_EQUALS(at, 1, v) | TT_EQUALS(at, 2, v) | TT_EQUALS(at, 3, v))
#define tt_first_equal(a, b) tt_first_set((tt_vector)(*(a) == *(b)), tt_lane_bytes(a))

/* What these two make of NaN depends on the CPU. */
#define tt_keep_higher(v, other) TT_EXTREME(max, v, other)
#define tt_keep_lower(v, other) TT_EXTREME(min, v, other)
#define TT_EXTREME(which, v, other) \
    (*(v) = _Generic(*(v), \
         tt_floats: (tt_floats)TT_OF_FLOATS(which)((tt_floats) * (v), (tt_floats) * (other)), \
         tt_doubles: (tt_doubles)TT_OF_DOUBLES(which)((tt_doubles) * (v), (tt_doubles) * (other))))
#if defined(__AVX2__)
#define TT_OF_FLOATS(which) _mm256_##which##_ps
#define TT_OF_DOUBLES(which) _mm256_##which##_pd
#elif defined(__x86_64__)
#define TT_OF_FLOATS(which) _mm_##which##_ps
#define TT_OF_DOUBLES(which) _mm_##which##_pd
#else
#define TT_OF_FLOATS(which) v##which##q_f32
#define TT_OF_DOUBLES(which) v##which##q_f64
#endif

static inline int tt_first_set(tt_vector mask, int lane_bytes) {
#if defined(__AVX2__)
    uint64_t bits = (uint32_t)_mm256_movemask_epi8(mask), bits_per_byte = 1;
#elif defined(__x86_64__)
    uint64_t bits = (uint32_t)_mm_movemask_epi8(mask), bits_per_byte = 1;
#else
    uint64_t bits = (uint64_t)vshrn_n_u16((uint16x8_t)mask, 4), bits_per_byte = 4;
#endif
    return bits ? (int)(__builtin_ctzll(bits) / bits_per_byte / lane_bytes) : -1;
}

/* Eight lanes whatever the vectors, so that every CPU adds in one order. The last eight overlap those before. */
static inline float tt_short_sum(const float *items, ptrdiff_t count) {
    typedef float four __attribute__((vector_size(16)));
    static const uint32_t fresh[16] = {0, 0, 0, 0, 0, 0, 0, 0, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
    enum { LANES = TT_VECTOR_BYTES / 4, PARTS = 8 / LANES };
    union { tt_floats parts[PARTS]; four halves[2]; } sums;
    for (int part = 0; part < PARTS; part++) {
        tt_vector wanted = tt_load(fresh + (count - 1) % 8 + 1 + part * LANES);
        tt_floats sum = (tt_floats)(tt_load(items + count - 8 + part * LANES) & wanted);
        for (ptrdiff_t at = 0; at < count - 8; at += 8) sum += (tt_floats)tt_load(items + at + part * LANES);
        sums.parts[part] = sum;
    }
    four total = sums.halves[0] + sums.halves[1];
    total += (four){total[2], total[3], total[2], total[3]};
    return total[0] + total[1];
}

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
