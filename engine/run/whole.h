/* A case that is one call: tensors, layouts, and tests of a kernel's checks. */
#ifndef LB_ENGINE_RUN_WHOLE_H
#define LB_ENGINE_RUN_WHOLE_H

#include "engine/run/runner.h"

/* Makes the call at the first of the case's chunks that the runner gets, and judges a chunk's part
 * of its results. */
bool lb_run_whole(lb_runner *runner, lb_error *error);

/* Turns the answers to a call that has its data, which must then last. */
bool lb_turn_to_call(lb_runner *runner, const lb_call *call, lb_error *error);

/* Gives a block of one of its outputs, from lb_runner_block, its inputs and its truth. */
bool lb_whole_block(lb_runner *runner, lb_call *call, int output, lb_block *block, lb_error *error);

#endif
