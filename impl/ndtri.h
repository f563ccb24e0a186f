/* The loop of the Ndtri kernels, and their special values.
 *
 * Each kernel has one method for the centre and a slower one for the tails. A batch takes the one
 * that serves most of its lanes, and leaves the others over. */
#ifndef LB_IMPL_NDTRI_H
#define LB_IMPL_NDTRI_H

#include "impl/leftovers.h"

/* z = ndtri(p) for a batch that lies wholly in the method's range. */
typedef void lb_ndtri_method(vf32 *z, const vf32 *p);

/* min(p, 1 - p), which is exact. */
LB_INLINE vf32 lb_nearer_end(vf32 p) {
    return (vf32)lb_min_int((vi32)p, (vi32)(1 - p));
}

/* A batch with every lane in the centre, in place. */
LB_INLINE void lb_ndtri_inner(lb_ndtri_method *centre, char *values) {
    vf32 p[LB_BATCH], z[LB_BATCH];
    lb_load_batch(p, values, LB_BATCH, LB_F32);
    centre(z, p);
    lb_store_batch(values, z, LB_BATCH, LB_F32);
}

/* A batch with no lane in the centre, in place. */
LB_INLINE void lb_ndtri_outer(lb_ndtri_method *tails, char *values) {
    vf32 p[LB_BATCH], in_range[LB_BATCH], z[LB_BATCH] = {0};
    vi32 inside[LB_BATCH];
    lb_load_batch(p, values, LB_BATCH, LB_F32);
    LB_UNROLLED (i, LB_BATCH) {
        inside[i] = (p[i] > 0) & (p[i] < 1);
        in_range[i] = lb_select(inside[i], p[i], lb_splat(0x1p-20f));
    }
    if (lb_any_of_batch(inside, LB_BATCH))
        tails(z, in_range);
    LB_UNROLLED (i, LB_BATCH) {
        vf32 end = lb_select((p[i] == 0) | (p[i] == 1), (p[i] - 0.5f) * INFINITY, lb_splat(NAN));
        z[i] = lb_select(inside[i], z[i], end);
    }
    lb_store_batch(values, z, LB_BATCH, LB_F32);
}

LB_INLINE void lb_ndtri_block(lb_ndtri_method *centre, float reach, lb_in_place *inner,
                              lb_in_place *outer, char *dst, const char *src, size_t count) {
    lb_leftovers inner_left, outer_left;
    size_t inner_count = 0, outer_count = 0;
    for (size_t first = 0; first < count; first += LB_BATCH_LANES) {
        vf32 p[LB_BATCH];
        vi32 central[LB_BATCH];
        uint64_t lanes = 0;
        char *results = dst + first * sizeof(float);
        lb_load_batch(p, src + first * sizeof(float), LB_BATCH, LB_F32);
        LB_UNROLLED (i, LB_BATCH) {
            central[i] = lb_abs(p[i] - 0.5f) <= reach;
            lanes |= lb_lanes_of(central[i], i);
        }
        if (__builtin_popcountll(lanes) > LB_BATCH_LANES / 2) {
            vf32 z[LB_BATCH];
            LB_UNROLLED (i, LB_BATCH)
                p[i] = lb_select(central[i], p[i], lb_splat(0.5f));
            centre(z, p);
            outer_count = lb_set_aside(&outer_left, outer_count, src, first, lb_other_lanes(lanes));
            lb_store_batch(results, z, LB_BATCH, LB_F32);
        } else {
            inner_count = lb_set_aside(&inner_left, inner_count, src, first, lanes);
            LB_UNROLLED (i, LB_BATCH)
                p[i] = (vf32)((vi32)p[i] & ~central[i]);
            lb_store_batch(results, p, LB_BATCH, LB_F32);
            outer(results);
        }
    }
    lb_finish_leftovers(inner, LB_BATCH, &inner_left, inner_count, dst);
    lb_finish_leftovers(outer, LB_BATCH, &outer_left, outer_count, dst);
}

/* The centre is |p - 1/2| <= reach. `inner` and `outer` are the kernel's copies of those above. */
LB_INLINE void lb_ndtri_loop(lb_ndtri_method *centre, float reach, lb_in_place *inner,
                             lb_in_place *outer, char *dst, const char *src, size_t count) {
    for (size_t first = 0; first < count; first += LB_LEFTOVER_BLOCK)
        lb_ndtri_block(centre, reach, inner, outer, dst + first * sizeof(float),
                       src + first * sizeof(float), lb_block_length(first, count));
}

#endif
