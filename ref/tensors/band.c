#include "ref/tensors/band.h"

#include <stdlib.h>

#include "ref/tensors/band_walk.h"
#include "ref/tensors/state.h"

#define OVER_ONE (1 + 0x1p-20)

struct lb_band {
    lb_block_values found, rounded; /* the bands of a block, and the same in the output's type */
    double got[LB_PADDED], used[LB_PADDED];
    uint64_t fate[LB_PADDED];
    lb_tensors *tensors;
    lb_arithmetic arithmetic;
    lb_band_walk *walk[LB_FALLING_STAND_INS + 1]; /* all but the first once they are needed */
};

lb_band *lb_band_new(lb_tensors *tensors, lb_arithmetic arithmetic) {
    lb_band *it = aligned_alloc(_Alignof(lb_band), sizeof *it);
    if (!it)
        return NULL;
    it->tensors = tensors;
    it->arithmetic = arithmetic;
    memset(it->walk, 0, sizeof it->walk);
    if ((it->walk[LB_AS_GIVEN] = lb_band_walk_new(&tensors->operands, arithmetic, LB_AS_GIVEN)))
        return it;
    free(it);
    return NULL;
}

void lb_band_free(lb_band *band) {
    for (size_t i = 0; band && i < LB_COUNT(band->walk); i++)
        lb_band_walk_free(band->walk[i]);
    free(band);
}

static const lb_type_info *type_of(const lb_band *band) {
    return &lb_types[band->tensors->operands.params.to];
}

LB_INLINE double on_grid(lb_grid grid, double x) {
    double size = lb_smaller(grid.huge, fabs(x)), scale = lb_units_per_one(grid, size);
    double near = rint(size * scale) * lb_inverse_power(scale);
    return copysign(near >= grid.huge ? INFINITY : near, x);
}

LB_VECTORIZED(void, round_to_grid, (band, grid, count), lb_band *restrict band, lb_grid grid,
              size_t count) {
    for (size_t i = 0; i < count; i++) {
        band->rounded.head[i] = band->found.head[i];
        band->rounded.low[i] = on_grid(grid, band->found.low[i]);
        band->rounded.high[i] = on_grid(grid, band->found.high[i]);
    }
}

LB_INLINE uint64_t mask_if(bool condition) {
    return 0 - (uint64_t)condition;
}

/* The share that a result uses counts from the exact value to the nearest number that rounds to the
 * result. Returns whether a number stands where the exact value is NaN, or NaN for an infinity. */
LB_VECTORIZED(bool, weigh, (band, exact, grid, count), lb_band *restrict band,
              const lb_block_values *restrict exact, lb_grid grid, size_t count) {
    const double half = 0.5 / grid.per_binade;
    uint64_t for_nan = 0;
    for (size_t i = 0; i < count; i++) {
        double y = band->got[i], low = band->found.low[i], high = band->found.high[i],
               z = exact->head[i];
        lb_bounds tail = {exact->low[i], exact->high[i]};
        uint64_t marks = lb_bits_of(band->rounded.head[i]);
        double rest = lb_only_if(tail.low > 0, tail.low) + lb_only_if(tail.high < 0, tail.high),
               twice = 2 * (z + rest);
        double apart = (y - z) - rest, side = fabs((lb_pick(apart > 0, high, low) - z) - rest);
        double toward =
            lb_double_of(lb_bits_of(y) - lb_bits_of(lb_only_if(apart * y > 0, DBL_TRUE_MIN)));
        double past = fabs(apart) - half * lb_larger(lb_binade(toward), grid.least_normal);
        double used = lb_only_if(past > 0, past / side);
        uint64_t inside =
            mask_if((band->rounded.low[i] <= y) & (y <= band->rounded.high[i])) |
            (mask_if(y != y) & (mask_if(low != low) | mask_if(marks & LB_MAY_BE_NAN)));
        uint64_t wide = mask_if(marks & LB_MAY_OVERFLOW) |
                        (mask_if((low <= 0) & (high >= 0) & (low <= twice) & (high >= twice)) &
                         mask_if(fabs(z) + fabs(tail.low) + fabs(tail.high) != 0));
        double outside = lb_pick(past > -INFINITY, lb_larger(used, OVER_ONE), INFINITY);
        band->used[i] = lb_double_of(
            (inside & ~wide & mask_if(fabs(y) < INFINITY) & lb_bits_of(lb_smaller(used, 1))) |
            (~inside & lb_bits_of(outside)));
        band->fate[i] = (~inside & LB_OUT_OF_BAND) | (inside & wide & LB_IN_WIDE_BAND);
        for_nan |=
            (mask_if(z != z) & mask_if(y == y)) | (mask_if(fabs(z) == INFINITY) & mask_if(y != y));
    }
    return for_nan;
}

