/* A chunk of generator inputs, in calls small enough to stay in the cache. */
#ifndef LB_ENGINE_RUN_STREAM_H
#define LB_ENGINE_RUN_STREAM_H

#include "engine/run/runner.h"

bool lb_run_stream(lb_runner *runner, lb_error *error);

#endif
