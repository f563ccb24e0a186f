#include "engine/judge/judge.h"

#include <math.h>
#include <stdlib.h>

#include "engine/judge/bounds.h"
#include "engine/judge/distance.h"
#include "engine/judge/doubt.h"
#include "engine/judge/excuses.h"
#include "engine/judge/flags.h"
#include "engine/judge/slopes.h"
#include "engine/judge/suspects.h"
#include "engine/tally/slices.h"
#include "ref/exact/kinks.h"
#include "ref/exact/record.h"
#include "ref/formulas/names.h"

bool lb_judge_start(lb_judge *judge, const lb_case *c, const lb_terms *terms, lb_oracle *oracle,
                    const lb_axis *axis, lb_tally *tally) {
    lb_params params = lb_judged_params(c->op, &c->params);
    bool real =
        lb_part_count(params.to) + lb_part_count(params.in[0]) == 2 && lb_op_is_elementwise(c->op);
    *judge = (lb_judge){.regions = lb_regions_new(terms, c->op, &c->params),
                        .directed = params.rounding,
                        .keeps_ranges = real && c->op->inputs == 1,
                        .keeps_heat = real && c->op->inputs == 2,
                        .params = &c->params,
                        .oracle = oracle,
                        .axis = axis,
                        .tally = tally,
                        .inputs = lb_op_is_over_tensors(c->op) ? 1 : c->op->inputs,
                        .out_type = params.to,
                        .rule = !lb_op_approximates(c->op, &c->params),
                        .excuses_signal =
                            lb_shown_inputs(c->op) > 1 && c->op == lb_op_named(c->op->name)};
    enum { SWEEP = 1 << 28 }; /* so many pairs would spend too long on the slices of y */
    judge->sliced =
        judge->keeps_ranges +
        judge->keeps_heat * (1 + (c->count < SWEEP && c->op->axis == LB_MAGNITUDE_AXIS));
    memcpy(judge->in_type, params.in, sizeof params.in);
    if (!lb_op_has_band(c->op) && (judge->derived = c->op->operand[LB_OUT + params.output].derived))
        judge->voids = lb_gauge_new(lb_void_derivative, true, &params);
    if (!judge->regions || (judge->derived && !judge->voids))
        return false;
    judge->budget = lb_regions_budget(judge->regions);
    judge->shortcuts = lb_shortcuts_for(judge->budget);
    return true;
}

void lb_judge_end(lb_judge *judge) {
    lb_regions_free(judge->regions);
    if (judge->band)
        lb_band_free(judge->band);
    lb_flushed_free(judge->flushed);
    lb_gauge_free(judge->voids);
    free(judge->reviewer);
}

typedef enum { ZERO, ORDINARY, INFINITE, NOT_A_NUMBER } complex_class;

static complex_class class_of(const lb_type_info *type, lb_value x) {
    if (lb_is_infinite(type, x.part[0]) || lb_is_infinite(type, x.part[1]))
        return INFINITE;
    if (lb_is_nan(type, x.part[0]) || lb_is_nan(type, x.part[1]))
        return NOT_A_NUMBER;
    return lb_is_zero(type, x.part[0]) && lb_is_zero(type, x.part[1]) ? ZERO : ORDINARY;
}