/* Sizes compare as their bits do. */
LB_VECTORIZED(void, gather_fates, (band, count, fates), const lb_band *restrict band, size_t count,
              lb_fates *restrict fates) {
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t used = (int64_t)lb_bits_of(band->used[i]);
        most = used > most ? used : most;
    }
    fates->used = lb_double_of((uint64_t)most);
    lb_array_from_bits(LB_U8, fates->fate, count, band->fate);
}

static bool holds(lb_estimate rounded, double y) {
    return rounded.tail.low <= y && y <= rounded.tail.high;
}

static bool find_one(lb_band *band, lb_stand_ins stand_ins, uint64_t position, lb_estimate *found) {
    lb_band_walk **it = &band->walk[stand_ins];
    return (*it ||
            (*it = lb_band_walk_new(&band->tensors->operands, band->arithmetic, stand_ins))) &&
           lb_walk_results(&(*it)->walk, position, 1,
                           &(lb_run){&found->head, &found->tail.low, &found->tail.high, true});
}

/* What grows with a stand-in is infinite, and what falls with it is 0. */
static double in_the_limit(double x) {
    const double large = LB_STAND_IN * 0x1p-50;
    return fabs(x) > large ? x * INFINITY : fabs(x) < 1 / large ? 0 : x;
}

static bool is_limit(lb_band *band, uint64_t position, double y, bool *is) {
    *is = true;
    for (lb_stand_ins way = LB_RISING_STAND_INS; *is && way <= LB_FALLING_STAND_INS; way++) {
        lb_estimate found;
        if (!find_one(band, way, position, &found))
            return false;
        found.tail = (lb_bounds){in_the_limit(found.tail.low), in_the_limit(found.tail.high)};
        *is = !(lb_marks(found) & LB_MAY_OVERFLOW) &&
              (found.tail.low == found.tail.high || isfinite(found.tail.high - found.tail.low)) &&
              holds(lb_band_round(type_of(band), found), y);
    }
    return true;
}

/* The step whose position the result is; else -1. `sat` puts further steps after it. */
static int position_step(const lb_operands *operands) {
    int step = operands->program->output[operands->params.output];
    return operands->program->step[step].kind == LB_STEP_ARGMAX ? step : -1;
}

static bool is_place(double x, int64_t length) {
    return x >= 0 && x < (double)length && x == rint(x);
}

/* Whether the element at `other` may be as large as the first maximum. Integers are exact. `want`
 * serves only where the estimate does not, since its type may not hold the place. */
static bool ties(lb_band *band, uint64_t position, double want, double other, bool *tie) {
    const lb_operands *operands = &band->tensors->operands;
    int step = position_step(operands), row = *operands->program->step[step].operand;
    bool exact = lb_has_only_integers(&operands->params, operands->params.inputs);
    lb_walk *estimates = &band->tensors->estimator.walk,
            *walk = exact ? estimates : &band->walk[LB_AS_GIVEN]->walk;
    lb_spot at = lb_spot_at(operands, position);
    lb_estimate place, best, rival;
    if (!lb_walk_value(estimates, step, at, &place))
        return false;
    want = lb_is_unknown(place) ? want : place.head;
    if (!(*tie = is_place(want, operands->dims[row].cols) &&
                 is_place(other, operands->dims[row].cols)))
        return true;
    if (!lb_walk_value(walk, row, (lb_spot){at.item, at.row, (int64_t)want}, &best) ||
        !lb_walk_value(walk, row, (lb_spot){at.item, at.row, (int64_t)other}, &rival))
        return false;
    *tie = exact ? lb_value_of(lb_sum_of(rival, lb_negated(best))).high >= 0
                 : rival.tail.high >= best.tail.low || isnan(rival.tail.low);
    return true;
}

