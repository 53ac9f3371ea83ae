/* Typed vectors. Each macro finds the element type from the vector that it is given. */
#ifndef TINYTENSOR_VECTORS_H
#define TINYTENSOR_VECTORS_H

#include <stddef.h>

#include "tinytensor/_kernels/simd/intrinsics.h"

#define TT_LIKE(v) __typeof__(*(v))
#define TT_ITEM(v) __typeof__((*(v))[0])
#define tt_lane_bytes(v) ((int)sizeof(TT_ITEM(v)))
#define tt_clear(v) (*(v) = (TT_LIKE(v)){0})
#define tt_splat(v, at) ({ \
    typedef TT_ITEM(v) __attribute__((aligned(1))) tt_item; /* four codes of an image may start at any byte */ \
    *(v) = *(const tt_item *)(at) - (TT_LIKE(v)){0}; \
})
#define tt_read(v, at) (*(v) = (TT_LIKE(v))tt_load(at))
#define tt_read_first(v, at, bytes) (*(v) = (TT_LIKE(v))tt_load_first(at, bytes))
#define tt_write(at, v) tt_store(at, (tt_vector) * (v))
#define tt_write_first(at, v, bytes) tt_store_first(at, (tt_vector) * (v), bytes)
#define tt_drop_negatives(v) (*(v) = (tt_floats)((tt_ints) * (v) & ~(tt_ints)(*(v) < 0)))
#define TT_ANY(mask) (TT_TRUE_LANES32(mask) != 0)
#define tt_any_nan(v) TT_ANY(*(v) != *(v))
#define TT_EQUALS(at, i, v) ((TT_LIKE(v))tt_load((at) + i * TT_VECTOR_BYTES) == *(v))
#define tt_four_hold(at, v) \
    TT_ANY(TT_EQUALS(at, 0, v) | TT_EQUALS(at, 1, v) | TT_EQUALS(at, 2, v) | TT_EQUALS(at, 3, v))
#define tt_first_equal(a, b) tt_first_set(TT_TRUE_LANES32(*(a) == *(b)), tt_lane_bytes(a))
#define tt_keep_nan(v, other) (*(v) = (TT_LIKE(v))((tt_ints) * (v) | (tt_ints)(*(other) != *(other))))
#define tt_clear_below(v, other, bound) (*(v) = (TT_LIKE(v))((tt_ints) * (v) & ~(tt_ints)(*(other) < *(bound))))
#define tt_keep_first(v, bytes, rest) \
    (*(v) = (TT_LIKE(v))(((tt_ints) * (v) & TT_FIRST(bytes)) | ((tt_ints) * (rest) & ~TT_FIRST(bytes))))
