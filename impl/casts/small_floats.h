/* Small floats as f32 lanes, and back. The type's facts are lanes that are set up once a call, so
 * one loop serves all types of a form. */
#ifndef LB_IMPL_CASTS_SMALL_FLOATS_H
#define LB_IMPL_CASTS_SMALL_FLOATS_H

#include "impl/floats.h"

/* How a type's bits are laid out, as far as that needs code of its own. */
typedef enum {
    LB_FINITE_FORM,        /* every code is a number */
    LB_NAN_FORM,           /* the last codes of each sign are not */
    LB_UNSIGNED_ZERO_FORM, /* the bits of -0 are NaN */
    LB_SCALE_FORM,         /* e8m0 */
    LB_TAPERED_FORM        /* HiFloat8 */
} lb_form;

typedef struct {
    vi32 sign, codes, nan;     /* the sign's bit, those below it, and the code that NaN gets */
    vi32 dropped;              /* fraction bits that an f32 has more */
    vi32 least_normal, rebias; /* as the bits of an f32 */
    vf32 least;

    /* Narrowing. The bits of the f32 at which sizes stop, and what gives its rounding a unit. */
    vi32 most_positive, most_negative, most_infinite, magic;
    vi32 keep_sign; /* else a negative scale is taken by its size */

    /* Widening: codes past these are infinite, and NaN. */
    vi32 last_finite, last_number;
} lb_small_rules;

enum { LB_EXPONENT_BITS = 0x7f800000, LB_QUIET_NAN = 0x7fc00000 };

static inline lb_form lb_form_of(const lb_type_info *type) {
    return type->traits & LB_POSITIVE  ? LB_SCALE_FORM
           : type->traits & LB_TAPERED ? LB_TAPERED_FORM
           : !type->nan                ? LB_FINITE_FORM
           : type->nan == type->sign   ? LB_UNSIGNED_ZERO_FORM
                                       : LB_NAN_FORM;
}

/* The 3510 departs from the default in two ways, marked (1) and (2) here and listed in
 * docs/small.md. */
static inline lb_small_rules lb_small_rules_of(const lb_type_info *type, lb_loop_options options) {
    lb_form form = lb_form_of(type);
    int dropped = 23 - type->fraction_bits, least_normal = (127 + type->emin) << 23;
    int32_t rebias = least_normal - (1 << 23),
            step = form == LB_TAPERED_FORM ? 1 << 22 : 1 << dropped;
    int32_t largest = form == LB_TAPERED_FORM ? (127 + type->emax) << 23
                                              : ((int32_t)type->largest << dropped) + rebias;
    int32_t past = largest + (options.saturate || form == LB_FINITE_FORM ? 0 : step);
    bool zeroes_nan = options.saturate && (type->traits & LB_SAT_ZEROES_NAN ||
                                           (options.device && form == LB_NAN_FORM)); /* (1) */
    if (form == LB_SCALE_FORM)
        past = options.saturate || options.device ? 0xfe : 0xff; /* (2) */
    return (lb_small_rules){
        .sign = lb_splat_int((int32_t)type->sign),
        .codes = lb_splat_int((int32_t)type->sign - 1),
        .nan = lb_splat_int(zeroes_nan ? 0 : (int32_t)type->nan),
        .dropped = lb_splat_int(dropped),
        .least_normal = lb_splat_int(least_normal),
        .rebias = lb_splat_int(rebias),
        .least = lb_splat(ldexpf(1, type->emin - type->fraction_bits)),
        .most_positive = lb_splat_int(options.mode == LB_CEIL ? past : largest),
        .most_negative = lb_splat_int(options.mode == LB_FLOOR ? past : largest),
        .most_infinite = lb_splat_int(past),
        /* Its low byte takes the bias off the exponent field that is added later. */
        .magic = lb_splat_int((dropped << 23) + (-(least_normal >> dropped) & 0xff)),
        .keep_sign = lb_splat_int(options.device ? 0 : -1), /* (2) */
        .last_finite = lb_splat_int((int32_t)type->largest),
        .last_number = lb_splat_int((int32_t)type->largest + !!(type->traits & LB_HAS_INFINITY))};
}

LB_INLINE bool lb_is_directed(lb_mode mode) {
    return mode != LB_RINT && mode != LB_ROUND;
}

/* |x|, stopped where it overflows. A NaN counts as infinite. */
LB_INLINE vi32 lb_stopped_size(vf32 x, lb_mode mode, const lb_small_rules *rules) {
    vi32 size = (vi32)lb_abs(x), most = rules->most_infinite;
    if (lb_is_directed(mode))
        most =
            lb_select_int(size == LB_EXPONENT_BITS, most,
                          lb_select_int((vi32)x >> 31, rules->most_negative, rules->most_positive));
    return lb_min_int(size, most);
}

/* Adding a number whose last place is the type's rounds to nearest, and leaves the units in the low
 * bits. A last bit that is set breaks ties upward. The other modes then step to a neighbour. */
