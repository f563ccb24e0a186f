#include "engine/bulk/cubic.h"

#include <math.h>

#include "engine/bulk/cubic_steps.h"
#include "engine/bulk/failing.h"
#include "engine/bulk/records.h"
#include "engine/judge/distance.h"
#include "engine/judge/suspects.h"
#include "engine/tally/slices.h"

enum { MOST_ERROR = 999 }; /* from 1,000, figures have fewer decimals */

LB_VECTORIZED(bool, weigh_each, (found, allowed, count), const lb_cubic_errors *found,
              lb_reading allowed, uint64_t *count) {
    uint64_t broken = 0, not_kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        lb_miss error = {fabs(found->error[i]), -found->radius, found->radius};
        broken += !lb_may_keep(error, allowed, false);
        not_kept += !lb_keeps(error, allowed, false);
    }
    *count = broken;
    return broken == not_kept;
}

/* Where errors are a hair from whole numbers, the two extremes show that none is over a bound. */
static bool keep_by_a_hair(const lb_cubic *cubic, const lb_cubic_errors *found,
                           lb_reading allowed) {
    lb_reading hair;
    return lb_find_hair(cubic, found->count, &hair) &&
           lb_keeps((lb_miss){rint(found->high), -hair.high, -hair.low}, allowed, true) &&
           lb_keeps((lb_miss){-rint(found->low), hair.low, hair.high}, allowed, true);
}

/* Counts the errors above what is allowed. False if one may be either. */
static bool count_above(const lb_cubic *cubic, const lb_cubic_errors *found, lb_reading allowed,
                        uint64_t *count) {
    double least = lb_larger(lb_larger(found->low, -found->high), 0);
    double weight = lb_weight_of((lb_miss){0, least - found->radius, found->most + found->radius},
                                 allowed, false);
    *count = weight == LB_BROKEN ? found->count : 0;
    return weight != LB_UNSURE || keep_by_a_hair(cubic, found, allowed) ||
           (found->has_each && weigh_each(found, allowed, count));
}

/* To nearest, a result is misrounded if it errs by more than half a unit. */
static bool count_nearest(const lb_cubic *cubic, const lb_cubic_errors *found, lb_counts *counts) {
    counts->max_steps = (uint64_t)floor(found->most + found->radius + 0.5);
    return floor(found->most - found->radius + 0.5) == (double)counts->max_steps &&
           count_above(cubic, found, (lb_reading){0.5, 0.5}, &counts->misrounded);
}

/* The results that fail are those whose error in `errors` is above `limit`. */
typedef struct {
    lb_cubic_errors *errors, room;
    double limit;
} failures;

/* For a piece with misrounded results. No exact value on the grid is a power of two. In a directed
 * mode a right result may err by more than is allowed, and is then given no error. */
static bool count_failures(const lb_judge *judge, const lb_cubic *cubic, const lb_place *place,
                           const lb_cubic_steps *steps, lb_counts *counts, failures *out) {
    const lb_budget *budget = judge->budget;
    const lb_site at = {.unit = cubic->unit, {cubic->least, cubic->most}, {1, 1}, {NAN, NAN}};
    const lb_reading rtol = {budget->tolerance.rtol, budget->tolerance.rtol};
    const double right = judge->directed ? 0 : 0.5; /* a wrong result errs by more */
    if (!judge->shortcuts.for_cubics)
        return false;
    const struct {
        bool holds;
        lb_reading allowed;
        uint64_t *count;
    } demands[] = {{budget->has_bounds, lb_loosest_bound(budget, place, &at), &counts->over},
                   {budget->has_tolerance, lb_allowed(lb_tolerance_manner(budget), rtol, at),
                    &counts->missed}};
    for (size_t i = 0; i < LB_COUNT(demands); i++) {
        lb_reading allowed = {lb_larger(demands[i].allowed.low, right),
                              lb_larger(demands[i].allowed.high, right)};
        if (!demands[i].holds)
            continue;
        if (judge->directed && allowed.low < 1 && steps->least < steps->most &&
            out->errors != &out->room) {
            lb_keep_wrong_errors(out->errors, steps, &out->room);
            out->errors = &out->room;
        }
        out->limit = lb_smaller(out->limit, allowed.high);
        *demands[i].count = counts->misrounded;
        if (allowed.high > right && !count_above(cubic, out->errors, allowed, demands[i].count))
            return false;
    }
    counts->failed = counts->over > counts->missed ? counts->over : counts->missed;
    return true;
}

/* Every edge of a bin is a multiple of 1/8, and an error up to 5e-7 above it still has its figure.
 * This gives the eighths that each figure reaches into, with its sign. False if one is in doubt. */
LB_VECTORIZED(bool, find_eighths, (found, side, eighths), const lb_cubic_errors *restrict found,
              double side, int16_t *restrict eighths) {
    const double low = 1 - 8 * (5e-7 + found->radius + 0x1p-40),
                 high = 1 - 8 * (5e-7 - found->radius - 0x1p-40);
    int32_t doubt = 0;
    for (size_t i = 0, count = found->count; i < count; i++) {
        double scaled = found->error[i] * (8 * side);
        int32_t least = (int32_t)(scaled + copysign(low, scaled));
        doubt |= least ^ (int32_t)(scaled + copysign(high, scaled));
        eighths[i] = (int16_t)least;
    }
    return !doubt;
}

LB_VECTORIZED(size_t, count_below, (eighths, count, limit), const int16_t *eighths, size_t count,
              int16_t limit) {
    uint16_t below = 0;
    for (size_t i = 0; i < count; i++)
        below += eighths[i] < limit;
    return below;
}

