/* The lane operations in plain C, for any CPU and any width. Included by lanes.h. */
#ifndef LB_CORE_SIMD_PORTABLE_H
#define LB_CORE_SIMD_PORTABLE_H

#define LB_EACH(type, lanes, expression)                                                           \
    type result = {0};                                                                             \
    for (int i = 0; i < (lanes); i++)                                                              \
        result[i] = (expression);                                                                  \
    return result

LB_INLINE vi32 lb_select_int(vi32 mask, vi32 yes, vi32 no) {
    return (mask & yes) | (~mask & no);
}

/* Whether any lane of a mask is set. */
LB_INLINE bool lb_any(vi32 mask) {
    int32_t any = 0;
    for (int i = 0; i < LB_LANES; i++)
        any |= mask[i];
    return any != 0;
}

/* Bit i is lane i of a mask. */
LB_INLINE uint32_t lb_mask_bits(vi32 mask) {
    uint32_t bits = 0;
    for (int i = 0; i < LB_LANES; i++)
        bits |= (uint32_t)mask[i] & 1U << i;
    return bits;
}

LB_INLINE vi32 lb_min_int(vi32 a, vi32 b) {
    return lb_select_int(a < b, a, b);
}

LB_INLINE vi32 lb_max_int(vi32 a, vi32 b) {
    return lb_select_int(a > b, a, b);
}

LB_INLINE vi16 lb_min16(vi16 a, vi16 b) {
    return a ^ ((a ^ b) & (b < a));
}

LB_INLINE vi16 lb_max16(vi16 a, vi16 b) {
    return a ^ ((a ^ b) & (b > a));
}

/* a - b, or 0 if that is negative, for lanes that are not. */
LB_INLINE vi16 lb_excess16(vi16 a, vi16 b) {
    return (a - b) & (a > b);
}

/* a * b + c, rounded once. */
LB_INLINE vf32 lb_fma(vf32 a, vf32 b, vf32 c) {
    LB_EACH(vf32, LB_LANES, fmaf(a[i], b[i], c[i]));
}

LB_INLINE vf64 lb_fma_wide(vf64 a, vf64 b, vf64 c) {
    LB_EACH(vf64, LB_WIDE_LANES, fma(a[i], b[i], c[i]));
}

LB_INLINE vf32 lb_sqrt(vf32 x) {
    LB_EACH(vf32, LB_LANES, sqrtf(x[i]));
}

LB_INLINE vf64 lb_sqrt_wide(vf64 x) {
    LB_EACH(vf64, LB_WIDE_LANES, sqrt(x[i]));
}

/* 1 / sqrt(x) within 1.5 * 2^-12, relatively, for a normal x; NaN if that is negative. */
LB_INLINE vf32 lb_estimate_rsqrt(vf32 x) {
    return 1 / lb_sqrt(x);
}

/* To an integral value: nearest with ties to even, and down. */
LB_INLINE vf32 lb_rint(vf32 x) {
    LB_EACH(vf32, LB_LANES, rintf(x[i]));
}

LB_INLINE vf32 lb_floor(vf32 x) {
    LB_EACH(vf32, LB_LANES, floorf(x[i]));
}

LB_INLINE vf64 lb_floor_wide(vf64 x) {
    LB_EACH(vf64, LB_WIDE_LANES, floor(x[i]));
}

/* Lanes keep their order: half[0] holds the first ones. */
LB_INLINE vf64 lb_widen_half(vf32 x, int first) {
    LB_EACH(vf64, LB_WIDE_LANES, x[first + i]);
}

LB_INLINE vf64 lb_widen_int_half(vi32 x, int first) {
    LB_EACH(vf64, LB_WIDE_LANES, x[first + i]);
}

LB_INLINE vf64x2 lb_widen(vf32 x) {
    return (vf64x2){{lb_widen_half(x, 0), lb_widen_half(x, LB_WIDE_LANES)}};
}

LB_INLINE vf64x2 lb_widen_int(vi32 x) {
    return (vf64x2){{lb_widen_int_half(x, 0), lb_widen_int_half(x, LB_WIDE_LANES)}};
}

/* Half a vector of floats. */
LB_INLINE vf64 lb_load_widened(const void *from) {
    float x[LB_WIDE_LANES];
    memcpy(x, from, sizeof x);
    LB_EACH(vf64, LB_WIDE_LANES, x[i]);
}

