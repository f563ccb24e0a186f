/* Runs a plan on worker processes. The parent loads no kernel and starts no thread, so a kernel
 * that crashes or hangs costs only its own row. */
#ifndef LB_ENGINE_JOBS_POOL_H
#define LB_ENGINE_JOBS_POOL_H

#include <signal.h>

#include "engine/jobs/checkpoint.h"
#include "engine/judge/answers.h"

typedef struct {
    uint64_t inputs_done, inputs; /* still to be judged at the start, once for each kernel */
    size_t cases_done, cases;
    const lb_case *current;
    char forecast[1024]; /* why that case is slow; empty but for one call */
} lb_progress;

typedef struct {
    lb_oracle_options oracle;
    int jobs;
    double timeout; /* seconds for one call */
    const volatile sig_atomic_t *interrupted;

    void *observer;
    void (*on_progress)(void *observer, const lb_progress *progress);
    /* In the plan's order. A shard gives no verdicts, and does not call it. */
    void (*on_result)(void *observer, const lb_result *result);
} lb_run_options;

/* Judges what the checkpoint's results still lack of its shard, and saves them as it goes. */
bool lb_run_plan(lb_checkpoint *checkpoint, const lb_run_options *options, lb_error *error);

#endif
