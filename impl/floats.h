/* f16, bf16 and f32 elements as f32 lanes: widening, and rounding in each mode.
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

/* Two vectors' worth as bf16, rounded to odd. That keeps more than the two spare bits that a second
 * rounding, to a small float, needs. */
LB_INLINE vi16 lb_load_short(const char *from, lb_type type) {
    if (type == LB_BF16)
        return (vi16)lb_load32(from);
    vi32 a = (vi32)lb_load_float(from, type);
    vi32 b = (vi32)lb_load_float(from + LB_LANES * lb_float_size(type), type);
    return lb_high_halves(a | ((a & 0xffff) + 0xffff), b | ((b & 0xffff) + 0xffff));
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

#endif
