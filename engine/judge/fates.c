#include "engine/judge/fates.h"

#include <math.h>

#include "engine/judge/distance.h"
#include "engine/ops/rows.h"
#include "ref/tensors/shapes.h"

bool lb_judge_start_band(lb_judge *judge, lb_tensors *tensors) {
    const lb_budget *budget = judge->budget;
    return (judge->band = lb_band_new(tensors, budget->arithmetic)) &&
           (!(budget->clauses & LB_FLUSH_INPUTS) ||
            (judge->flushed = lb_flushed_new(judge->params, budget->arithmetic)));
}

bool lb_find_fates(const lb_judge *judge, const lb_shape *shape, const void *output,
                   const lb_truth *truth, lb_block *block, lb_weighed *room, lb_error *error) {
    size_t size = lb_types[judge->out_type].size;
    block->got = (const char *)output + block->position * size;
    if (!lb_works_along_last(judge->params, shape->rank)) {
        uint64_t index[LB_BLOCK];
        lb_indices_at(judge->params, shape, block->position, block->count, index);
        for (size_t i = 0; i < block->count; i++)
            lb_store_bits(room->got, size, i, lb_load_bits(output, size, index[i]));
        block->got = room->got;
    }
    block->fates = room->fates.fate;
    room->truth = truth;
    room->failed = judge->tally->count.failed;
    return lb_band_weigh(judge->band, block->position, block->count, block->got, truth,
                         &room->fates, error) &&
           (!judge->flushed || lb_flushed_excuse(judge->flushed, block->position, block->count,
                                                 block->got, &room->fates, error));
}

/* The results that lie outside the band have all been excused, so they use none of it. */
static bool weigh_the_others(const lb_judge *judge, const lb_block *block, lb_weighed *room,
                             lb_error *error) {
    size_t size = lb_types[judge->out_type].size;
    for (size_t i = 0; i < block->count; i++)
        lb_store_bits(
            room->got, size, i,
            lb_load_bits(block->fates[i] == LB_IN_BAND ? block->got : room->truth->want, size, i));
    bool ok = lb_band_weigh(judge->band, block->position, block->count, room->got, room->truth,
                            &room->fates, error);
    room->fates.used = fmin(room->fates.used, 1); /* a `want` that is in doubt may be anything */
    return ok;
}

/* To ten digits; but `want` has as many as are shown of an integer or an f64. */
static long double exact_value(const lb_judge *judge, const lb_truth *truth, size_t index,
                               const lb_sample *sample) {
    const lb_type_info *type = &lb_types[judge->out_type];
    uint64_t want = sample->want.part[0];
    long double right = lb_to_real(type, want);
    if (sample->undecided)
        return NAN;
    if (judge->rule || judge->out_type == LB_F64)
        return right;
    if (truth->mark[index] == LB_PLAIN && lb_is_finite(type, want) &&
        truth->radius[index] < 0x1p-20 && !lb_is_zero(type, want)) {
        lb_beside it = lb_put_beside(judge, truth, index, want);
        return copysignl((it.size + it.offset) * it.unit, right);
    }
    double estimate;
    lb_answer answer; /* if it is sideless, no digit tells the exact value from `want` */
    lb_error ignored;
    lb_oracle_aim(judge->oracle, sample->position);
    return lb_oracle_ask(judge->oracle, sample->in, &answer, &ignored) && !answer.sideless &&
                   lb_oracle_estimate(judge->oracle, sample->in, &estimate, &ignored)
               ? estimate
               : right;
}

LB_VECTORIZED(size_t, count_wide, (fates, count), const uint8_t *fates, size_t count) {
    uint16_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += fates[i] == LB_IN_WIDE_BAND;
    return found;
}

bool lb_keep_fates(const lb_judge *judge, const lb_block *block, lb_weighed *room,
                   lb_error *error) {
    lb_tally *tally = judge->tally;
    lb_band_tally *band = &tally->band;
    bool by_band = judge->budget->by_band, fails = tally->count.failed > room->failed;
    band->wide += by_band ? count_wide(block->fates, block->count) : 0;
    if (by_band && !fails && room->fates.used > 1 && !weigh_the_others(judge, block, room, error))
        return false;
    band->used = fmax(band->used, room->fates.used);
    if (!by_band || !fails || band->has_failure)
        return true;
    const lb_sample *special = tally->specials.item, *other = tally->failures.item;
    band->has_failure = true;
    band->failure =
        !tally->failures.count || (tally->specials.count && lb_sample_precedes(special, other))
            ? *special
            : *other;
    band->exact =
        exact_value(judge, room->truth, band->failure.position - block->position, &band->failure);
    return true;
}

bool lb_keep_failure(const lb_judge *judge, lb_error *error) {
    lb_band_tally *band = &judge->tally->band;
    return !band->has_failure ||
           lb_band_at(judge->band, band->failure.position, &band->ends, error);
}
