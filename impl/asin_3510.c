/* asin as the 3510 computes it, in f32. suites/asin.lua holds the bounds.
 *
 * Both algorithms begin with a square root, which is NaN beyond 1. It is slow to arrive, so the
 * roots of the next batch are started before this one is finished. */
#include "impl/asin.h"

enum { BATCH = 4 };

/* What a vector carries from one stage to the next. */
typedef struct {
    vf32 input, root;
} state;

typedef struct {
    state (*start)(vf32 x);
    state (*reduce)(state s); /* the first use of the root */
    void (*finish)(vf32 *y, const vf32 *x, const state *states);
} stages;

/* Finishes the batch at `src`, and starts the one `ahead` bytes further on. */
LB_INLINE void run_batch(stages f, state *started, char *dst, const char *src, size_t ahead,
                         lb_type type) {
    vf32 x[BATCH], y[BATCH];
    state reduced[BATCH];
    lb_load_batch(x, src + ahead, BATCH, type);
    LB_UNROLLED (i, BATCH) {
        reduced[i] = f.reduce(started[i]);
        started[i] = f.start(x[i]);
    }
    lb_load_batch(x, src, BATCH, type);
    f.finish(y, x, reduced);
    lb_store_batch(dst, y, BATCH, type);
}

/* Elements are widened to f32, and results narrowed to nearest. */
LB_INLINE void run_as(stages f, char *dst, const char *src, size_t count, lb_type type) {
    size_t step = BATCH * LB_LANES * lb_float_size(type);
    size_t last = count * lb_float_size(type) - step;
    vf32 x[BATCH];
    state started[BATCH];
    lb_load_batch(x, src, BATCH, type);
    LB_UNROLLED (i, BATCH)
        started[i] = f.start(x[i]);
    for (size_t at = 0; at < last; at += step)
        run_batch(f, started, dst + at, src + at, step, type);
    run_batch(f, started, dst + last, src + last, 0, type);
}

LB_INLINE void run(stages f, char *dst, const char *src, size_t count, lb_type type) {
    if (type == LB_F32)
        run_as(f, dst, src, count, LB_F32);
    else if (type == LB_F16)
        run_as(f, dst, src, count, LB_F16);
    else
        run_as(f, dst, src, count, LB_BF16);
}

LB_INLINE vf32 restore(vf32 y, vf32 x, vf32 m) {
    return (vf32)((vu32)y + lb_asin_offset(x, m));
}

/* CANN 9.1. |x| <= 1/sqrt(2): the Maclaurin series through x^15.
 * Above: pi/2 - asin(sqrt(1 - x^2)), by the same series.
 * The series is cut short, so the error peaks at the seam.
 * The device rounds each multiply and add, so nothing here may be fused. */
LB_INLINE lb_mask cann91_upper(vf32 m) {
    return lb_less(m, lb_splat(-0x1.6a09e6p-1f));
}

LB_INLINE state cann91_start(vf32 x) {
    vf32 m = lb_asin_mirrored(x);
    return (state){.input = m, .root = lb_sqrt(1 - m * m)};
}

LB_INLINE state cann91_reduce(state s) {
    s.root = lb_where(cann91_upper(s.input), s.root, s.input);
    return s;
}

LB_INLINE void cann91_finish(vf32 *y, const vf32 *x, const state *s) {
    static const float series[] = {1.0f,         1.0f / 6,     3.0f / 40,      5.0f / 112,
                                   35.0f / 1152, 63.0f / 2816, 231.0f / 13312, 143.0f / 10240};
    vf32 w[BATCH], p[BATCH];
    LB_UNROLLED (i, BATCH)
        w[i] = s[i].root * s[i].root;
    LB_HORNER(p, w, BATCH, series);
    LB_UNROLLED (i, BATCH) {
        vf32 t = s[i].root * p[i];
        t = lb_subtract_where(cann91_upper(s[i].input), t, lb_splat(0x1.921fb6p+0f));
        y[i] = restore(t, x[i], s[i].input);
    }
}

/* CANN 9.2. |x| <= 0.56: a fitted polynomial. Above: pi/2 - 2 asin(sqrt(h)) with h = (1 - |x|) / 2,
 * the root from v = 1 / sqrt(h) and one Newton step, and pi/2 as an exact product of two floats.
 *
 * The device takes v / 2 and h v; here u = v / 2 and 2 h u are the same values in fewer steps.
 * 2^-80 is lost in every h but 0, where it keeps u finite, so that the root is 0. */
LB_INLINE lb_mask cann92_upper(vf32 m) {
    return lb_less(m, lb_splat(-0.56f));
}

LB_INLINE state cann92_start(vf32 x) {
    vf32 m = lb_asin_mirrored(x), h = lb_fma(1 + m, lb_splat(0.5f), lb_splat(0x1p-80f));
    return (state){.input = m, .root = 0.5f / lb_sqrt(h)};
}

LB_INLINE state cann92_reduce(state s) {
    vf32 u = s.root, t = (1 + s.input) * u;
    s.root = lb_where(cann92_upper(s.input), lb_fma(t, lb_fma(-t, u, lb_splat(0.5f)), t), s.input);
    return s;
}

LB_INLINE void cann92_finish(vf32 *y, const vf32 *x, const state *s) {
    static const float fit[] = {0x1.555808p-3f, 0x1.32799ep-4f, 0x1.7f21dp-5f, 0x1.33952ep-6f,
                                0x1.9ba5eep-5f};
    vf32 w[BATCH], p[BATCH];
    LB_UNROLLED (i, BATCH)
        w[i] = s[i].root * s[i].root;
    LB_HORNER_FUSED(p, w, BATCH, fit);
    LB_UNROLLED (i, BATCH) {
        vf32 t = lb_fma(s[i].root, p[i] * w[i], s[i].root);
        vf32 upper = lb_fma(lb_splat(-0x1.aee9d6p+0f), lb_splat(0x1.ddcb02p-1f), t + t);
        y[i] = restore(lb_where(cann92_upper(s[i].input), upper, t), x[i], s[i].input);
    }
}

void LB_FOR_ISA(lb_asin_3510)(char *dst, const char *src, size_t count, lb_loop_options options) {
    run((stages){cann91_start, cann91_reduce, cann91_finish}, dst, src, count, options.from);
}

void LB_FOR_ISA(lb_asin_cann92)(char *dst, const char *src, size_t count, lb_loop_options options) {
    run((stages){cann92_start, cann92_reduce, cann92_finish}, dst, src, count, options.from);
}