static size_t bin_at(double error) {
    return lb_bin_of(lb_ulps_near(fabs(error)), error < 0);
}

/* `side` is the sign of the exact value. */
static bool add_to_histogram(const lb_cubic_errors *found, double side, uint64_t *histogram) {
    size_t a = bin_at(side * (found->low - found->radius));
    size_t b = bin_at(side * (found->high + found->radius)), last = a > b ? a : b, below = 0;
    if (a == b) {
        histogram[a] += found->count;
        return true;
    }
    if (!found->has_each)
        return false;
    int16_t eighths[LB_MOST_PIECE];
    if (!find_eighths(found, side, eighths))
        return false;
    for (size_t bin = a < b ? a : b; bin < last; bin++) {
        double top = bin < LB_ZERO_BIN ? -8 * lb_bin_edges[LB_ZERO_BIN - 1 - bin]
                                       : 8 * lb_bin_edges[bin - LB_ZERO_BIN] + 1;
        size_t up_to_top = count_below(eighths, found->count, (int16_t)top);
        histogram[bin] += up_to_top - below;
        below = up_to_top;
    }
    histogram[last] += found->count - below;
    return true;
}

/* Whether the sums and the maxima have all the digits that a report shows. */
static bool is_sharp(const lb_tally *tally, const lb_region_tally *region, const lb_cubic *cubic,
                     const lb_cubic_errors *found) {
    double most = found->most, radius = found->radius, unit = cubic->unit;
    double rel_radius =
        radius / (cubic->least + lb_cubic_rel_floor(cubic)) + found->most_rel * 0x1p-44;
    return radius * (double)found->count <= 0x1p-22 * found->sum &&
           most * unit >= 0x1p60 * (double)lb_least_error(LB_F32) &&
           lb_settles((most - radius) * unit, (most + radius) * unit, region->max_abs) &&
           lb_settles(found->most_rel - rel_radius, found->most_rel + rel_radius,
                      tally->max_vendor_rel);
}

/* Whether a clause may excuse a failure, be it one of the row's or one that could be offered. */
static bool may_be_excused(const lb_judge *judge, const lb_piece *piece) {
    const lb_cubic *cubic = &piece->cubic;
    unsigned inputs = lb_classes_between(&lb_types[judge->in_type[0]], piece->first,
                                         piece->first + (uint32_t)piece->count - 1),
             wants = lb_classes_between(&lb_types[LB_F32], cubic->base + (uint32_t)cubic->least,
                                        cubic->base + (uint32_t)fmin(cubic->most + 1, cubic->top));
    return wants & judge->shortcuts.wants ||
           (judge->reviewer && lb_may_be_excused(judge, inputs, LB_MIDDLING, wants, false));
}

bool lb_judge_cubic(const lb_judge *judge, const lb_piece_results *results, const lb_place *place,
                    bool *judged, lb_error *error) {
    const lb_cubic *cubic = &results->piece->cubic;
    size_t count = results->piece->count, stretch_index = results->stretch;
    lb_tally *tally = judge->tally;
    lb_region_tally *region = &tally->region[place->region];
    if (judge->budget->clauses & LB_FLUSH_OUTPUTS && cubic->bottom < 0x1p23)
        return true;
    if (!tally->slot[stretch_index]) /* the stretch's first result is a record */
        return true;
    lb_stretch *stretch = lb_tally_stretch(tally, stretch_index);
    lb_cubic_errors found;
    lb_cubic_steps steps;
    lb_counts counts = {count, .measured = count};
    failures failing;
    failing.errors = &found, failing.limit = INFINITY;
    if (!lb_measure_cubic(cubic, results->got, count,
                          fmin(lb_least_record(tally, place->region, stretch), MOST_ERROR),
                          &found) ||
        !is_sharp(tally, region, cubic, &found))
        return true;
    if (judge->directed && !lb_count_cubic_steps(judge, results, &found, &steps, &counts, error))
        return false;
    if (!(judge->directed ? steps.are_known : count_nearest(cubic, &found, &counts)) ||
        (counts.misrounded && !count_failures(judge, cubic, place, &steps, &counts, &failing)) ||
        (counts.failed &&
         (tally->failures.count < LB_LISTED || may_be_excused(judge, results->piece))) ||
        !add_to_histogram(&found, cubic->base >> 31 ? -1 : 1, tally->histogram))
        return true;
    *judged = true;
    if (counts.failed && !lb_add_cubic_to_ranges(judge, results, place, failing.errors,
                                                 failing.limit, counts.failed, error))
        return false;
    lb_tally_count(tally, place->region, &counts);
    tally->method.pairs += count;
    region->max_abs = fmaxl(region->max_abs, found.most * cubic->unit);
    tally->max_vendor_rel = fmaxl(tally->max_vendor_rel, found.most_rel);
    tally->errors.pending += found.sum;
    tally->rels.pending += found.rels;
    tally->squares.pending += (long double)found.squares * cubic->unit * cubic->unit;
    stretch->count += count;
    stretch->misrounded += counts.misrounded;
    stretch->errors.pending += found.sum;
    lb_raise_max_abs(stretch, (found.most + found.radius) * cubic->unit);
    tally->review.seen += counts.failed;
    lb_grade_run(judge->axis, stretch,
                 &(lb_graded_run){judge->in_type[0], results->piece->first, count,
                                  lb_raise_grade(0, found.most),
                                  found.has_each ? found.error : NULL});
    return true;
}
