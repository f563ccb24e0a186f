/* Finds the region of a budget that inputs belong to, and the sizes of its bounds there. */
#ifndef LB_ENGINE_JUDGE_REGIONS_H
#define LB_ENGINE_JUDGE_REGIONS_H

#include "engine/judge/weigh.h"
#include "engine/plan/budget.h"

typedef struct lb_regions lb_regions;

/* Where some inputs lie. */
typedef struct {
    int region;
    bool any;
    lb_reading size[LB_MOST_BOUNDS]; /* of each of the region's bounds */
} lb_place;

/* For settled terms. Null if memory runs out. */
lb_regions *lb_regions_new(const lb_terms *terms, const lb_op *op, const lb_params *params);
const lb_budget *lb_regions_budget(const lb_regions *regions);
void lb_regions_free(lb_regions *regions);

/* Cuts `count` down to the first inputs that share a region. The bounds may be loose. */
bool lb_regions_locate(lb_regions *regions, const void *const *in, size_t *count, lb_place *place,
                       lb_error *error);
/* Whether one result's inputs are known to lie in a region with `any`. */
bool lb_regions_take_any(lb_regions *regions, const lb_value *in);
/* Locates a lone input's bits from `first` to `last`. False if it cannot tell at once. */
bool lb_regions_locate_bits(lb_regions *regions, uint64_t first, uint64_t last, lb_place *place);

/* Narrows the bounds to those of these inputs, of which there are at most LB_BLOCK. */
bool lb_regions_sharpen(lb_regions *regions, const void *const *in, size_t count, lb_place *place,
                        lb_error *error);

/* For the oracle: one bound of the place's region. */
lb_limit lb_regions_limit(const lb_regions *regions, const lb_place *place, int bound);

/* The most that any of the place's bounds allows at a site, in ULP. Negative if none allows any. */
lb_reading lb_loosest_bound(const lb_budget *budget, const lb_place *place, const lb_site *at);

/* A site that is near enough for a chart or a search, and decides nothing. */
static inline lb_site lb_rough_site(long double size, long double unit) {
    return (lb_site){.unit = (double)unit,
                     .size = {(double)(size / unit), (double)(size / unit)},
                     .gap = {1, 1},
                     .steps = {NAN, NAN}};
}

/* That bound at such a site for one result, with its region. */
bool lb_regions_gauge(lb_regions *regions, const lb_value *in, lb_value want, int *region,
                      double *ulps, lb_error *error);

#endif
