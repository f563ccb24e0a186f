/* Functions of floats, a batch of `n` vectors at a time.
 *
 * Each step of Horner's rule waits for the one before, and a CPU cannot look far enough ahead to
 * fill that wait from the next vector. So the steps of a few vectors are written in turn. Each
 * kernel's n is a constant, found by measuring: too many vectors spill from the registers. */
#ifndef LB_IMPL_BATCH_H
#define LB_IMPL_BATCH_H

#include "impl/floats.h"

enum { LB_BATCH = 4 }; /* the largest n */

_Static_assert(LB_LOOP_STEP % (LB_BATCH * LB_LANES) == 0, "a loop's count is whole batches");

LB_INLINE void lb_load_batch(vf32 *x, const char *src, int n, lb_type type) {
    LB_UNROLLED (i, n)
        x[i] = lb_load_float(src + i * LB_LANES * lb_float_size(type), type);
}

LB_INLINE void lb_store_batch(char *dst, const vf32 *y, int n, lb_type type) {
    LB_UNROLLED (i, n)
        lb_store_float(dst + i * LB_LANES * lb_float_size(type), y[i], type);
}

LB_INLINE bool lb_any_of_batch(const vi32 *masks, int n) {
    vi32 any = {0};
    LB_UNROLLED (i, n)
        any |= masks[i];
    return lb_any(any);
}

/* Horner's rule on an array of coefficients, lowest power first: with every multiply and add
 * rounded, with fused steps, and with fused steps in doubles. */
#define LB_HORNER(sum, x, n, c) lb_horner(sum, x, n, c, LB_COUNT(c), false)
#define LB_HORNER_FUSED(sum, x, n, c) lb_horner(sum, x, n, c, LB_COUNT(c), true)
#define LB_HORNER_WIDE(sum, x, n, c) lb_horner_wide(sum, x, n, c, LB_COUNT(c))

LB_INLINE void lb_horner(vf32 *sum, const vf32 *x, int n, const float *c, int count, bool fused) {
    LB_UNROLLED (i, n)
        sum[i] = lb_splat(c[count - 1]);
    LB_UNROLLED (step, count - 1) {
        vf32 next = lb_splat(c[count - 2 - step]);
        LB_UNROLLED (i, n)
            sum[i] = fused ? lb_fma(sum[i], x[i], next) : sum[i] * x[i] + next;
    }
}

LB_INLINE void lb_horner_wide(vf64 *sum, const vf64 *x, int n, const double *c, int count) {
    LB_UNROLLED (i, n)
        sum[i] = lb_splat_wide(c[count - 1]);
    LB_UNROLLED (step, count - 1)
        LB_UNROLLED (i, n)
            sum[i] = lb_fma_wide(sum[i], x[i], lb_splat_wide(c[count - 2 - step]));
}

/* Vector i of the 2 n that hold a batch as doubles. */
LB_INLINE vf64 lb_wide_part(const vf32 *x, int i) {
    return lb_widen(x[i / 2]).half[i % 2];
}

#endif