/* To nearest. */
LB_INLINE vf32 lb_narrow(vf64x2 x) {
    LB_EACH(vf32, LB_LANES, (float)x.half[i / LB_WIDE_LANES][i % LB_WIDE_LANES]);
}

/* For integral values that fit. */
LB_INLINE vi32 lb_narrow_int(vf64x2 x) {
    LB_EACH(vi32, LB_LANES, (int32_t)x.half[i / LB_WIDE_LANES][i % LB_WIDE_LANES]);
}

/* Of the lanes of a followed by those of b: the even ones. */
LB_INLINE vi32 lb_even_lanes(vi32 a, vi32 b) {
    LB_EACH(vi32, LB_LANES, (i < LB_WIDE_LANES ? a : b)[2 * i % LB_LANES]);
}

/* Of the lanes of a followed by those of b. */
LB_INLINE vi16 lb_high_halves(vi32 a, vi32 b) {
    LB_EACH(vi16, 2 * LB_LANES, (int16_t)((i < LB_LANES ? a : b)[i % LB_LANES] >> 16));
}

/* For indices from 0 to 15, in a table that starts with 0. */
LB_INLINE vi16 lb_look_up(const uint8_t table[16], vi16 index) {
    LB_EACH(vi16, 2 * LB_LANES, table[index[i]]);
}

/* The first and second half of a0 b0 a1 b1 ... */
LB_INLINE vi32 lb_zip_first(vi32 a, vi32 b) {
    LB_EACH(vi32, LB_LANES, (i % 2 ? b : a)[i / 2]);
}

LB_INLINE vi32 lb_zip_second(vi32 a, vi32 b) {
    LB_EACH(vi32, LB_LANES, (i % 2 ? b : a)[LB_WIDE_LANES + i / 2]);
}

/* a0 b0 a2 b2 ... and a1 b1 a3 b3 ... Doing both twice gives a and b again. */
LB_INLINE vf64 lb_pair_firsts(vf64 a, vf64 b) {
    LB_EACH(vf64, LB_WIDE_LANES, (i % 2 ? b : a)[i & ~1]);
}

LB_INLINE vf64 lb_pair_seconds(vf64 a, vf64 b) {
    LB_EACH(vf64, LB_WIDE_LANES, (i % 2 ? b : a)[i | 1]);
}

/* The upper half of each product. */
LB_INLINE vu16 lb_high_product16(vu16 a, vu16 b) {
    LB_EACH(vu16, 2 * LB_LANES, (uint16_t)((uint32_t)a[i] * b[i] >> 16));
}

/* The whole product of the lanes' lower halves. */
LB_INLINE vu64 lb_product32(vu64 a, vu64 b) {
    return (a & 0xffffffff) * (b & 0xffffffff);
}

/* Narrow elements, one to a lane. Loads extend with zeros; stores keep the low bits. */
LB_INLINE vi32 lb_load8(const void *from) {
    LB_EACH(vi32, LB_LANES, ((const uint8_t *)from)[i]);
}

LB_INLINE vi32 lb_load16(const void *from) {
    uint16_t x[LB_LANES];
    memcpy(x, from, sizeof x);
    LB_EACH(vi32, LB_LANES, x[i]);
}

LB_INLINE void lb_store8(void *to, vi32 x) {
    for (int i = 0; i < LB_LANES; i++)
        ((uint8_t *)to)[i] = (uint8_t)x[i];
}

LB_INLINE void lb_store16(void *to, vi32 x) {
    uint16_t narrow[LB_LANES];
    for (int i = 0; i < LB_LANES; i++)
        narrow[i] = (uint16_t)x[i];
    memcpy(to, narrow, sizeof narrow);
}

/* For 16-bit lanes from 0 to 255. */
LB_INLINE void lb_store_bytes(void *to, vi16 x) {
    for (int i = 0; i < 2 * LB_LANES; i++)
        ((uint8_t *)to)[i] = (uint8_t)x[i];
}

/* An instruction set that converts f16 also defines LB_NATIVE_F16, with lb_load_f16 and
 * lb_store_f16 (to nearest, ties to even). */

#endif
