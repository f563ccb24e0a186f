/* A row's terms as one value, from which every verdict follows. docs/budgets.md has the rules.
 *
 * A wrong result must keep one of the bounds of its region, unless a clause excuses it. The rules
 * over the whole row, a tolerance's share and the vendor's method, must hold too. */
#ifndef LB_ENGINE_PLAN_BUDGET_H
#define LB_ENGINE_PLAN_BUDGET_H

#include "engine/ops/fields.h"
#include "ref/tensors/band.h"

typedef struct {
    lb_manner manner;
    const char *size; /* a formula; null for a scale that has none */
} lb_bound;

enum { LB_MOST_BOUNDS = LB_BOUNDS + 1 };

/* With no bound, its results must be right. */
typedef struct {
    const char *where; /* null if it takes the rest */
    bool any;
    int count;
    lb_bound bound[LB_MOST_BOUNDS];
    lb_ulps_text edge; /* room for the size of a bound that is a figure */
} lb_region;

/* What a budget may use, beside a bit for the scale of each bound. */
enum {
    LB_USES_TOLERANCE = 1 << (LB_INWARD + 1),
    LB_USES_DIRECTION = LB_USES_TOLERANCE << 1,
    LB_USES_FLAGS = LB_USES_TOLERANCE << 2,
    LB_USES_METHOD = LB_USES_TOLERANCE << 3 /* shifted by the method */
};

/* It points into itself, so it cannot be copied. */
typedef struct {
    lb_spec spec;     /* as it was written; the case's own bounds make one region */
    bool has_regions; /* it was written as a spec */
    bool has_bounds;  /* false if the rules over the row decide alone */
    bool sizes_vary;  /* a bound's size depends on the inputs */
    int count;
    lb_region region[LB_MAX_REGIONS + 1]; /* the last has no `where` */

    bool by_band;             /* the band stands in for the bounds */
    lb_arithmetic arithmetic; /* that sets the band, if the op has one */

    bool has_tolerance, by_method;
    lb_tolerance tolerance; /* the row's own, or that of its method */
    lb_method method;

    lb_mode direction;   /* LB_FLOOR, LB_CEIL or LB_TRUNC, in which results round; else LB_RINT */
    lb_contract clauses; /* those that apply */
    unsigned uses;
} lb_budget;

/* Gives those of the band's terms that are absent their defaults. */
void lb_fill_band_terms(lb_terms *terms, const lb_params *params);
lb_arithmetic lb_arithmetic_of(lb_terms terms, const lb_params *params);
/* Whether the first has fewer bits, or less range. */
bool lb_is_coarser(lb_precision now, lb_precision before);

/* It fails for bounds that do not parse, which settled terms do not have. Params with no inputs
 * stand for any op, and let the bounds have any names. */
bool lb_budget_of(const lb_terms *terms, const lb_op *op, const lb_params *params,
                  lb_budget *budget, lb_error *error);

/* A tolerance, as a bound whose size is its rtol. */
static inline lb_manner lb_tolerance_manner(const lb_budget *budget) {
    return (lb_manner){LB_RELATIVE, .plus = budget->tolerance.atol};
}

/* How many of so many results its share lets miss. */
uint64_t lb_share_allows(const lb_budget *budget, uint64_t count);

/* Whether `now` may pass a result that `before` fails, by their bounds and rules. Where that cannot
 * be told, as with two formulas, it may. */
bool lb_is_looser(const lb_budget *before, const lb_budget *now);

#endif
