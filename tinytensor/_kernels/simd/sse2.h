/* SSE2, which every x86-64 CPU has. */
#include <emmintrin.h>

typedef __m128i tt_vector;
#define TT_VECTOR_BYTES 16
#define TT_REGISTERS 16
#define TT_HAS_FMA 0
#define TT_HAS_HALF_VECTORS 0

#define tt_load(at) _mm_loadu_si128((const __m128i *)(at))
#define tt_store(at, value) _mm_storeu_si128((__m128i *)(at), value)
#define tt_stream(at, value) _mm_stream_si128((__m128i *)(at), value)
#define tt_stream_fence() _mm_sfence()
#define TT_ZIP_LOW(bits, a, b) _mm_unpacklo_epi##bits(a, b)
#define TT_ZIP_HIGH(bits, a, b) _mm_unpackhi_epi##bits(a, b)

#define TT_OF_FLOATS(which) _mm_##which##_ps
#define TT_OF_DOUBLES(which) _mm_##which##_pd
#define TT_FMA_FLOATS(a, b, c) ((a) * (b) + (c))
#define TT_FMA_DOUBLES TT_FMA_FLOATS
#define tt_zero_bytes(v) ((uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(v, _mm_setzero_si128())))
#define TT_TRUE_LANES32(flags) _mm_movemask_ps((__m128)(flags))
#define TT_TRUE_LANES64(flags) _mm_movemask_pd((__m128d)(flags))
