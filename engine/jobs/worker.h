/* One worker process, as its parent sees it. It takes a task, and answers with a tally per row. */
#ifndef LB_ENGINE_JOBS_WORKER_H
#define LB_ENGINE_JOBS_WORKER_H

#include "engine/plan/plan.h"
#include "engine/run/narrow.h"
#include "io/child.h"

typedef struct {
    size_t case_index;
    uint64_t chunk;
    lb_row_set rows;
    uint64_t inputs;                 /* what it adds to the progress */
    lb_shifts shifts[LB_MAX_ROWS];   /* that the ranges of each row have reached */
    lb_probe_order probe;            /* if its count is not 0. There is then one row. */
    lb_value suspect[LB_MAX_INPUTS]; /* the input that a probe has found */
} lb_task;

typedef struct {
    lb_child child;
    uint64_t kernels; /* as lb_foreign_kernels gives them, of every case that it has served */
    int socket;
    lb_pulse *pulse;

    bool busy;
    lb_task task;
    uint64_t beat;     /* as last seen, */
    double beat_since; /* and since when */
} lb_worker;

/* A hash of the case's kernels that bring code into a worker. A worker serves one such set, since
 * another's handlers, timers or threads could get these blamed. */
uint64_t lb_foreign_kernels(const lb_case *c);

/* Starts the process if there is none. */
bool lb_worker_give(lb_worker *worker, const lb_plan *plan, const lb_oracle_options *options,
                    lb_task task, lb_error *error);
/* The next row of its answer, whose evidence takes the place of what is there. False if the worker
 * has died. */
bool lb_worker_receive(lb_worker *worker, lb_tally *tally, lb_evidence **evidence);

/* Tells it that no more work will come, so that it tears its kernels down and leaves. */
void lb_worker_dismiss(lb_worker *worker);
/* Waits up to `patience` seconds for it to end, then ends it and all that it started.
 * Returns its wait status. */
int lb_worker_end(lb_worker *worker, double patience);

/* The cores that this process may use. */
int lb_core_count(void);

#endif
