#include "engine/judge/distance.h"

#include <math.h>

#include "engine/judge/suspects.h"
#include "ref/exact/measure.h"
#include "ref/screens/directed.h"
#include "ref/screens/small_screen.h"

/* The magnitude at or just inside the exact value. A zero with no sign may have an exact value on
 * either side. */
static uint64_t magnitude_below(const lb_type_info *type, uint64_t want, double offset) {
    return lb_magnitude(type, want) - (offset < 0 && !lb_is_zero(type, want));
}

lb_answer lb_answer_in(const lb_judge *judge, const lb_truth *truth, size_t index) {
    const lb_type_info *type = &lb_types[judge->out_type];
    lb_answer answer = {.want = lb_load(judge->out_type, truth->want, index),
                        .mark = truth->mark[index]};
    uint64_t want = lb_load_bits(lb_nearest_in(judge, truth), type->size, index);
    double offset = judge->rule || lb_is_nan(type, want) ? 0 : truth->offset[index];
    answer.finite =
        judge->rule ? lb_is_finite(type, want) : !lb_is_nan(type, want) && !isnan(offset);
    answer.beyond[0] = !answer.finite || (lb_is_infinite(type, want) && offset >= 0);
    bool infinite = lb_is_infinite(type, answer.want.part[0]);
    answer.overflows = answer.finite && (answer.beyond[0] || infinite);
    answer.finite &= infinite || !answer.beyond[0];
    answer.tiny[0] = type->kind == LB_FLOAT && answer.finite &&
                     magnitude_below(type, want, offset) < lb_least_normal(type);
    return answer;
}

bool lb_is_unheld(const lb_judge *judge, const lb_sample *sample) {
    const lb_type_info *type = &lb_types[judge->out_type];
    if (!judge->rule || !lb_is_small(type))
        return false;
    double x = lb_first_part(judge->in_type[0], sample->in[0]);
    if (isnan(x) || (type->traits & LB_POSITIVE && x < ldexp(1, type->emin)))
        return true;
    return !(type->traits & LB_HAS_INFINITY) &&
           (isinf(x) || fabs(lb_round_to_precision(type, x, judge->params->mode)) >
                            lb_size_of(type, type->largest));
}

/* An infinity counts as the value after the largest. */
static long double extended(const lb_type_info *type, uint64_t bits) {
    long double size = lb_size_of(type, lb_magnitude(type, bits));
    return lb_is_negative(type, bits) ? -size : size;
}

bool lb_settles(long double low, long double high, long double maximum) {
    return high <= maximum || lb_six_digits(low) == lb_six_digits(high) ||
           lb_six_digits(high) <= lb_six_digits(maximum);
}

/* Whether so much doubt in one result could move a mean. Next to a tiny error it can. */
static bool blurs_a_mean(const lb_tally *tally, long double abs, long double rel) {
    long double count = (long double)tally->count.measured + 1;
    return rel * count > LB_SHARP * tally->rels.pending ||
           abs * abs * count > LB_SHARP * LB_SHARP * tally->squares.pending;
}

lb_beside lb_put_beside(const lb_judge *judge, const lb_truth *truth, size_t index, uint64_t got) {
    const lb_type_info *type = &lb_types[judge->out_type];
    lb_beside it = {.unit = 1,
                    .offset = judge->rule ? 0 : truth->offset[index],
                    .radius = judge->rule ? 0 : truth->radius[index],
                    .nearest = lb_load_bits(lb_nearest_in(judge, truth), type->size, index)};
    if (type->kind == LB_FLOAT)
        it.unit = ldexpl(
            1, lb_split_of(type, magnitude_below(type, it.nearest, (double)it.offset)).exponent);
    long double right = extended(type, it.nearest), apart = extended(type, got) - right;
    it.units = (lb_is_negative(type, it.nearest) ? -apart : apart) / it.unit;
    it.size = fabsl(right) / it.unit;
    return it;
}

/* An op with a band has a costly oracle, which settles a figure only if that may be a maximum of
 * the chunk. Equal results could all be, so there is a limit. */
static bool is_worth_settling(const lb_judge *judge, const lb_finding *finding, long double high) {
    enum { MOST_IN_A_CHUNK = 64 };
    lb_tally *tally = judge->tally;
    const lb_region_tally *region = &tally->region[finding->place.region];
    const lb_distance *d = &finding->distance;
    long double low = d->error - d->radius, weight = d->unit / (d->size + LB_REL_FLOOR);
    lb_ulps most = lb_ulps_near(high);
    bool settled = (most == lb_ulps_near(low) || most <= region->worst.error) &&
                   lb_settles(low * d->unit, high * d->unit, region->max_abs) &&
                   lb_settles(low * weight, high * weight, tally->max_vendor_rel);
    return !settled && tally->sharpened++ < MOST_IN_A_CHUNK;
}

