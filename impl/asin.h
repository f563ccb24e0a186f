/* The loop of the Asin kernels. Each begins with a square root, which is slow to arrive, so the
 * roots of the next batch are started before this one is finished. */
#ifndef LB_IMPL_ASIN_H
#define LB_IMPL_ASIN_H

#include "impl/batch.h"

/* What a vector carries from one stage to the next: floats in the models, doubles in `tuned`. */
typedef struct {
    vf32 input, root;
    vf64x2 wide_input, wide_root;
} lb_asin_state;

typedef struct {
    int n;
    lb_asin_state (*start)(vf32 x);
    lb_asin_state (*reduce)(lb_asin_state state); /* the first use of the root */
    void (*finish)(vf32 *y, const vf32 *x, const lb_asin_state *states, lb_type type);
} lb_asin_stages;

/* Finishes the batch at `src`, and starts the one `ahead` bytes further on. */
LB_INLINE void lb_asin_batch(lb_asin_stages stages, lb_asin_state *started, char *dst,
                             const char *src, size_t ahead, lb_type type) {
    vf32 x[LB_BATCH], y[LB_BATCH];
    lb_asin_state reduced[LB_BATCH];
    lb_load_batch(x, src + ahead, stages.n, type);
    LB_UNROLLED (i, stages.n) {
        reduced[i] = stages.reduce(started[i]);
        started[i] = stages.start(x[i]);
    }
    lb_load_batch(x, src, stages.n, type);
    stages.finish(y, x, reduced, type);
    lb_store_batch(dst, y, stages.n, type);
}

/* Elements are widened to f32, and results narrowed to nearest. */
LB_INLINE void lb_asin_loop_as(lb_asin_stages stages, char *dst, const char *src, size_t count,
                               lb_type type) {
    size_t step = stages.n * LB_LANES * lb_float_size(type);
    size_t last = count * lb_float_size(type) - step;
    vf32 x[LB_BATCH];
    lb_asin_state started[LB_BATCH];
    lb_load_batch(x, src, stages.n, type);
    LB_UNROLLED (i, stages.n)
        started[i] = stages.start(x[i]);
    for (size_t at = 0; at < last; at += step)
        lb_asin_batch(stages, started, dst + at, src + at, step, type);
    lb_asin_batch(stages, started, dst + last, src + last, 0, type);
}

LB_INLINE void lb_asin_loop(lb_asin_stages stages, char *dst, const char *src, size_t count,
                            lb_type type) {
    if (type == LB_F32)
        lb_asin_loop_as(stages, dst, src, count, LB_F32);
    else if (type == LB_F16)
        lb_asin_loop_as(stages, dst, src, count, LB_F16);
    else
        lb_asin_loop_as(stages, dst, src, count, LB_BF16);
}

#endif
