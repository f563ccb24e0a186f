/* asin is odd, and its kernels work on m = -|x|, which saves a step. */
#ifndef LB_IMPL_ASIN_H
#define LB_IMPL_ASIN_H

#include "impl/batch.h"

/* Every kernel gives x itself up to 2^-13, where x^2 is lost in the rounding. Smaller inputs
 * compute on -2^-13 instead, because arithmetic on subnormals is slow on many CPUs. */
LB_INLINE vf32 lb_asin_mirrored(vf32 x) {
    return (vf32)lb_max_int((vi32)x | INT32_MIN, (vi32)lb_splat(-0x1p-13f));
}

/* The bits by which x differs from m: its sign, and its distance below 2^-13. Added to the bits of
 * asin(m), they give asin(x). */
LB_INLINE vu32 lb_asin_offset(vf32 x, vf32 m) {
    return (vu32)x - (vu32)m;
}

#endif
