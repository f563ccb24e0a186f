/* Counts a block's errors against limits: the histogram's edges, the budget and the tolerance. */
#ifndef LB_ENGINE_JUDGE_LIMITS_H
#define LB_ENGINE_JUDGE_LIMITS_H

#include "engine/judge/errors.h"

/* Counts the results over the budget, and those outside the tolerance. False if one is too close
 * to its limit to tell. */
bool lb_count_failures(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                       uint64_t *over, uint64_t *missed);

/* False, with nothing added, if an error is too close to an edge. */
bool lb_add_to_histogram(const lb_errors *errors, uint64_t *histogram);

#endif
