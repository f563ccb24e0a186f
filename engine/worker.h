/* One worker process, as its parent sees it. It takes a task, and answers with a tally per row. */
#ifndef LB_ENGINE_WORKER_H
#define LB_ENGINE_WORKER_H

#include <sys/types.h>

#include "engine/chunk.h"

typedef struct {
    size_t case_index;
    uint64_t chunk;
    lb_row_set rows;
    uint64_t inputs;      /* what it adds to the progress */
    lb_probe_order probe; /* if its count is not 0. There is then one row. */
} lb_task;

typedef struct {
    pid_t pid; /* 0 while there is no process */
    int socket;
    lb_pulse *pulse;

    bool busy;
    lb_task task;
    uint64_t beat;     /* as last seen, */
    double beat_since; /* and since when */
} lb_worker;

/* False if it may hold a library's kernel that the case lacks, whose handlers, timers or threads
 * could get the case's own kernels blamed. */
bool lb_worker_suits(const lb_worker *worker, const lb_plan *plan, const lb_case *c);
/* Starts the process if there is none. */
bool lb_worker_give(lb_worker *worker, const lb_plan *plan, const lb_oracle_options *options,
                    lb_task task, lb_error *error);
/* The next tally of its answer. False if the worker has died. */
bool lb_worker_receive(lb_worker *worker, lb_tally *tally);

/* Tells it that no more work will come, so that it tears its kernels down and leaves. */
void lb_worker_dismiss(lb_worker *worker);
/* Waits up to `patience` seconds for it to end, then ends it and all that it started.
 * Returns its wait status. */
int lb_worker_end(lb_worker *worker, double patience);
bool lb_worker_has_ended(const lb_worker *worker);

/* For a new child that will call kernels: it dies with its parent, and of any crash. */
void lb_become_worker(pid_t parent);

typedef struct {
    char text[96];
} lb_end_text;

/* How a process ended, from its wait status. */
lb_end_text lb_describe_end(int status);
/* Whether a text starts with the description of an end that a user or a scheduler brings about. */
bool lb_ended_from_outside(const char *text);

/* The cores that this process may use. */
int lb_core_count(void);

#endif
