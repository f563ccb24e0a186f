/* asin, correctly rounded in f16, bf16 and f32.
 *
 * asin_floats.h settles most inputs. No 16-bit result depends on its doubts: the quick suite tries
 * them all, and none from 1/2 on is within a step of a midpoint. The f32 inputs in doubt are done
 * again in doubles, to 2^-43, and one input in 2^17 then needs the accurate path. */
#include "impl/asin_floats.h"
#include "impl/leftovers.h"
#include "impl/rounding_test.h"

enum { ACCURACY = 42, AHEAD = 2, USUAL_DOUBTS = LB_LANES < 16 ? 1 : 4 };

/* asin(x) = x R(v) with v = sqrt(1 - x^2). R is smooth from v = 0 to 1, so one rational serves
 * every x. Its terms are all positive, so it loses only a few roundings. */
LB_INLINE void in_doubles(char *values) {
    vf32 x = (vf32)lb_load32(values), y;
    vf64x2 wide = lb_widen(x);
    vf64 v[2], top[2], bottom[2], estimate[2];
    LB_UNROLLED (i, 2)
        v[i] = lb_sqrt_wide(lb_fma_wide(-wide.half[i], wide.half[i], lb_splat_wide(1)));
    LB_HORNER_WIDE(bottom, v, 2, lb_asin_ratio_bottom);
    LB_HORNER_WIDE(top, v, 2, lb_asin_ratio_top);
    LB_UNROLLED (i, 2)
        estimate[i] = wide.half[i] * top[i] / bottom[i];
    lb_round_tested(&y, estimate, 1, ACCURACY, &x, lb_asin_exceeds);
    lb_store32(values, (vi32)y);
}

LB_INLINE vf32 load_at(const char *src, size_t place, lb_type type) {
    return lb_load_float(src + place * lb_float_size(type), type);
}

/* Finishes the batch at `first`, and returns its lanes in doubt. Each vector is reduced AHEAD
 * vectors before it is finished, which hides the wait for its root. */
LB_INLINE uint64_t in_floats(lb_asin_reduced *reduced, char *dst, const char *src, size_t first,
                             size_t count, lb_type type) {
    uint64_t sure_lanes = 0;
    LB_UNROLLED (i, LB_BATCH) {
        size_t place = first + (size_t)i * LB_LANES, next = place + (size_t)AHEAD * LB_LANES;
        bool exists = i + AHEAD < LB_BATCH || first + LB_BATCH_LANES < count;
        lb_mask sure;
        vf32 x = load_at(src, exists ? next : place, type);
        vf32 y = lb_asin_finish(reduced[i % AHEAD], &sure);
        sure_lanes |= lb_lanes_of(sure, i);
        lb_store_float(dst + place * lb_float_size(type), y, type);
        reduced[i % AHEAD] = lb_asin_reduce(x, lb_estimate_rsqrt);
    }
    return lb_other_lanes(sure_lanes);
}

/* A batch's doubts are set aside after the next batch, by when they are known. */
LB_INLINE void block_of(char *dst, const char *src, size_t count, lb_type type) {
    lb_asin_reduced reduced[AHEAD];
    LB_UNROLLED (i, AHEAD)
        reduced[i] = lb_asin_reduce(load_at(src, (size_t)i * LB_LANES, type), lb_estimate_rsqrt);
    lb_leftovers doubtful;
    size_t doubts = 0, earlier = 0;
    uint64_t earlier_lanes = 0;
#pragma GCC unroll 1
    for (size_t first = 0; first < count; first += LB_BATCH_LANES) {
        uint64_t lanes = in_floats(reduced, dst, src, first, count, type);
        if (type == LB_F32)
            doubts = lb_set_aside(&doubtful, doubts, src, earlier, earlier_lanes, USUAL_DOUBTS);
        earlier = first;
        earlier_lanes = lanes;
    }
    if (type == LB_F32) {
        doubts = lb_set_aside(&doubtful, doubts, src, earlier, earlier_lanes, USUAL_DOUBTS);
        lb_finish_leftovers(in_doubles, 1, &doubtful, doubts, dst);
    }
}

/* The doubts need their inputs, so a call in place works from a copy. */
static void blocks_of_f32(char *dst, const char *src, size_t count) {
    for (size_t first = 0; first < count; first += LB_LEFTOVER_BLOCK) {
        float copy[LB_LEFTOVER_BLOCK];
        size_t at = first * sizeof(float), length = lb_block_length(first, count);
        block_of(dst + at, dst == src ? memcpy(copy, src + at, length * sizeof(float)) : src + at,
                 length, LB_F32);
    }
}

void LB_FOR_ISA(lb_asin_tuned)(char *dst, const char *src, size_t count, lb_loop_options options) {
    if (options.from == LB_F32)
        blocks_of_f32(dst, src, count);
    else if (options.from == LB_F16)
        block_of(dst, src, count, LB_F16);
    else
        block_of(dst, src, count, LB_BF16);
}
