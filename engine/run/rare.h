/* The values that a kernel treats apart, and that a tail's code may forget: zeros, infinities, NaN,
 * ones and the ends of the type. A repeat takes only those that its case has. */
#ifndef LB_ENGINE_RUN_RARE_H
#define LB_ENGINE_RUN_RARE_H

#include "engine/plan/case.h"

enum { LB_RARE_VALUES = 12 };

typedef struct {
    bool has[LB_MAX_INPUTS][LB_RARE_VALUES];
    lb_value value[LB_MAX_INPUTS][LB_RARE_VALUES];
} lb_rare_inputs;

/* A sweep has them all. In another case they are sought among the first and the last inputs, where
 * edges and the ends of a range lie, and at even steps between. */
void lb_find_rare_inputs(const lb_case *c, lb_rare_inputs *rare);

#endif
