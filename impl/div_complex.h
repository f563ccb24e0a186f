/* Complex division over the whole range of finite doubles.
 *
 * a / b = a conj(b) / |b|^2, in pairs of doubles and with exponents kept apart from significands,
 * so that nothing overflows or underflows before the last step. Each part comes within 1 ULP of its
 * own value, even beside a part that overflows. */
#ifndef LB_IMPL_DIV_COMPLEX_H
#define LB_IMPL_DIV_COMPLEX_H

#include "core/simd/lanes.h"

typedef struct {
    vf64 re, im;
} lb_complex;

/* (head + tail) 2^exponent. An exponent lies in the lower half of its lane; the upper half is
 * ignored, since AVX2 has no 64-bit minimum. */
typedef struct {
    vf64 head, tail;
    vi32 exponent;
} lb_scaled;

LB_INLINE vi32 lb_clamp(vi32 x, int low, int high) {
    return lb_min_int(lb_max_int(x, lb_splat_int(low)), lb_splat_int(high));
}

/* For exponents from -1022 to 1023. */
LB_INLINE vf64 lb_power_of_two(vi32 exponent) {
    return (vf64)((vu64)(exponent + 1023) << 52);
}

/* The head is from 2^-51 to 4. A zero gets an exponent that keeps it from leading any sum. */
LB_INLINE lb_scaled lb_split(vf64 x) {
    vi32 exponent = lb_min_int((vi32)((vu64)lb_abs_wide(x) >> 52) - 1023, lb_splat_int(1022));
    return (lb_scaled){.head = x * lb_power_of_two(-exponent),
                       .exponent = exponent + ((vi32)(x == 0) & -8192)};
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

/* The heads' quotient is 0, or from 2^-220 to 2^108. So the first scaling is exact, and where the
 * second is cut short the result is 0 or infinite anyway. */
LB_INLINE vf64 lb_scaled_quotient(lb_scaled x, lb_scaled y) {
    vf64 first = x.head / y.head;
    vf64 rest = lb_fma_wide(-first, y.tail, lb_fma_wide(-first, y.head, x.head) + x.tail);
    vi32 exponent = x.exponent - y.exponent, exact = lb_clamp(exponent, -600, 600);
    return (first + rest / y.head) * lb_power_of_two(exact) *
           lb_power_of_two(lb_clamp(exponent - exact, -1000, 1000));
}

/* For finite a and b, where b is not zero. */
LB_INLINE lb_complex lb_divide_any_size(lb_complex a, lb_complex b) {
    lb_scaled a_re = lb_split(a.re), a_im = lb_split(a.im);
    lb_scaled b_re = lb_split(b.re), b_im = lb_split(b.im);
    lb_scaled norm = lb_scaled_norm(b_re, b_im), minus_a_re = a_re;
    minus_a_re.head = -a_re.head;
    return (lb_complex){lb_scaled_quotient(lb_scaled_dot(a_re, b_re, a_im, b_im), norm),
                        lb_scaled_quotient(lb_scaled_dot(a_im, b_re, minus_a_re, b_im), norm)};
}

#endif
