#include "engine/bulk/block.h"

#include "engine/bulk/aside.h"
#include "engine/bulk/failing.h"
#include "engine/bulk/histogram.h"
#include "engine/bulk/limits.h"
#include "engine/bulk/records.h"
#include "engine/bulk/review.h"
#include "engine/judge/doubt.h"
#include "engine/judge/flags.h"
#include "engine/judge/review.h"
#include "engine/judge/slopes.h"

static bool has_input(const lb_judge *judge, const lb_block *block, unsigned classes) {
    for (int k = 0; k < judge->inputs; k++)
        if (lb_has_class(judge->in_type[k], block->in[k], block->count, classes, NULL))
            return true;
    return false;
}

static bool count_one(const lb_judge *judge, const lb_block *block, size_t index, lb_error *error) {
    lb_finding finding;
    if (!lb_judge_assess(judge, block, index, &finding, error))
        return false;
    size_t stretch = lb_judge_stretch(judge, finding.sample.in[0]);
    lb_review(judge, &finding, lb_kind_of_finding(judge, block, index, &finding), stretch, 1);
    lb_judge_add(judge, &finding, stretch, 1);
    return true;
}

static bool count_singly(const lb_judge *judge, const lb_block *block, lb_error *error) {
    for (size_t i = 0; i < block->count; i++)
        if (!(block->truth && block->truth->mark[i] == LB_REFUSED) &&
            !count_one(judge, block, i, error))
            return false;
    return true;
}

LB_VECTORIZED(size_t, count_zero_signs, (type, block, state, marks), const lb_type_info *type,
              const lb_block *block, const uint8_t *restrict state, uint8_t *restrict marks) {
    uint16_t found = 0;
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (const void *)block->truth->want;
        const element size = (element)lb_size_bits(type);
        for (size_t i = 0, count = block->count; i < count; i++)
            found += marks[i] = (state[i] == LB_SPECIAL) & !(element)((got[i] | want[i]) & size);
    });
    return found;
}

LB_VECTORIZED(void, grade, (state, fails, count, steps), const uint8_t *restrict state,
              const uint8_t *restrict fails, size_t count, uint8_t *restrict steps) {
    for (size_t i = 0; i < count; i++) {
        int step = state[i] == LB_SPECIAL ? LB_HEAT_SPECIAL : steps[i] + 1;
        steps[i] = (uint8_t)(state[i] > LB_SPECIAL ? 0 : step | (fails[i] ? LB_HEAT_FAILS : 0));
    }
}

/* Adds the specials to the marks of the failures, and counts them all. */
static void mark_failures(const lb_judge *judge, const lb_block *block, const uint8_t *state,
                          lb_counts *counts, uint8_t *fails) {
    uint64_t weighed = counts->over + counts->missed;
    if (!weighed && (counts->special || judge->keeps_heat))
        memset(fails, 0, block->count);
    uint16_t failed = 0;
    for (size_t i = 0, count = weighed + counts->special ? block->count : 0; i < count; i++)
        failed += (fails[i] |= state[i] == LB_SPECIAL) != 0;
    counts->failed = failed;
}

/* Whether the block's failures can be counted without judge.c. */
static bool are_plain(const lb_judge *judge, const lb_block *block, const lb_counts *counts,
                      const uint8_t *fails) {
    return !counts->failed ||
           (!(counts->over + counts->missed && judge->tally->failures.count < LB_LISTED) &&
            !lb_has_class(judge->out_type, block->truth->want, block->count, judge->shortcuts.wants,
                          fails));
}

static void set_zero_signs_apart(const lb_judge *judge, const lb_block *block, const uint8_t *state,
                                 uint8_t *grades) {
    uint8_t marks[LB_BLOCK] = {0};
    count_zero_signs(&lb_types[judge->out_type], block, state, marks);
    for (size_t i = 0; i < block->count; i++) {
        if (marks[i])
            lb_heat_add_zero_sign(&judge->tally->heat, judge->in_type, block->in, i);
        grades[i] = marks[i] ? 0 : grades[i];
    }
}

