/* A case that is one call: tensors, layouts, and tests of a kernel's checks. */
#ifndef LB_ENGINE_RUN_WHOLE_H
#define LB_ENGINE_RUN_WHOLE_H

#include "engine/run/runner.h"

bool lb_run_whole(lb_runner *runner, lb_error *error);

/* The block of its outputs that starts at `first`, with its inputs and its truth. */
bool lb_whole_block(lb_runner *runner, const lb_call *call, uint64_t first, lb_block *block,
                    lb_error *error);

#endif
