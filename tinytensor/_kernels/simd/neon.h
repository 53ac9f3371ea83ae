/* NEON, which every aarch64 CPU has. */
#include <arm_neon.h>

typedef uint8x16_t tt_vector;
#define TT_VECTOR_BYTES 16
#define TT_REGISTERS 32
#define TT_HAS_FMA 1
#define TT_HAS_HALF_VECTORS 1

#define tt_load(at) vld1q_u8((const uint8_t *)(at))
#define tt_store(at, value) vst1q_u8((uint8_t *)(at), value)
#define tt_stream tt_store
#define tt_stream_fence() ((void)0)

typedef uint8x16_t tt_lanes8;
typedef uint16x8_t tt_lanes16;
typedef uint32x4_t tt_lanes32;
typedef uint64x2_t tt_lanes64;
#define TT_ZIP_LOW(bits, a, b) ((tt_vector)vzip1q_u##bits((tt_lanes##bits)(a), (tt_lanes##bits)(b)))
#define TT_ZIP_HIGH(bits, a, b) ((tt_vector)vzip2q_u##bits((tt_lanes##bits)(a), (tt_lanes##bits)(b)))

#define TT_OF_FLOATS(which) v##which##q_f32
#define TT_OF_DOUBLES(which) v##which##q_f64
#define TT_FMA_FLOATS(a, b, c) vfmaq_f32(c, a, b)
#define TT_FMA_DOUBLES(a, b, c) vfmaq_f64(c, a, b)
#define TT_TRUE_LANES32(flags) vaddvq_u32((uint32x4_t)(flags) & (uint32x4_t){1, 2, 4, 8})
#define TT_TRUE_LANES64(flags) vaddvq_u64((uint64x2_t)(flags) & (uint64x2_t){1, 2})

static inline uint32_t tt_zero_bytes(tt_vector value) {
    tt_vector bits = vceqzq_u8(value) & (tt_vector){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
}

#define tt_load_halves(at) ((tt_vector)vcvt_f32_f16((float16x4_t)vld1_u16((const uint16_t *)(at))))
#define tt_load_bfloats(at) ((tt_vector)vshll_n_u16(vld1_u16((const uint16_t *)(at)), 16))
#define tt_store_halves(at, value) vst1_u16((uint16_t *)(at), (uint16x4_t)vcvt_f16_f32((float32x4_t)(value)))

static inline void tt_store_bfloats(void *at, tt_vector value) {
    uint32x4_t bits = (uint32x4_t)value, is_number = vceqq_f32((float32x4_t)value, (float32x4_t)value);
    uint32x4_t rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    vst1_u16((uint16_t *)at, vmovn_u32(vbslq_u32(is_number, rounded, vdupq_n_u32(0x7FC0))));
}
