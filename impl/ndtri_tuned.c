/* Ndtri, correctly rounded in f32.
 *
 * In doubles. For p from 0.008 to 0.992, z / (p - 1/2) is a rational in p (1 - p), which needs no
 * logarithm. Beyond, |z| is a rational in sqrt(-ln min(p, 1 - p)). Each result is within 2^-41, so
 * one input in 2^16 needs the accurate path. */
#include "impl/coefficients.h"
#include "impl/ndtri.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 41, BATCH = LB_BATCH, WIDE_BATCH = 2 * BATCH };

LB_INLINE void centre(vf32 *z, const vf32 *p) {
    vf64 t[WIDE_BATCH], top[WIDE_BATCH], bottom[WIDE_BATCH], estimate[WIDE_BATCH];
    LB_UNROLLED (i, WIDE_BATCH) {
        vf64 wide = lb_wide_part(p, i);
        t[i] = lb_fma_wide(-wide, wide, wide);
    }
    LB_HORNER_WIDE(top, t, WIDE_BATCH, lb_ndtri_centre_top);
    LB_HORNER_WIDE(bottom, t, WIDE_BATCH, lb_ndtri_centre_bottom);
    LB_UNROLLED (i, WIDE_BATCH)
        estimate[i] = (lb_wide_part(p, i) - 0.5) * top[i] / bottom[i];
    lb_round_tested(z, estimate, BATCH, ACCURACY, p, lb_ndtri_exceeds);
}

/* For x = 2^k m, with m between 1/sqrt(2) and sqrt(2). */
LB_INLINE void negative_log(vf64 *w, const vf32 *x) {
    const uint64_t root_half = 0x3fe6a09e667f3bcd, one = 0x3ff0000000000000;
    vf64 minus_k[WIDE_BATCH], s[WIDE_BATCH], square[WIDE_BATCH], ratio[WIDE_BATCH];
    LB_UNROLLED (i, WIDE_BATCH) {
        vu64 bits = (vu64)lb_wide_part(x, i);
        vu64 field = (bits + (one - root_half)) >> 52; /* k + 1023 */
        vf64 m = (vf64)(bits + one - (field << 52));
        minus_k[i] = (0x1p52 + 1023) - (vf64)(field | (vu64)lb_splat_wide(0x1p52));
        s[i] = (1 - m) / (1 + m);
        square[i] = s[i] * s[i];
    }
    LB_HORNER_WIDE(ratio, square, WIDE_BATCH, lb_log_ratio);
    LB_UNROLLED (i, WIDE_BATCH)
        w[i] = lb_fma_wide(s[i], ratio[i], minus_k[i] * 0x1.62e42fefa39efp-1);
}

LB_INLINE void tails(vf32 *z, const vf32 *p) {
    vf32 t[BATCH];
    vf64 r[WIDE_BATCH], top[WIDE_BATCH], bottom[WIDE_BATCH], estimate[WIDE_BATCH];
    LB_UNROLLED (i, BATCH)
        t[i] = lb_nearer_end(p[i]);
    negative_log(r, t);
    LB_UNROLLED (i, WIDE_BATCH)
        r[i] = lb_sqrt_wide(r[i]) - 2.125;
    LB_HORNER_WIDE(top, r, WIDE_BATCH, lb_ndtri_tail_top);
    LB_HORNER_WIDE(bottom, r, WIDE_BATCH, lb_ndtri_tail_bottom);
    LB_UNROLLED (i, WIDE_BATCH)
        estimate[i] = top[i] / bottom[i];
    lb_round_tested(z, estimate, BATCH, ACCURACY, t, lb_ndtri_exceeds);
    LB_UNROLLED (i, BATCH)
        z[i] = lb_flip_sign(z[i], p[i] - 0.5f);
}

static void inner(char *values) {
    lb_ndtri_inner(centre, values);
}

__attribute__((noinline)) static void outer(char *values) {
    lb_ndtri_outer(tails, values);
}

void LB_FOR_ISA(lb_ndtri_tuned)(char *dst, const char *src, size_t count, lb_loop_options options) {
    (void)options;
    lb_ndtri_loop(centre, 0.492f, inner, outer, dst, src, count);
}
