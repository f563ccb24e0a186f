/* Which status a call must return, by the rules of docs/suites.md. No kernel has a say in it. */
#ifndef LB_ENGINE_PLAN_EXPECT_H
#define LB_ENGINE_PLAN_EXPECT_H

#include "engine/plan/plan.h"

bool lb_takes_input_types(const lb_case *c, lb_error *error);

/* What follows from the types, shapes and buffers: sets the case's shapes and its form. */
bool lb_expect_form(lb_plan *plan, lb_case *c, lb_error *error);

/* The status of a case that is one call, with its data in `call`. */
lb_status lb_expect_status(const lb_case *c, const lb_call *call);

/* Allocates and generates the inputs of such a case, which lb_take_turn makes of one of many calls.
 * The caller frees them even on failure. */
bool lb_call_generate(const lb_case *c, lb_call *call, lb_error *error);
/* Copies out the elements of each input that meet `count` results. */
void lb_call_gather(const lb_case *c, const lb_call *call, uint64_t first, size_t count,
                    void *const *in);
void lb_call_free(lb_call *call);

#endif