/* Counts the results, and notes where the failures and the errors lie. `steps` are the histogram's.
 */
static void add(const lb_judge *judge, const lb_block *block, const uint8_t *state,
                const lb_counts *counts, const uint8_t *fails, uint8_t *steps) {
    lb_tally_count(judge->tally, block->place->region, counts);
    for (size_t i = 0; counts->failed && judge->failing && i < block->count; i++)
        judge->failing[(block->position + i) % LB_BLOCK] = fails[i];
    if (judge->keeps_heat) {
        grade(state, fails, block->count, steps);
        if (counts->zero_sign)
            set_zero_signs_apart(judge, block, state, steps);
        lb_heat_add(&judge->tally->heat, judge->in_type, block->in, steps, block->count);
    }
}

/* Sets `singly`, and leaves the tally alone, if the loops cannot take the block after all. `aside`
 * is null, or else the block is its rest. */
static bool judge_in_loops(const lb_judge *judge, const lb_block *block, const lb_aside *aside,
                           lb_errors *errors, bool *singly, lb_error *error) {
    lb_tally *tally = judge->tally;
    lb_census found;
    bool masked = lb_take_census(judge, block, errors->state, &found);
    if (!masked)
        memset(errors->state, found.count[LB_UNMEASURED] ? LB_UNMEASURED : LB_RIGHT, block->count);
    if (aside)
        lb_count_aside(judge, aside, errors->state, &found);
    masked |= aside != NULL;
    errors->is_rough = aside;
    errors->wrong = found.count[LB_WRONG];
    errors->measured = found.count[LB_RIGHT] + errors->wrong + found.count[LB_OVERFLOWED];
    lb_counts counts = {block->count - found.count[LB_IGNORED],
                        .allowed = found.count[LB_ALLOWED] + found.count[LB_FREE],
                        .free = found.count[LB_FREE],
                        .misrounded = errors->wrong + found.count[LB_SPECIAL],
                        .special = found.count[LB_SPECIAL],
                        .measured = errors->measured,
                        .max_steps = found.max_steps};
    uint8_t fails[LB_BLOCK], steps[LB_BLOCK], marks[LB_BLOCK];
    if (counts.special)
        counts.zero_sign =
            count_zero_signs(&lb_types[judge->out_type], block, errors->state, marks);
    unsigned may_excuse = (judge->excuses_signal ? LB_SIGNALLING_NAN : 0) |
                          (judge->derived && judge->inputs > 1 ? LB_INFINITE : 0);
    *singly = (counts.zero_sign && lb_lists_special(tally, true)) ||
              (counts.special > counts.zero_sign && lb_lists_special(tally, false)) ||
              (counts.special && may_excuse && has_input(judge, block, may_excuse)) ||
              (counts.misrounded &&
               (!judge->shortcuts.for_blocks || has_input(judge, block, judge->shortcuts.inputs)));
    if (*singly)
        return true;

    lb_stretch *stretch = NULL;
    if (errors->measured && (judge->rule || block->truth->flat) && !errors->wrong &&
        tally->region[block->place->region].has_worst)
        stretch = lb_common_stretch(judge, block);
    bool has_errors = errors->measured && !(stretch && stretch->has_worst);
    if (has_errors && !lb_measure_errors(judge, block, masked, errors))
        return *singly = true;
    if (has_errors && !lb_find_failures(judge, block, errors, &counts, fails, error))
        return false;
    mark_failures(judge, block, errors->state, &counts, fails);
    bool has_steps = judge->keeps_heat || (judge->keeps_ranges && counts.failed);
    if (!are_plain(judge, block, &counts, fails) ||
        (has_errors && !lb_add_to_histogram(errors, tally->histogram, has_steps ? steps : NULL)))
        return *singly = true;
    if (!lb_review_block(judge, block, errors, has_errors, &counts, fails, error))
        return false;
    tally->method.pairs += found.count[LB_RIGHT];
    memset(steps, 0, has_steps && !has_errors ? block->count : 0);
    if (has_steps && counts.failed &&
        !lb_add_block_to_ranges(judge, block, errors, has_errors, fails, steps, error))
        return false;
    add(judge, block, errors->state, &counts, fails, steps);
    if (!has_errors) {
        tally->histogram[LB_ZERO_BIN] += errors->measured;
        if (stretch)
            stretch->count += errors->measured;
        return true;
    }
    tally->errors.pending += errors->sum;
    tally->rels.pending += errors->rels;
    tally->squares.pending += errors->squares;
    return lb_keep_records(judge, block, errors, error);
}

