/* asin as the 3510 computes it, in f32. suites/asin.lua holds the bounds.
 *
 * Both algorithms are odd, and work here on m = -|x|, which saves a step. Beyond 1, the root of a
 * negative number gives NaN. */
#include "impl/asin.h"

enum { BATCH = 4 };

/* Both give x itself up to 2^-13, where x^2 is lost in the rounding. Smaller inputs compute on
 * -2^-13 instead, because arithmetic on subnormals is slow on many CPUs. */
LB_INLINE vf32 mirrored(vf32 x) {
    return (vf32)lb_max_int((vi32)x | INT32_MIN, (vi32)lb_splat(-0x1p-13f));
}

/* Gives asin(m) the bits by which x differs from m: its sign, and its distance below 2^-13. */
LB_INLINE vf32 restore(vf32 y, vf32 x, vf32 m) {
    return (vf32)((vu32)y + ((vu32)x - (vu32)m));
}

/* CANN 9.1. |x| <= 1/sqrt(2): the Maclaurin series through x^15.
 * Above: pi/2 - asin(sqrt(1 - x^2)), by the same series.
 * The series is cut short, so the error peaks at the seam.
 * The device rounds each multiply and add, so nothing here may be fused. */
LB_INLINE vi32 cann91_upper(vf32 m) {
    return m < -0x1.6a09e6p-1f;
}

LB_INLINE lb_asin_state cann91_start(vf32 x) {
    vf32 m = mirrored(x);
    return (lb_asin_state){.input = m, .root = lb_sqrt(1 - m * m)};
}

LB_INLINE lb_asin_state cann91_reduce(lb_asin_state s) {
    s.root = lb_select(cann91_upper(s.input), s.root, s.input);
    return s;
}

LB_INLINE void cann91_finish(vf32 *y, const vf32 *x, const lb_asin_state *s, lb_type type) {
    static const float series[] = {1.0f,         1.0f / 6,     3.0f / 40,      5.0f / 112,
                                   35.0f / 1152, 63.0f / 2816, 231.0f / 13312, 143.0f / 10240};
    (void)type;
    vf32 w[BATCH], p[BATCH];
    LB_UNROLLED (i, BATCH)
        w[i] = s[i].root * s[i].root;
    LB_HORNER(p, w, BATCH, series);
    LB_UNROLLED (i, BATCH) {
        vf32 half_pi = (vf32)(cann91_upper(s[i].input) & (vi32)lb_splat(0x1.921fb6p+0f));
        y[i] = restore(s[i].root * p[i] - half_pi, x[i], s[i].input);
    }
}

/* CANN 9.2. |x| <= 0.56: a fitted polynomial. Above: pi/2 - 2 asin(sqrt(h)) with h = (1 - |x|) / 2,
 * the root from v = 1 / sqrt(h) and one Newton step, and pi/2 as an exact product of two floats.
 *
 * The device takes v / 2 and h v; here u = v / 2 and 2 h u are the same values in fewer steps.
 * 2^-80 is lost in every h but 0, where it keeps u finite, so that the root is 0. */
LB_INLINE vi32 cann92_upper(vf32 m) {
    return m < -0.56f;
}

LB_INLINE lb_asin_state cann92_start(vf32 x) {
    vf32 m = mirrored(x), h = lb_fma(1 + m, lb_splat(0.5f), lb_splat(0x1p-80f));
    return (lb_asin_state){.input = m, .root = 0.5f / lb_sqrt(h)};
}

LB_INLINE lb_asin_state cann92_reduce(lb_asin_state s) {
    vf32 u = s.root, t = (1 + s.input) * u;
    s.root = lb_select(cann92_upper(s.input), lb_fma(t, lb_fma(-t, u, lb_splat(0.5f)), t), s.input);
    return s;
}

LB_INLINE void cann92_finish(vf32 *y, const vf32 *x, const lb_asin_state *s, lb_type type) {
    static const float fit[] = {0x1.555808p-3f, 0x1.32799ep-4f, 0x1.7f21dp-5f, 0x1.33952ep-6f,
                                0x1.9ba5eep-5f};
    (void)type;
    vf32 w[BATCH], p[BATCH];
    LB_UNROLLED (i, BATCH)
        w[i] = s[i].root * s[i].root;
    LB_HORNER_FUSED(p, w, BATCH, fit);
    LB_UNROLLED (i, BATCH) {
        vf32 t = lb_fma(s[i].root, p[i] * w[i], s[i].root);
        vf32 upper = lb_fma(lb_splat(-0x1.aee9d6p+0f), lb_splat(0x1.ddcb02p-1f), t + t);
        y[i] = restore(lb_select(cann92_upper(s[i].input), upper, t), x[i], s[i].input);
    }
}

void LB_FOR_ISA(lb_asin_3510)(char *dst, const char *src, size_t count, lb_loop_options options) {
    lb_asin_stages stages = {BATCH, cann91_start, cann91_reduce, cann91_finish};
    lb_asin_loop(stages, dst, src, count, options.from);
}

void LB_FOR_ISA(lb_asin_cann92)(char *dst, const char *src, size_t count, lb_loop_options options) {
    lb_asin_stages stages = {BATCH, cann92_start, cann92_reduce, cann92_finish};
    lb_asin_loop(stages, dst, src, count, options.from);
}
