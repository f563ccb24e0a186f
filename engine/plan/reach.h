/* Finds the regions of a spec that no value of the case's types can reach. */
#ifndef LB_ENGINE_PLAN_REACH_H
#define LB_ENGINE_PLAN_REACH_H

#include "engine/plan/budget.h"

/* It fails for the first region that is proved to be such. Conditions that compare one input with
 * another are beyond it, unless one stands twice. */
bool lb_check_reach(const lb_budget *budget, const lb_params *params, lb_error *error);

#define LB_UNREACHED                                                                               \
    "no value of %s can reach region %d, since each fails its condition or belongs to an "         \
    "earlier region"

#endif
