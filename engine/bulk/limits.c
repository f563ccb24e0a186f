#ifndef __clang__ /* this pass of GCC makes selects between conditions, which do not vectorize */
#pragma GCC optimize("no-tree-pre")
#endif

#include "engine/bulk/limits.h"

/* The block's results as doubles. Each array is filled only where a bound reads it. */
typedef struct {
    _Alignas(64) double got[LB_BLOCK];
    double nearest[LB_BLOCK], want[LB_BLOCK], steps[LB_BLOCK];
    uint8_t wrong[LB_BLOCK]; /* LB_BROKEN for each wrong result that is measured; else LB_KEPT */
    bool is_read, has_doubles;
    const lb_judge *judge;
    const lb_block *block;
    const lb_errors *errors;
} results;

LB_VECTORIZED(void, mark_wrong, (type, block, errors, wrong), const lb_type_info *type,
              const lb_block *block, const lb_errors *errors, uint8_t *restrict wrong) {
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (const void *)block->truth->want;
        const element size = (element)lb_size_bits(type);
        for (size_t i = 0, count = block->count; i < count; i++)
            wrong[i] = (LB_DIFFER(got[i], want[i], size) & (errors->state[i] <= LB_WRONG))
                           ? LB_BROKEN
                           : LB_KEPT;
    });
}

LB_VECTORIZED(void, count_steps, (type, block, steps), const lb_type_info *type,
              const lb_block *block, double *restrict steps) {
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (const void *)block->truth->want,
                                sign = (element)type->sign;
        for (size_t i = 0, count = block->count; i < count; i++) {
            int32_t given = (int32_t)(got[i] & ~sign), wanted = (int32_t)(want[i] & ~sign);
            steps[i] = fabs((double)(got[i] & sign ? -given : given) -
                            (want[i] & sign ? -wanted : wanted));
        }
    });
}

static void read_doubles(results *it) {
    const lb_judge *judge = it->judge;
    const lb_block *block = it->block;
    if (it->has_doubles)
        return;
    it->has_doubles = true;
    lb_array_to_doubles(judge->out_type, block->got, block->count, it->got);
    lb_array_to_doubles(judge->out_type, lb_nearest_in(judge, block->truth), block->count,
                        it->nearest);
    if (judge->directed)
        lb_array_to_doubles(judge->out_type, block->truth->want, block->count, it->want);
}

static const double *wants_of(const results *it) {
    return it->judge->directed ? it->want : it->nearest;
}

/* Sites with no more than the errors have. They serve a bound in ULP that no error is a hair from.
 */
LB_VECTORIZED(void, weigh_roughly, (errors, count, allowed, weights), const lb_errors *errors,
              size_t count, lb_reading allowed, uint8_t *restrict weights) {
    for (size_t i = 0; i < count; i++) {
        lb_miss error = {fabs(errors->error[i]), -errors->radius[i], errors->radius[i]};
        weights[i] &= (uint8_t)lb_bits_of(lb_weight_of(error, allowed, false) + 0x1p52);
    }
}

LB_INLINE void weigh_in_scale(const results *restrict it, bool is_float, lb_manner manner,
                              lb_reading size, double *restrict weights) {
    static const double zeros[LB_BLOCK];
    const lb_judge *judge = it->judge;
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_errors *restrict errors = it->errors;
    const lb_grid grid = lb_grid_of(type);
    const double huge = is_float ? grid.huge : INFINITY, exact_below = lb_exact_units(type);
    const double least_power = is_float ? 2 * grid.least_normal : INFINITY;
    const double *restrict offset = judge->rule ? zeros : it->block->truth->offset,
                           *restrict radius = judge->rule ? zeros : it->block->truth->radius,
                           *restrict want = wants_of(it);
    const double away =
        (judge->budget->direction == LB_CEIL) - (judge->budget->direction == LB_FLOOR);
    const bool by_steps = manner.scale == LB_IN_STEPS || manner.scale >= LB_BESIDE;
    for (size_t i = 0, count = it->block->count; i < count; i++) {
        double given = it->got[i], side = copysign(1, it->nearest[i]), unit = errors->unit[i];
        double nearest = lb_smaller(fabs(it->nearest[i]), huge), per_unit = lb_inverse_power(unit);
        double apart = (side * lb_larger(lb_smaller(given, huge), -huge) - nearest) * per_unit;
        double units = is_float ? apart : side * errors->error[i];
        double steps = !by_steps ? 0 : is_float ? it->steps[i] : fabs(units);
        double slack = steps < 0x1p53 ? 0 : LB_SLACK * steps;
        lb_site at =
            lb_site_of((lb_screened){units, nearest * per_unit, offset[i], radius[i], exact_below,
                                     (nearest == lb_binade(nearest)) & (nearest >= least_power)},
                       (lb_site){.unit = unit,
                                 .steps = {steps - slack, steps + slack},
                                 .infinite = fabs(given) == INFINITY,
                                 .inward = fabs(given) < fabs(want[i]),
                                 .lost = (given == 0) & (away * want[i] > 0)});
        weights[i] = lb_weight_of(at.error, lb_allowed(manner, size, at), manner.strict);
    }
}

