#include "engine/judge/slopes.h"

#include <math.h>

#include "ref/exact/kinks.h"

bool lb_is_void(const lb_judge *judge, const void *const *in, uint64_t want, bool *is_void,
                lb_error *error) {
    lb_reading holds = {0, 0};
    bool ok = !judge->derived || !lb_is_nan(&lb_types[judge->out_type], want) ||
              lb_gauge_inputs(judge->voids, in, 1, &holds, error);
    *is_void = ok && holds.low == 1;
    return ok;
}

enum { NUMBER, NOT_A_NUMBER, IN_DOUBT };

LB_VECTORIZED(void, sort, (type, truth, first, count, kind), const lb_type_info *type,
              const lb_truth *truth, size_t first, size_t count, uint8_t *restrict kind) {
    LB_BY_WIDTH(type->size, element, {
        const element *want = (const element *)truth->want + first;
        const element size = (element)~type->sign, infinity = (element)type->infinity;
        const uint8_t *mark = truth->mark + first;
        for (size_t i = 0; i < count; i++) {
            uint8_t is_nan = (element)(want[i] & size) > infinity;
            kind[i] = mark[i] == LB_IN_DOUBT ? IN_DOUBT : is_nan;
        }
    });
}

bool lb_cut_at_voids(const lb_judge *judge, const lb_truth *truth, size_t first, lb_block *part,
                     bool *is_void, lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint8_t kind[LB_BLOCK];
    if (!judge->derived || !truth || type->kind != LB_FLOAT || lb_is_small(type) || !part->count)
        return true;
    sort(type, truth, first, part->count, kind);
    for (int other = NUMBER; other <= IN_DOUBT; other++) {
        const uint8_t *end = other == *kind ? NULL : memchr(kind, other, part->count);
        part->count = end ? (size_t)(end - kind) : part->count;
    }
    for (lb_reading holds; *kind == NOT_A_NUMBER; part->count /= 2) {
        if (!lb_gauge_inputs(judge->voids, part->in, part->count, &holds, error))
            return false;
        *is_void = holds.low == 1;
        if (holds.low == holds.high)
            break;
    }
    return true;
}

/* Whether the result is what an infinite factor makes of a derivative that underflows: NaN, or 0 in
 * a kernel that selects. To learn that, the oracle is asked with 1 for each such factor. */
static bool is_lost_infinity(const lb_judge *judge, const lb_sample *sample, bool *is_lost,
                             lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint64_t got = sample->got.part[0];
    lb_value in[LB_MAX_INPUTS];
    lb_answer answer;
    bool has_factor = *is_lost = false;
    if (!lb_is_infinite(type, sample->want.part[0]) ||
        !(lb_is_nan(type, got) || lb_is_zero(type, got)))
        return true;
    for (int i = 0; i < judge->inputs; i++) {
        const lb_type_info *its = &lb_types[judge->in_type[i]];
        bool is_factor = !(judge->derived >> i & 1) && lb_is_infinite(its, sample->in[i].part[0]);
        in[i] = is_factor ? lb_real(lb_nearest_float(its, 1)) : sample->in[i];
        has_factor |= is_factor;
    }
    if (!has_factor)
        return true;
    if (!lb_oracle_ask(judge->oracle, in, &answer, error))
        return false;
    bool flushes = judge->budget->clauses & LB_FLUSH_OUTPUTS;
    *is_lost = lb_is_zero(type, answer.want.part[0]) ? !answer.exact : flushes && answer.tiny[0];
    return *is_lost || lb_oracle_ask(judge->oracle, sample->in, &answer, error);
}

bool lb_settle_slope(const lb_judge *judge, lb_answer *answer, lb_finding *finding, bool *settled,
                     lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    lb_sample *sample = &finding->sample;
    lb_value stored[LB_MAX_INPUTS];
    const void *in[LB_MAX_INPUTS];
    lb_kink kink = {0};
    LB_POINT_AT(in, stored);
    for (int i = 0; i < judge->inputs; i++)
        lb_store(judge->in_type[i], &stored[i], 0, sample->in[i]);
    sample->want = answer->want;
    if (!lb_is_void(judge, in, answer->want.part[0], settled, error) ||
        (answer->leans &&
         !lb_oracle_find_kink(judge->oracle, sample->in, judge->derived, &kink, error)))
        return false;
    finding->free = *settled = *settled || kink.has_nan;
    if (!*settled && !is_lost_infinity(judge, sample, settled, error))
        return false;
    if ((finding->allowed = *settled) || !answer->leans)
        return true;
    long double got = lb_to_real(type, sample->got.part[0]), low = lb_to_real(type, kink.want[0]),
                high = lb_to_real(type, kink.want[1]);
    if ((*settled = low < high && low <= got && got <= high)) {
        sample->want = answer->want = sample->got;
        finding->measured = lb_is_finite(type, sample->got.part[0]);
        if ((finding->by_method = judge->budget->by_method))
            finding->method = lb_method_assess(judge->budget, judge->out_type, sample->got,
                                               sample->got, finding->measured ? 0 : NAN);
        return true;
    }
    lb_oracle_lean(judge->oracle, got < low ? kink.lefts[0] : got > high ? kink.lefts[1] : 0);
    return lb_oracle_ask(judge->oracle, sample->in, answer, error);
}
