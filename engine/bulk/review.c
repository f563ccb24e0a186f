#include "engine/bulk/review.h"

#include <limits.h>
#include <math.h>

#include "engine/bulk/records.h"
#include "engine/judge/review.h"

typedef struct {
    const lb_judge *judge;
    const lb_block *block;
    const lb_errors *errors;
    const uint8_t *fails;
    lb_stretch *common; /* may be null */
    double x[LB_BLOCK];
    uint8_t zeros[LB_BLOCK]; /* marks the wrong ones that are measured */
    int8_t kind[LB_BLOCK];
} review;

static size_t stretch_of(const review *it, size_t i) {
    return it->common ? it->common->index : lb_axis_stretch(it->judge->axis, it->x[i]);
}

static unsigned classes_in(lb_type type, const void *array, size_t count) {
    lb_bit_range range = lb_array_range(type, array, count);
    return lb_classes_between(&lb_types[type], range.least, range.most);
}

/* Whether the inputs leave the results as alike as lb_kind_of needs. */
static bool find_classes(const lb_judge *judge, const lb_block *block, unsigned *all) {
    bool alike = true, middling_vary = false;
    for (int k = 0; k < judge->inputs; k++) {
        lb_bit_range range = lb_array_range(judge->in_type[k], block->in[k], block->count);
        unsigned its = lb_classes_between(&lb_types[judge->in_type[k]], range.least, range.most);
        alike &= !(its & (its - 1)) && lb_types[judge->in_type[k]].kind == LB_FLOAT;
        middling_vary |= its != LB_SUBNORMAL && range.least != range.most;
        *all |= its;
    }
    return alike && !(middling_vary && *all & (LB_NOUGHT | LB_SUBNORMAL));
}

/* The end of the results from `first` that are like it, in all but their inputs. */
LB_VECTORIZED(size_t, end_of_likes, (it, first), const review *it, size_t first) {
    const lb_type_info *type = &lb_types[it->judge->out_type];
    const lb_truth *truth = it->block->truth;
    const uint8_t *state = it->errors->state;
    LB_BY_WIDTH(type->size, element, {
        const element *got = it->block->got, *want = (const void *)truth->want;
        const element head = (element)(type->sign | type->infinity), size = (element)~type->sign;
        const bool by_class = lb_class_of(type, want[first]) & (LB_SUBNORMAL | LB_MIDDLING),
                   by_side = lb_is_infinite(type, want[first]) && !it->judge->rule;
        const element bits = by_class && type->kind == LB_FLOAT ? head : (element)~0;
        const double side = by_side ? truth->offset[first] : 0;
        size_t i = first + 1;
        while (i < it->block->count && got[i] == got[first] && !((want[i] ^ want[first]) & bits) &&
               !(want[i] & size) == !(want[first] & size) && !it->fails[i] == !it->fails[first] &&
               state[i] == state[first] && truth->mark[i] == truth->mark[first] &&
               (!by_side ||
                ((truth->offset[i] < 0) == (side < 0) && !isnan(truth->offset[i]) == !isnan(side))))
            i++;
        return i;
    });
}

/* Numbers of one sign have their ends where their bits do. */
static void reach_to_run(const review *it, lb_reach *reach, size_t first, size_t end) {
    const lb_type id = it->judge->in_type[0];
    const lb_type_info *type = &lb_types[id];
    if (type->kind == LB_FLOAT && end - first > 2) {
        lb_bit_range bits =
            lb_array_range(id, (const char *)it->block->in[0] + first * type->size, end - first);
        if (!(lb_classes_between(type, bits.least, bits.most) &
              (LB_SIGNALLING_NAN | LB_QUIET_NAN))) {
            lb_reach_to(reach, lb_first_part(id, lb_real(bits.least)));
            lb_reach_to(reach, lb_first_part(id, lb_real(bits.most)));
            return;
        }
    }
    for (size_t i = first; i < end; i++)
        lb_reach_to(reach, it->x[i]);
}

static void count_run(review *it, int kind, size_t first, size_t end) {
    bool special = it->errors->state[first] == LB_SPECIAL;
    reach_to_run(it, &it->judge->tally->review.kind[kind].x, first, end);
    memset(it->kind + first, kind, end - first);
    for (size_t i = first, now = it->common || special ? end - first : 1; i < end; i += now)
        lb_review_excusable(it->judge, kind, stretch_of(it, i),
                            &(lb_counts){now, .failed = it->fails[first] ? now : 0,
                                         .special = special * now, .measured = !special * now});
}

