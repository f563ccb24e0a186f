/* A plan: the cases of a run as plain data. No Lua runs once it is made. */
#ifndef LB_ENGINE_PLAN_PLAN_H
#define LB_ENGINE_PLAN_PLAN_H

#include "engine/plan/case.h"

enum { LB_MAX_CASES = 1000000 };

typedef struct {
    lb_arena arena; /* owns everything that the plan points to */
    lb_case **cases;
    size_t count;
    uint64_t seed;
    const lb_shape *recent_shapes[8];    /* a shape is large, so cases share them */
    const lb_params *recent_params;      /* and so do their generators, with these */
    const struct lb_standard *standards; /* those that have been read */
    bool nightly;                        /* the run's level, which suites may read */
} lb_plan;

bool lb_keep_shape(lb_plan *plan, lb_shape shape, const lb_shape **kept, lb_error *error);

/* For the generators of a case that has its params. Null if memory runs out. */
lb_gen_source *lb_case_sources(lb_plan *plan, const lb_case *c);

/* Starts a case with one kernel, for the callers that build one without Lua. */
bool lb_case_start(lb_plan *plan, lb_case *c, const lb_kernel *kernel, lb_gen_source **sources,
                   lb_error *error);
/* Copies a completed case into the plan. */
bool lb_plan_add(lb_plan *plan, const lb_case *c, lb_error *error);
/* Sorts the cases from `first` on by name, and refuses a name that stands twice. */
bool lb_plan_order(lb_plan *plan, size_t first, lb_error *error);

#endif
