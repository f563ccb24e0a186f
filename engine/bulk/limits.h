/* Finds the results of a block that are over the bounds of their region, or outside the tolerance.
 */
#ifndef LB_ENGINE_BULK_LIMITS_H
#define LB_ENGINE_BULK_LIMITS_H

#include "engine/bulk/errors.h"

/* Sets `over`, `missed` and `wrong_side` in the counts, which have the block's `max_steps`. Where
 * either of the first two is not 0, `fails` marks those results. One in doubt is judged singly. */
bool lb_find_failures(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                      lb_counts *counts, uint8_t *fails, lb_error *error);

#endif
