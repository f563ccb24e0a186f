/* f16, bf16 and f32 elements as f32 lanes: widening, rounding in each mode, and polynomials.
 * Types and modes are constants where these are inlined, so the switches cost nothing. */
#ifndef LB_IMPL_FLOATS_H
#define LB_IMPL_FLOATS_H

#include "core/simd/lanes.h"
#include "impl/loops.h"

enum {
    LB_F16_INFINITY = 0x7c00,
    LB_BF16_INFINITY = 0x7f80,
    LB_F16_REBIAS = (127 - 15) << 23 /* between f32's exponent field and f16's */
};

LB_INLINE size_t lb_float_size(lb_type type) {
    return type == LB_F32 ? 4 : 2;
}

/* Takes `mask` as the bits to drop and `last` as the bit above them. Adding the result to a
 * magnitude and then dropping them rounds it. Serves lanes of either width. */
#define LB_ROUNDING_INCREMENT(mode, mask, last, negative)                                          \
    ((mode) == LB_RINT    ? ((mask) >> 1) + (last)                                                 \
     : (mode) == LB_ROUND ? ((mask) >> 1) + 1                                                      \
     : (mode) == LB_FLOOR ? (mask) & (negative)                                                    \
     : (mode) == LB_CEIL  ? (mask) & ~(negative)                                                   \
     : (mode) == LB_ODD   ? (mask) & ((last)-1)                                                    \
                          : (mask)&0)

/* magnitude / 2^bits, rounded, for 1 <= bits <= 30. */
LB_INLINE vi32 lb_drop_bits(vi32 magnitude, vi32 bits, vi32 negative, lb_mode mode) {
    vi32 mask = (lb_splat_int(1) << bits) - 1, last = (magnitude >> bits) & 1;
    return (magnitude + LB_ROUNDING_INCREMENT(mode, mask, last, negative)) >> bits;
}

/* |x| rounded to the precision of f16 or bf16, as that type's bits. The exponent is unbounded,
 * so the result may lie beyond the type's infinity. A NaN counts as infinite. */
LB_INLINE vi32 lb_half_magnitude(vf32 x, lb_type type, lb_mode mode) {
    vi32 negative = (vi32)x >> 31;
    vi32 magnitude = lb_min_int((vi32)lb_abs(x), lb_splat_int(0x7f800000));
    if (type == LB_BF16)
        return lb_drop_bits(magnitude, lb_splat_int(16), negative, mode);
    /* Below 2^-14 (field 113) the significand alone is kept, and each binade drops one more bit. */
    vi32 field = lb_min_int(lb_max_int(magnitude >> 23, lb_splat_int(1)), lb_splat_int(113));
    vi32 dropped = lb_min_int(126 - field, lb_splat_int(30));
    return lb_drop_bits(magnitude - ((field - 1) << 23), dropped, negative, mode);
}

LB_INLINE int32_t lb_half_infinity(lb_type type) {
    return type == LB_F16 ? LB_F16_INFINITY : LB_BF16_INFINITY;
}

/* Gives a 16-bit magnitude the sign of x, or makes it NaN where x is. */
LB_INLINE vi32 lb_half_finish(vi32 magnitude, vf32 x) {
    return magnitude | (lb_shift_right((vi32)x, 16) & 0x8000) | (lb_is_nan_lane(x) & 0x7fff);
}

LB_INLINE vf32 lb_load_float(const char *from, lb_type type) {
    if (type == LB_F32)
        return (vf32)lb_load32(from);
    if (type == LB_BF16)
        return (vf32)lb_shift_left(lb_load16(from), 16);
#ifdef LB_NATIVE_F16
    return lb_load_f16(from);
#else
    vi32 bits = lb_load16(from), magnitude = bits & 0x7fff;
    vi32 normal = (magnitude << 13) + LB_F16_REBIAS;
    normal += (magnitude >= LB_F16_INFINITY) & LB_F16_REBIAS;
    vf32 subnormal = __builtin_convertvector(magnitude, vf32) * 0x1p-24f;
    return lb_flip_sign(lb_select(magnitude < 0x400, subnormal, (vf32)normal),
                        (vf32)lb_shift_left(bits, 16));
#endif
}

/* To nearest, ties to even. */
LB_INLINE void lb_store_float(char *to, vf32 x, lb_type type) {
    if (type == LB_F32) {
        lb_store32(to, (vi32)x);
        return;
    }
#ifdef LB_NATIVE_F16
    if (type == LB_F16) {
        lb_store_f16(to, x);
        return;
    }
#endif
    vi32 magnitude = lb_half_magnitude(x, type, LB_RINT);
    lb_store16(to, lb_half_finish(lb_min_int(magnitude, lb_splat_int(lb_half_infinity(type))), x));
}

/* To an integral value; a zero keeps the sign of x. */
LB_INLINE vf32 lb_integral(vf32 x, lb_mode mode) {
    switch (mode) {
    case LB_FLOOR:
        return lb_floor(x);
    case LB_CEIL:
        return -lb_floor(-x);
    case LB_TRUNC:
        return lb_flip_sign(lb_floor(lb_abs(x)), x);
    case LB_ROUND: {
        vf32 whole = lb_floor(lb_abs(x)); /* the fraction below is exact */
        return lb_flip_sign(lb_select(lb_abs(x) - whole >= 0.5f, whole + 1, whole), x);
    }
    default:
        return lb_rint(x);
    }
}

typedef vf32 lb_lane_function(vf32 x);

LB_INLINE void lb_map_as(lb_lane_function *f, char *dst, const char *src, size_t count,
                         lb_type type) {
    size_t size = lb_float_size(type);
    for (size_t at = 0; at < count * size; at += LB_LANES * size)
        lb_store_float(dst + at, f(lb_load_float(src + at, type)), type);
}

/* dst = f(src): widened to f32, computed there, and narrowed to nearest. */
LB_INLINE void lb_map(lb_lane_function *f, char *dst, const char *src, size_t count, lb_type type) {
    if (type == LB_F32)
        lb_map_as(f, dst, src, count, LB_F32);
    else if (type == LB_F16)
        lb_map_as(f, dst, src, count, LB_F16);
    else
        lb_map_as(f, dst, src, count, LB_BF16);
}

/* Horner's rule on an array of coefficients, lowest power first: with every multiply and add
 * rounded, with fused steps, and with fused steps in doubles. */
#define LB_HORNER(x, c) lb_horner(x, c, LB_COUNT(c), false)
#define LB_HORNER_FUSED(x, c) lb_horner(x, c, LB_COUNT(c), true)
#define LB_HORNER_WIDE(x, c) lb_horner_wide(x, c, LB_COUNT(c))

LB_INLINE vf32 lb_horner(vf32 x, const float *c, size_t count, bool fused) {
    vf32 sum = lb_splat(c[count - 1]);
#pragma GCC unroll 32
    for (size_t k = count - 1; k > 0; k--)
        sum = fused ? lb_fma(sum, x, lb_splat(c[k - 1])) : sum * x + c[k - 1];
    return sum;
}

LB_INLINE vf64 lb_horner_wide(vf64 x, const double *c, size_t count) {
    vf64 sum = lb_splat_wide(c[count - 1]);
#pragma GCC unroll 32
    for (size_t k = count - 1; k > 0; k--)
        sum = lb_fma_wide(sum, x, lb_splat_wide(c[k - 1]));
    return sum;
}

#endif
