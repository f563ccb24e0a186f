/* What became of each row of a plan: the types that reports are written from. */
#ifndef LB_ENGINE_RESULT_H
#define LB_ENGINE_RESULT_H

#include "engine/plan.h"
#include "engine/tally.h"

typedef enum {
    LB_PASS,
    LB_KNOWN,
    LB_SKIP,
    LB_FIXED,
    LB_FAIL,
    LB_TIMEOUT,
    LB_CRASH,
    LB_ERROR,
    LB_VERDICT_COUNT
} lb_verdict; /* from best to worst */

extern const char *const lb_verdict_names[]; /* ends with a null */

typedef struct {
    const lb_case *c;
    const lb_row *row;
    lb_tally *tally;
    lb_verdict verdict;
    char *note;
} lb_result;

/* One for each row, in the plan's order. */
typedef struct {
    lb_result *item;
    size_t count;
} lb_results;

void lb_results_free(lb_results *results);

/* Gives a row its verdict and note, once all its chunks are merged. A stopped row loses its
 * figures, since how far it got depends on the number of workers. */
bool lb_result_conclude(lb_result *result, lb_error *error);

/* The first input that reaches max_ulp; where that is 0, the first special. May be null. */
const lb_sample *lb_result_worst(const lb_result *result);
/* The measured result with the largest error. May be null. */
const lb_sample *lb_result_largest(const lb_result *result);
/* The failure to show first. May be null. */
const lb_sample *lb_result_guilty(const lb_result *result);

#endif
