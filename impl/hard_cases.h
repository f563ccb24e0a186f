/* The accurate path of the tuned kernels. When the fast path ends too near the midpoint between
 * two floats, these say on which side of it the exact result lies. */
#ifndef LB_IMPL_HARD_CASES_H
#define LB_IMPL_HARD_CASES_H

#include <stdbool.h>
#include <stdint.h>

enum { LB_EXTRA_BITS = (1 << 29) - 1 }; /* of a double, beyond a float's */

/* At most 2 * margin if a double's extra bits are within `margin` of a midpoint's. Takes the
 * double's low bits, as an unsigned number or as lanes of them. */
#define LB_PLACE_IN_MARGIN(bits, margin) (((bits) + ((margin) + (1 << 28))) & LB_EXTRA_BITS)

/* Whether |f(x)| > midpoint, for a positive midpoint close to it. */
typedef bool lb_exceeds(float x, double midpoint);

lb_exceeds lb_asin_exceeds, lb_ndtri_exceeds;

/* Replaces each x by f(x) correctly rounded, from an estimate within `margin` of its last bits.
 * No estimate below the normal floats may lie that near a midpoint. */
void lb_round_hard_cases(float *x, const double *estimates, int count, int32_t margin,
                         lb_exceeds *exceeds);

#endif
