/* Time that only goes forward. */
#ifndef LB_CORE_CLOCK_H
#define LB_CORE_CLOCK_H

#include <time.h>

static inline double lb_seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double lb_seconds(void) {
    return lb_seconds_on(CLOCK_MONOTONIC);
}

/* Those that this thread has had of a processor. */
static inline double lb_cpu_seconds(void) {
    return lb_seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

#endif