/* Measures from the block's enclosure. False if that leaves a reported figure in doubt. */
static bool measure_screened(const lb_judge *judge, const lb_truth *truth, size_t index,
                             lb_finding *finding) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint64_t got = finding->sample.got.part[0];
    if (!finding->sample.misrounded && (judge->rule || lb_is_infinite(type, got)))
        return true;
    lb_beside it = lb_put_beside(judge, truth, index, got);
    long double unit = it.unit, outward = it.units - it.offset;
    long double signed_error = lb_is_negative(type, it.nearest) ? -outward : outward;
    long double error = fabsl(outward), size = fabsl(it.size + it.offset) * unit;
    long double radius = it.radius + LB_SLACK * (error + fabsl(it.offset));
    long double low = error - radius, high = error + radius, weight = unit / (size + LB_REL_FLOOR);
    long double least = lb_least_error(judge->out_type);
    finding->distance = (lb_distance){.radius = high, .unit = unit, .size = size};
    if (high * unit < least)
        return true;
    if (!judge->rough && !judge->band && radius > LB_SHARP * error &&
        blurs_a_mean(judge->tally, radius * unit, radius * weight))
        return false;
    finding->distance = (lb_distance){.ulps = lb_ulps_near(judge->band ? error : low),
                                      .below = signed_error < 0,
                                      .error = error,
                                      .abs = error * unit,
                                      .rel = error * weight,
                                      .radius = radius,
                                      .unit = unit,
                                      .size = size};
    if (judge->band)
        return !is_worth_settling(judge, finding, high);
    return judge->rough || (finding->distance.ulps == lb_ulps_near(high) &&
                            lb_settles(low * unit, high * unit,
                                       judge->tally->region[finding->place.region].max_abs) &&
                            lb_settles(low * weight, high * weight, judge->tally->max_vendor_rel));
}

bool lb_screen_and_measure(const lb_judge *judge, lb_answer *answer, lb_finding *finding) {
    const lb_sample *sample = &finding->sample;
    lb_complex_truth z;
    if (judge->exact || !lb_screen_complex(judge->oracle, sample->in, &z))
        return false;
    double got[2], radius = 0;
    long double apart[2];
    lb_parts_to_doubles(judge->out_type, sample->got, got);
    for (int part = 0; part < 2; part++) {
        double steps = got[part] - z.value[part];
        if (!isfinite(steps) || (steps == 0 && sample->got.part[part] != z.want.part[part]))
            return false;
        apart[part] = steps - z.excess[part];
        radius += z.radius[part] + LB_SLACK * fabs(steps);
    }
    long double lead = fabsl(apart[1]) - fabsl(apart[0]), largest = fabsl(apart[lead > 0]);
    long double abs = sqrtl(apart[0] * apart[0] + apart[1] * apart[1]);
    long double real = z.value[0] + z.excess[0], imaginary = z.value[1] + z.excess[1];
    long double size = sqrtl(real * real + imaginary * imaginary),
                weight = 1 / (size + LB_REL_FLOOR), doubt = radius + LB_SLACK * abs;
    lb_distance it = {.ulps = lb_ulps_near((largest - doubt) / z.unit),
                      .below = apart[lead > 0] < 0,
                      .error = largest / z.unit,
                      .abs = abs,
                      .rel = abs * weight,
                      .radius = doubt / z.unit,
                      .unit = z.unit,
                      .size = size};
    if ((largest != 0 && largest < 0x1p-400) || radius > LB_SHARP * largest ||
        (fabsl(lead) < radius && (apart[0] < 0) != (apart[1] < 0)) ||
        it.ulps != lb_ulps_near(it.error + it.radius) ||
        !lb_settles(abs - doubt, abs + doubt,
                    judge->tally->region[finding->place.region].max_abs) ||
        !lb_settles((abs - doubt) * weight, (abs + doubt) * weight, judge->tally->max_vendor_rel))
        return false;
    finding->distance = it;
    *answer = (lb_answer){z.want, LB_PLAIN, .finite = true, .tiny = {z.tiny[0], z.tiny[1]},
                          .exact = z.excess[0] == 0};
    return true;
}

bool lb_measure(const lb_judge *judge, const lb_truth *truth, size_t index, lb_finding *finding,
                lb_error *error) {
    const lb_sample *sample = &finding->sample;
    if (!sample->misrounded && (judge->rule || (truth && truth->mark[index] == LB_SIDELESS)))
        return true;
    if (lb_part_count(judge->out_type) == 2 && finding->distance.unit)
        return true;
    bool may_be_fine = judge->band && !sample->misrounded;
    if (may_be_fine && truth && fabs(truth->offset[index]) < LB_FINE &&
        truth->radius[index] < LB_FINE)
        return true;
    if (truth && !judge->exact && measure_screened(judge, truth, index, finding))
        return true;
    lb_answer again;
    lb_distance exact;
    if (truth && judge->rule)
        lb_oracle_assume(judge->oracle, sample->want);
    if ((truth && !judge->rule && !lb_oracle_ask(judge->oracle, sample->in, &again, error)) ||
        !lb_oracle_measure(judge->oracle, sample->got, &exact, error))
        return judge->band && truth && !judge->exact; /* only a last digit stays in doubt */
    finding->distance = may_be_fine && exact.error < LB_FINE ? (lb_distance){0} : exact;
    return true;
}

bool lb_sharpen_answer(const lb_judge *judge, const lb_truth *truth, size_t index,
                       const lb_value *in, lb_answer *answer, lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    answer->exact |= judge->rule;
    if (!truth || judge->rule)
        return true;
    lb_side side = lb_side_at(type, lb_load_bits(lb_nearest_in(judge, truth), type->size, index),
                              truth->offset[index], truth->radius[index]);
    answer->exact = side == LB_EXACTLY;
    return side != LB_SIDE_UNKNOWN || lb_oracle_ask(judge->oracle, in, answer, error);
}
