/* Vector intrinsics behind one set of names. A vector is one or two 16-byte lanes. */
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

#if defined(__x86_64__)
#include <immintrin.h>
#define tt_stream_fence() _mm_sfence()
#endif

#if defined(__AVX2__)
typedef __m256i tt_vector;
#define tt_load(at) _mm256_loadu_si256((const __m256i *)(at))
#define tt_load_lanes(low, high) _mm256_loadu2_m128i((const __m128i *)(high), (const __m128i *)(low))
#define tt_store(at, value) _mm256_storeu_si256((__m256i *)(at), value)
#define tt_stream(at, value) _mm256_stream_si256((__m256i *)(at), value)
#define TT_ZIP_LOW(bits, a, b) _mm256_unpacklo_epi##bits(a, b)
#define TT_ZIP_HIGH(bits, a, b) _mm256_unpackhi_epi##bits(a, b)
#define tt_low_lane _mm256_castsi256_si128
#define tt_store_lane(at, value, lane) \
    _mm_storeu_si128((__m128i *)(at), (lane) ? _mm256_extracti128_si256(value, 1) : tt_low_lane(value))
#define tt_repeat_pair(low, high) _mm256_set_epi64x(high, low, high, low)

/* Between a vector of floats and as many halves in memory. */
#define TT_HAS_HALF_VECTORS 1
#define tt_load_halves(at) ((tt_vector)_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(at))))
#define tt_store_halves(at, value) \
    _mm_storeu_si128((__m128i *)(at), _mm256_cvtps_ph((__m256)(value), _MM_FROUND_TO_NEAREST_INT))
#define tt_load_bfloats(at) _mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(at))), 16)

static inline void tt_store_bfloats(void *at, tt_vector value) {
    __v8su bits = (__v8su)value;
    __m256 rounded = (__m256)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    __m256 is_nan = _mm256_cmp_ps((__m256)value, (__m256)value, _CMP_UNORD_Q);
    __m256i wide = (__m256i)_mm256_blendv_ps(rounded, (__m256)_mm256_set1_epi32(0x7FC0), is_nan);
    _mm_storeu_si128((__m128i *)at, _mm_packus_epi32(tt_low_lane(wide), _mm256_extracti128_si256(wide, 1)));
}

#elif defined(__x86_64__)
typedef __m128i tt_vector;
#define tt_load(at) _mm_loadu_si128((const __m128i *)(at))
#define tt_store(at, value) _mm_storeu_si128((__m128i *)(at), value)
#define tt_stream(at, value) _mm_stream_si128((__m128i *)(at), value)
#define TT_ZIP_LOW(bits, a, b) _mm_unpacklo_epi##bits(a, b)
#define TT_ZIP_HIGH(bits, a, b) _mm_unpackhi_epi##bits(a, b)

#elif defined(__aarch64__)
#include <arm_neon.h>
typedef uint8x16_t tt_vector;
typedef uint8x16_t tt_lanes8;
typedef uint16x8_t tt_lanes16;
typedef uint32x4_t tt_lanes32;
typedef uint64x2_t tt_lanes64;
#define tt_load(at) vld1q_u8((const uint8_t *)(at))
#define tt_store(at, value) vst1q_u8((uint8_t *)(at), value)
#define tt_stream tt_store
#define tt_stream_fence() ((void)0)
#define TT_ZIP_LOW(bits, a, b) ((tt_vector)vzip1q_u##bits((tt_lanes##bits)(a), (tt_lanes##bits)(b)))
#define TT_ZIP_HIGH(bits, a, b) ((tt_vector)vzip2q_u##bits((tt_lanes##bits)(a), (tt_lanes##bits)(b)))

#else
#error "tinytensor builds for x86-64 and aarch64 only"
#endif

#if !defined(__AVX2__)
#define tt_load_lanes(low, high) tt_load(low)
#define tt_store_lane(at, value, lane) tt_store(at, value)
typedef uint64_t tt_pair __attribute__((vector_size(16)));
#define tt_repeat_pair(low, high) ((tt_vector)(tt_pair){low, high})
#define TT_HAS_HALF_VECTORS 0 /* so these four are never reached */
#define tt_load_halves tt_load
#define tt_load_bfloats tt_load
#define tt_store_halves tt_store
#define tt_store_bfloats tt_store
#endif

/* a * b + c, rounded once where the CPU can do that quickly. */
#if defined(__FMA__) || defined(__aarch64__)
#define TT_HAS_FMA 1
#define tt_mul_add __builtin_fmaf
#define tt_mul_add_wide __builtin_fma
#else
#define TT_HAS_FMA 0
#define tt_mul_add(a, b, c) ((float)(a) * (float)(b) + (float)(c))
#define tt_mul_add_wide(a, b, c) ((double)(a) * (double)(b) + (double)(c))
#endif

#define TT_VECTOR_BYTES ((int)sizeof(tt_vector))

/* Alternate the items of the low, or the high, halves of each lane. */
#define TT_BY_WIDTH(zip, width, a, b) \
    ((width) == 1 ? zip(8, a, b) : (width) == 2 ? zip(16, a, b) : (width) == 4 ? zip(32, a, b) : zip(64, a, b))
#define tt_zip_low(width, a, b) TT_BY_WIDTH(TT_ZIP_LOW, width, a, b)
#define tt_zip_high(width, a, b) TT_BY_WIDTH(TT_ZIP_HIGH, width, a, b)

#endif