/* For a block in one region. What was set aside comes last, since the loops let only a larger error
 * take a record. */
static bool judge_block(const lb_judge *judge, const lb_block *block, lb_error *error) {
    /* The loops know only IEEE 754's bits. */
    bool singly = judge->exact || !block->truth || lb_is_small(&lb_types[judge->out_type]) ||
                  !judge->shortcuts.for_right ||
                  (!block->fates && lb_block_has_doubt(judge, block)) ||
                  (lb_is_truth(&lb_types[judge->out_type]) &&
                   lb_array_range(LB_U8, block->got, block->count).most > 1);
    if (!singly && block->raised && !lb_block_has_flag_fault(judge, block, &singly, error))
        return false;
    lb_errors errors;
    lb_aside room, *aside = !singly && block->fates ? &room : NULL;
    if (aside)
        lb_set_aside(judge, block, aside);
    if (!singly &&
        !judge_in_loops(judge, aside ? &aside->rest : block, aside, &errors, &singly, error))
        return false;
    if (singly)
        return count_singly(judge, block, error);
    for (size_t k = 0; aside && k < aside->count; k++)
        if (errors.state[aside->index[k]] == LB_IGNORED &&
            !count_one(judge, block, aside->index[k], error))
            return false;
    return true;
}

/* The answers from `first` on, for a part that has its inputs. */
static const lb_truth *copy_truth(const lb_judge *judge, const lb_truth *truth, size_t first,
                                  const lb_block *part, lb_truth *out) {
    size_t size = lb_types[judge->out_type].size, count = part->count;
    memcpy(out->want, truth->want + first * size, count * size);
    memcpy(out->nearest, truth->nearest + first * size, judge->directed ? count * size : 0);
    memcpy(out->offset, truth->offset + first, count * sizeof *out->offset);
    memcpy(out->radius, truth->radius + first, count * sizeof *out->radius);
    memcpy(out->mark, truth->mark + first, count);
    out->range = lb_array_range(judge->in_type[0], part->in[0], count);
    out->flat = truth->flat;
    return out;
}

/* Cuts the block into parts that each lie in one region. */
bool lb_judge_block(const lb_judge *judge, const lb_block *block, lb_error *error) {
    enum { SHORT = 8 };
    lb_place place;
    lb_truth truth;
    lb_block part = {.place = &place};
    for (size_t first = 0; first < block->count; first += part.count) {
        part.position = block->position + first;
        part.count = block->count - first;
        part.got = (const char *)block->got + first * lb_types[judge->out_type].size;
        part.raised = block->raised ? block->raised + first : NULL;
        part.fates = block->fates ? block->fates + first : NULL;
        for (int i = 0; i < judge->inputs; i++)
            part.in[i] = (const char *)block->in[i] + first * lb_types[judge->in_type[i]].size;
        if (!lb_regions_locate(judge->regions, part.in, &part.count, &place, error) ||
            (!place.any && !lb_cut_at_voids(judge, block->truth, first, &part, &place.any, error)))
            return false;
        part.truth = !block->truth || part.count == block->count
                         ? block->truth
                         : copy_truth(judge, block->truth, first, &part, &truth);
        if (place.any && !(part.truth && memchr(part.truth->mark, LB_REFUSED, part.count)))
            lb_judge_add(judge, &(lb_finding){.allowed = true, .free = true, .place = place}, 0,
                         part.count);
        else if (!(place.any || (part.count < SHORT && part.count < block->count)
                       ? count_singly
                       : judge_block)(judge, &part, error))
            return false;
    }
    return true;
}
