/* Holds one result to the bounds of its region, and to the tolerance. */
#ifndef LB_ENGINE_JUDGE_BOUNDS_H
#define LB_ENGINE_JUDGE_BOUNDS_H

#include "engine/judge/finding.h"

/* For a result that has been measured: sets `over`, `missed` and `wrong_side`. `truth` is where its
 * answer came from, or null. `in` are the inputs that the bounds are of. */
bool lb_hold_to_bounds(const lb_judge *judge, const lb_truth *truth, size_t index,
                       const lb_value *in, lb_finding *finding, lb_error *error);

/* Whether a finite result keeps one of its region's bounds on its distance from an exact value past
 * the range.
 */
bool lb_is_near_overflow(const lb_judge *judge, const lb_value *in, const lb_finding *finding,
                         bool *near, lb_error *error);

#endif