/* Sets everything in a finding but its distance and its consequences. */
static void compare(const lb_judge *judge, const lb_answer *answer, lb_finding *finding) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    lb_sample *sample = &finding->sample;
    int parts = lb_part_count(judge->out_type);
    bool has_other_fault = answer->by_class;
    sample->want = answer->want;
    if (answer->by_class) {
        complex_class got = class_of(type, sample->got);
        sample->special = sample->misrounded =
            got != class_of(type, answer->want) && !(answer->or_infinity && got == INFINITE);
    }
    for (int part = 0; part < parts && !answer->by_class; part++) {
        uint64_t given = sample->got.part[part], want = answer->want.part[part];
        bool zeros = type->kind == LB_FLOAT && lb_is_zero(type, given) && lb_is_zero(type, want);
        if (lb_is_same(type, given, want) || (zeros && lb_ignores_zero_sign(judge)))
            continue;
        sample->misrounded = true;
        has_other_fault |= !zeros;
        sample->special |= zeros || lb_is_nan(type, given) || answer->beyond[part] ||
                           !answer->finite || given > type->all_ones || lb_is_unheld(judge, sample);
        uint64_t steps = lb_steps_between(type, given, want);
        finding->steps = steps > finding->steps ? steps : finding->steps;
    }
    sample->zero_sign = sample->special && !has_other_fault;
    finding->measured = answer->finite && !sample->special;
}

/* Allows a result if another would keep a bound on its distance from the exact value. */
static bool would_keep(const lb_judge *judge, const lb_truth *truth, size_t index,
                       const lb_value *in, lb_finding *finding, uint64_t magnitude,
                       lb_error *error) {
    lb_finding other = *finding;
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_region *region = &judge->budget->region[other.place.region];
    uint64_t want = other.sample.want.part[0];
    if (!region->count || !region->bound->size) /* `rounds` alone does not reach so far */
        return true;
    other.sample.got = lb_real(lb_signed_like(type, magnitude, want));
    other.sample.misrounded = true;
    other.steps = lb_steps_between(type, other.sample.got.part[0], want);
    bool ok = (truth || lb_oracle_ask(judge->oracle, other.sample.in, &(lb_answer){0}, error)) &&
              lb_measure(judge, truth, index, &other, error) &&
              lb_hold_to_bounds(judge, truth, index, in, &other, error);
    finding->allowed = !other.over;
    finding->leans = other.distance.ulps;
    return ok;
}

/* The clauses that reach as far as the bounds do, in the binades at the ends of the range. */
static bool excuse_near_ends(const lb_judge *judge, const lb_truth *truth, size_t index,
                             const lb_value *in, const lb_answer *answer, lb_finding *finding,
                             lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_contract clauses = judge->budget->clauses;
    uint64_t got = finding->sample.got.part[0], want = answer->want.part[0];
    unsigned its_class = lb_class_of(type, want);
    bool same_sign = lb_same_sign(type, got, want), ok = true;
    lb_contract clause = 0;
    if (its_class == LB_LEAST_BINADE && lb_is_zero(type, got) &&
        (same_sign || clauses & (LB_ANY_ZERO_SIGN | LB_ANY_FLUSHED_SIGN)) &&
        (clause = clauses & LB_NEAR_SUBNORMAL))
        ok = would_keep(judge, truth, index, in, finding, lb_least_normal(type) - 1, error);
    else if (its_class == LB_TOP_BINADE && answer->finite &&
             (clauses & LB_ANY_OVERFLOW || (same_sign && lb_is_infinite(type, got))) &&
             (clause = clauses & LB_NEAR_LARGEST))
        ok = would_keep(judge, truth, index, in, finding, type->largest, error);
    else if (answer->overflows && answer->beyond[0] && same_sign && lb_is_finite(type, got) &&
             (clause = clauses & LB_PAST_LARGEST))
        ok = lb_is_near_overflow(judge, in, finding, &finding->allowed, error);
    finding->excused_by = finding->allowed ? clause : 0;
    finding->leans = finding->excused_by == LB_PAST_LARGEST ? LB_UNBOUNDED : finding->leans;
    finding->free = finding->excused_by == LB_NEAR_LARGEST && clauses & LB_ANY_OVERFLOW;
    return ok;
}

/* Whether the band is the terms, and holds the result. */
static bool keeps_band(const lb_judge *judge, const lb_finding *finding) {
    return judge->budget->by_band && finding->fate == LB_IN_BAND;
}

