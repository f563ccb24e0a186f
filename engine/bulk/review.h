/* What engine/judge/review.h does for one finding, for a block that the loops have taken. */
#ifndef LB_ENGINE_BULK_REVIEW_H
#define LB_ENGINE_BULK_REVIEW_H

#include "engine/bulk/errors.h"

/* It comes before the block's records. `fails` is read only if `counts` has failures, and the
 * errors only if `has_errors`. */
bool lb_review_block(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                     bool has_errors, const lb_counts *counts, const uint8_t *fails,
                     lb_error *error);

#endif
