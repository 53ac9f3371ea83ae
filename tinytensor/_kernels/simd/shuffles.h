/* The shuffles that put one signal in each lane of a vector, and back. An item has `width` bytes: 4 or 8. */
#ifndef TINYTENSOR_SHUFFLES_H
#define TINYTENSOR_SHUFFLES_H

#include <stddef.h>

#include "tinytensor/_kernels/simd/intrinsics.h"

/* The even, or the odd, 16-byte parts of one vector and then of another. */
#if TT_VECTOR_BYTES == 64
#define TT_EVEN_PARTS(a, b) _mm512_shuffle_i32x4(a, b, 0x88)
#define TT_ODD_PARTS(a, b) _mm512_shuffle_i32x4(a, b, 0xDD)
#elif TT_VECTOR_BYTES == 32
#define TT_EVEN_PARTS(a, b) _mm256_permute2x128_si256(a, b, 0x20)
#define TT_ODD_PARTS(a, b) _mm256_permute2x128_si256(a, b, 0x31)
#else
#define TT_EVEN_PARTS(a, b) (a)
#define TT_ODD_PARTS(a, b) (b)
#endif

#ifndef TT_ZIP_LOW
#define TT_ZIP_LOW(bits, a, b) _mm512_unpacklo_epi##bits(a, b)
#define TT_ZIP_HIGH(bits, a, b) _mm512_unpackhi_epi##bits(a, b)
#endif

#define TT_SHUFFLE_FUNCTION static inline __attribute__((always_inline)) void
#define TT_EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)

TT_SHUFFLE_FUNCTION tt_zip_pair(tt_vector *a, tt_vector *b, int width) {
    tt_vector low = tt_zip_low(width, *a, *b);
    *b = tt_zip_high(width, *a, *b);
    *a = low;
}

TT_SHUFFLE_FUNCTION tt_unzip_parts(tt_vector *a, tt_vector *b) {
    tt_vector even = TT_EVEN_PARTS(*a, *b);
    *b = TT_ODD_PARTS(*a, *b);
    *a = even;
}

/* Two vectors of complex numbers become one of real and one of imaginary parts, in an order that the next undoes. */
TT_SHUFFLE_FUNCTION tt_split_complex(void *target, const void *source, int width) {
    tt_vector a = tt_load(source), b = tt_load((const char *)source + TT_VECTOR_BYTES);
    TT_EACH(round, 8 / width) tt_zip_pair(&a, &b, width);
    tt_store(target, a);
    tt_store((char *)target + TT_VECTOR_BYTES, b);
}

TT_SHUFFLE_FUNCTION tt_join_complex(void *target, const void *source, int width) {
    tt_vector a = tt_load(source), b = tt_load((const char *)source + TT_VECTOR_BYTES);
    tt_zip_pair(&a, &b, width);
    tt_store(target, a);
    tt_store((char *)target + TT_VECTOR_BYTES, b);
}

/* A square with a vector for each row. Whole vectors touch each line of the cache once, even if rows share a set. */
TT_SHUFFLE_FUNCTION tt_transpose_square(char *target, ptrdiff_t target_step, const char *source, ptrdiff_t source_step,
                                        int width) {
    enum { PARTS = TT_VECTOR_BYTES / 16 };
    const int side = 16 / width;
    tt_vector rows[4][4]; /* by the part that a row will end up in, and by its place there */
    TT_EACH(part, PARTS) {
        tt_vector *square = rows[part];
        TT_EACH(i, side) square[i] = tt_load(source + (part * side + i) * source_step);
        if (side == 4) TT_EACH(i, 2) tt_zip_pair(&square[i], &square[i + 2], width);
        TT_EACH(i, side / 2) tt_zip_pair(&square[2 * i], &square[2 * i + 1], width);
    }
    TT_EACH(i, side) {
        TT_EACH(part, PARTS / 2) tt_unzip_parts(&rows[2 * part][i], &rows[2 * part + 1][i]);
        if (PARTS == 4) TT_EACH(part, 2) tt_unzip_parts(&rows[part][i], &rows[part + 2][i]);
        TT_EACH(part, PARTS) tt_store(target + (part * side + i) * target_step, rows[part][i]);
    }
}

#endif
