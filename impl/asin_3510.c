/* asin as the 3510 computes it, in f32. suites/asin.lua holds the bounds.
 *
 * Both algorithms give x itself below 2^-13, where x^2 is lost in the rounding. Those lanes
 * compute on zero instead, because arithmetic on subnormals is slow on many CPUs. */
#include "impl/floats.h"

#define TINY 0x1p-13f

/* CANN 9.1. |x| <= 1/sqrt(2): the Maclaurin series through x^15.
 * Above: pi/2 - asin(sqrt(1 - x^2)), by the same series.
 * The series is cut short, so the error peaks at the seam.
 * The device rounds each multiply and add, so nothing here may be fused. */
LB_INLINE vf32 cann91_magnitude(vf32 a) {
    static const float series[] = {1.0f,         1.0f / 6,     3.0f / 40,      5.0f / 112,
                                   35.0f / 1152, 63.0f / 2816, 231.0f / 13312, 143.0f / 10240};
    vi32 upper = a > 0x1.6a09e6p-1f;
    vf32 s = lb_select(upper, lb_sqrt(1 - a * a), a);
    vf32 t = s * LB_HORNER(s * s, series);
    return lb_select(upper, 0x1.921fb6p+0f - t, t);
}

/* CANN 9.2. |x| <= 0.56: a fitted polynomial. Above: pi/2 - 2 asin(sqrt((1 - |x|) / 2)), with the
 * root from a reciprocal root and one Newton step, and pi/2 as an exact product of two floats. */
LB_INLINE vf32 cann92_magnitude(vf32 a) {
    static const float fit[] = {0x1.555808p-3f, 0x1.32799ep-4f, 0x1.7f21dp-5f, 0x1.33952ep-6f,
                                0x1.9ba5eep-5f};
    vf32 half = lb_splat(0.5f);
    vi32 upper = a > 0.56f;
    vf32 h = lb_fma(-a, half, half), v = 1 / lb_sqrt(h), t = h * v;
    vf32 root = lb_select(a == 1, lb_splat(0), lb_fma(t, lb_fma(-t, half * v, half), t));
    vf32 r = lb_select(upper, root, a), w = r * r;
    vf32 y = lb_fma(r, LB_HORNER_FUSED(w, fit) * w, r);
    return lb_select(upper, lb_fma(lb_splat(0x1.aee9d6p+0f), lb_splat(0x1.ddcb02p-1f), -2 * y), y);
}

LB_INLINE vf32 with_sign(lb_lane_function *magnitude, vf32 x) {
    vi32 outside = lb_abs(x) > 1, ordinary = (lb_abs(x) >= TINY) & ~outside;
    vf32 plain = (vf32)((vi32)x | outside); /* all ones is a NaN */
    if (!lb_any(ordinary))
        return plain;
    vf32 y = magnitude((vf32)((vi32)lb_abs(x) & ordinary));
    return lb_select(ordinary, lb_flip_sign(y, x), plain);
}

LB_INLINE vf32 cann91(vf32 x) {
    return with_sign(cann91_magnitude, x);
}

LB_INLINE vf32 cann92(vf32 x) {
    return with_sign(cann92_magnitude, x);
}

void LB_FOR_ISA(lb_asin_3510)(char *dst, const char *src, size_t count, lb_loop_options options) {
    lb_map(cann91, dst, src, count, options.from);
}

void LB_FOR_ISA(lb_asin_cann92)(char *dst, const char *src, size_t count, lb_loop_options options) {
    lb_map(cann92, dst, src, count, options.from);
}
