/* Runs a plan on worker processes. The parent loads no kernel and starts no thread, so a kernel
 * that crashes or hangs costs only its own row. */
#ifndef LB_ENGINE_POOL_H
#define LB_ENGINE_POOL_H

#include <signal.h>

#include "engine/chunk.h"
#include "engine/result.h"

typedef struct {
    uint64_t inputs_done, inputs; /* each counted once for each kernel */
    size_t cases_done, cases;
    const lb_case *current;
} lb_progress;

typedef struct {
    lb_oracle_options oracle;
    int jobs;
    double timeout; /* seconds for one call */
    const volatile sig_atomic_t *interrupted;

    void *observer;
    void (*on_progress)(void *observer, const lb_progress *progress);
    void (*on_result)(void *observer, const lb_result *result); /* in the plan's order */
} lb_run_options;

/* The caller frees the results even on failure. */
bool lb_run_plan(const lb_plan *plan, const lb_run_options *options, lb_results *results,
                 lb_error *error);

#endif
