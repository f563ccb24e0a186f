/* Adds the failures of a block or a piece to the row's ranges, as judge.c would one by one. The
 * histogram must have taken their errors, which proves the layer of each. */
#ifndef LB_ENGINE_BULK_FAILING_H
#define LB_ENGINE_BULK_FAILING_H

#include "engine/bulk/cubic_errors.h"
#include "engine/bulk/errors.h"

/* `steps` are the histogram's. Unless `has_errors`, only `state` is set in `errors`. */
bool lb_add_block_to_ranges(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                            bool has_errors, const uint8_t *fails, const uint8_t *steps,
                            lb_error *error);

/* The `failed` results are those that err by more than `limit`. The cubic's grid holds neither zero
 * nor infinity, so each is a mere error. */
bool lb_add_cubic_to_ranges(const lb_judge *judge, const lb_piece_results *results,
                            const lb_place *place, lb_cubic_errors *found, double limit,
                            uint64_t failed, lb_error *error);

#endif
