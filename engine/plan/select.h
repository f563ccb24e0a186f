/* Applies a run's level, filters, kernel and budget to a plan. */
#ifndef LB_ENGINE_PLAN_SELECT_H
#define LB_ENGINE_PLAN_SELECT_H

#include "engine/plan/plan.h"

typedef struct {
    bool nightly;
    const char **filters;
    size_t filter_count;
    const lb_kernel *kernel; /* replaces each case's own */
    bool calls_none;         /* the plan is only to be listed or exported */
    lb_terms terms;          /* only its max_ulp, compare, standard and repeats count */
} lb_selection;

/* Drops the cases that are not selected. Fails if none is left, or a filter matches nothing. */
bool lb_plan_select(lb_plan *plan, const lb_selection *selection, lb_error *error);

#endif
