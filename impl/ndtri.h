/* The loop of the Ndtri kernels, and their special values.
 *
 * Each kernel has one method for the centre and a slower one for the tails. With scattered tails
 * nearly every vector would need both, so a block's tails are gathered and computed together. */
#ifndef LB_IMPL_NDTRI_H
#define LB_IMPL_NDTRI_H

#include "impl/batch.h"

enum { LB_NDTRI_BLOCK = 2048, LB_WORD_BITS = 64 };

/* z = ndtri(p) for a batch that lies wholly in the method's range. */
typedef void lb_ndtri_method(vf32 *z, const vf32 *p);

/* min(p, 1 - p), which is exact. */
LB_INLINE vf32 lb_nearer_end(vf32 p) {
    return (vf32)lb_min_int((vi32)p, (vi32)(1 - p));
}

/* A batch with no lane in the centre, in place. */
LB_INLINE void lb_ndtri_outer(lb_ndtri_method *tails, int n, char *values) {
    vf32 p[LB_BATCH], in_range[LB_BATCH], z[LB_BATCH] = {0};
    vi32 inside[LB_BATCH];
    lb_load_batch(p, values, n, LB_F32);
    LB_UNROLLED (i, n) {
        inside[i] = (p[i] > 0) & (p[i] < 1);
        in_range[i] = lb_select(inside[i], p[i], lb_splat(0x1p-20f));
    }
    if (lb_any_of_batch(inside, n))
        tails(z, in_range);
    LB_UNROLLED (i, n) {
        vf32 end = lb_select((p[i] == 0) | (p[i] == 1), (p[i] - 0.5f) * INFINITY, lb_splat(NAN));
        z[i] = lb_select(inside[i], z[i], end);
    }
    lb_store_batch(values, z, n, LB_F32);
}

typedef void lb_ndtri_outer_batch(char *values);

/* Computes the lanes with |p - 1/2| <= reach. The others keep their p, and a bit is returned for
 * each; but a batch that has only such lanes is finished at once. */
LB_INLINE uint64_t lb_ndtri_batch(lb_ndtri_method *centre, float reach, lb_ndtri_outer_batch *outer,
                                  int n, char *dst, const char *src) {
    vf32 p[LB_BATCH], in_range[LB_BATCH], z[LB_BATCH];
    vi32 central[LB_BATCH];
    uint64_t done = 0;
    lb_load_batch(p, src, n, LB_F32);
    LB_UNROLLED (i, n) {
        central[i] = lb_abs(p[i] - 0.5f) <= reach;
        in_range[i] = lb_select(central[i], p[i], lb_splat(0.5f));
        done |= (uint64_t)lb_mask_bits(central[i]) << (i * LB_LANES);
    }
    if (!done) {
        lb_store_batch(dst, p, n, LB_F32);
        outer(dst);
        return 0;
    }
    centre(z, in_range);
    LB_UNROLLED (i, n)
        z[i] = lb_select(central[i], z[i], p[i]);
    lb_store_batch(dst, z, n, LB_F32);
    return done ^ UINT64_MAX >> (LB_WORD_BITS - n * LB_LANES);
}

/* Finishes the `count` elements at these places. */
LB_INLINE void lb_ndtri_gathered(lb_ndtri_outer_batch *outer, int n, char *block,
                                 const uint16_t *places, size_t count) {
    float values[LB_NDTRI_BLOCK + LB_WORD_BITS];
    for (size_t i = 0; i < count; i++)
        memcpy(&values[i], block + places[i] * sizeof(float), sizeof(float));
    memset(values + count, 0, n * LB_VECTOR_BYTES);
    for (size_t i = 0; i < count; i += n * LB_LANES)
        outer((char *)&values[i]);
    for (size_t i = 0; i < count; i++)
        memcpy(block + places[i] * sizeof(float), &values[i], sizeof(float));
}

/* `outer` is the kernel's one copy of lb_ndtri_outer. A batch has at most 64 lanes. */
LB_INLINE void lb_ndtri_loop(lb_ndtri_method *centre, float reach, lb_ndtri_outer_batch *outer,
                             int n, char *dst, const char *src, size_t count) {
    for (size_t first = 0; first < count; first += LB_NDTRI_BLOCK) {
        size_t length = count - first < LB_NDTRI_BLOCK ? count - first : LB_NDTRI_BLOCK, left = 0;
        uint16_t places[LB_NDTRI_BLOCK];
        for (size_t i = 0; i < length; i += n * LB_LANES) {
            size_t at = (first + i) * sizeof(float);
            for (uint64_t rest = lb_ndtri_batch(centre, reach, outer, n, dst + at, src + at); rest;
                 rest &= rest - 1)
                places[left++] = (uint16_t)(i + __builtin_ctzll(rest));
        }
        lb_ndtri_gathered(outer, n, dst + first * sizeof(float), places, left);
    }
}

#endif
