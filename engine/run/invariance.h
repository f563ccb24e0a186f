/* The term `invariant`: a row of results has the same bits in whatever call it is computed. */
#ifndef LB_ENGINE_RUN_INVARIANCE_H
#define LB_ENGINE_RUN_INVARIANCE_H

#include "engine/run/runner.h"

/* Makes the whole call in hand again, then without its first row, and then with one row at a time.
 * The first result that differs from those that the runner has makes the call a broken one. */
bool lb_check_invariance(lb_runner *runner, size_t row, lb_error *error);

#endif