LB_VECTORIZED(void, weigh_each, (it, manner, size, weights), const results *it, lb_manner manner,
              lb_reading size, uint8_t *restrict weights) {
    _Alignas(64) double each[LB_BLOCK];
#pragma GCC unroll 8 /* so that each scale gets a loop of its own */
    for (int scale = 0; scale <= LB_INWARD; scale++) {
        lb_manner same = {scale, manner.strict, manner.from_one, manner.plus};
        if ((int)manner.scale == scale && lb_types[it->judge->out_type].kind == LB_FLOAT)
            weigh_in_scale(it, true, same, size, each);
        else if ((int)manner.scale == scale)
            weigh_in_scale(it, false, same, size, each);
    }
    for (size_t i = 0, count = it->block->count; i < count; i++)
        weights[i] &= (uint8_t)lb_bits_of(each[i] + 0x1p52);
}

LB_VECTORIZED(size_t, count_of, (weights, count, weight), const uint8_t *weights, size_t count,
              uint8_t weight) {
    uint16_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += weights[i] == weight;
    return found;
}

/* Whether the largest errors show that every result keeps a bound. An infinite result keeps no
 * absolute one, and has an absolute error of 1 or more. */
static bool all_keep(const results *it, const lb_counts *counts, lb_manner manner,
                     lb_reading size) {
    bool absolute = manner.scale == LB_ABSOLUTE || manner.scale == LB_RELATIVE;
    lb_site all = {
        .error = {0, 0, absolute ? it->errors->most_abs : it->errors->most},
        .unit = 1,
        .gap = {0.5, 1},
        .steps = {0, (double)counts->max_steps * (1 + LB_SLACK * (counts->max_steps >> 53 > 0))},
        .infinite = it->errors->most_abs >= 1,
        .lost = counts->wrong_side > 0};
    all.error.high += 0x1p-400; /* tiny errors count as 0, and are still errors */
    return lb_weigh(manner, size, &all) == LB_KEPT;
}

/* Takes from each result's weight what this bound lets pass. Sites in doubles cannot hold an f64,
 * so what its error alone leaves open stays unsure. */
static void weigh_bound(results *it, lb_manner manner, lb_reading size, uint8_t *weights) {
    const lb_type_info *type = &lb_types[it->judge->out_type];
    size_t count = it->block->count;
    bool is_f64 = it->judge->out_type == LB_F64;
    bool by_a_hair = !is_f64 && it->errors->most <= size.high * (1 + 0x1p-30);
    if (manner.scale == LB_IN_ULPS && !manner.strict && !manner.from_one && !by_a_hair) {
        uint8_t rough[LB_BLOCK];
        weigh_roughly(it->errors, count, size, memcpy(rough, weights, count));
        if (is_f64 || !count_of(rough, count, LB_UNSURE)) {
            memcpy(weights, rough, count);
            return;
        }
    }
    if (is_f64) {
        for (size_t i = 0; i < count; i++)
            weights[i] &= LB_UNSURE;
        return;
    }
    read_doubles(it);
    if (type->kind == LB_FLOAT && (manner.scale == LB_IN_STEPS || manner.scale >= LB_BESIDE))
        count_steps(type, it->block, it->steps);
    weigh_each(it, manner, size, weights);
}

