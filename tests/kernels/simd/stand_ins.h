/* Plain C in place of the instructions of AVX-512 BF16 and AMX, after Intel's manual. It aborts where they would fault.
   The sanitized build includes this first, so that any CPU with AVX-512 VNNI tests those kernels and all that they touch. */
#define TT_STAND_INS

#if defined(TT_BF16) || defined(TT_AMX)
#include <Python.h>
#include <math.h>

static inline float tt_flushed(float x) { return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x; }

/* The sum, plus the product of the low (0) or high (1) halves of two words. */
static inline float tt_add_halves(float sum, uint32_t a, uint32_t b, int half) {
    union { uint32_t bits; float value; } x = {a >> 16 * half << 16}, y = {b >> 16 * half << 16};
    return tt_flushed(fmaf(tt_flushed(x.value), tt_flushed(y.value), tt_flushed(sum)));
}

#define tt_add_pairs(sums, left, right) ({ \
    tt_floats tt_sums = (sums); \
    for (int n = 0; n < 16; n++) \
        tt_sums[n] = tt_add_halves(tt_add_halves(tt_sums[n], (left)[n], (right)[n], 1), (left)[n], (right)[n], 0); \
    tt_sums; \
})

typedef struct { int rows, bytes; union { uint32_t words[16][16]; float floats[16][16]; }; } tt_tile;
static __thread tt_tile tt_tiles[8];

static inline void tt_release_tiles(void) { memset(tt_tiles, 0, sizeof tt_tiles); }

static inline void tt_configure_tiles(const void *at) {
    const uint8_t *bytes = at;
    if (bytes[0] != 1) abort();
    for (int i = 1; i < 64; i++)
        if (bytes[i] && (i < 16 || (32 <= i && i < 48) || i >= 56)) abort();
    tt_release_tiles();
    for (int i = 0; i < 8; i++) {
        tt_tile *tile = &tt_tiles[i];
        tile->rows = bytes[48 + i], tile->bytes = bytes[16 + 2 * i] | bytes[17 + 2 * i] << 8;
        if (tile->rows > 16 || tile->bytes > 64 || !tile->rows != !tile->bytes) abort();
    }
}

static inline tt_tile *tt_configured(int number) {
    if (!tt_tiles[number].rows || tt_tiles[number].bytes % 4) abort();
    return &tt_tiles[number];
}

static inline void tt_clear_tile(int number) { memset(tt_configured(number)->words, 0, 1024); }

static inline void tt_load_tile(int number, const void *at, Py_ssize_t step) {
    tt_tile *tile = tt_configured(number);
    for (int m = 0; m < tile->rows; m++) memcpy(tile->words[m], (const char *)at + m * step, tile->bytes);
}

static inline void tt_store_tile(int number, void *at, Py_ssize_t step) {
    tt_tile *tile = tt_configured(number);
    for (int m = 0; m < tile->rows; m++) memcpy((char *)at + m * step, tile->words[m], tile->bytes);
}

static inline void tt_multiply_tiles(int sums, int left, int right) {
    tt_tile *c = tt_configured(sums), *a = tt_configured(left), *b = tt_configured(right);
    if (c == a || c == b || a == b || c->rows != a->rows || c->bytes != b->bytes || a->bytes != 4 * b->rows) abort();
    for (int m = 0; m < c->rows; m++)
        for (int n = 0; n < c->bytes / 4; n++) {
            float even = 0, odd = 0;
            for (int k = 0; k < b->rows; k++) {
                even = tt_add_halves(even, a->words[m][k], b->words[k][n], 0);
                odd = tt_add_halves(odd, a->words[m][k], b->words[k][n], 1);
            }
            c->floats[m][n] = tt_flushed(c->floats[m][n] + tt_flushed(even + odd));
        }
}
#endif
