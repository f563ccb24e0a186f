/* The single results that a report names. */
#ifndef LB_ENGINE_RESULTS_LISTING_H
#define LB_ENGINE_RESULTS_LISTING_H

#include "engine/results/range_words.h"

/* It points into itself, so it is never copied. */
typedef struct {
    size_t count, range_count;
    const lb_sample *item[1 + LB_MAX_RANGES + 4 * LB_LISTED];
    const lb_sample *guilty; /* the failure to show first; may be null */
    lb_range range[LB_MAX_RANGES];
    lb_sample worst[LB_MAX_RANGES]; /* of the ranges, by their ranks */
} lb_listing;

/* A misfit or the first outside its band; then the worst of each range and kind; then more that are
 * measured and fail, more specials, and the largest errors that pass. An input that gave the same
 * result twice stands once. */
void lb_result_listing(const lb_result *result, lb_listing *listing);

/* How a sample's value is wrong, as ranges name it; "" if it is right, or has no such name. */
const char *lb_fault_name_of(const lb_result *result, const lb_sample *sample);

#endif
