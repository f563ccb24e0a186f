/* Runs a span whose inputs count up. They are written only where a kernel reads them, and the
 * results are judged in pieces. */
#ifndef LB_ENGINE_RUN_PIECES_H
#define LB_ENGINE_RUN_PIECES_H

#include "engine/run/runner.h"

/* Whether the chunk in hand may be run so. */
bool lb_can_run_in_pieces(const lb_runner *runner);

/* `call` is for the runner's buffer. The input at `position` has the bits `first`. */
bool lb_run_in_pieces(lb_runner *runner, const lb_call *call, uint64_t position, uint32_t first,
                      lb_error *error);

#endif
