/* Ndtri, correctly rounded in f32.
 *
 * In doubles: z = (p - 1/2) R(w) with w = -ln(4 p (1 - p)), which is smooth through p = 1/2.
 * R is one rational in w up to 6.25 (p from 0.0005 to 0.9995), and another in sqrt(w) beyond.
 * The fits and the logarithm together are within 2^-40, so one input in 2^15 needs the accurate
 * path. */
#include "impl/coefficients.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 40 };

/* For a normal x = 2^k m, with m between 1/sqrt(2) and sqrt(2). */
LB_INLINE vf64 negative_log(vf64 x) {
    const uint64_t root_half = 0x3fe6a09e667f3bcd, one = 0x3ff0000000000000;
    vu64 field = ((vu64)x + (one - root_half)) >> 52; /* k + 1023 */
    vf64 m = (vf64)((vu64)x + one - (field << 52));
    vf64 minus_k = (0x1p52 + 1023) - (vf64)(field | (vu64)lb_splat_wide(0x1p52));
    vf64 s = (1 - m) / (1 + m);
    return lb_fma_wide(s, LB_HORNER_WIDE(s * s, lb_log_ratio), minus_k * 0x1.62e42fefa39efp-1);
}

LB_INLINE vf64 estimate_half(vf64 p) {
    vf64 w = negative_log(4 * p * (1 - p));
    vi64 far = w > 6.25;
    vf64 top = LB_HORNER_WIDE(w, lb_ndtri_near_top);
    vf64 bottom = LB_HORNER_WIDE(w, lb_ndtri_near_bottom);
    if (lb_any((vi32)far)) {
        vf64 v = lb_sqrt_wide(w) - 2.5;
        top = lb_select_wide(far, LB_HORNER_WIDE(v, lb_ndtri_far_top), top);
        bottom = lb_select_wide(far, LB_HORNER_WIDE(v, lb_ndtri_far_bottom), bottom);
    }
    return (p - 0.5) * top / bottom;
}

LB_INLINE vf32 ndtri(vf32 p) {
    vi32 inside = (p > 0) & (p < 1);
    vf32 outside = lb_select((p == 0) | (p == 1), (p - 0.5f) * INFINITY, lb_splat(NAN));
    if (!lb_any(inside))
        return outside;
    vf64x2 wide = lb_widen(p), z = {{estimate_half(wide.half[0]), estimate_half(wide.half[1])}};
    return lb_select(inside, lb_round_tested(z, ACCURACY, p, inside, lb_ndtri_exceeds), outside);
}

void LB_FOR_ISA(lb_ndtri_tuned)(char *dst, const char *src, size_t count, lb_loop_options options) {
    (void)options;
    lb_map_as(ndtri, dst, src, count, LB_F32);
}
