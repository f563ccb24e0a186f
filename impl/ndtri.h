/* The loop of the Ndtri kernels, and their special values.
 *
 * Each kernel has one method for the centre and a slower one for the tails. A step of one or two
 * batches takes the one that serves most of its lanes, and leaves the others over. */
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

enum { LB_MOST_BATCHES = 2 }; /* in a step */

typedef struct {
    float reach;     /* the centre is |p - 1/2| < reach */
    int batches;     /* in a step */
    int usual_tails; /* a batch of uniform inputs seldom has more, or more doubts */
    bool has_doubts;

    /* For a step, some of whose lanes are not central. Returns the lanes of its first batch whose
     * results are in doubt, which `inner` then computes. */
    uint64_t (*centre)(vf32 *z, const vf32 *p, const lb_mask *central);
    lb_in_place *inner, *outer; /* the kernel's copies of those above */
} lb_ndtri_kernel;

typedef struct {
    lb_leftovers inner, outer;
} lb_ndtri_leftovers;

/* Where a block ends in the middle of a step, its last batch stands for the one after it too. */
LB_INLINE void lb_ndtri_block(lb_ndtri_kernel k, lb_ndtri_leftovers *left, char *dst,
                              const char *src, size_t count) {
    size_t inner_count = 0, outer_count = 0;
    for (size_t first = 0; first < count; first += (size_t)k.batches * LB_BATCH_LANES) {
        vf32 p[LB_MOST_BATCHES * LB_BATCH], z[LB_MOST_BATCHES * LB_BATCH];
        lb_mask central[LB_MOST_BATCHES * LB_BATCH];
        uint64_t lanes[LB_MOST_BATCHES] = {0};
        bool full = k.batches == 1 || first + LB_BATCH_LANES < count;
        const size_t at[] = {first, full ? first + LB_BATCH_LANES : first};
        LB_UNROLLED (i, k.batches * LB_BATCH) {
            p[i] =
                (vf32)lb_load32(src + (at[i / LB_BATCH] + i % LB_BATCH * LB_LANES) * sizeof(float));
            central[i] = lb_less(lb_abs(p[i] - 0.5f), lb_splat(k.reach));
            lanes[i / LB_BATCH] |= lb_lanes_of(central[i], i % LB_BATCH);
        }
        if (__builtin_popcountll(lanes[0]) + __builtin_popcountll(lanes[1]) >
            k.batches * LB_BATCH_LANES / 2) {
            uint64_t doubts = k.centre(z, p, central) & lanes[0];
            if (k.has_doubts)
                inner_count =
                    lb_set_aside(&left->inner, inner_count, src, first, doubts, k.usual_tails);
            LB_UNROLLED (b, k.batches) {
                if (b > 0 && !full)
                    break;
                outer_count = lb_set_aside(&left->outer, outer_count, src, at[b],
                                           lb_other_lanes(lanes[b]), k.usual_tails);
                lb_store_batch(dst + at[b] * sizeof(float), z + b * LB_BATCH, LB_BATCH, LB_F32);
            }
            continue;
        }
        LB_UNROLLED (b, k.batches) {
            if (b > 0 && !full)
                break;
            char *results = dst + at[b] * sizeof(float);
            inner_count = lb_set_aside(&left->inner, inner_count, src, at[b], lanes[b], 1);
            LB_UNROLLED (i, LB_BATCH)
                z[i] = lb_where(central[b * LB_BATCH + i], lb_splat(0), p[b * LB_BATCH + i]);
            lb_store_batch(results, z, LB_BATCH, LB_F32);
            k.outer(results);
        }
    }
    lb_finish_leftovers(k.inner, LB_BATCH, &left->inner, inner_count, dst);
    lb_finish_leftovers(k.outer, LB_BATCH, &left->outer, outer_count, dst);
}

LB_INLINE void lb_ndtri_loop(lb_ndtri_kernel k, char *dst, const char *src, size_t count) {
    lb_ndtri_leftovers left;
    for (size_t first = 0; first < count; first += LB_LEFTOVER_BLOCK)
        lb_ndtri_block(k, &left, dst + first * sizeof(float), src + first * sizeof(float),
                       lb_block_length(first, count));
}

#endif