static bool find_against(const lb_judge *judge, const lb_truth *truth, size_t index,
                         const lb_value *in, const lb_answer *answer, lb_finding *finding,
                         lb_error *error) {
    const lb_budget *budget = judge->budget;
    lb_sample *sample = &finding->sample;
    compare(judge, answer, finding);
    if (judge->band)
        sample->in[0] = sample->want;
    if (keeps_band(judge, finding) && sample->misrounded &&
        (sample->special || !lb_is_finite(&lb_types[judge->out_type], sample->got.part[0]))) {
        finding->measured = false;
        return finding->allowed = true;
    }
    if (finding->measured && !lb_measure(judge, truth, index, finding, error))
        return false;
    sample->error = finding->distance.ulps;
    if ((finding->by_method = budget->by_method))
        finding->method = lb_method_assess(budget, judge->out_type, sample->got, sample->want,
                                           finding->measured ? (double)finding->distance.abs : NAN);
    return !sample->misrounded ||
           (lb_excuse(judge, truth, index, answer, finding, error) &&
            (finding->allowed || sample->special ||
             lb_hold_to_bounds(judge, truth, index, in, finding, error)) &&
            (!lb_finding_fails(finding) || lb_part_count(judge->out_type) == 2 ||
             excuse_near_ends(judge, truth, index, in, answer, finding, error)));
}

/* The exact value is on one of three sides of `want`, so a result that fares alike on all is
 * decided. It gets the largest of its errors, which is then a bound that it is proved to keep. */
static bool find_on_every_side(const lb_judge *judge, const lb_value *in, lb_finding *finding,
                               lb_error *error) {
    const lb_finding blank = *finding;
    bool ok = true;
    for (lb_side side = LB_INSIDE; ok && side != LB_SIDE_UNKNOWN; side++) {
        lb_finding it = blank;
        lb_answer answer;
        lb_oracle_suppose(judge->oracle, side);
        ok = lb_oracle_ask(judge->oracle, it.sample.in, &answer, error) &&
             find_against(judge, NULL, 0, in, &answer, &it, error);
        if (ok && side != LB_INSIDE &&
            (lb_finding_fails(&it) != lb_finding_fails(finding) ||
             (lb_finding_fails(&it) && it.over != finding->over)))
            ok = lb_oracle_undecided(judge->oracle, error);
        if (side == LB_INSIDE ||
            (!it.allowed && (finding->allowed || it.sample.error > finding->sample.error)))
            *finding = it;
    }
    lb_oracle_suppose(judge->oracle, LB_SIDE_UNKNOWN);
    return ok;
}

/* `in` are the inputs that the kernel was given, which the sample may have flushed. `truth` becomes
 * null if the oracle had to answer. */
static bool find(const lb_judge *judge, const lb_truth **truth, size_t index, const lb_value *in,
                 lb_answer *answer, lb_finding *finding, lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint64_t got = finding->sample.got.part[0];
    if (*truth && lb_is_left_in_doubt(judge, *truth, index, got))
        *truth = NULL;
    if (*truth)
        *answer = lb_answer_in(judge, *truth, index);
    else if (!lb_screen_and_measure(judge, answer, finding) &&
             !lb_oracle_ask(judge->oracle, finding->sample.in, answer, error))
        return false;
    bool settled = false;
    bool ok = !judge->derived || lb_settle_slope(judge, answer, finding, &settled, error);
    if (answer->sideless && lb_is_zero(type, answer->want.part[0]) && lb_is_zero(type, got))
        answer->want.part[0] = got;
    if (ok && !settled)
        ok = answer->sideless && got != answer->want.part[0]
                 ? find_on_every_side(judge, in, finding, error)
                 : find_against(judge, *truth, index, in, answer, finding, error);
    lb_oracle_lean(judge->oracle, 0);
    return ok;
}

/* How many things a kernel may take a part of an input for: itself, the zero of its sign, and the
 * other zero. */