LB_VECTORIZED(void, mark_unless_middling, (type, array, count, marks), const lb_type_info *type,
              const void *array, size_t count, uint8_t *restrict marks) {
    LB_BY_WIDTH(type->size, element, {
        const element *restrict bits = array, size = (element)~type->sign;
        const element low = (element)(2 * lb_least_normal(type)),
                      width = (element)(type->infinity - 3 * lb_least_normal(type));
        for (size_t i = 0, end = type->kind == LB_FLOAT ? count : 0; i < end; i++)
            marks[i] |= (element)((bits[i] & size) - low) >= width || lb_is_small(type);
    });
}

static void find_kinds(review *it, bool inputs_alike) {
    const lb_judge *judge = it->judge;
    const lb_block *block = it->block;
    const size_t count = block->count;
    uint8_t suspect[LB_BLOCK];
    for (size_t i = 0; i < count; i++)
        suspect[i] = block->truth->mark[i] == LB_OUT_OF_RANGE;
    if (lb_may_be_excused(judge, LB_MIDDLING, LB_EVERY_CLASS, LB_MIDDLING, false))
        memset(suspect, true, count);
    for (int k = 0; k < judge->inputs; k++)
        mark_unless_middling(&lb_types[judge->in_type[k]], block->in[k], count, suspect);
    mark_unless_middling(&lb_types[judge->out_type], block->truth->want, count, suspect);
    for (size_t i = 0; i < count; i++)
        suspect[i] &= (it->fails[i] | it->zeros[i]) != 0;
    inputs_alike &= !judge->directed && !block->fates;
    for (const uint8_t *at = suspect; (at = memchr(at, true, count - (size_t)(at - suspect)));) {
        bool is_typical;
        size_t i = (size_t)(at - suspect);
        int kind = lb_kind_of(judge, block, i, lb_load(judge->out_type, block->truth->want, i),
                              it->fails[i], &is_typical);
        size_t end = is_typical && inputs_alike ? end_of_likes(it, i) : i + 1;
        if (kind >= 0)
            count_run(it, kind, i, end);
        at = suspect + end;
    }
}

/* `are_all` if every result is one that no clause excuses. */
static void note_specials(const review *it, bool are_all) {
    const lb_judge *judge = it->judge;
    const size_t count = it->block->count;
    for (int k = 0; k < judge->inputs; k++) {
        double others[LB_BLOCK];
        const double *x = k ? others : it->x;
        lb_reach reach = {0};
        if (k)
            lb_array_to_doubles(judge->in_type[k], it->block->in[k], count, others);
        bool at_once = are_all && !k && it->common;
        if (at_once)
            reach_to_run(it, &reach, 0, count);
        for (size_t i = 0; !at_once && i < count; i++) {
            if (it->errors->state[i] != LB_SPECIAL || it->kind[i] >= 0)
                continue;
            lb_reach_to(&reach, x[i]);
            if (!k && !it->common && !isnan(x[i]))
                lb_reach_to(&lb_tally_stretch(judge->tally, stretch_of(it, i))->review.specials,
                            x[i]);
        }
        lb_reach_merge(&judge->tally->review.specials[k], &reach);
        if (!k && it->common)
            lb_reach_merge(&it->common->review.specials, &reach);
    }
}

static double upper_bound(const review *it, size_t i) {
    return it->errors->state[i] <= LB_OVERFLOWED
               ? fabs(it->errors->error[i]) + it->errors->radius[i]
               : -2;
}

/* As whole numbers, the bits of doubles that are not negative have the order of their values. */
LB_VECTORIZED(double, highest_bound, (errors, first, end), const lb_errors *errors, size_t first,
              size_t end) {
    int64_t most = -1;
    for (size_t i = first; i < end; i++) {
        int64_t its = (int64_t)lb_bits_of(fabs(errors->error[i]) + errors->radius[i]) |
                      -(int64_t)(errors->state[i] > LB_OVERFLOWED);
        most = its > most ? its : most;
    }
    return most < 0 ? -2 : lb_double_of((uint64_t)most);
}

/* The error that a result needs to displace a peak, from before it or from after it. */
static double to_beat(const lb_peak *peak, bool from_before) {
    return !peak->is_there || (from_before && !peak->error)
               ? -1
               : (double)lb_ulps_ceiling(peak->error - from_before);
}

static bool offer(const review *it, size_t i, lb_peak *peak, double *bar, lb_error *error) {
    lb_finding finding;
    lb_tally *tally = it->judge->tally;
    unsigned sharpened = tally->sharpened;
    tally->sharpened = UINT_MAX / 2;
    bool ok = lb_judge_assess(it->judge, it->block, i, &finding, error);
    tally->sharpened = sharpened;
    if (ok)
        lb_raise_peak(it->judge, peak, &finding);
    bar[false] = to_beat(peak, false);
    bar[true] = to_beat(peak, true);
    return ok;
}

