#include "engine/bulk/records.h"

#include <math.h>

#include "engine/tally/slices.h"

_Static_assert((int)LB_CLASSES >= (int)LB_LISTED, "see least_listed");

static double upper_bound(const lb_errors *errors, size_t i) {
    return fabs(errors->error[i]) + errors->radius[i];
}

static bool is_measured(const lb_errors *errors, size_t i) {
    return errors->state[i] <= LB_OVERFLOWED;
}

lb_stretch *lb_common_stretch(const lb_judge *judge, const lb_block *block) {
    const lb_type_info *type = &lb_types[judge->in_type[0]];
    lb_bit_range range = block->truth->range;
    if (lb_is_small(type) || !lb_same_sign(type, range.least, range.most) ||
        lb_is_nan(type, range.most))
        return NULL;
    size_t stretch = lb_judge_stretch(judge, lb_real(range.least));
    return stretch == lb_judge_stretch(judge, lb_real(range.most))
               ? lb_tally_stretch(judge->tally, stretch)
               : NULL;
}

/* The error that a result needs to displace a record. */
static double to_beat(const lb_sample *record) {
    return (double)lb_ulps_ceiling(record ? record->error : 0);
}

static double to_be_listed(const lb_tally *tally) {
    return to_beat(tally->worst.count == LB_LISTED ? &tally->worst.item[LB_LISTED - 1] : NULL);
}

static double to_lead(const lb_region_tally *region, const lb_stretch *stretch) {
    return stretch->has_worst && region->has_worst
               ? to_beat(stretch->worst.error < region->worst.error ? &stretch->worst
                                                                    : &region->worst)
               : -1;
}

double lb_least_record(const lb_tally *tally, int region, const lb_stretch *stretch) {
    double least = fmin(to_lead(&tally->region[region], stretch), to_be_listed(tally));
    return stretch->review.excusable
               ? fmin(least, (double)lb_ulps_ceiling(stretch->review.rest.error))
               : least;
}

/* Each class of positions has a result at least as bad as the least of the classes' maxima. So a
 * result with a smaller figure than that is neither the block's worst nor among those listed. */
LB_VECTORIZED(double, least_listed, (errors), const lb_errors *errors) {
    double most[LB_CLASSES] = {0};
    for (size_t i = 0; i < errors->padded; i += LB_CLASSES)
        for (size_t k = 0; k < LB_CLASSES; k++)
            most[k] = lb_larger(fabs(errors->error[i + k]) - errors->radius[i + k], most[k]);
    double least = INFINITY;
    for (size_t k = 0; k < LB_CLASSES; k++)
        least = most[k] < least ? most[k] : least;
    lb_ulps figure = lb_ulps_near(least);
    return figure ? (double)lb_ulps_ceiling(figure - 1) : -1;
}

static bool keep_in_one_stretch(const lb_judge *judge, const lb_block *block,
                                const lb_errors *errors, lb_stretch *stretch, lb_error *error) {
    stretch->count += errors->measured;
    stretch->misrounded += errors->wrong;
    stretch->errors.pending += errors->sum;
    lb_raise_max_abs(stretch, errors->most_abs);
    double needed = lb_least_record(judge->tally, block->place->region, stretch);
    if (errors->most < needed)
        return true;
    double least = least_listed(errors);
    needed = fmax(needed, least);
    for (size_t i = 0; i < block->count; i++) {
        if (upper_bound(errors, i) < needed || !is_measured(errors, i))
            continue;
        if (!lb_judge_rank(judge, block, i, error))
            return false;
        needed = fmax(lb_least_record(judge->tally, block->place->region, stretch), least);
    }
    return true;
}

enum { IS_WRONG = 1 << 16 }; /* beside 1 for a result, so that one addition counts both */

/* A block's part of a stretch. */
typedef struct {
    double max_abs;
    double sum, bar; /* a smaller error is no record; it may lag behind, and so be too low */
} share;