static unsigned readings_of(lb_contract clauses, const lb_type_info *type, uint64_t bits) {
    if (clauses & LB_FLUSH_INPUTS && lb_is_subnormal(type, bits))
        return clauses & (LB_ANY_FLUSHED_SIGN | LB_ANY_INPUT_ZERO_SIGN) ? 3 : 2;
    return clauses & LB_ANY_INPUT_ZERO_SIGN && type->kind == LB_FLOAT && lb_is_zero(type, bits) ? 3
                                                                                                : 1;
}

/* Tries each way of reading the inputs. A result that passes as it is counts as excused only if
 * zeros of the same sign explain it better. */
static bool excuse_by_inputs(const lb_judge *judge, lb_finding *finding, lb_error *error) {
    lb_truth one, *truth = judge->exact || judge->directed || lb_part_count(judge->out_type) == 2
                               ? NULL
                               : &one;
    for (unsigned choice = 1; !finding->allowed; choice++) {
        lb_finding other = {.sample = {.got = finding->sample.got}, .place = finding->place};
        unsigned rest = choice;
        bool flips = false;
        for (int k = 0; k < 2 * judge->inputs; k++) {
            const lb_type_info *type = lb_part_of(judge->in_type[k / 2]);
            uint64_t bits = finding->sample.in[k / 2].part[k % 2];
            unsigned readings = k % 2 < lb_part_count(judge->in_type[k / 2])
                                    ? readings_of(judge->budget->clauses, type, bits)
                                    : 1,
                     reading = rest % readings;
            other.sample.in[k / 2].part[k % 2] =
                reading ? lb_with_sign(type, lb_is_negative(type, bits) == (reading == 1), 0)
                        : bits;
            flips |= reading == 2;
            rest /= readings;
        }
        if (rest)
            break;
        if ((flips && !lb_finding_fails(finding)) ||
            memcmp(other.sample.in, finding->sample.in, sizeof other.sample.in) == 0)
            continue;
        if ((truth && !lb_oracle_recall(judge->oracle, other.sample.in, truth, error)) ||
            !find(judge, &(const lb_truth *){truth}, 0, finding->sample.in, &(lb_answer){0}, &other,
                  error))
            return false;
        finding->allowed = !lb_finding_fails(&other) &&
                           (lb_finding_fails(finding) || !other.sample.misrounded ||
                            other.allowed || other.sample.error < finding->sample.error);
        finding->free = finding->allowed && other.free;
        finding->leans = other.allowed             ? other.leans
                         : other.sample.special    ? LB_UNBOUNDED
                         : other.sample.misrounded ? other.sample.error
                                                   : 0;
    }
    return true;
}

/* The oracle is costly here, so it is not asked about a result that its fate decides. */
static bool assess_in_band(const lb_judge *judge, const lb_block *block, size_t index,
                           lb_finding *finding, lb_error *error) {
    lb_sample *sample = &finding->sample;
    finding->fate = block->fates[index];
    finding->allowed = lb_fate_allows(judge, finding->fate);
    finding->measured = finding->fate == LB_ALSO_RIGHT;
    if (finding->allowed || finding->measured) {
        sample->in[0] = sample->want = sample->got;
        return true;
    }
    lb_oracle_aim(judge->oracle, sample->position);
    if (!find(judge, &(const lb_truth *){block->truth}, index, sample->in, &(lb_answer){0}, finding,
              error)) {
        if (!judge->budget->by_band)
            return false;
        finding->measured = false;
        finding->allowed = finding->fate == LB_IN_BAND;
        sample->undecided = sample->special = sample->misrounded = !finding->allowed;
    }
    sample->fails = lb_finding_fails(finding);
    return true;
}

