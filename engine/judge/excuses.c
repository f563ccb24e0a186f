#include "engine/judge/excuses.h"

#include <math.h>

#include "engine/judge/distance.h"
#include "ref/screens/small_screen.h"

static bool has(const lb_judge *judge, lb_contract clauses) {
    return judge->budget->clauses & clauses;
}

static bool may_stand_for_overflow(const lb_judge *judge, bool overflows, bool marked,
                                   uint64_t given, uint64_t want) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    return (overflows && has(judge, LB_OVERFLOW_LARGEST) &&
            given == lb_signed_like(type, type->largest, want)) ||
           (marked && has(judge, LB_RANGE_CLAUSES) &&
            lb_is_same(type, given, lb_signed_like(type, type->infinity, want)));
}

/* An answer has one mark, so each part of a complex cast is rounded here. */
static bool part_overflows(const lb_judge *judge, const lb_sample *sample, int part) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    if (type->size == sizeof(double) || lb_saturates(judge->params))
        return false;
    double x;
    lb_array_to_doubles(lb_types[judge->in_type[0]].part, &sample->in[0].part[part], 1, &x);
    return isfinite(x) && fabs(lb_round_to_precision(type, x, judge->params->mode)) >
                              lb_size_of(type, type->largest);
}

static bool is_overflow_excused(const lb_judge *judge, const lb_answer *answer,
                                const lb_sample *sample) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    const uint64_t *given = sample->got.part, *want = answer->want.part;
    bool marked = answer->mark == LB_OUT_OF_RANGE;
    if (type->kind == LB_INTEGER)
        return false;
    if (lb_part_count(judge->out_type) == 1)
        return may_stand_for_overflow(judge, judge->rule ? marked : answer->overflows, marked,
                                      *given, *want);
    bool excused = judge->rule;
    for (int part = 0; excused && part < 2; part++)
        excused = lb_is_same(type, given[part], want[part]) ||
                  (part_overflows(judge, sample, part) &&
                   (has(judge, LB_ANY_OVERFLOW) ||
                    may_stand_for_overflow(judge, true, true, given[part], want[part])));
    return excused;
}

static bool is_zero_excused(const lb_judge *judge, const lb_answer *answer, lb_value got) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    bool excused = type->kind == LB_FLOAT && !answer->by_class;
    bool any_sign = has(judge, LB_ANY_ZERO_SIGN) || lb_ignores_zero_sign(judge);
    for (int part = 0; part < lb_part_count(judge->out_type); part++) {
        uint64_t given = got.part[part], want = answer->want.part[part];
        bool zero = lb_is_zero(type, given) && (any_sign || given == lb_signed_like(type, 0, want));
        bool may_be_zero =
            lb_is_zero(type, want) || (has(judge, LB_FLUSH_OUTPUTS) && answer->tiny[part]);
        excused &= lb_is_same(type, given, want) || (zero && may_be_zero);
    }
    return excused;
}

/* Whether any result would do. */
static bool is_free(const lb_judge *judge, const lb_answer *answer, const lb_sample *sample) {
    const lb_type_info *type = lb_part_of(judge->out_type);
    bool marked = answer->mark == LB_OUT_OF_RANGE;
    bool finite = lb_is_finite(type, answer->want.part[0]) || answer->overflows || marked;
    for (int i = 0; i < judge->inputs; i++)
        finite &= lb_is_finite(lb_part_of(judge->in_type[i]), sample->in[i].part[0]);
    return (!finite && has(judge, LB_ANY_NONFINITE)) ||
           (type->kind == LB_INTEGER
                ? marked && has(judge, LB_RANGE_CLAUSES)
                : lb_part_count(judge->out_type) == 1 &&
                      (judge->rule ? marked : answer->overflows) && has(judge, LB_ANY_OVERFLOW));
}

static bool is_nan_excused(const lb_judge *judge, const lb_sample *sample) {
    bool signals = false, at_limit = false;
    for (int i = 0; i < judge->inputs; i++) {
        signals |= lb_is_signalling(&lb_types[judge->in_type[i]], sample->in[i].part[0]);
        at_limit |= (judge->derived | 1) >> i & 1 &&
                    lb_is_infinite(lb_part_of(judge->in_type[i]), sample->in[i].part[0]);
    }
    return lb_is_nan(lb_part_of(judge->out_type), sample->got.part[0]) &&
           ((signals && judge->excuses_signal) || (has(judge, LB_LIMIT_NAN) && at_limit));
}

/* A half may go to either whole number beside it. */
static bool is_half_excused(const lb_judge *judge, const lb_sample *sample) {
    long double x = lb_to_real(&lb_types[judge->in_type[0]], sample->in[0].part[0]),
                given = lb_to_real(&lb_types[judge->out_type], sample->got.part[0]);
    return given == rintl(given) && fabsl(x - given) == 0.5 && !signbit(x) == !signbit(given);
}

static bool is_either_subnormal(const lb_judge *judge, const lb_sample *sample) {
    bool both = true, either = false;
    for (int i = 0; i < judge->inputs; i++) {
        both &= lb_is_subnormal(&lb_types[judge->in_type[i]], sample->in[i].part[0]);
        either |= judge->in_type[i] == judge->out_type && lb_same_bits(sample->in[i], sample->got);
    }
    return both && either;
}

/* A cast's choices are about its input, and another op's about its exact value. */
static bool find_choices(const lb_judge *judge, lb_finding *finding, lb_error *error) {
    const lb_sample *sample = &finding->sample;
    double x;
    if (judge->rule)
        lb_array_to_doubles(lb_types[judge->in_type[0]].part, sample->in, 1, &x);
    else if (!lb_oracle_estimate(judge->oracle, sample->in, &x, error))
        return false;
    lb_params params = *judge->params;
    params.mode = judge->rule ? params.mode : params.rounding;
    unsigned choices = (unsigned)(judge->budget->clauses >> LB_FIRST_CHOICE);
    finding->excused_by = (lb_contract)lb_choices_giving(choices, &params, x, sample->got.part[0])
                          << LB_FIRST_CHOICE;
    finding->allowed = finding->excused_by;
    return true;
}

bool lb_excuse(const lb_judge *judge, const lb_truth *truth, size_t index, const lb_answer *answer,
               lb_finding *finding, lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_sample *sample = &finding->sample;
    finding->free = is_free(judge, answer, sample);
    finding->allowed = finding->free || is_overflow_excused(judge, answer, sample) ||
                       is_zero_excused(judge, answer, sample->got) ||
                       is_nan_excused(judge, sample) ||
                       (has(judge, LB_EITHER_HALF) && is_half_excused(judge, sample)) ||
                       (has(judge, LB_EITHER_SUBNORMAL) && is_either_subnormal(judge, sample));
    if (finding->allowed)
        return true;
    if (has(judge, LB_ANY_FLUSHED_SIGN) && has(judge, LB_FLUSH_OUTPUTS) && type->kind == LB_FLOAT &&
        answer->tiny[0] && lb_is_zero(type, sample->got.part[0])) {
        lb_answer sharp = *answer;
        if (!lb_sharpen_answer(judge, truth, index, sample->in, &sharp, error))
            return false;
        finding->allowed = !sharp.exact || !lb_is_zero(type, answer->want.part[0]);
    }
    return finding->allowed || !(judge->budget->clauses >> LB_FIRST_CHOICE) || !lb_is_small(type) ||
           find_choices(judge, finding, error);
}