/* What each result adds to the counts of its stretch. */
LB_VECTORIZED(void, find_counts, (type, block, errors, counts), const lb_type_info *type,
              const lb_block *block, const lb_errors *errors, uint32_t *restrict counts) {
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (const void *)block->truth->want;
        const element size = (element)lb_size_bits(type);
        for (size_t i = 0, count = block->count; i < count; i++)
            counts[i] = (LB_DIFFER(got[i], want[i], size) ? IS_WRONG + 1 : 1) &
                        -(uint32_t)is_measured(errors, i);
    });
}

static bool keep_scattered(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                           lb_error *error) {
    lb_tally *tally = judge->tally;
    const lb_region_tally *region = &tally->region[block->place->region];
    double x[LB_BLOCK], least = least_listed(errors);
    uint32_t adds[LB_BLOCK], counts[LB_MAX_STRETCHES] = {0};
    uint16_t seen[LB_MAX_STRETCHES], *end = seen;
    share shares[LB_MAX_STRETCHES];
    lb_array_to_doubles(judge->in_type[0], block->in[0], block->count, x);
    find_counts(&lb_types[judge->out_type], block, errors, adds);
    for (size_t i = 0, count = block->count; i < count; i++) {
        if (!adds[i])
            continue;
        size_t r = lb_axis_stretch(judge->axis, x[i]);
        if (!counts[r])
            shares[ *end++ = (uint16_t)r] = (share){.bar = -1};
        counts[r] += adds[i];
        shares[r].sum += fabs(errors->error[i]);
        shares[r].max_abs = lb_larger(upper_bound(errors, i) * errors->unit[i], shares[r].max_abs);
        if (upper_bound(errors, i) < shares[r].bar)
            continue;
        shares[r].bar =
            fmin(to_lead(region, lb_tally_stretch(tally, r)), fmax(to_be_listed(tally), least));
        if (!(upper_bound(errors, i) < shares[r].bar) && !lb_judge_rank(judge, block, i, error))
            return false;
    }
    for (const uint16_t *r = seen; r < end; r++) {
        lb_stretch *stretch = lb_tally_stretch(tally, *r);
        stretch->count += counts[*r] % IS_WRONG;
        stretch->misrounded += counts[*r] / IS_WRONG;
        stretch->errors.pending += shares[*r].sum;
        lb_raise_max_abs(stretch, shares[*r].max_abs);
    }
    return true;
}

bool lb_may_raise(double bound, long double maximum) {
    return bound > maximum && lb_six_digits(bound) > lb_six_digits(maximum);
}

/* The result with the highest bound nearly always settles it. Where errors rise it is the last. */
static bool keep_maximum(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                         const double *factor, double most, const long double *maximum,
                         lb_error *error) {
    if (!lb_may_raise(most, *maximum))
        return true;
    size_t top = block->count - 1;
    while (top > 0 && upper_bound(errors, top) * factor[top] < most)
        top--;
    if (!lb_judge_rank(judge, block, top, error))
        return false;
    for (size_t i = lb_may_raise(most, *maximum) ? 0 : block->count; i < block->count; i++)
        if (lb_may_raise(upper_bound(errors, i) * factor[i], *maximum) &&
            !lb_judge_rank(judge, block, i, error))
            return false;
    return true;
}

bool lb_keep_records(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                     lb_error *error) {
    lb_tally *tally = judge->tally;
    lb_stretch *stretch = lb_common_stretch(judge, block);
    for (int k = 0; k < judge->sliced && errors->most > 0.5; k++)
        lb_grade_block(
            judge->axis, tally,
            &(lb_graded_block){judge->in_type[k], block->in[k],
                               k ? lb_array_range(judge->in_type[k], block->in[k], block->count)
                                 : block->truth->range,
                               block->count, errors->error, errors->most, k});
    return (stretch ? keep_in_one_stretch(judge, block, errors, stretch, error)
                    : keep_scattered(judge, block, errors, error)) &&
           keep_maximum(judge, block, errors, errors->unit, errors->most_abs,
                        &tally->region[block->place->region].max_abs, error) &&
           keep_maximum(judge, block, errors, errors->weight, errors->most_rel,
                        &tally->max_vendor_rel, error);
}
