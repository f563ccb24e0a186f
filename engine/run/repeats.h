/* Calls a kernel as its users will: with every tail, a long call, broadcasts and strides. A result
 * is judged only if its bits are not those of a plain call, and adds nothing to the counts. */
#ifndef LB_ENGINE_RUN_REPEATS_H
#define LB_ENGINE_RUN_REPEATS_H

#include "engine/run/runner.h"

/* The chunk that holds a case's repeats. For lb_replay, it makes only the wanted one. */
bool lb_run_repeats(lb_runner *runner, lb_error *error);

#endif