/* The result with the highest bound goes first, since it nearly always settles it. */
static bool raise_peak(const review *it, size_t first, size_t end, lb_peak *peak, lb_error *error) {
    double most = highest_bound(it->errors, first, end), bar[2] = {to_beat(peak, false)};
    if (most < bar[false])
        return true;
    size_t top = upper_bound(it, first) < most ? end - 1 : first;
    while (upper_bound(it, top) < most)
        top--;
    bool ok = offer(it, top, peak, bar, error);
    bool has_rival = fmax(highest_bound(it->errors, first, top),
                          highest_bound(it->errors, top + 1, end)) >= bar[true];
    for (size_t i = first; ok && has_rival && i < end; i++)
        ok = i == top || upper_bound(it, i) < bar[it->block->position + i < peak->position] ||
             offer(it, i, peak, bar, error);
    return ok;
}

/* A stretch with nothing excusable has its peak from its worst result. */
static bool raise_peaks(const review *it, lb_error *error) {
    lb_tally *tally = it->judge->tally;
    for (size_t first = 0, end; first < it->block->count; first = end) {
        size_t index = stretch_of(it, first);
        bool is_one_run =
            it->common && !first && memcmp(it->kind, it->kind + 1, it->block->count - 1) == 0;
        for (end = is_one_run ? it->block->count : first + 1;
             end < it->block->count && it->kind[end] == it->kind[first] && it->common;)
            end++;
        lb_stretch_review *stretch =
            tally->slot[index] ? &tally->stretches[tally->slot[index] - 1].review : NULL;
        if (stretch && stretch->excusable &&
            !raise_peak(it, first, end,
                        it->kind[first] < 0 ? &stretch->rest
                                            : &tally->review.kind[it->kind[first]].worst,
                        error))
            return false;
    }
    return true;
}

LB_VECTORIZED(bool, mark_zeros, (type, block, state, marks), const lb_type_info *type,
              const lb_block *block, const uint8_t *restrict state, uint8_t *restrict marks) {
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (const void *)block->truth->want,
                                size = (element)~type->sign;
        uint8_t any = 0;
        for (size_t i = 0, count = block->count; i < count; i++)
            any |= marks[i] =
                ((got[i] & size) == 0) & ((want[i] & size) != 0) & (state[i] <= LB_WRONG);
        return any;
    });
}

bool lb_review_block(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                     bool has_errors, const lb_counts *counts, const uint8_t *fails,
                     lb_error *error) {
    static const uint8_t none[LB_BLOCK];
    lb_review_tally *tally = &judge->tally->review;
    if (!judge->reviewer || (!counts->misrounded && !(tally->count && has_errors)))
        return true;
    review it;
    it.judge = judge, it.block = block, it.errors = errors;
    it.fails = counts->failed ? fails : none;
    tally->seen += counts->failed + counts->special;
    unsigned inputs = 0, got = errors->wrong || counts->failed
                                   ? classes_in(judge->out_type, block->got, block->count)
                                   : 0;
    bool alike = false, is_suspect = false,
         has_zeros = got & LB_NOUGHT && errors->wrong && !block->fates &&
                     mark_zeros(&lb_types[judge->out_type], block, errors->state, it.zeros);
    tally->has_zeros |= has_zeros;
    if (counts->failed || has_zeros) {
        alike = find_classes(judge, block, &inputs);
        is_suspect = lb_may_be_excused(
            judge, inputs, got, classes_in(judge->out_type, block->truth->want, block->count),
            memchr(block->truth->mark, LB_OUT_OF_RANGE, block->count));
    }
    if (!is_suspect && !counts->special && !tally->count)
        return true;
    it.common = lb_common_stretch(judge, block);
    if (!is_suspect && !counts->special && it.common &&
        (!it.common->review.excusable || errors->most < to_beat(&it.common->review.rest, false)))
        return true;
    lb_array_to_doubles(judge->in_type[0], block->in[0], block->count, it.x);
    memset(it.kind, -1, block->count);
    memset(it.zeros, 0, has_zeros ? 0 : block->count);
    if (is_suspect)
        find_kinds(&it, alike);
    if (counts->special)
        note_specials(&it, counts->special == block->count && !is_suspect);
    return !has_errors || !tally->count || raise_peaks(&it, error);
}