#define TT_FIRST(bytes) ((tt_ints)tt_load((const char *)(tt_first_words + 16) - (bytes)))
static const int32_t tt_first_words[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
#define tt_to_exponent(v) \
    (*(v) = tt_lane_bytes(v) == 4 ? (TT_LIKE(v))((tt_ints) * (v) << 23) : (TT_LIKE(v))((tt_longs) * (v) << 52))

static inline int tt_first_set(unsigned words, int lane_bytes) {
    return words ? __builtin_ctz(words) * 4 / lane_bytes : -1;
}

#define TT_FLOATS(v) ((tt_floats) * (v))
#define TT_DOUBLES(v) ((tt_doubles) * (v))
#define tt_multiply_add(v, a, b) \
    (*(v) = _Generic(*(v), \
         tt_floats: (tt_floats)TT_FMA_FLOATS(TT_FLOATS(a), TT_FLOATS(b), TT_FLOATS(v)), \
         tt_doubles: (tt_doubles)TT_FMA_DOUBLES(TT_DOUBLES(a), TT_DOUBLES(b), TT_DOUBLES(v)), \
         default: *(v) + *(a) * *(b)))

/* What these two make of NaN depends on the CPU. */
#define tt_keep_higher(v, other) TT_EXTREME(max, v, other)
#define tt_keep_lower(v, other) TT_EXTREME(min, v, other)
#define TT_EXTREME(which, v, other) \
    (*(v) = _Generic(*(v), \
         tt_floats: (tt_floats)TT_OF_FLOATS(which)(TT_FLOATS(v), TT_FLOATS(other)), \
         tt_doubles: (tt_doubles)TT_OF_DOUBLES(which)(TT_DOUBLES(v), TT_DOUBLES(other))))

/* Fold the lanes of a vector into one: its 16-byte parts first, and then what is left by halves. */
#define TT_FOLD(total, v, fold) \
    do { \
        typedef __typeof__((*(v))[0] + 0) Item; \
        typedef Item Part __attribute__((vector_size(16))); \
        enum { PARTS = TT_VECTOR_BYTES / 16, ITEMS = 16 / sizeof(Item) }; \
        union { tt_vector whole; Part parts[PARTS]; } tt_all = {(tt_vector) * (v)}; \
        Part tt_part = tt_all.parts[0]; \
        for (int i = 1; i < PARTS; i++) fold(tt_part, tt_all.parts[i]); \
        if (ITEMS == 4) fold(tt_part, (Part)TT_HIGH_HALF(tt_part)); \
        fold(tt_part, (Part){tt_part[1]}); \
        *(Item *)(total) = tt_part[0]; \
    } while (0)
typedef uint64_t tt_two_words __attribute__((vector_size(16)));
typedef float tt_four_floats __attribute__((vector_size(16)));
typedef double tt_two_doubles __attribute__((vector_size(16)));
#define TT_HIGH_HALF(part) (tt_two_words){((tt_two_words)(part))[1], ((tt_two_words)(part))[1]}
#define TT_ADD_PART(a, b) ((a) += (b))
#define TT_RAISE_PART(a, b) \
    ((a) = sizeof((a)[0]) == 4 ? (Part)TT_OF_FOUR_FLOATS(max)((tt_four_floats)(a), (tt_four_floats)(b)) \
                               : (Part)TT_OF_TWO_DOUBLES(max)((tt_two_doubles)(a), (tt_two_doubles)(b)))
#if defined(__x86_64__)
#define TT_OF_FOUR_FLOATS(which) _mm_##which##_ps
#define TT_OF_TWO_DOUBLES(which) _mm_##which##_pd
#else
#define TT_OF_FOUR_FLOATS TT_OF_FLOATS
#define TT_OF_TWO_DOUBLES TT_OF_DOUBLES
#endif
#define tt_sum_lanes(total, v) TT_FOLD(total, v, TT_ADD_PART)
#define tt_highest_lane(total, v) TT_FOLD(total, v, TT_RAISE_PART)

#if defined(__x86_64__)
/* Four sums share their shuffles. */
static inline void tt_sum_floats(void *totals, const tt_floats *four) {
#define TT_SHUFFLE TT_OF_FLOATS(shuffle)
    tt_floats ab = TT_SHUFFLE(four[0], four[1], 0x44) + TT_SHUFFLE(four[0], four[1], 0xEE);
    tt_floats cd = TT_SHUFFLE(four[2], four[3], 0x44) + TT_SHUFFLE(four[2], four[3], 0xEE);
    union { tt_floats whole; __m128 lanes[TT_VECTOR_BYTES / 16]; } sums;
    sums.whole = TT_SHUFFLE(ab, cd, 0x88) + TT_SHUFFLE(ab, cd, 0xDD);
    __m128 total = sums.lanes[0];
    for (int i = 1; i < TT_VECTOR_BYTES / 16; i++) total += sums.lanes[i];
    _mm_storeu_ps((float *)totals, total);
}
#else
static inline void tt_sum_floats(void *totals, const tt_floats *four) {
    vst1q_f32((float *)totals, vpaddq_f32(vpaddq_f32(four[0], four[1]), vpaddq_f32(four[2], four[3])));
}
#endif

#define tt_sum_each(totals, four) \
    if (_Generic(*(four), tt_floats: 1, default: 0)) \
        tt_sum_floats(totals, (const tt_floats *)(four)); \
    else \
        for (int tt_i = 0; tt_i < 4; tt_i++) tt_sum_lanes((TT_ITEM(four) *)(totals) + tt_i, (four) + tt_i)

#if TT_VECTOR_BYTES <= 32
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
#endif

#endif
