/* The clause flush=inputs for an op that has a band: a result may lie in the band of the same call
 * with a zero for each subnormal input. */
#ifndef LB_ENGINE_JUDGE_FLUSHED_H
#define LB_ENGINE_JUDGE_FLUSHED_H

#include "engine/ops/call.h"
#include "ref/tensors/band.h"

typedef struct lb_flushed lb_flushed;

/* Null if memory runs out. */
lb_flushed *lb_flushed_new(const lb_params *params, lb_arithmetic arithmetic);
void lb_flushed_free(lb_flushed *flushed);

/* As lb_tensors_bind. */
bool lb_flushed_bind(lb_flushed *flushed, const lb_call *call, lb_error *error);

/* Makes LB_ALSO_ALLOWED of each LB_OUT_OF_BAND that the clause excuses. */
bool lb_flushed_excuse(lb_flushed *flushed, uint64_t first, size_t count, const void *got,
                       lb_fates *fates, lb_error *error);

#endif
