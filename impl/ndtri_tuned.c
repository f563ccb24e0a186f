/* Ndtri, correctly rounded in f32.
 *
 * In doubles. For p from 0.008 to 0.992, z / (p - 1/2) is a rational in p (1 - p), which needs no
 * logarithm. Beyond, |z| is a rational in sqrt(-ln min(p, 1 - p)). Each result is within 2^-41, so
 * one input in 2^16 needs the accurate path.
 *
 * With 16 lanes, two registers hold a table of 32 floats, and the centre is first tried in floats.
 */
#include "impl/coefficients.h"
#include "impl/ndtri.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 41, BATCH = LB_BATCH, WIDE_BATCH = 2 * BATCH, HAS_TABLES = LB_LANES == 16 };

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

/* A polynomial for each piece of t = min(p, 1 - p). Its first two terms are summed as a float, the
 * head, and all else is a tail of 2^-8 of that at most. The result is sure if 2^-29 of the head
 * more or less gives the same float. That leaves 4% of uniform inputs in doubt.
 *
 * The margin rests on trial: no input is sure and wrong, and one is with three quarters of it.
 * After a change here, sweep Ndtri on a CPU with AVX-512, or in a build with
 * LASTBIT_GENERIC_BYTES=64. */
LB_INLINE uint64_t centre_in_floats(vf32 *z, const vf32 *p, const lb_mask *central) {
    enum { CENTRE, VALUE, SLOPE, VALUE_REST, SLOPE_REST, LAST = LB_COUNT(lb_ndtri_pieces) - 1 };
    const float margin = 0x1p-29f;
    vf32 d[BATCH], rest[BATCH];
    vi32 piece[BATCH];
    uint64_t sure = 0;
    (void)central;
    LB_UNROLLED (i, BATCH) {
        vf32 t = lb_nearer_end(p[i]);
        piece[i] = (vi32)t >> 21;
        d[i] = t - lb_look_up_floats(lb_ndtri_pieces[CENTRE], piece[i]);
        rest[i] = lb_look_up_floats(lb_ndtri_pieces[LAST], piece[i]);
    }
    LB_UNROLLED (step, LAST - VALUE_REST)
        LB_UNROLLED (i, BATCH)
            rest[i] = lb_fma(rest[i], d[i],
                             lb_look_up_floats(lb_ndtri_pieces[LAST - 1 - step], piece[i]));
    LB_UNROLLED (i, BATCH) {
        vf32 value = lb_look_up_floats(lb_ndtri_pieces[VALUE], piece[i]);
        vf32 slope = lb_look_up_floats(lb_ndtri_pieces[SLOPE], piece[i]);
        vf32 head = lb_fma(slope, d[i], value), tail = lb_fma(slope, d[i], value - head) + rest[i];
        vf32 size = head + lb_fma(head, lb_splat(margin), tail);
        sure |= lb_lanes_of(lb_identical(size, head + lb_fma(head, lb_splat(-margin), tail)), i);
        z[i] = lb_flip_sign(size, p[i] - 0.5f);
    }
    return ~sure;
}

LB_INLINE uint64_t centre_in_doubles(vf32 *z, const vf32 *p, const lb_mask *central) {
    vf32 inside[BATCH];
    LB_UNROLLED (i, BATCH)
        inside[i] = lb_where(central[i], p[i], lb_splat(0.5f));
    centre(z, inside);
    return 0;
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
    lb_ndtri_loop((lb_ndtri_kernel){.reach = 0x1.f7cedcp-2f, /* just past 0.492 */
                                    .batches = 1,
                                    .usual_tails = HAS_TABLES ? 4 : 1,
                                    .has_doubts = HAS_TABLES,
                                    .centre = HAS_TABLES ? centre_in_floats : centre_in_doubles,
                                    .inner = inner,
                                    .outer = outer},
                  dst, src, count);
}
