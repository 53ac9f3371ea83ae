/* Vector intrinsics behind one set of names. Each instruction set's header defines them, as `intrinsics.pxd` and
   `vectors.h` describe. */
#ifndef TINYTENSOR_SIMD_H
#define TINYTENSOR_SIMD_H

#include <stdint.h>
#include <string.h>

/* Words that may sit at any address and alias anything. */
typedef uint8_t __attribute__((may_alias)) tt_word1;
typedef uint16_t __attribute__((aligned(1), may_alias)) tt_word2;
typedef uint32_t __attribute__((aligned(1), may_alias)) tt_word4;
typedef uint64_t __attribute__((aligned(1), may_alias)) tt_word8;

/* Stages are arrays of these, so that no vector straddles two lines of the cache. */
typedef struct __attribute__((aligned(64))) { char bytes[64]; } tt_line;

/* Such room until the function returns. Unlike an array, it takes no stack on the paths that do not need it. */
#define tt_stack_buffer(nbytes) ((char *)(((uintptr_t)__builtin_alloca((nbytes) + 63) + 63) & ~(uintptr_t)63))

#if defined(TT_WIDEST_VECTORS) /* not __AVX512F__, which a user's -march may set for every kernel */
#include "tinytensor/_kernels/simd/avx512.h"
#elif defined(__AVX2__)
#include "tinytensor/_kernels/simd/avx2.h"
#elif defined(__x86_64__)
#include "tinytensor/_kernels/simd/sse2.h"
#elif defined(__aarch64__)
#include "tinytensor/_kernels/simd/neon.h"
#else
#error "tinytensor builds for x86-64 and aarch64 only"
#endif

typedef float tt_floats __attribute__((vector_size(TT_VECTOR_BYTES)));
typedef double tt_doubles __attribute__((vector_size(TT_VECTOR_BYTES)));
typedef uint32_t tt_ints __attribute__((vector_size(TT_VECTOR_BYTES)));
typedef uint64_t tt_longs __attribute__((vector_size(TT_VECTOR_BYTES)));

#if TT_VECTOR_BYTES == 16
#define tt_load_lanes(low, high) tt_load(low)
#define tt_store_lane(at, value, lane) tt_store(at, value)
#define tt_repeat_pair(low, high) ((tt_vector)(tt_longs){low, high})

static inline tt_vector tt_load_first(const void *at, int bytes) {
    const tt_word4 *words = (const tt_word4 *)at;
    return (tt_vector)(tt_ints){words[0], bytes > 4 ? words[1] : 0, bytes > 8 ? words[2] : 0, bytes > 12 ? words[3] : 0};
}

static inline void tt_store_first(void *at, tt_vector value, int bytes) {
    for (int i = 0; i < 4; i++)
        if (4 * i < bytes) ((tt_word4 *)at)[i] = ((tt_ints)value)[i];
}
#endif

#if !TT_HAS_HALF_VECTORS /* so these are never reached */
#define tt_load_halves tt_load
#define tt_load_bfloats tt_load
#define tt_store_halves tt_store
#define tt_store_bfloats tt_store
#endif

/* a * b + c, rounded once where the CPU can do that quickly. */
#if TT_HAS_FMA
#define tt_mul_add __builtin_fmaf
#define tt_mul_add_wide __builtin_fma
#else
#define tt_mul_add(a, b, c) ((float)(a) * (float)(b) + (float)(c))
#define tt_mul_add_wide(a, b, c) ((double)(a) * (double)(b) + (double)(c))
#endif

/* Alternate the items of the low, or the high, halves of each 16-byte lane. */
#define TT_BY_WIDTH(zip, width, a, b) \
    ((width) == 1 ? zip(8, a, b) : (width) == 2 ? zip(16, a, b) : (width) == 4 ? zip(32, a, b) : zip(64, a, b))
#define tt_zip_low(width, a, b) TT_BY_WIDTH(TT_ZIP_LOW, width, a, b)
#define tt_zip_high(width, a, b) TT_BY_WIDTH(TT_ZIP_HIGH, width, a, b)

#endif
