/* Runs one chunk of a case on each of its kernels. */
#ifndef LB_ENGINE_RUN_CHUNK_H
#define LB_ENGINE_RUN_CHUNK_H

#include "engine/run/runner.h"

/* Leaves each row's results, or why it stopped, in its tally. */
void lb_run_chunk(lb_runner *runner, uint64_t chunk, lb_row_set rows);

/* Makes once more the call that gave a row its result at the finding's position, or its repeat, and
 * judges that result. False if the call gave none; the row's tally then says why. */
bool lb_replay(lb_runner *runner, size_t row, bool is_misfit, lb_finding *finding);

#endif
