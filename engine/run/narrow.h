/* Finds the input that kills a kernel. */
#ifndef LB_ENGINE_RUN_NARROW_H
#define LB_ENGINE_RUN_NARROW_H

#include "engine/run/runner.h"

/* Once the first input of a call has killed it alone, controls show whether any input would. They
 * are the last input of the same call, and two everyday values. */
enum { LB_CONTROLS = 3 };

typedef struct {
    uint64_t first, count; /* the inputs of the call that died */
    int step;              /* 0 to try them all, and then each control in turn */
} lb_probe_order;

/* Calls one row's kernel on single inputs, so that its pulse names the one that kills it. */
void lb_probe(lb_runner *runner, size_t row, lb_probe_order order);

/* Adds to a stop the input that brings it about by itself; null if every control does too. */
void lb_blame(lb_tally *tally, const lb_case *c, const lb_value *in);

/* After a program has failed on these inputs: adds the guilty one to the row's note. */
void lb_narrow_program(lb_runner *runner, size_t row, const void *const *in, size_t count);

#endif
