/* The one way to hold an error to a bound. Pieces, blocks and single results differ only in the
 * intervals that they bring, and only the oracle settles what is left in doubt.
 *
 * It is all selects on doubles, so that a loop with a constant scale vectorizes. */
#ifndef LB_ENGINE_JUDGE_WEIGH_H
#define LB_ENGINE_JUDGE_WEIGH_H

#include <math.h>

#include "ref/estimates/gauge.h"

/* The & of two is the weight under either bound. */
typedef enum { LB_KEPT = 0, LB_UNSURE = 1, LB_BROKEN = 3 } lb_weight;

/* The size of an error in ULP: an exact `whole`, and a rest from `low` to `high`. They stay apart,
 * since an error is often a hair from a whole number, and so from its bound. */
typedef struct {
    double whole, low, high;
} lb_miss;

/* What is known of one wrong result, or of all of some. */
typedef struct {
    lb_miss error;
    double unit;      /* one ULP */
    lb_reading size;  /* |exact|, in ULP */
    lb_reading gap;   /* between the values around the exact value, in ULP */
    lb_reading steps; /* from `want`; NaN if they follow from the error, as within a binade */
    bool infinite;    /* the result is, and wrongly */
    bool inward;      /* it is nearer to zero than `want` */
    bool lost;        /* it is zero, where the mode rounds away from zero */
} lb_site;

LB_INLINE double lb_most_steps(double size, lb_manner manner) {
    return floor(size) - (manner.strict & (floor(size) == size));
}

/* The error allowed at a site, in ULP, by a bound of this size. Negative if it allows none. */
LB_INLINE lb_reading lb_allowed(lb_manner manner, lb_reading size, lb_site at) {
    const lb_reading none = {-1, -1};
    const double least = manner.from_one ? 1 : -INFINITY;
    lb_reading it;
    switch (manner.scale) {
    case LB_IN_ULPS:
    case LB_IN_GAPS:
        it = manner.scale == LB_IN_ULPS
                 ? size
                 : (lb_reading){size.low * at.gap.low, size.high * at.gap.high};
        return (lb_reading){(at.lost ? 0 : size.low) < least ? -1 : it.low,
                            (at.lost ? 0 : size.high) < least ? -1 : it.high};
    case LB_IN_STEPS:
        it = (lb_reading){lb_most_steps(size.low, manner), lb_most_steps(size.high, manner)};
        if (isnan(at.steps.low))
            return (lb_reading){it.low + 0.5, it.high + 0.5};
        return (lb_reading){((at.steps.high <= it.low) & !at.lost) ? INFINITY : -1,
                            ((at.steps.low <= it.high) & !at.lost) ? INFINITY : -1};
    case LB_ABSOLUTE:
        it = (lb_reading){size.low / at.unit, size.high / at.unit};
        break;
    case LB_RELATIVE:
        it = (lb_reading){(size.low * at.size.low + manner.plus / at.unit) * (1 - LB_SLACK),
                          (size.high * at.size.high + manner.plus / at.unit) * (1 + LB_SLACK)};
        break;
    default: /* the exact value lies between the result and `want` if the error is less than their
                distance */
        it = (lb_reading){
            ((at.steps.high <= 1) & (at.error.whole > 0) & (at.error.high < 0)) ? INFINITY : -1,
            ((at.steps.low <= 1) & ((at.error.whole == 0) | (at.error.low < 0))) ? INFINITY : -1};
        return ((manner.scale == LB_INWARD) & !at.inward) ? none : it;
    }
    /* In the ULP of a large f64, a small bound underflows, and so does an error that keeps it. */
    return (lb_reading){at.infinite ? -1 : it.low,
                        at.infinite ? -1 : lb_larger(it.high, 0x1p-1000)};
}

/* Whether an error surely keeps to what is allowed, and whether it may. A NaN allows nothing. */
LB_INLINE bool lb_keeps(lb_miss error, lb_reading allowed, bool strict) {
    double excess = (error.whole - allowed.low) + error.high;
    return excess <= (strict ? -0x1p-1074 : 0);
}

LB_INLINE bool lb_may_keep(lb_miss error, lb_reading allowed, bool strict) {
    return lb_keeps((lb_miss){error.whole, 0, error.low}, (lb_reading){allowed.high, 0}, strict);
}

/* As a double, which is what vector loops have. */
LB_INLINE double lb_weight_of(lb_miss error, lb_reading allowed, bool strict) {
    return (lb_keeps(error, allowed, strict) ? 0.0 : LB_UNSURE) +
           (lb_may_keep(error, allowed, strict) ? 0.0 : LB_BROKEN - LB_UNSURE);
}

static inline lb_weight lb_weigh(lb_manner manner, lb_reading size, const lb_site *at) {
    return (lb_weight)lb_weight_of(at->error, lb_allowed(manner, size, *at), manner.strict);
}

/* A result and its answer, in ULP and on the side of zero where `nearest` is, as lb_truth has it.
 */
typedef struct {
    double units, size; /* the result less `nearest`; `nearest` */
    double offset, radius;
    double exact_below; /* smaller `units` were not rounded */
    bool at_power;      /* `nearest` is a power of two, with a smaller gap below it */
} lb_screened;

/* Two floats within a half of each other differ by a double, and so do integers below 2^53. */
static inline double lb_exact_units(const lb_type_info *type) {
    return type->kind == LB_FLOAT ? (double)lb_least_normal(type) / 2 : 0x1p53;
}

/* Sets the site's error, size and gap. Where the side of `nearest` on which the exact value lies is
 * certain, so is the sign of the error's rest. */
LB_INLINE lb_site lb_site_of(lb_screened it, lb_site at) {
    const double hair = 0x1p-1074, whole = fabs(it.units), far = fabs(it.offset);
    bool outward = (it.units > 0) | ((it.units == 0) & (it.offset < 0));
    bool sided = ((far >= it.radius) | ((it.offset < 0) & it.at_power)) & (whole < it.exact_below);
    double rest = outward ? -it.offset : it.offset, radius = it.radius + LB_SLACK * far;
    double doubt = radius + (whole < it.exact_below ? 0 : LB_SLACK * whole);
    at.error = (lb_miss){whole, lb_larger(rest - doubt, (sided & (rest > 0)) ? hair : -INFINITY),
                         lb_smaller(rest + doubt, (sided & (rest < 0)) ? -hair : INFINITY)};
    at.size =
        (lb_reading){lb_larger(it.size + (it.offset - radius), 0), it.size + (it.offset + radius)};
    bool may_be_power = it.at_power & (it.offset >= 0) & ((it.offset == 0) | (far < it.radius));
    at.gap = (lb_reading){may_be_power ? 0.5 : 1, (may_be_power & (it.radius == 0)) ? 0.5 : 1};
    return at;
}

/* Whether a wrong result lies on the other side of the exact value than a directed mode asks for.
 */
LB_INLINE bool lb_is_on_wrong_side(lb_mode direction, double got, double want) {
    return ((direction == LB_CEIL) & (got < want)) | ((direction == LB_FLOOR) & (got > want)) |
           ((direction == LB_TRUNC) & (fabs(got) > fabs(want)));
}

#endif