static void start_weights(results *it, uint8_t *weights) {
    if (!it->is_read)
        mark_wrong(&lb_types[it->judge->out_type], it->block, it->errors, it->wrong);
    it->is_read = true;
    memcpy(weights, it->wrong, it->block->count);
}

/* Leaves `weights` unset, and `kept`, if all the results are within the bounds. */
static bool weigh_region(results *it, const lb_counts *counts, uint8_t *weights, bool *kept,
                         lb_error *error) {
    const lb_budget *budget = it->judge->budget;
    lb_place place = *it->block->place;
    const lb_region *region = &budget->region[place.region];
    size_t count = it->block->count;
    *kept = !budget->has_bounds;
    for (int k = 0; k < region->count; k++)
        *kept |= all_keep(it, counts, region->bound[k].manner, place.size[k]);
    for (bool sharp = !budget->sizes_vary; !*kept; sharp = true) {
        start_weights(it, weights);
        for (int k = 0; k < region->count; k++)
            weigh_bound(it, region->bound[k].manner, place.size[k], weights);
        if (sharp || count_of(weights, count, LB_UNSURE) <= count / 32)
            break;
        if (!lb_regions_sharpen(it->judge->regions, it->block->in, count, &place, error))
            return false;
    }
    return true;
}

LB_VECTORIZED(size_t, count_wrong_side, (it, direction), const results *it, lb_mode direction) {
    const double *restrict want = wants_of(it);
    size_t found = 0;
    for (size_t i = 0; i < it->block->count; i++)
        found += (it->wrong[i] != LB_KEPT) & lb_is_on_wrong_side(direction, it->got[i], want[i]);
    return found;
}

/* Judges singly the results that are in doubt, counts those that break the bounds or else the
 * tolerance, and marks them. */
static bool settle(const results *it, bool of_tolerance, uint8_t *weights, uint64_t *broken,
                   lb_error *error) {
    const lb_block *block = it->block;
    for (uint8_t *at = weights;
         (at = memchr(at, LB_UNSURE, block->count - (size_t)(at - weights)));) {
        lb_finding finding;
        if (!lb_judge_assess(it->judge, block, (size_t)(at - weights), &finding, error))
            return false;
        *at = (of_tolerance ? finding.missed : finding.over) ? LB_BROKEN : LB_KEPT;
    }
    *broken = count_of(weights, block->count, LB_BROKEN);
    return true;
}

LB_VECTORIZED(void, keep_outside, (fates, count, weights), const uint8_t *restrict fates,
              size_t count, uint8_t *restrict weights) {
    for (size_t i = 0; i < count; i++)
        weights[i] = fates[i] == LB_OUT_OF_BAND ? weights[i] : LB_KEPT;
}

bool lb_find_failures(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                      lb_counts *counts, uint8_t *fails, lb_error *error) {
    const lb_budget *budget = judge->budget;
    const lb_reading rtol = {budget->tolerance.rtol, budget->tolerance.rtol};
    uint8_t missed[LB_BLOCK];
    results it;
    it.judge = judge, it.block = block, it.errors = errors;
    it.is_read = it.has_doubles = false;
    bool kept;
    if (!errors->wrong)
        return true;
    if (budget->by_band) {
        if (memchr(block->fates, LB_OUT_OF_BAND, block->count)) {
            start_weights(&it, fails);
            keep_outside(block->fates, block->count, fails);
            counts->over = count_of(fails, block->count, LB_BROKEN);
        }
        return true;
    }
    if (budget->direction) {
        start_weights(&it, fails);
        read_doubles(&it);
        counts->wrong_side = count_wrong_side(&it, budget->direction);
    }
    if (!weigh_region(&it, counts, fails, &kept, error) ||
        (!kept && !settle(&it, false, fails, &counts->over, error)))
        return false;
    if (!budget->has_tolerance || all_keep(&it, counts, lb_tolerance_manner(budget), rtol))
        return true;
    start_weights(&it, missed);
    weigh_bound(&it, lb_tolerance_manner(budget), rtol, missed);
    if (!settle(&it, true, missed, &counts->missed, error))
        return false;
    for (size_t i = 0; i < block->count; i++)
        fails[i] = (kept ? 0 : fails[i]) | missed[i];
    return true;
}
