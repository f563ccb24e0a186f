/* Ndtri as the 3510 computes it, in f32. suites/ndtri.lua holds the bounds.
 *
 * |p - 1/2| <= 0.425: sqrt(2) erfinv(2p - 1), by 24 terms of the Maclaurin series.
 * The series is cut short, so the error peaks at the seams, p = 0.075 and 0.925.
 * Tails: the rationals of M. J. Wichura, Algorithm AS 241 (1988), in r = sqrt(-ln min(p, 1 - p)).
 * The device rounds each multiply and add. Its ln is only known to be within 1 ULP, as ours is,
 * so the tails model its accuracy and not its bits. */
#include "impl/coefficients.h"
#include "impl/ndtri.h"

enum { BATCH = LB_BATCH, STEP = 2 * BATCH, TERMS = 8 };

static const float near_top[] = {1.42343711074968357734f,    4.63033784615654529590f,
                                 5.76949722146069140550f,    3.64784832476320460504f,
                                 1.27045825245236838258f,    0.241780725177450611770f,
                                 2.27238449892691845833e-2f, 7.74545014278341407640e-4f};
static const float near_bottom[] = {1.0f,
                                    2.05319162663775882187f,
                                    1.67638483018380384940f,
                                    0.689767334985100004550f,
                                    0.148103976427480074590f,
                                    1.51986665636164571966e-2f,
                                    5.47593808499534494600e-4f,
                                    1.05075007164441684324e-9f};
static const float far_top[] = {6.65790464350110377720f,    5.46378491116411436990f,
                                1.78482653991729133580f,    0.296560571828504891230f,
                                2.65321895265761230930e-2f, 1.24266094738807843860e-3f,
                                2.71155556874348757815e-5f, 2.01033439929228813265e-7f};
static const float far_bottom[] = {1.0f,
                                   0.599832206555887937690f,
                                   0.136929880922735805310f,
                                   1.48753612908506148525e-2f,
                                   7.86869131145613259100e-4f,
                                   1.84631831751005468180e-5f,
                                   1.42151175831644588870e-7f,
                                   2.04426310338993978564e-15f};

/* 2^64 t for 0 < t < 1, without arithmetic on a subnormal. */
LB_INLINE vf32 scale_up(vf32 t) {
    vi32 bits = (vi32)t;
    return lb_select(bits < 0x00800000, __builtin_convertvector(bits, vf32) * 0x1p-85f,
                     (vf32)((vu32)bits + (64 << 23)));
}

/* For a normal x = 2^k (1 + m), with 1 + m between 1/sqrt(2) and sqrt(2). */
LB_INLINE void natural_log(vf32 *y, const vf32 *x) {
    const float ln2_head = 0x1.62e4p-1f, ln2_tail = 0x1.7f7d1cp-20f; /* k ln2_head is exact */
    vf32 k[BATCH], m[BATCH], series[BATCH];
    LB_UNROLLED (i, BATCH) {
        vi32 exponent = (vi32)((vu32)x[i] - 0x3f3504f3) >> 23;
        k[i] = __builtin_convertvector(exponent, vf32);
        m[i] = (vf32)((vu32)x[i] - (vu32)lb_shift_left(exponent, 23)) - 1;
    }
    LB_HORNER(series, m, BATCH, lb_log1p_tail);
    LB_UNROLLED (i, BATCH) {
        vf32 rest = m[i] * m[i] * (m[i] * series[i] - 0.5f) + k[i] * ln2_tail;
        y[i] = k[i] * ln2_head + (m[i] + rest);
    }
}

/* Sets the lanes of `where` to the rational in r - shift. */
LB_INLINE void rational(vf32 *z, const vi32 *where, const vf32 *r, float shift,
                        const float (*top)[TERMS], const float (*bottom)[TERMS]) {
    if (!lb_any_of_batch(where, BATCH))
        return;
    vf32 x[BATCH], above[BATCH], below[BATCH];
    LB_UNROLLED (i, BATCH)
        x[i] = r[i] - shift;
    LB_HORNER(above, x, BATCH, *top);
    LB_HORNER(below, x, BATCH, *bottom);
    LB_UNROLLED (i, BATCH)
        z[i] = lb_select(where[i], above[i] / below[i], z[i]);
}

LB_INLINE void tails(vf32 *z, const vf32 *p) {
    vf32 scaled[BATCH], r[BATCH];
    vi32 near[BATCH], far[BATCH];
    LB_UNROLLED (i, BATCH)
        scaled[i] = scale_up(lb_nearer_end(p[i]));
    natural_log(r, scaled);
    LB_UNROLLED (i, BATCH) {
        r[i] = lb_sqrt(-(r[i] - 44.36141956f));
        far[i] = r[i] > 5;
        near[i] = ~far[i];
        z[i] = lb_splat(0);
    }
    rational(z, near, r, 1.6f, &near_top, &near_bottom);
    rational(z, far, r, 5, &far_top, &far_bottom);
    LB_UNROLLED (i, BATCH)
        z[i] = lb_flip_sign(z[i], p[i] - 0.5f);
}

/* Its loop is not unrolled, so that each coefficient is loaded once. */
LB_INLINE void series(vf32 *z, const vf32 *p, int n) {
    vf32 square[STEP], sum[STEP];
    LB_UNROLLED (i, n) {
        z[i] = 2 * (p[i] - 0.5f);
        square[i] = z[i] * z[i];
        sum[i] = lb_splat(lb_erfinv_series[LB_COUNT(lb_erfinv_series) - 1]);
    }
#pragma GCC unroll 1
    for (int power = LB_COUNT(lb_erfinv_series) - 2; power >= 0; power--)
        LB_UNROLLED (i, n)
            sum[i] = sum[i] * square[i] + lb_erfinv_series[power];
    LB_UNROLLED (i, n)
        z[i] = z[i] * sum[i] * 0x1.6a09e6p+0f;
}

LB_INLINE void centre(vf32 *z, const vf32 *p) {
    series(z, p, BATCH);
}

/* An unfused step waits for two results, and it takes two batches to fill that wait. No input makes
 * a subnormal here, so the other lanes do no harm. */
LB_INLINE uint64_t long_centre(vf32 *z, const vf32 *p, const lb_mask *central) {
    (void)central;
    series(z, p, STEP);
    return 0;
}

static void inner(char *values) {
    lb_ndtri_inner(centre, values);
}

__attribute__((noinline)) static void outer(char *values) {
    lb_ndtri_outer(tails, values);
}

void LB_FOR_ISA(lb_ndtri_3510)(char *dst, const char *src, size_t count, lb_loop_options options) {
    (void)options;
    lb_ndtri_loop((lb_ndtri_kernel){.reach = 0x1.b33336p-2f, /* just past 0.425 */
                                    .batches = STEP / BATCH,
                                    .usual_tails = LB_BATCH_LANES * 7 / 32,
                                    .centre = long_centre,
                                    .inner = inner,
                                    .outer = outer},
                  dst, src, count);
}
