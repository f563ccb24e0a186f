/* The elements of an MX block: how they are loaded, scaled and narrowed, a step at a time.
 *
 * The usual way works in 16-bit lanes. It rounds to nearest, and takes blocks that are finite and
 * either all zeros or so large that an f32 subnormal rounds to zero in them. The general way works
 * in f32 lanes, and takes anything. */
#ifndef LB_IMPL_BLOCKS_ELEMENTS_H
#define LB_IMPL_BLOCKS_ELEMENTS_H

#include "impl/blocks/loops.h"
#include "impl/casts/small_floats.h"

enum { LB_STEP = 2 * LB_LANES, LB_NAN_SCALE = 255 };

/* By parity, so that bf16 needs no shuffle. */
typedef struct {
    vf32 even, odd;
} lb_step;

LB_INLINE vi32 lb_odd_to_even(vi32 x) {
    return (vi32)((vu64)x >> 32);
}

LB_INLINE lb_step lb_split_halves(vi32 x) {
    return (lb_step){(vf32)lb_shift_left(x, 16), (vf32)(x & ~0xffff)};
}

/* For an `even` that is under 2^16. */
LB_INLINE vi16 lb_join_halves(vi32 even, vi32 odd) {
    return (vi16)(even | lb_shift_left(odd, 16));
}

LB_INLINE lb_step lb_load_step(const char *src, lb_type type) {
    if (type == LB_BF16)
        return lb_split_halves(lb_load32(src));
    vi32 a = (vi32)lb_load_float(src, type);
    vi32 b = (vi32)lb_load_float(src + LB_LANES * lb_float_size(type), type);
    return (lb_step){(vf32)lb_even_lanes(a, b),
                     (vf32)lb_even_lanes(lb_odd_to_even(a), lb_odd_to_even(b))};
}

LB_INLINE void lb_store_codes(char *data, size_t at, vi16 codes, bool nibbles) {
    if (nibbles)
        lb_store8(data + at / 2, (vi32)codes | (vi32)codes >> 12);
    else
        lb_store_bytes(data + at, codes);
}

/* The usual way scales a size by taking `drop` from its exponent field, so that half the elements'
 * least value has field 1. These are in those terms. */
typedef struct {
    vi16 least_normal, largest, sign;
    vi16 start; /* least_normal, less what rounding adds */
    int dropped;
} lb_usual_rules;

static inline lb_usual_rules lb_usual_rules_of(const lb_type_info *type) {
    int dropped = 7 - type->fraction_bits, least_normal = (type->fraction_bits + 2) << 7;
    return (lb_usual_rules){
        .least_normal = lb_splat16(least_normal),
        .largest = lb_splat16(((int)type->largest << dropped) + least_normal - (1 << 7)),
        .sign = lb_splat16((int)type->sign),
        .start = lb_splat16(least_normal - (1 << (dropped - 1)) + 1),
        .dropped = dropped};
}

/* The scale whose `drop` is 0. */
static inline int lb_least_usual_scale(const lb_type_info *type) {
    return type->fraction_bits + 2 - type->emin;
}

/* A code is the sum of two parts. Up to the least normal value, adding a float whose last place is
 * the least value rounds the size. What lies above is rounded as an integer. */
LB_INLINE vi16 lb_usual_codes(vi16 x, vi16 drop, const lb_usual_rules *rules) {
    enum { MAGIC = (2 + 23) << 23 };
    vi16 size = lb_excess16(x & INT16_MAX, drop);
    lb_step below = lb_split_halves((vi32)lb_min16(size, rules->least_normal));
    vi32 even = (vi32)(below.even + (vf32)lb_splat_int(MAGIC));
    /* Its low half cancels the high half of the other sum. */
    vi32 odd = (vi32)(below.odd + (vf32)lb_splat_int(MAGIC + 0x10000 - (MAGIC >> 16)));
    size = lb_min16(size, rules->largest);
    vi16 above = lb_excess16(size, rules->start) + (size >> rules->dropped & 1);
    vi16 rest = above >> rules->dropped | (x >> 15 & rules->sign);
    return (vi16)((vu32)even + ((vu32)odd << 16)) + rest;
}

/* Scaling by a power of two is exact, short of an underflow far below the elements' least value. A
 * directed mode must still see that such an element is not zero. */
LB_INLINE vi32 lb_general_code(vf32 x, vi32 scale, const lb_mx_job *job,
                               const lb_small_rules *rules) {
    vi32 finite = scale != LB_NAN_SCALE, kept = (scale > 0) | (job->flushes ? 0 : -1);
    vi32 factor = (vi32)lb_from_small((2 * 127 - scale) & finite, LB_SCALE_FORM, rules) & kept;
    x = (vf32)((vi32)x & finite);
    vi32 size = (vi32)(lb_abs(x) * (vf32)factor);
    size = job->vanishes < 0 ? lb_max_int(size, ((vi32)lb_abs(x) > 0) & 1)
                             : size & (size > job->vanishes);
    size = lb_min_int(size, rules->most_infinite);
    vi32 code = lb_size_code(x, size, job->cast.mode, rules) & 0xff;
    vi32 is_signed = (code > 0) | (rules->nan != rules->sign);
    return code | ((vi32)x >> 31 & rules->sign & is_signed);
}

#endif
