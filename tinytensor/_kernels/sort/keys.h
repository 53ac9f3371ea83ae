/* Vector comparisons of 32-bit and 64-bit sort keys, and the inner loop of the radix sort. */
#ifndef TINYTENSOR_KEYS_H
#define TINYTENSOR_KEYS_H

#include <stddef.h>

#include "tinytensor/_kernels/simd/intrinsics.h"

#define TT_KEY_COMPARISONS(bits)                                                                          \
    typedef int##bits##_t tt_keys##bits __attribute__((vector_size(sizeof(tt_vector))));                  \
    typedef uint##bits##_t tt_offsets##bits __attribute__((vector_size(sizeof(tt_vector))));              \
    static inline tt_vector tt_count_above##bits(tt_vector counts, tt_vector keys, int##bits##_t bound) { \
        return (tt_vector)((tt_keys##bits)counts - ((tt_keys##bits)keys > bound));                        \
    }                                                                                                     \
    static inline uint64_t tt_within##bits(tt_vector keys, uint##bits##_t low, uint##bits##_t span) {     \
        return TT_TRUE_LANES##bits((tt_offsets##bits)keys - low <= span);                                 \
    }

TT_KEY_COMPARISONS(32)
TT_KEY_COMPARISONS(64)

#define tt_zeros() ((tt_vector){0})

/* Move each word to the next place for its digit. Inlined, it would have to keep its values on the stack. */
static __attribute__((noinline, unused)) void tt_distribute(uint64_t *target, ptrdiff_t *places, const uint64_t *words,
                                                            ptrdiff_t count, int shift, uint64_t mask, int cached) {
    for (ptrdiff_t i = 0; i + 1 < count; i += 2) { /* both loads go before the stores, whose addresses come late */
        uint64_t first = words[i], second = words[i + 1];
        uint64_t *first_place = target + places[first >> shift & mask]++;
        uint64_t *second_place = target + places[second >> shift & mask]++;
        *first_place = first;
        *second_place = second;
        if (!cached) { /* or each miss would hold up all later stores */
            __builtin_prefetch(first_place + 8);
            __builtin_prefetch(second_place + 8);
        }
    }
    if (count % 2) target[places[words[count - 1] >> shift & mask]++] = words[count - 1];
}

#endif
