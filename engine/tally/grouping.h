/* Joins a row's spans into the ranges of a report, so that each flaw reads as one. */
#ifndef LB_ENGINE_TALLY_GROUPING_H
#define LB_ENGINE_TALLY_GROUPING_H

#include "engine/tally/ranges.h"

typedef struct {
    lb_fault fault;
    uint64_t low[2], high[2]; /* of each input, as bits */
    uint64_t failed, inputs;  /* the second is 0 if the spans were not counted */
    lb_failure worst;
    bool has_worse; /* a range of larger errors overlaps it */
    size_t rank;    /* 0 for the one to show first */
} lb_range;

/* From the least first input up. `types` are those of the inputs. Returns their number. */
size_t lb_ranges_list(const lb_ranges *ranges, const lb_type *types, lb_range out[LB_MAX_RANGES]);

#endif
