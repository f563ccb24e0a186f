/* One input must give one result, whatever the call's length, the input's lane, or the path that
 * the shapes select. */
#ifndef LB_ENGINE_RUN_STRICT_H
#define LB_ENGINE_RUN_STRICT_H

#include "engine/run/runner.h"

/* Runs the inputs of a small case's first call again at other lengths and lanes, and broadcast. */
bool lb_repeat_strictly(lb_runner *runner, size_t row, const lb_block *first, lb_error *error);

#endif
