/* Checks that a case makes sense, before anything runs. */
#ifndef LB_ENGINE_PLAN_COMPLETE_H
#define LB_ENGINE_PLAN_COMPLETE_H

#include "engine/plan/plan.h"

/* Works out its call, and opens the files of its kernels. */
bool lb_case_complete(lb_plan *plan, lb_case *c, lb_error *error);

#endif
