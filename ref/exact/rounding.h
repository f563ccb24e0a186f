/* Between bits and MPFR numbers. */
#ifndef LB_REF_EXACT_ROUNDING_H
#define LB_REF_EXACT_ROUNDING_H

#include <stdint.h>
#include <stdio.h>

#include <mpfr.h>

#include "core/value.h"

/* Either both ends are the number itself (NaN and infinities too), or it lies strictly between
 * them. The ends come with the precision that is asked for, and should be good to 32 bits less.
 * Past MPFR's own range, the end further out is an infinity or the one further in is a zero. */
typedef struct {
    mpfr_t low, high;
} lb_enclosure;

static inline bool lb_is_point(const lb_enclosure *z) {
    return mpfr_nan_p(z->low) || mpfr_equal_p(z->low, z->high);
}

static inline bool lb_surrounds(const lb_enclosure *z, mpfr_srcptr x) {
    return mpfr_less_p(z->low, x) && mpfr_less_p(x, z->high);
}

/* The end that is nearer to zero, and the other. */
static inline mpfr_ptr lb_near_end(lb_enclosure *z) {
    return mpfr_signbit(z->low) ? z->high : z->low;
}

static inline mpfr_ptr lb_far_end(lb_enclosure *z) {
    return mpfr_signbit(z->low) ? z->low : z->high;
}

/* Completes an enclosure whose low end was rounded toward zero, with this ternary value. */
void lb_enclose_truncated(lb_enclosure *z, int inexact);

/* The exponent of the unit in which errors against z are measured. */
long lb_unit_exponent(const lb_type_info *type, lb_enclosure *z);

/* Exact; x has at least 64 bits. */
void lb_set_bits(mpfr_ptr x, const lb_type_info *type, uint64_t bits);
/* The same, but an infinity counts as the value after the largest. */
void lb_set_extended(mpfr_ptr x, const lb_type_info *type, uint64_t bits);

/* x rounded once, as IEEE 754 says; integers saturate, and NaN gives 0. `out_of_range` tells
 * whether the rounded value, with no limit on its size, is beyond the type. x is left as it was. */
uint64_t lb_round_bits(const lb_type_info *type, mpfr_ptr x, lb_mode mode, bool *out_of_range);
/* Moves an end of an enclosure that is no point a hair inward, in one more bit of precision. The
 * end itself may be a tie, and z is not. */
void lb_set_inside(mpfr_ptr out, const lb_enclosure *z, bool high);

/* `whole` has at least as many bits as the result needs. */
void lb_round_whole(mpfr_ptr whole, mpfr_srcptr x, lb_mode mode);

#endif