bool lb_judge_assess(const lb_judge *judge, const lb_block *block, size_t index,
                     lb_finding *finding, lb_error *error) {
    *finding = (lb_finding){.sample = {.position = block->position + index,
                                       .got = lb_load(judge->out_type, block->got, index)}};
    if (lb_is_truth(&lb_types[judge->out_type]))
        finding->sample.got = lb_real(finding->sample.got.part[0] != 0);
    lb_sample *sample = &finding->sample;
    const void *in[LB_MAX_INPUTS];
    LB_POINT_AT(in, sample->in);
    lb_answer answer;
    for (int i = 0; i < judge->inputs; i++)
        sample->in[i] = lb_load(judge->in_type[i], block->in[i], index);
    if (block->place)
        finding->place = *block->place;
    else if (!lb_regions_locate(judge->regions, in, &(size_t){1}, &finding->place, error))
        return false;
    if ((finding->allowed = finding->free = finding->place.any))
        return true;
    if (block->fates)
        return assess_in_band(judge, block, index, finding, error);
    const lb_truth *truth = block->truth;
    if (!find(judge, &truth, index, sample->in, &answer, finding, error) ||
        (sample->misrounded &&
         judge->budget->clauses & (LB_FLUSH_INPUTS | LB_ANY_INPUT_ZERO_SIGN) &&
         !excuse_by_inputs(judge, finding, error)) ||
        (block->raised && !finding->allowed &&
         !lb_judge_flags(judge, truth, index, &answer, block->raised[index], sample, error)))
        return false;
    finding->sample.fails = lb_finding_fails(finding);
    return true;
}

size_t lb_judge_stretch(const lb_judge *judge, lb_value first_input) {
    double x = lb_first_part(judge->in_type[0], first_input);
    return lb_axis_stretch(judge->axis, x);
}

static void record(const lb_judge *judge, lb_stretch *stretch, const lb_finding *finding) {
    lb_tally *tally = judge->tally;
    if (!stretch->review.excusable)
        lb_raise_peak(judge, &stretch->review.rest, finding);
    lb_region_tally *region = &tally->region[finding->place.region];
    if (finding->distance.abs > region->max_abs)
        region->max_abs = finding->distance.abs;
    if (finding->distance.rel > tally->max_vendor_rel)
        tally->max_vendor_rel = finding->distance.rel;
    if (finding->sample.error > 0)
        lb_list_offer(&tally->worst, lb_sample_outranks, &finding->sample);
    lb_offer_worst(&stretch->worst, &stretch->has_worst, &finding->sample);
    lb_offer_worst(&region->worst, &region->has_worst, &finding->sample);
}

bool lb_judge_rank(const lb_judge *judge, const lb_block *block, size_t index, lb_error *error) {
    lb_finding finding;
    if (!lb_judge_assess(judge, block, index, &finding, error))
        return false;
    size_t stretch = lb_judge_stretch(judge, finding.sample.in[0]);
    record(judge, lb_tally_stretch(judge->tally, stretch), &finding);
    return true;
}

static void add_to_ranges(const lb_judge *judge, const lb_finding *finding, uint64_t times) {
    const lb_sample *sample = &finding->sample;
    lb_ranges *ranges = &judge->tally->ranges;
    lb_failure it = {
        sample->position,    {sample->in[0].part[0], judge->inputs > 1 ? sample->in[1].part[0] : 0},
        sample->got.part[0], sample->want.part[0],
        sample->error,       sample->misrounded,
        sample->special};
    lb_finding value = *finding;
    value.sample.missing = value.sample.spurious = 0;
    uint8_t layer = lb_layer_of(
        lb_finding_fails(&value) ? lb_fault_of(&lb_types[judge->out_type], it.got, it.want)
                                 : LB_FLAG_FAULT,
        (uint8_t)(lb_bin_of(it.error, false) - LB_ZERO_BIN), it.got, it.want);
    for (uint64_t now; times; times -= now, it.position += now, it.in[0] += now) {
        uint64_t more =
            times == 1
                ? 0
                : lb_ranges_reach(ranges, &lb_types[judge->in_type[0]], layer, it.in[0]) - it.in[0];
        now = more < times ? more + 1 : times;
        lb_failures some = {judge->inputs,
                            judge->in_type,
                            layer,
                            {{it.in[0], it.in[0] + now - 1}, {it.in[1], it.in[1]}},
                            now};
        lb_offer_failure(lb_ranges_add(ranges, &some), &it);
    }
}

