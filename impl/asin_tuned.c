/* asin, correctly rounded in f16, bf16 and f32.
 *
 * In doubles: asin(x) = x R(v) with v = sqrt(1 - x^2). R is smooth from v = 0 to 1, so one
 * rational serves every x, and beyond 1 the root gives NaN. Its terms are all positive, so it loses
 * only a few roundings. The result is within 2^-43, and one f32 input in 2^17 needs the accurate
 * path. No 16-bit input needs it, as the quick suite shows by trying them all. */
#include "impl/asin.h"
#include "impl/coefficients.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 42, BATCH = 2, WIDE_BATCH = 2 * BATCH };

LB_INLINE lb_asin_state start(vf32 x) {
    vf64x2 v = lb_widen(x);
    LB_UNROLLED (i, 2)
        v.half[i] = lb_sqrt_wide(lb_fma_wide(-v.half[i], v.half[i], lb_splat_wide(1)));
    return (lb_asin_state){.wide_root = v};
}

LB_INLINE lb_asin_state unchanged(lb_asin_state s) {
    return s;
}

LB_INLINE void finish(vf32 *y, const vf32 *x, const lb_asin_state *s, lb_type type) {
    vf64 v[WIDE_BATCH], top[WIDE_BATCH], bottom[WIDE_BATCH], estimate[WIDE_BATCH];
    LB_UNROLLED (i, WIDE_BATCH)
        v[i] = s[i / 2].wide_root.half[i % 2];
    LB_HORNER_WIDE(bottom, v, WIDE_BATCH, lb_asin_ratio_bottom);
    LB_HORNER_WIDE(top, v, WIDE_BATCH, lb_asin_ratio_top);
    LB_UNROLLED (i, WIDE_BATCH)
        estimate[i] = lb_wide_part(x, i) * top[i] / bottom[i];
    if (type == LB_F32)
        lb_round_tested(y, estimate, BATCH, ACCURACY, x, lb_asin_exceeds);
    else
        lb_round_to_odd(y, estimate, BATCH);
}

void LB_FOR_ISA(lb_asin_tuned)(char *dst, const char *src, size_t count, lb_loop_options options) {
    lb_asin_loop((lb_asin_stages){BATCH, start, unchanged, finish}, dst, src, count, options.from);
}
