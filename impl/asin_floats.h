/* The fast path of the tuned Asin: in floats, with no division and no square root.
 *
 * It works on m = -|x|. Up to 1/2, s = m and z = m^2. Above, z = (1 + m) / 2 and s = 2 sqrt(z),
 * from an estimate and one Newton step. Then asin(m) = s + s z (1 + P(z)) / 8, less pi/2 above.
 *
 * That is summed as a float, the head, and a tail of about 2^-5 of it at most. The head's rounding
 * error is exact and joins the tail, and so does the effect of the error in z or s. What is left is
 * about 2^-22 of the tail, and the result is sure if so much more or less gives the same float.
 * That leaves 4% of uniform inputs in doubt.
 *
 * The margin rests on trial: no input is sure and wrong, with any float that lb_estimate_rsqrt may
 * return. tests/portable/every_estimate.c shows that; run it after any change here. */
#ifndef LB_IMPL_ASIN_FLOATS_H
#define LB_IMPL_ASIN_FLOATS_H

#include "impl/asin.h"
#include "impl/coefficients.h"

/* pi/2 = LB_QUARTER_TURN (1 - LB_EXCESS). The excess is large on purpose: it keeps the tail, and so
 * the margin, above the error of a small root. */
#define LB_QUARTER_TURN 0x1.925dfep+0f
#define LB_EXCESS 0x1.3d04c2p-11f

typedef struct {
    vu32 offset;
    vf32 z;
    vf32 turn, lead; /* LB_QUARTER_TURN or 0, and s less that, exactly */
    vf32 eighth;     /* of s */
    vf32 correction; /* to z P(z) */
} lb_asin_reduced;

/* `rsqrt` may be any function within the bound of lb_estimate_rsqrt. */
LB_INLINE lb_asin_reduced lb_asin_reduce(vf32 x, vf32 (*rsqrt)(vf32)) {
    vf32 m = lb_asin_mirrored(x), gap = lb_fma(m, lb_splat(2), lb_splat(2));
    /* 2^-80 is lost in every h but 0, where it keeps r finite. */
    vf32 h = lb_fma(gap, lb_splat(0.25f), lb_splat(0x1p-80f)), r = rsqrt(h);
    lb_mask upper = lb_less(m, lb_splat(-0.5f));
    vu32 offset = lb_asin_offset(x, m);
    vf32 root = h * r, square = m * m, z = (vf32)lb_min_int((vi32)square, (vi32)h);
    vf32 turn = lb_only_where(upper, lb_splat(LB_QUARTER_TURN));
    vf32 lead = lb_where(upper, lb_fma(root, lb_fma(-root, r, lb_splat(3)), -turn), m);
    /* Up to 1/2, z is short by the residual; above, s is long by residual / (2 s). Either moves the
     * result by about 2^-22 at most, so a slope of a few bits will do. */
    vf32 s = lead + turn, residual = lb_fma(s, s, -lb_where(upper, gap, square));
    vf32 slope = lb_where(upper, lb_fma(-r, r, lb_splat(-0.185f)), lb_splat(1.44f));
    vf32 correction = residual * slope;
    return (lb_asin_reduced){offset, z, turn, lead, s * 0.125f, correction};
}

/* Each result is correctly rounded where it is `sure`, and otherwise at most one step off. */
LB_INLINE vf32 lb_asin_finish(lb_asin_reduced a, lb_mask *sure) {
    vf32 p;
    LB_HORNER_FUSED(&p, &a.z, 1, lb_asin_tail);
    vf32 head = lb_fma(a.eighth, a.z, a.lead), lost = lb_fma(a.eighth, a.z, a.lead - head);
    vf32 tail = lb_fma(a.turn, lb_splat(LB_EXCESS), lost);
    tail = lb_fma(a.eighth, lb_fma(a.z, p, a.correction), tail);
    vf32 y = lb_fma(tail, lb_splat(1 + 0x1p-22f), head);
    *sure = lb_identical(y, lb_fma(tail, lb_splat(1 - 0x1p-22f), head));
    return (vf32)((vu32)y + a.offset);
}

#endif
