/* The accurate path of the tuned kernels. When the fast path ends too near the midpoint between
 * two floats, these say on which side of it the exact result lies. */
#ifndef LB_IMPL_HARD_CASES_H
#define LB_IMPL_HARD_CASES_H

#include <stdbool.h>

/* Whether |f(x)| > midpoint, for a positive midpoint close to it. */
typedef bool lb_exceeds(float x, double midpoint);

lb_exceeds lb_asin_exceeds, lb_ndtri_exceeds;

/* f(x) correctly rounded, from an estimate beside a midpoint between two normal floats. */
float lb_round_hard_case(lb_exceeds *exceeds, float x, double estimate);

#endif
