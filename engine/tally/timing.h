/* The time that a kernel took. It is part of no result file, so it may depend on how a run is cut.
 */
#ifndef LB_ENGINE_TALLY_TIMING_H
#define LB_ENGINE_TALLY_TIMING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double seconds;
    uint64_t elements;
} lb_timed_call;

/* A zeroed one is empty. */
typedef struct {
    double all_seconds;         /* of every call, as it was */
    lb_timed_call steady;       /* the sum of the case's own calls, as lb_time_call counts them */
    uint64_t calls, warm_calls; /* of those; of those that followed one of their length */
    lb_timed_call quickest;     /* of all the runs of a program; zero for any other kernel */
} lb_timing;

/* What a worker remembers of a kernel's last call. */
typedef struct {
    lb_timed_call call;
    bool was_warm;
} lb_last_call;

/* Counts one of the case's own calls. Of two in a row with one length, the quicker stands for both.
 * That leaves out what happens once: loading, compiling, or a wait for the CPU. */
void lb_time_call(lb_timing *timing, const lb_last_call *last, lb_timed_call call);
lb_last_call lb_after_call(const lb_last_call *last, lb_timed_call call);

void lb_time_program(lb_timing *timing, lb_timed_call run);
void lb_timing_merge(lb_timing *into, const lb_timing *from);

/* For one element, less a program's start-up. NaN if the calls do not show it. */
double lb_seconds_each(const lb_timing *timing);

#endif
