/* Complex division over the whole range of finite doubles.
 *
 * a / b = a conj(b) / |b|^2, in pairs of doubles and with exponents kept apart from significands,
 * so that nothing overflows or underflows before the last step. Each part comes within 1 ULP of its
 * own value, even beside a part that overflows. Subnormals enter and leave as bits, because
 * multiplying them is slow. */
#ifndef LB_IMPL_DIV_COMPLEX_H
#define LB_IMPL_DIV_COMPLEX_H

#include "core/simd/lanes.h"

typedef struct {
    vf64 re, im;
} lb_complex;

#define LB_ONE_BITS ((vu64)lb_splat_wide(1))
#define LB_FRACTION_BITS (((uint64_t)1 << 52) - 1)

/* (head + tail) 2^exponent. An exponent lies in the lower half of its lane; the upper half is
 * ignored, since AVX2 has no 64-bit minimum. */
typedef struct {
    vf64 head, tail;
    vi32 exponent;
} lb_scaled;

/* For exponents from -1022 to 1023. */
LB_INLINE vf64 lb_power_of_two(vi32 exponent) {
    return (vf64)((vu64)(exponent + 1023) << 52);
}

LB_INLINE vi32 lb_exponent_field(vf64 x) {
    return (vi32)((vu64)lb_abs_wide(x) >> 52);
}

/* The head is from 2^-52 to 2. A zero gets an exponent that keeps it from leading any sum. */
LB_INLINE lb_scaled lb_scaled_of(vf64 x) {
    vu64 unit = ((vu64)x & INT64_MIN) | LB_ONE_BITS;
    vu64 subnormal = (vu64)(lb_abs_wide(x) < 0x1p-1022);
    vi32 field = lb_max_int(lb_exponent_field(x), lb_splat_int(1));
    vf64 head = (vf64)(((vu64)x & LB_FRACTION_BITS) | unit) - (vf64)(subnormal & unit);
    return (lb_scaled){.head = head, .exponent = field - 1023 + ((vi32)(x == 0) & -8192)};
}

/* x 2^exponent, for an x that is normal or zero. A subnormal result is 2^-1022 t with t < 1: adding
 * 1 to t rounds it, and leaves the result's bits as the fraction. */
LB_INLINE vf64 lb_join(vf64 x, vi32 exponent) {
    vi32 field = lb_max_int(lb_exponent_field(x) + exponent, lb_splat_int(-60));
    vi64 ordered = (vi64)((vu64)field << 32);
    vu64 subnormal = (vu64)(ordered <= 0), one = subnormal & LB_ONE_BITS;
    field += (vi32)subnormal & 1022;
    vf64 t = (vf64)((vu64)field << 52 | ((vu64)x & LB_FRACTION_BITS));
    vf64 y = (vf64)((vu64)(t + (vf64)one) - one);
    y = lb_select_wide(ordered > (int64_t)2046 << 32, lb_splat_wide(INFINITY), y);
    return (vf64)(((vu64)y & (vu64)(x != 0)) | ((vu64)x & INT64_MIN));
}

/* Exact. The second needs |a| >= |b|, or a = 0. */
LB_INLINE lb_scaled lb_two_sum(vf64 a, vf64 b) {
    vf64 head = a + b, b_share = head - a;
    return (lb_scaled){.head = head, .tail = (a - (head - b_share)) + (b - b_share)};
}

LB_INLINE lb_scaled lb_ordered_sum(vf64 a, vf64 b) {
    vf64 head = a + b;
    return (lb_scaled){.head = head, .tail = b - (head - a)};
}

/* x y, exactly, at an exponent no less than its own. Beyond 400 binades it is far too small to
 * count, and is left there. */
LB_INLINE lb_scaled lb_aligned_product(lb_scaled x, lb_scaled y, vi32 exponent) {
    vi32 shift = lb_max_int(x.exponent + y.exponent - exponent, lb_splat_int(-400));
    vf64 factor = x.head * lb_power_of_two(shift), head = factor * y.head;
    return (lb_scaled){head, lb_fma_wide(factor, y.head, -head), exponent};
}

/* a b + c d, within 2^-104 of itself however much cancels. */
LB_INLINE lb_scaled lb_scaled_dot(lb_scaled a, lb_scaled b, lb_scaled c, lb_scaled d) {
    vi32 exponent = lb_max_int(a.exponent + b.exponent, c.exponent + d.exponent);
    lb_scaled x = lb_aligned_product(a, b, exponent), y = lb_aligned_product(c, d, exponent);
    lb_scaled heads = lb_two_sum(x.head, y.head), tails = lb_two_sum(x.tail, y.tail);
    lb_scaled most = lb_ordered_sum(heads.head, heads.tail + tails.head);
    lb_scaled sum = lb_ordered_sum(most.head, most.tail + tails.tail);
    return (lb_scaled){sum.head, sum.tail, exponent};
}

/* Nothing cancels here, so the tails need no care. */
LB_INLINE lb_scaled lb_scaled_norm(lb_scaled re, lb_scaled im) {
    vi32 exponent = lb_max_int(re.exponent + re.exponent, im.exponent + im.exponent);
    lb_scaled x = lb_aligned_product(re, re, exponent), y = lb_aligned_product(im, im, exponent);
    lb_scaled heads = lb_two_sum(x.head, y.head);
    return (lb_scaled){heads.head, heads.tail + (x.tail + y.tail), exponent};
}

LB_INLINE vf64 lb_scaled_quotient(lb_scaled x, lb_scaled y) {
    vf64 first = x.head / y.head;
    vf64 rest = lb_fma_wide(-first, y.tail, lb_fma_wide(-first, y.head, x.head) + x.tail);
    return lb_join(first + rest / y.head, x.exponent - y.exponent);
}

/* For finite a and b, where b is not zero. */
LB_INLINE lb_complex lb_divide_any_size(lb_complex a, lb_complex b) {
    lb_scaled a_re = lb_scaled_of(a.re), a_im = lb_scaled_of(a.im);
    lb_scaled b_re = lb_scaled_of(b.re), b_im = lb_scaled_of(b.im);
    lb_scaled norm = lb_scaled_norm(b_re, b_im), minus_a_re = a_re;
    minus_a_re.head = -a_re.head;
    return (lb_complex){lb_scaled_quotient(lb_scaled_dot(a_re, b_re, a_im, b_im), norm),
                        lb_scaled_quotient(lb_scaled_dot(a_im, b_re, minus_a_re, b_im), norm)};
}

#endif
