/* Vector comparisons of 32-bit and 64-bit sort keys. */
#ifndef TINYTENSOR_KEYS_H
#define TINYTENSOR_KEYS_H

#include "tinytensor/_kernels/simd/intrinsics.h"

#if defined(__AVX2__)
#define TT_TRUE_LANES32(flags) _mm256_movemask_ps((__m256)(flags))
#define TT_TRUE_LANES64(flags) _mm256_movemask_pd((__m256d)(flags))
#elif defined(__x86_64__)
#define TT_TRUE_LANES32(flags) _mm_movemask_ps((__m128)(flags))
#define TT_TRUE_LANES64(flags) _mm_movemask_pd((__m128d)(flags))
#else
#define TT_TRUE_LANES32(flags) vaddvq_u32((uint32x4_t)(flags) & (uint32x4_t){1, 2, 4, 8})
#define TT_TRUE_LANES64(flags) vaddvq_u64((uint64x2_t)(flags) & (uint64x2_t){1, 2})
#endif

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