/* For results that have no band, but one right value, or some. */
static bool match(lb_band *band, uint64_t first, size_t count, const void *got,
                  const lb_truth *truth, lb_fates *fates) {
    const lb_type_info *type = type_of(band);
    for (size_t i = 0; i < count; i++) {
        uint64_t given = lb_load_bits(got, type->size, i),
                 want = lb_load_bits(truth->want, type->size, i);
        bool tie = false, right = (lb_is_truth(type) ? given != 0 : given) == want;
        if (!right && position_step(&band->tensors->operands) >= 0 &&
            !ties(band, first + i, (double)lb_to_real(type, want), (double)lb_to_real(type, given),
                  &tie))
            return false;
        fates->fate[i] = right ? LB_IN_BAND : tie ? LB_ALSO_RIGHT : LB_OUT_OF_BAND;
        fates->used = right || tie ? fates->used : INFINITY;
    }
    return true;
}

static bool is_matched(const lb_operands *operands) {
    return position_step(operands) >= 0 ||
           lb_has_only_integers(&operands->params, operands->params.inputs);
}

static bool weigh_block(lb_band *band, uint64_t first, size_t count, const void *got,
                        lb_fates *fates) {
    const lb_type_info *type = type_of(band);
    const lb_grid whole_numbers = {0x1p52, INFINITY, 0x1p52, 0},
                  grid = type->kind == LB_FLOAT ? lb_grid_of(type) : whole_numbers;
    lb_run found = lb_run_of(&band->found), rounded = lb_run_of(&band->rounded);
    if (!lb_walk_results(&band->walk[LB_AS_GIVEN]->walk, first, count, &found))
        return false;
    if (lb_type_in(type->part, LB_NARROW_FLOATS))
        round_to_grid(band, grid, count);
    else
        for (size_t i = 0; i < count; i++)
            lb_set_value(rounded, i, lb_band_round(type, lb_value_in(found, i)));
    lb_array_to_doubles(type->part, got, count, band->got);
    for (size_t i = 0; i < count && lb_is_truth(type); i++)
        band->got[i] = lb_load_bits(got, 1, i) != 0;
    const lb_block_values *exact = &band->tensors->exact;
    for (size_t i = 0, end = weigh(band, exact, grid, count) ? count : 0; i < end; i++) {
        bool allowed = band->fate[i] != LB_OUT_OF_BAND;
        if (isnan(band->got[i]) ? !isinf(exact->head[i]) || !allowed : !isnan(exact->head[i]))
            continue;
        if (!allowed && !is_limit(band, first + i, band->got[i], &allowed))
            return false;
        band->fate[i] = allowed ? LB_ALSO_ALLOWED : LB_OUT_OF_BAND;
        band->used[i] = allowed ? 0 : INFINITY;
    }
    gather_fates(band, count, fates);
    return true;
}

bool lb_band_weigh(lb_band *band, uint64_t first, size_t count, const void *got,
                   const lb_truth *truth, lb_fates *fates, lb_error *error) {
    fates->used = 0;
    return (is_matched(&band->tensors->operands) ? match(band, first, count, got, truth, fates)
                                                 : weigh_block(band, first, count, got, fates)) ||
           lb_out_of_memory(error);
}

bool lb_band_at(lb_band *band, uint64_t position, lb_band_ends *ends, lb_error *error) {
    lb_tensors *tensors = band->tensors;
    lb_estimate found;
    if (is_matched(&tensors->operands)) {
        lb_answer answer;
        lb_oracle_aim(tensors->oracle, position);
        if (!lb_oracle_ask(tensors->oracle, &(lb_value){0}, &answer, error))
            return false;
        found = lb_marked(lb_exactly((double)lb_to_real(type_of(band), answer.want.part[0])), 0);
    } else if (!find_one(band, LB_AS_GIVEN, position, &found)) {
        return lb_out_of_memory(error);
    }
    found = lb_band_round(type_of(band), found);
    *ends = (lb_band_ends){found.tail.low, found.tail.high, lb_marks(found) & LB_MAY_BE_NAN};
    return true;
}
