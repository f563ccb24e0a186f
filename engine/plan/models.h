/* The narrower arithmetics that a row which leaves its band is tried with. */
#ifndef LB_ENGINE_PLAN_MODELS_H
#define LB_ENGINE_PLAN_MODELS_H

#include "engine/plan/budget.h"

enum { LB_MAX_MODELS = 64 };

typedef struct {
    int accumulate, compute; /* as the terms would give them */
    lb_arithmetic arithmetic;
    uint64_t finer,
        coarser; /* the models whose bands its own holds, and that hold it; itself too */
} lb_model;

/* In the order in which a note names them. */
typedef struct {
    int count;
    lb_model item[LB_MAX_MODELS];
} lb_models;

/* Each one's band holds that of the terms, so only the failures need to be tried. There are none
 * unless the band is the terms, and the results are rounded. */
void lb_list_models(const lb_terms *terms, const lb_params *params, lb_models *models);

/* Whether the first is nowhere less precise than the second. */
bool lb_is_as_fine(const lb_arithmetic *a, const lb_arithmetic *b);

#endif