/* Notes where among the inputs the finding lies. */
static void map(const lb_judge *judge, const lb_finding *finding, uint64_t times) {
    const lb_sample *sample = &finding->sample;
    lb_tally *tally = judge->tally;
    if (judge->failing)
        judge->failing[sample->position % LB_BLOCK] = sample->fails;
    const void *in[] = {&sample->in[0], &sample->in[1]};
    if (judge->keeps_heat && sample->zero_sign) {
        lb_heat_add_zero_sign(&tally->heat, judge->in_type, in, 0);
    } else if (judge->keeps_heat) {
        size_t step =
            sample->special ? LB_HEAT_SPECIAL : lb_bin_of(sample->error, false) - LB_ZERO_BIN + 1;
        lb_heat_add(&tally->heat, judge->in_type, in,
                    &(uint8_t){(uint8_t)(step | (sample->fails ? LB_HEAT_FAILS : 0))}, 1);
    }
    if (sample->fails && (judge->keeps_ranges || judge->keeps_heat))
        add_to_ranges(judge, finding, times);
}

void lb_judge_add(const lb_judge *judge, const lb_finding *finding, size_t stretch_index,
                  uint64_t times) {
    lb_tally *tally = judge->tally;
    const lb_sample *sample = &finding->sample;
    if (finding->allowed) {
        lb_tally_count(tally, finding->place.region,
                       &(lb_counts){times, .allowed = times, .free = finding->free * times});
        return;
    }
    lb_tally_count(
        tally, finding->place.region,
        &(lb_counts){times, .misrounded = sample->misrounded * times,
                     .special = sample->special * times, .zero_sign = sample->zero_sign * times,
                     .measured = finding->measured * times, .over = finding->over * times,
                     .missed = finding->missed * times, .wrong_side = finding->wrong_side * times,
                     .failed = sample->fails * times,
                     .max_steps = finding->measured ? finding->steps : 0});
    map(judge, finding, times);
    if (sample->missing | sample->spurious && !tally->flagged++)
        tally->first_flagged = *sample;
    if (finding->by_method)
        lb_method_add(&tally->method, &finding->method, times);
    if (sample->special)
        lb_list_offer(sample->zero_sign ? &tally->zeros : &tally->specials, lb_sample_precedes,
                      sample);
    else if (sample->fails)
        lb_list_offer(&tally->failures, lb_sample_precedes, sample);
    if (!finding->measured)
        return;

    const lb_distance *distance = &finding->distance;
    tally->errors.pending += distance->error * times;
    tally->rels.pending += distance->rel * times;
    tally->squares.pending += distance->abs * distance->abs * times;
    tally->histogram[lb_bin_of(distance->ulps, distance->below)] += times;
    lb_stretch *stretch = lb_tally_stretch(tally, stretch_index);
    stretch->count += times;
    stretch->misrounded += sample->misrounded * times;
    stretch->errors.pending += distance->error * times;
    lb_raise_max_abs(stretch, (double)distance->abs);
    record(judge, stretch, finding);
    uint8_t grade = lb_slice_grade(sample->error);
    if (grade && judge->sliced)
        lb_grade_run(
            judge->axis, stretch,
            &(lb_graded_run){judge->in_type[0], sample->in[0].part[0], times, .grade = grade});
    if (grade && judge->sliced > 1) {
        double y = (double)lb_to_real(&lb_types[judge->in_type[1]], sample->in[1].part[0]);
        uint8_t *kept = lb_grade_at(judge->axis, tally, y, true);
        *kept = grade > *kept ? grade : *kept;
    }
}
