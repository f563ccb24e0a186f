/* Turns the fast path's doubles into correctly rounded results. */
#ifndef LB_IMPL_ROUNDING_TEST_H
#define LB_IMPL_ROUNDING_TEST_H

#include "impl/floats.h"
#include "impl/hard_cases.h"

enum { LB_EXTRA_BITS = (1 << 29) - 1 }; /* of a double, beyond a float's */

/* y is within 2^-accuracy of f(x), relatively: 2^(53 - accuracy) of its last bit. Rounding y is
 * safe unless its extra bits are that close to 100...0, a midpoint between two floats. */
LB_INLINE vf32 lb_round_tested(vf64x2 y, int accuracy, vf32 x, vi32 valid, lb_exceeds *exceeds) {
    int32_t margin = 1 << (53 - accuracy);
    vi32 extra = lb_even_lanes((vi32)y.half[0], (vi32)y.half[1]) & LB_EXTRA_BITS;
    vi32 hard = valid & (((extra + (margin - (1 << 28))) & LB_EXTRA_BITS) <= 2 * margin);
    vf32 rounded = lb_narrow(y);
    if (__builtin_expect(!lb_any(hard), 1))
        return rounded;
    /* Plain arrays keep the vectors in registers on the usual path. */
    float inputs[LB_LANES], results[LB_LANES];
    double estimates[LB_LANES];
    int32_t marks[LB_LANES];
    lb_store32(inputs, (vi32)x);
    lb_store32(results, (vi32)rounded);
    lb_store32(estimates, (vi32)y.half[0]);
    lb_store32(estimates + LB_WIDE_LANES, (vi32)y.half[1]);
    lb_store32(marks, hard);
    for (int i = 0; i < LB_LANES; i++)
        if (marks[i])
            results[i] = lb_round_hard_case(exceeds, inputs[i], estimates[i]);
    return (vf32)lb_load32(results);
}

/* Rounds to odd, so that narrowing the float again is as good as one rounding of the double. */
LB_INLINE vf32 lb_round_to_odd(vf64x2 y) {
    for (int i = 0; i < 2; i++) {
        vi64 bits = (vi64)y.half[i];
        y.half[i] = (vf64)((bits | ((bits & LB_EXTRA_BITS) + LB_EXTRA_BITS)) & ~LB_EXTRA_BITS);
    }
    return lb_narrow(y);
}

#endif
