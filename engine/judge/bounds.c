#include "engine/judge/bounds.h"

#include <float.h>

#include "engine/judge/distance.h"

static bool has_wrong_infinity(const lb_type_info *type, const lb_sample *sample) {
    const uint64_t *y = sample->got.part, *want = sample->want.part;
    return (lb_is_infinite(type, y[0]) && y[0] != want[0]) ||
           (lb_is_infinite(type, y[1]) && y[1] != want[1]);
}

static bool is_on_wrong_side(const lb_judge *judge, const lb_sample *sample) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    return judge->budget->direction &&
           lb_is_on_wrong_side(judge->budget->direction,
                               (double)lb_to_real(type, sample->got.part[0]),
                               (double)lb_to_real(type, sample->want.part[0]));
}

static bool has_smaller_gap_below(const lb_type_info *type, uint64_t bits) {
    return type->kind == LB_FLOAT && lb_starts_binade(type, bits) &&
           lb_magnitude(type, bits) > lb_least_normal(type);
}

/* An f64's error may be too large for a double, or too small. */
static lb_miss miss_of(long double error, long double radius) {
    const double most = 0x1p1000;
    radius += LB_SLACK * error + DBL_MIN;
    return error < most ? (lb_miss){0, (double)(error - radius), (double)(error + radius)}
                        : (lb_miss){0, most / 2, INFINITY};
}

static lb_site site_of(const lb_judge *judge, const lb_truth *truth, size_t index,
                       const lb_finding *finding) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    const lb_sample *sample = &finding->sample;
    const lb_distance *d = &finding->distance;
    uint64_t got = sample->got.part[0], want = sample->want.part[0];
    double steps = (double)finding->steps, slack = steps < 0x1p53 ? 0 : LB_SLACK * steps;
    lb_site at = {.steps = {steps - slack, steps + slack},
                  .infinite = has_wrong_infinity(type, sample),
                  .inward = lb_magnitude(type, got) < lb_magnitude(type, want),
                  .lost = finding->wrong_side && lb_is_zero(type, got)};
    lb_beside it = truth ? lb_put_beside(judge, truth, index, got) : (lb_beside){0};
    if (truth && !judge->exact && fabsl(it.units) < 0x1p1000) {
        at.unit = (double)it.unit;
        return lb_site_of((lb_screened){(double)it.units, (double)it.size, (double)it.offset,
                                        (double)it.radius, lb_exact_units(type),
                                        has_smaller_gap_below(type, it.nearest)},
                          at);
    }
    lb_miss size = miss_of(d->size / d->unit, d->radius + 0x1p-28L * d->size / d->unit);
    at.unit = (double)d->unit;
    at.error = miss_of(d->error, d->radius);
    at.size =
        (lb_reading){lb_larger(size.low, 0), lb_smaller(size.high, DBL_MAX)}; /* 0 times it is 0 */
    at.gap = (lb_reading){has_smaller_gap_below(type, want) ? 0.5 : 1, 1};
    return at;
}

static bool ask_oracle(const lb_judge *judge, const lb_value *in, const lb_sample *sample,
                       lb_limit limit, lb_weight *weight, lb_error *error) {
    bool within = false;
    bool ok = lb_oracle_ask(judge->oracle, sample->in, &(lb_answer){0}, error) &&
              lb_oracle_within(judge->oracle, in, sample->got, &limit, &within, error);
    *weight = within ? LB_KEPT : LB_BROKEN;
    return ok;
}

static lb_weight weigh_all(const lb_region *region, const lb_place *place, const lb_site *at) {
    lb_weight weight = LB_BROKEN;
    for (int k = 0; k < region->count; k++)
        weight &= lb_weigh(region->bound[k].manner, place->size[k], at);
    return weight;
}

/* The oracle is asked last, since a bound that is kept makes its doubt about another idle. */
static bool is_over(const lb_judge *judge, const lb_value *in, const lb_site *at,
                    lb_finding *finding, lb_error *error) {
    const lb_region *region = &judge->budget->region[finding->place.region];
    const void *arrays[LB_MAX_INPUTS];
    LB_POINT_AT(arrays, in);
    lb_place *place = &finding->place;
    lb_weight weight = weigh_all(region, place, at);
    if (weight == LB_UNSURE && !lb_regions_sharpen(judge->regions, arrays, 1, place, error))
        return false;
    weight = weight == LB_UNSURE ? weigh_all(region, place, at) : weight;
    for (int k = 0; k < region->count && weight != LB_KEPT; k++)
        if (lb_weigh(region->bound[k].manner, place->size[k], at) == LB_UNSURE &&
            !ask_oracle(judge, in, &finding->sample, lb_regions_limit(judge->regions, place, k),
                        &weight, error))
            return false;
    finding->over = weight != LB_KEPT;
    return true;
}

/* A complex result is held to it by the modulus of its error. */
static bool misses(const lb_judge *judge, const lb_value *in, lb_site at, lb_finding *finding,
                   lb_error *error) {
    const lb_distance *d = &finding->distance;
    lb_limit limit = {lb_tolerance_manner(judge->budget), .number = judge->budget->tolerance.rtol};
    if (lb_part_count(judge->out_type) == 2)
        at.error = miss_of(d->abs / d->unit, 2 * d->radius);
    lb_weight weight = lb_weigh(limit.manner, (lb_reading){limit.number, limit.number}, &at);
    bool ok = weight != LB_UNSURE || ask_oracle(judge, in, &finding->sample, limit, &weight, error);
    finding->missed = weight != LB_KEPT;
    return ok;
}

bool lb_hold_to_bounds(const lb_judge *judge, const lb_truth *truth, size_t index,
                       const lb_value *in, lb_finding *finding, lb_error *error) {
    const lb_budget *budget = judge->budget;
    finding->wrong_side = is_on_wrong_side(judge, &finding->sample);
    finding->over = budget->by_band ? finding->fate == LB_OUT_OF_BAND : budget->has_bounds;
    if (!budget->has_tolerance && !budget->region[finding->place.region].count)
        return true;
    lb_site at = site_of(judge, truth, index, finding);
    return (!budget->has_bounds || is_over(judge, in, &at, finding, error)) &&
           (!budget->has_tolerance || misses(judge, in, at, finding, error));
}

bool lb_is_near_overflow(const lb_judge *judge, const lb_value *in, const lb_finding *finding,
                         bool *near, lb_error *error) {
    const lb_region *region = &judge->budget->region[finding->place.region];
    bool lost = lb_is_zero(lb_part_of(judge->out_type), finding->sample.got.part[0]) &&
                is_on_wrong_side(judge, &finding->sample);
    lb_weight weight = LB_BROKEN;
    for (int k = 0; k < region->count && weight != LB_KEPT; k++)
        if (region->bound[k].size && region->bound[k].manner.scale != LB_IN_STEPS &&
            !(lost && region->bound[k].manner.from_one) &&
            !ask_oracle(judge, in, &finding->sample,
                        lb_regions_limit(judge->regions, &finding->place, k), &weight, error))
            return false;
    *near = weight == LB_KEPT;
    return true;
}
