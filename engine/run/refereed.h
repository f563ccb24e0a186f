/* A chunk of an op that has a referee. Each row has results of its own that were due, since a
 * quantizer's elements are held to that kernel's scales. */
#ifndef LB_ENGINE_RUN_REFEREED_H
#define LB_ENGINE_RUN_REFEREED_H

#include "engine/run/runner.h"

/* Once the rows have made their calls. A case that is streamed makes none, and its files are read
 * piece by piece. */
bool lb_run_refereed(lb_runner *runner, lb_error *error);

/* The results that are due of a call, for an export. It puts the due scales in their place in the
 * call, which then owns them. */
bool lb_find_due(lb_call *call, int output, uint64_t first, size_t count, lb_truth *truth,
                 lb_error *error);

#endif
