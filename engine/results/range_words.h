/* A row's failing ranges, as people read them. */
#ifndef LB_ENGINE_RESULTS_RANGE_WORDS_H
#define LB_ENGINE_RESULTS_RANGE_WORDS_H

#include "engine/results/result.h"
#include "engine/tally/grouping.h"

enum { LB_RANGES_SHOWN = 6 }; /* of a row, by rank, where not all are */

/* None for a row that passes, whatever share of it may miss. */
size_t lb_result_ranges(const lb_result *result, lb_range out[LB_MAX_RANGES]);

typedef struct {
    char text[512];
} lb_range_text;

/* "NaN for all 1,028,558,313 inputs from 44.361420 to +∞", and for a measured failure how large the
 * worst is, and where. */
lb_range_text lb_describe_range(const lb_result *result, const lb_range *range);

#endif
