/* Whether a case judges every input that its types have. */
#ifndef LB_ENGINE_PLAN_COVERAGE_H
#define LB_ENGINE_PLAN_COVERAGE_H

#include "engine/plan/case.h"

/* It may miss that they are all there, but only for over 16 bits of inputs in an unusual order. */
bool lb_covers_all(const lb_case *c);

/* Whether it has, once, every input between two ends, or in a box if its op has several. */
bool lb_covers_run(const lb_case *c);

#endif
