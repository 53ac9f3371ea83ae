/* Vector comparisons of 32-bit and 64-bit sort keys. */
#ifndef TINYTENSOR_KEYS_H
#define TINYTENSOR_KEYS_H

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

#endif