LB_INLINE vi32 lb_rounded_units(vf32 x, vi32 size, vi32 magic, lb_mode mode) {
    vf32 sum = (vf32)(mode == LB_ROUND ? size | 1 : size) + (vf32)magic;
    if (!lb_is_directed(mode))
        return (vi32)sum;
    vi32 nearest = (vi32)(sum - (vf32)magic), negative = (vi32)x >> 31;
    vi32 outward = mode == LB_TRUNC ? lb_splat_int(0) : mode == LB_FLOOR ? negative : ~negative;
    return (vi32)sum - ((nearest < size) & outward) + ((nearest > size) & ~outward);
}

/* In the low byte, the code of a size that has been stopped, for a type with an exponent field. */
LB_INLINE vi32 lb_size_code(vf32 x, vi32 size, lb_mode mode, const lb_small_rules *rules) {
    vi32 binade = lb_max_int(size, rules->least_normal) & LB_EXPONENT_BITS;
    return lb_rounded_units(x, size, binade + rules->magic, mode) + (binade >> rules->dropped);
}

LB_INLINE vi32 lb_finish_code(vi32 code, vf32 x, lb_form form, const lb_small_rules *rules) {
    vi32 sign = ((vi32)x >> 31) & rules->sign;
    code &= form == LB_NAN_FORM ? -1 : 0xff; /* only the low byte is stored */
    if (form == LB_UNSIGNED_ZERO_FORM)
        sign &= ~(code == 0);
    return form == LB_FINITE_FORM ? (code | sign) & ~lb_is_nan_lane(x)
                                  : lb_select_int(lb_is_nan_lane(x), rules->nan, code | sign);
}

/* The exponent field of |x| after `carry` is added to its fraction. The binade below 2^-126 is
 * first stretched to a whole one, and a NaN counts as infinite. */
LB_INLINE vi32 lb_carried_exponent(vf32 x, int32_t carry) {
    vi32 size = lb_min_int((vi32)lb_abs(x), lb_splat_int(LB_EXPONENT_BITS));
    vi32 even = lb_max_int(size + lb_min_int(size - 0x800000, lb_splat_int(0)), lb_splat_int(0));
    return (even + carry) >> 23;
}

LB_INLINE vi32 lb_to_scale(vf32 x, lb_mode mode, const lb_small_rules *rules) {
    vi32 code = lb_carried_exponent(x, mode == LB_CEIL        ? 0x7fffff
                                       : lb_is_directed(mode) ? 0
                                                              : 0x400000);
    vi32 nan = lb_is_nan_lane(x) | (((vi32)x <= 0) & rules->keep_sign);
    return lb_min_int(code, rules->most_infinite) | (nan & 0xff);
}

/* For every form but the tapered one. */
LB_INLINE vi32 lb_to_small(vf32 x, lb_form form, lb_mode mode, const lb_small_rules *rules) {
    if (form == LB_SCALE_FORM)
        return lb_to_scale(x, mode, rules);
    vi32 code = lb_size_code(x, lb_stopped_size(x, mode, rules), mode, rules);
    return lb_finish_code(code, x, form, rules);
}

LB_INLINE vi32 lb_tapered_size(vi32 code) {
    vi32 bits = 3 + (code > 0x3f) + (code > 0x5f), far = code > 0x1f;
    vi32 field = lb_select_int(far, (code & 0xf) | 0x10, (code & 7) | ((code >> 1) & 8))
                 << (23 - bits);
    vi32 down = lb_select_int(far, (code & 0x10) != 0, code > 0x17);
    vi32 size = (127 << 23) + field - (((field & LB_EXPONENT_BITS) << 1) & down);
    size = lb_select_int(code > 7, size, ((code + 127 - 23) << 23) & ~(code == 0));
    return lb_select_int(code == 0x6f, lb_splat_int(LB_EXPONENT_BITS), size);
}

LB_INLINE vf32 lb_from_small(vi32 byte, lb_form form, const lb_small_rules *rules) {
    if (form == LB_SCALE_FORM)
        return (vf32)(byte << 23 | (((byte == 0) | (byte == 0xff)) & 0x400000));
    vi32 code = byte & rules->codes, size = (code << rules->dropped) + rules->rebias;
    size = form == LB_TAPERED_FORM
               ? lb_tapered_size(code)
               : lb_select_int(size < rules->least_normal,
                               (vi32)(__builtin_convertvector(code, vf32) * rules->least), size);
    if (form == LB_NAN_FORM)
        size = lb_select_int(code > rules->last_finite,
                             LB_EXPONENT_BITS | ((code > rules->last_number) & LB_QUIET_NAN), size);
    else if (form != LB_FINITE_FORM)
        size |= (byte == 0x80) & LB_QUIET_NAN;
    return (vf32)(size | lb_shift_left(
                             form == LB_FINITE_FORM ? (byte & rules->sign) != 0 : byte >> 7, 31));
}

#endif
