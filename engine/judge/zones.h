/* Finds the zone of a budget that inputs belong to, and the sizes of its bounds there. */
#ifndef LB_ENGINE_JUDGE_ZONES_H
#define LB_ENGINE_JUDGE_ZONES_H

#include "engine/judge/weigh.h"
#include "engine/plan/budget.h"

typedef struct lb_zones lb_zones;

/* Where some inputs lie. */
typedef struct {
    int zone;
    bool any;
    lb_reading size[LB_MOST_BOUNDS]; /* of each of the zone's bounds */
} lb_place;

/* For settled terms. Null if memory runs out. */
lb_zones *lb_zones_new(const lb_terms *terms, const lb_op *op, const lb_params *params);
const lb_budget *lb_zones_budget(const lb_zones *zones);
void lb_zones_free(lb_zones *zones);

/* Cuts `count` down to the first inputs that share a zone. The bounds may be loose. */
bool lb_zones_locate(lb_zones *zones, const void *const *in, size_t *count, lb_place *place,
                     lb_error *error);
/* Whether one result's inputs are known to lie in a zone with `any`. */
bool lb_zones_take_any(lb_zones *zones, const lb_value *in);
/* Locates a lone input's bits from `first` to `last`. False if it cannot tell at once. */
bool lb_zones_locate_bits(lb_zones *zones, uint64_t first, uint64_t last, lb_place *place);

/* Narrows the bounds to those of these inputs, of which there are at most LB_BLOCK. */
bool lb_zones_sharpen(lb_zones *zones, const void *const *in, size_t count, lb_place *place,
                      lb_error *error);

/* For the oracle: one bound of the place's zone. */
lb_limit lb_zones_limit(const lb_zones *zones, const lb_place *place, int bound);

/* The most that any of the place's bounds allows at a site, in ULP. Negative if none allows any. */
lb_reading lb_loosest_bound(const lb_budget *budget, const lb_place *place, const lb_site *at);

/* A site that is near enough for a chart or a search, and decides nothing. */
static inline lb_site lb_rough_site(long double size, long double unit) {
    return (lb_site){.unit = (double)unit,
                     .size = {(double)(size / unit), (double)(size / unit)},
                     .gap = {1, 1},
                     .steps = {NAN, NAN}};
}

/* That bound at such a site for one result, with its zone. */
bool lb_zones_gauge(lb_zones *zones, const lb_value *in, lb_value want, int *zone, double *ulps,
                    lb_error *error);

#endif
