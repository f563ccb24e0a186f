/* What the evidence of a failing row shows, in words. */
#ifndef LB_ENGINE_RESULTS_DIAGNOSIS_H
#define LB_ENGINE_RESULTS_DIAGNOSIS_H

#include "engine/plan/models.h"
#include "engine/results/result.h"

typedef struct {
    char text[400];
} lb_clause; /* empty if there is nothing to say */

/* Null unless the row's verdict is `fail` or `known`, and it has some. */
const lb_evidence *lb_result_evidence(const lb_result *result);

/* "the failures are the last 7 columns". */
lb_clause lb_describe_map(const lb_map *map);
/* Of a case of many calls: "it fails only where n is no multiple of 32". */
lb_clause lb_describe_failing_calls(const lb_case *c, const lb_evidence *evidence);
/* "it would pass as if computed in tf32 (compute=tf32)". */
lb_clause lb_describe_models(const lb_result *result);
/* The first of those. False if there is none. */
bool lb_find_model(const lb_result *result, lb_model *model);

#endif
