/* asin, correctly rounded in f16, bf16 and f32.
 *
 * In doubles: asin(x) = x R(v) with v = sqrt(1 - x^2). R is smooth from v = 0 to 1, so one
 * rational serves every x, and beyond 1 the root gives NaN. Its terms are all positive, so it loses
 * only a few roundings. The result is within 2^-43, and one f32 input in 2^17 needs the accurate
 * path. No 16-bit result is that close to a midpoint: the quick suite tries them all, and a
 * partner lane moves an estimate by only a few 2^-53. */
#include "impl/asin.h"
#include "impl/coefficients.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 42, BATCH = 2, WIDE_BATCH = 2 * BATCH };

LB_INLINE lb_asin_state start(vf32 x) {
    vf64x2 wide = lb_widen(x), v;
    LB_UNROLLED (i, 2)
        v.half[i] = lb_sqrt_wide(lb_fma_wide(-wide.half[i], wide.half[i], lb_splat_wide(1)));
    return (lb_asin_state){.wide_input = wide, .wide_root = v};
}

LB_INLINE lb_asin_state unchanged(lb_asin_state s) {
    return s;
}

/* Clears the top bit of the exponent: a number below 2 is kept, and a NaN becomes one. */
LB_INLINE vf64 without_nan(vf64 v) {
    return (vf64)((vi64)v & (INT64_MAX >> 1));
}

/* The roots keep the divider busy, so each two vectors share one division. A NaN would then spread
 * to its partner through the denominator, so only the numerator sees it. */
LB_INLINE void finish(vf32 *y, const vf32 *x, const lb_asin_state *s, lb_type type) {
    vf64 v[WIDE_BATCH], finite_v[WIDE_BATCH];
    vf64 top[WIDE_BATCH], bottom[WIDE_BATCH], estimate[WIDE_BATCH];
    LB_UNROLLED (i, WIDE_BATCH) {
        v[i] = s[i / 2].wide_root.half[i % 2];
        finite_v[i] = without_nan(v[i]);
    }
    LB_HORNER_WIDE(bottom, finite_v, WIDE_BATCH, lb_asin_ratio_bottom);
    vf64 shared[BATCH];
    LB_UNROLLED (i, BATCH)
        shared[i] = 1 / (bottom[2 * i] * bottom[2 * i + 1]);
    LB_HORNER_WIDE(top, v, WIDE_BATCH, lb_asin_ratio_top);
    LB_UNROLLED (i, WIDE_BATCH)
        estimate[i] = s[i / 2].wide_input.half[i % 2] * bottom[i ^ 1] * top[i] * shared[i / 2];
    if (type == LB_F32)
        lb_round_tested(y, estimate, BATCH, ACCURACY, x, lb_asin_exceeds);
    else
        lb_round_to_odd(y, estimate, BATCH);
}

void LB_FOR_ISA(lb_asin_tuned)(char *dst, const char *src, size_t count, lb_loop_options options) {
    lb_asin_loop((lb_asin_stages){BATCH, start, unchanged, finish}, dst, src, count, options.from);
}
