/* Checks that a row's terms suit its case, and adds those of their standard. */
#ifndef LB_ENGINE_PLAN_TERMS_H
#define LB_ENGINE_PLAN_TERMS_H

#include "engine/plan/plan.h"

/* Sets `skip` to the reason if the standard has nothing for the case. */
bool lb_settle_terms(lb_plan *plan, const lb_case *c, lb_terms *terms, const char **skip,
                     lb_error *error);

/* Whether settled terms bound a mean or a share, which the worst inputs alone cannot show. */
bool lb_needs_fair_sample(const lb_terms *terms);

/* Settles the case's own terms, and those of each row. */
bool lb_settle_case_terms(lb_plan *plan, lb_case *c, lb_error *error);

/* Takes all the cases of a suite, and fails for a clause that applies to none that have it. */
bool lb_check_clauses(lb_case *const *cases, size_t count, lb_error *error);

#endif
