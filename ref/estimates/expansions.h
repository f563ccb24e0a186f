/* Smooth functions of estimates, from Taylor expansions with proved bounds.
 *
 * An argument is rounded to a few bits, which gives the centre of its expansion. That is built when
 * it is first needed, and kept. Where it is not good enough, the centres lie closer. */
#ifndef LB_REF_ESTIMATES_EXPANSIONS_H
#define LB_REF_ESTIMATES_EXPANSIONS_H

#include "ref/estimates/column.h"

typedef struct lb_expansions lb_expansions;

/* Values are good to about 2^-65 of the function's size; if `fine`, to 2^-85, as results in f64
 * need. Null if memory runs out. */
lb_expansions *lb_expansions_new(const lb_reference *f, bool fine);
void lb_expansions_free(lb_expansions *expansions);

/* As an lb_column_function. */
lb_lane_set lb_column_apply(lb_expansions *expansions, lb_column *restrict out, const lb_column *a,
                            lb_lane_set need);

/* For a function that is 0 at 0 and has a slope there: holds f(x) / x for every |x| under
 * 2^LB_LINEAR_BELOW. Null for any other. */
enum { LB_LINEAR_BELOW = -780 };
const lb_estimate *lb_slope_at_zero(const lb_expansions *expansions);

#endif
