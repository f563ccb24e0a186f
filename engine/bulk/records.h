/* Finds the few results of a block that could change a maximum or a list of worst inputs.
 * A later result must beat a record to take it, so equal errors cost nothing. */
#ifndef LB_ENGINE_BULK_RECORDS_H
#define LB_ENGINE_BULK_RECORDS_H

#include "engine/bulk/errors.h"

/* The stretch of all the block's first inputs; null if they are in more than one. */
lb_stretch *lb_common_stretch(const lb_judge *judge, const lb_block *block);

/* Adds the block to its stretches, and ranks each result that might be among the worst. */
bool lb_keep_records(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                     lb_error *error);

/* The error that a result needs to be listed, or to be the worst of its region or its stretch. */
double lb_least_record(const lb_tally *tally, int region, const lb_stretch *stretch);

/* Whether a figure up to `bound` could change the printed digits of a maximum. */
bool lb_may_raise(double bound, long double maximum);

#endif
