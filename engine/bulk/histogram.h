/* Sorts a block's errors into the bins of the histogram. */
#ifndef LB_ENGINE_BULK_HISTOGRAM_H
#define LB_ENGINE_BULK_HISTOGRAM_H

#include "engine/bulk/errors.h"

/* False, with nothing added, if an error is too close to an edge. Unless `steps` is null, it gets
 * each error's distance from LB_ZERO_BIN. */
bool lb_add_to_histogram(const lb_errors *errors, uint64_t *histogram, uint8_t *steps);

#endif
