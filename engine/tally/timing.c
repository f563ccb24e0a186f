#include "engine/tally/timing.h"

#include <math.h>

lb_last_call lb_after_call(const lb_last_call *last, lb_timed_call call) {
    return (lb_last_call){call, call.elements && call.elements == last->call.elements};
}

void lb_time_call(lb_timing *timing, const lb_last_call *last, lb_timed_call call) {
    bool is_warm = lb_after_call(last, call).was_warm;
    double seconds = is_warm ? fmin(call.seconds, last->call.seconds) : call.seconds;
    if (is_warm && !last->was_warm) /* that one was counted in full */
        seconds += seconds - last->call.seconds;
    timing->steady.seconds += seconds;
    timing->steady.elements += call.elements;
    timing->calls++;
    timing->warm_calls += is_warm;
}

void lb_time_program(lb_timing *timing, lb_timed_call run) {
    if (run.seconds > 0 && (!timing->quickest.seconds || run.seconds < timing->quickest.seconds))
        timing->quickest = run;
}

void lb_timing_merge(lb_timing *into, const lb_timing *from) {
    into->all_seconds += from->all_seconds;
    into->steady.seconds += from->steady.seconds;
    into->steady.elements += from->steady.elements;
    into->calls += from->calls;
    into->warm_calls += from->warm_calls;
    lb_time_program(into, from->quickest);
}

/* A program's quickest run is its start-up, if it had far fewer elements than the case's own calls.
 * What is left must be more than a start-up varies by. */
double lb_seconds_each(const lb_timing *timing) {
    enum { FAR_FEWER = 8 };
    double start_ups = timing->quickest.seconds * (double)timing->calls,
           in_start_ups = (double)timing->quickest.elements * (double)timing->calls,
           rest = timing->steady.seconds - start_ups, elements = (double)timing->steady.elements;
    return elements > FAR_FEWER * in_start_ups && rest > start_ups / 2
               ? rest / (elements - in_start_ups)
               : NAN;
}
