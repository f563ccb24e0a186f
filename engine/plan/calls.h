/* Makes a case of many calls, from its op's families or from the lines of an export. */
#ifndef LB_ENGINE_PLAN_CALLS_H
#define LB_ENGINE_PLAN_CALLS_H

#include "engine/plan/plan.h"

enum { LB_MAX_SIZINGS = 4096 };

/* Lists the calls of a case that was given no inputs, and gives it the shapes of the first. */
bool lb_list_calls(lb_plan *plan, lb_case *c, lb_error *error);
/* Adds a completed case of one call to one of many, which a zeroed case becomes. */
bool lb_join_call(lb_plan *plan, lb_case *many, const lb_case *one, const char *family,
                  const char *sizes, lb_error *error);

uint64_t lb_calls_id(const lb_case *c, uint64_t id);

#endif
