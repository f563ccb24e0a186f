#include "engine/judge/flags.h"

#include "engine/judge/distance.h"
#include "engine/kernels/leftovers.h"

typedef struct {
    unsigned needed, free; /* any other must not be raised */
} duty;

typedef struct {
    bool nan, signalling, infinite, zero;
} input_kinds;

static input_kinds kinds_of(const lb_judge *judge, const lb_value *in) {
    input_kinds has = {false};
    for (int i = 0; i < judge->inputs; i++) {
        const lb_type_info *type = &lb_types[judge->in_type[i]];
        uint64_t bits = in[i].part[0];
        has.nan |= lb_is_nan(type, bits);
        has.signalling |= lb_is_signalling(type, bits);
        has.infinite |= lb_is_infinite(type, bits);
        has.zero |= lb_is_zero(type, bits);
    }
    return has;
}

/* Annex F leaves open: signalling NaNs, fma(0, infinity, NaN), pow(0, -infinity), whether a result
 * is tiny before or after rounding, and whether an exact one underflows. A result that is over a
 * threshold from `want` may have the flags of either side. */
static duty duty_of(const lb_judge *judge, const lb_answer *answer, const lb_sample *sample) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint64_t got = lb_magnitude(type, sample->got.part[0]),
             want = lb_magnitude(type, answer->want.part[0]), normal = lb_least_normal(type);
    input_kinds has = kinds_of(judge, sample->in);
    duty it = {0};
    if (want > type->infinity && !has.nan)
        it.needed |= LB_INVALID_FLAG;
    if (want == type->infinity && !answer->overflows && !has.infinite && !has.nan)
        it.needed |= LB_DIVIDE_FLAG;
    if (answer->overflows)
        *(got == want ? &it.needed : &it.free) |= LB_OVERFLOW_FLAG;
    if (answer->finite && want < normal && got < normal && !answer->exact)
        it.needed |= LB_UNDERFLOW_FLAG;
    if (has.signalling || (has.nan && has.infinite && has.zero))
        it.free |= LB_INVALID_FLAG;
    if (want == type->infinity && has.infinite && has.zero)
        it.free |= LB_DIVIDE_FLAG;
    if (answer->finite && got == type->infinity && got != want)
        it.free |= LB_OVERFLOW_FLAG;
    if (judge->budget->clauses & LB_SPURIOUS_UNDERFLOW ||
        (answer->finite && (answer->tiny[0] || got < normal) && (want || got || !answer->exact)))
        it.free |= LB_UNDERFLOW_FLAG;
    return it;
}

static bool has_wrong_flags(const lb_judge *judge, const lb_answer *answer, unsigned raised,
                            lb_sample *sample) {
    duty it = duty_of(judge, answer, sample);
    sample->missing = (uint8_t)(it.needed & ~raised);
    sample->spurious = (uint8_t)(raised & ~(it.needed | it.free));
    return sample->missing | sample->spurious;
}

/* Up to the least normal, underflow depends on the exact value's side of `want`. If that is not
 * known, the flags must be right on both of the sides that differ, or wrong on both. */
bool lb_judge_flags(const lb_judge *judge, const lb_truth *truth, size_t index,
                    const lb_answer *answer, unsigned raised, lb_sample *sample, lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint64_t want = lb_magnitude(type, answer->want.part[0]), normal = lb_least_normal(type);
    lb_answer inside = *answer;
    if (want <= normal && !lb_sharpen_answer(judge, truth, index, sample->in, &inside, error))
        return false;
    if (want > normal || !inside.sideless)
        return has_wrong_flags(judge, &inside, raised, sample), true;
    lb_answer exactly = inside;
    inside.tiny[0] = exactly.exact = true;
    exactly.tiny[0] = want < normal;
    return has_wrong_flags(judge, &inside, raised, sample) ==
               has_wrong_flags(judge, &exactly, raised, sample) ||
           lb_oracle_undecided(judge->oracle, error);
}

bool lb_block_has_flag_fault(const lb_judge *judge, const lb_block *block, bool *has,
                             lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    *has = false;
    for (size_t i = 0; i < block->count && !*has; i++) {
        uint64_t want = lb_load_bits(block->truth->want, type->size, i) & ~type->sign;
        if (!block->raised[i] && want >= lb_least_normal(type) && want < type->largest)
            continue;
        lb_sample sample = {.got = lb_real(lb_load_bits(block->got, type->size, i))};
        lb_answer answer = lb_answer_in(judge, block->truth, i);
        for (int k = 0; k < judge->inputs; k++)
            sample.in[k] = lb_real(lb_load_bits(block->in[k], lb_types[judge->in_type[k]].size, i));
        if (!lb_judge_flags(judge, block->truth, i, &answer, block->raised[i], &sample, error))
            return false;
        *has = sample.missing | sample.spurious;
    }
    return true;
}

void lb_describe_flags(const lb_sample *sample, char *text, size_t size) {
    const char *gap = "";
    for (int flag = 0; lb_flag_names[flag]; flag++) {
        if (!((sample->missing | sample->spurious) >> flag & 1))
            continue;
        lb_append(text, size, "%sthe %s flag is %s", gap, lb_flag_names[flag],
                  sample->missing >> flag & 1 ? "missing" : "spurious");
        gap = " and ";
    }
}
