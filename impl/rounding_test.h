/* Turns the fast path's 2 n vectors of doubles into n vectors of correctly rounded results. */
#ifndef LB_IMPL_ROUNDING_TEST_H
#define LB_IMPL_ROUNDING_TEST_H

#include "impl/batch.h"
#include "impl/hard_cases.h"

/* y is within 2^-accuracy of f(x), relatively: 2^(53 - accuracy) of its last bit. Rounding y is
 * safe unless its extra bits are that close to 100...0, a midpoint between two floats. */
LB_INLINE void lb_round_tested(vf32 *rounded, const vf64 *y, int n, int accuracy, const vf32 *x,
                               lb_exceeds *exceeds) {
    int32_t margin = 1 << (53 - accuracy);
    vi32 nearest = lb_splat_int(LB_EXTRA_BITS);
    LB_UNROLLED (i, n) {
        vu32 low = (vu32)lb_even_lanes((vi32)y[2 * i], (vi32)y[2 * i + 1]);
        vi32 place = (vi32)LB_PLACE_IN_MARGIN(low, margin);
        nearest = i ? lb_min_int(nearest, place) : place;
        rounded[i] = lb_narrow((vf64x2){{y[2 * i], y[2 * i + 1]}});
    }
    if (__builtin_expect(!lb_any(nearest <= 2 * margin), 1))
        return;
    /* Plain arrays keep the vectors in registers on the usual path. */
    float values[LB_BATCH * LB_LANES];
    double estimates[LB_BATCH * LB_LANES];
    lb_store_batch((char *)values, x, n, LB_F32);
    LB_UNROLLED (i, 2 * n)
        lb_store32(estimates + i * LB_WIDE_LANES, (vi32)y[i]);
    lb_round_hard_cases(values, estimates, n * LB_LANES, margin, exceeds);
    lb_load_batch(rounded, (const char *)values, n, LB_F32);
}

LB_INLINE vf64 lb_odd_float(vf64 y) {
    vi64 bits = (vi64)y;
    return (vf64)((bits | ((bits & LB_EXTRA_BITS) + LB_EXTRA_BITS)) & ~LB_EXTRA_BITS);
}

/* Rounds to odd, so that narrowing the float again is as good as one rounding of the double. */
LB_INLINE void lb_round_to_odd(vf32 *rounded, const vf64 *y, int n) {
    LB_UNROLLED (i, n)
        rounded[i] = lb_narrow((vf64x2){{lb_odd_float(y[2 * i]), lb_odd_float(y[2 * i + 1])}});
}

#endif
