/* The instructions that multiply pairs of bfloat16. `gemm/pairs.pyx` describes each name. */
#include "tinytensor/_kernels/simd/vectors.h"

#if defined(TT_AMX)
enum { TT_HAS_PAIRS = 1, TT_HAS_TILES = 1 };
#elif defined(TT_BF16)
enum { TT_HAS_PAIRS = 1, TT_HAS_TILES = 0 };
#else
enum { TT_HAS_PAIRS = 0, TT_HAS_TILES = 0 };
#endif

/* The sanitized build has stand-ins for them, from `tests/kernels/simd/stand_ins.h`. */
#if !defined(TT_STAND_INS) || !(defined(TT_AMX) || defined(TT_BF16))
/* They are written out, because gcc 12's intrinsics do not say what memory they read. */
#if defined(TT_AMX)
#define TT_ON_TILES(text, at, step) __asm__ volatile(text : : "r"(at), "r"((int64_t)(step)) : "memory")
#else
#define TT_ON_TILES(text, at, step) ((void)(at), (void)(step))
#endif
#define tt_configure_tiles(at) TT_ON_TILES("ldtilecfg (%0)", at, 0)
#define tt_release_tiles() TT_ON_TILES("tilerelease", 0, 0)
#define tt_clear_tile(tile) TT_ON_TILES("tilezero %%tmm" #tile, 0, 0)
#define tt_load_tile(tile, at, step) TT_ON_TILES("tileloadd (%0,%1,1), %%tmm" #tile, at, step)
#define tt_store_tile(tile, at, step) TT_ON_TILES("tilestored %%tmm" #tile ", (%0,%1,1)", at, step)
#define tt_multiply_tiles(sums, left, right) TT_ON_TILES("tdpbf16ps %%tmm" #right ", %%tmm" #left ", %%tmm" #sums, 0, 0)

#if defined(TT_BF16)
#define tt_add_pairs(sums, left, right) _mm512_dpbf16_ps(sums, (__m512bh)(left), (__m512bh)(right))
#else
#define tt_add_pairs(sums, left, right) ((void)(left), (void)(right), (sums))
#endif
#endif
