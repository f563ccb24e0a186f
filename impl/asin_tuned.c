/* asin, correctly rounded in f16, bf16 and f32.
 *
 * In doubles, with T(s) = s + s^3 P(s^2): T(|x|) up to 1/2, and pi/2 - 2 T(sqrt((1 - |x|) / 2))
 * above. P is within 2^-37.6 and s^3 P is under 0.046 of T; the subtraction at most doubles that.
 * So the result is within 2^-41, and one f32 input in 2^15 needs the accurate path.
 * No 16-bit input needs it, as the quick suite shows by trying them all. */
#include "impl/coefficients.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 40 };

/* Works on |x|; beyond 1, the root of a negative number gives NaN. */
LB_INLINE vf64 estimate_half(vf64 a) {
    vi64 upper = a > 0.5;
    vf64 w = lb_select_wide(upper, lb_fma_wide(a, lb_splat_wide(-0.5), lb_splat_wide(0.5)), a * a);
    vf64 s = lb_select_wide(upper, -2 * lb_sqrt_wide(w), a);
    vf64 base = s + (vf64)(upper & (vi64)lb_splat_wide(0x1.921fb54442d18p+0));
    return lb_fma_wide(s * w, LB_HORNER_WIDE(w, lb_asin_fast), base);
}

LB_INLINE vf64x2 estimate(vf32 x) {
    vf64x2 a = lb_widen(lb_abs(x));
    return (vf64x2){{estimate_half(a.half[0]), estimate_half(a.half[1])}};
}

LB_INLINE vf32 for_f32(vf32 x) {
    vf32 y = lb_round_tested(estimate(x), ACCURACY, x, lb_abs(x) <= 1, lb_asin_exceeds);
    return lb_flip_sign(y, x);
}

LB_INLINE vf32 for_narrowing(vf32 x) {
    return lb_flip_sign(lb_round_to_odd(estimate(x)), x);
}

void LB_FOR_ISA(lb_asin_tuned)(char *dst, const char *src, size_t count, lb_loop_options options) {
    if (options.from == LB_F32)
        lb_map_as(for_f32, dst, src, count, LB_F32);
    else if (options.from == LB_F16)
        lb_map_as(for_narrowing, dst, src, count, LB_F16);
    else
        lb_map_as(for_narrowing, dst, src, count, LB_BF16);
}
