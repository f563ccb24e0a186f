#include "ref/tensors/band_walk.h"

#include <stdlib.h>

#include "core/random.h"
#include "ref/tensors/band_folds.h"

static lb_band_walk *band_walk_of(const lb_walk *walk) {
    return (lb_band_walk *)walk;
}

/* By which a kernel may round an input, to compute with it. */
static double share_of_input(const lb_band_walk *it, int input) {
    const lb_type_info *type = &lb_types[it->walk.operands->params.in[input]];
    int bits =
        type->kind == LB_FLOAT ? type->fraction_bits + 1 : 64 - __builtin_clzll(type->largest);
    bits = it->walk.operands->bits[input] ? it->walk.operands->bits[input] : bits;
    return lb_share_of(it->arithmetic.compute,
                       bits > it->arithmetic.compute.bits && !(it->positions >> input & 1));
}

static double stand_in(const lb_band_walk *it, double x, int step, lb_spot at) {
    double part =
        (double)(lb_hash(lb_hash((uint64_t)step, (uint64_t)at.row), (uint64_t)at.col) >> 44) *
        0x1p-20;
    bool rises = it->stand_ins == LB_RISING_STAND_INS;
    if (isnan(x))
        return !it->hides_nans ? x : rises ? LB_STAND_IN : 0;
    return isinf(x) ? copysign(LB_STAND_IN * (rises ? 1 + part : 2 - part), x) : x;
}

/* Returns whether a value is past the largest. */
LB_VECTORIZED(bool, take_values, (run, count, rounding), lb_run run, size_t count,
              const lb_rounding *rounding) {
    const lb_rounding by = *rounding;
    double *restrict head = run.head, *restrict low = run.low, *restrict high = run.high;
    uint64_t past = 0;
    for (size_t i = 0; i < count; i++) {
        lb_bounds x = lb_exactly(head[i]);
        double size = fabs(x.low);
        lb_bounds it =
            lb_widened(x, lb_only_if(!(lb_is_whole(x) & (size < by.whole_limit)), by.share),
                       lb_only_if(size < by.least, by.least));
        head[i] = 0;
        low[i] = it.low;
        high[i] = it.high;
        past |= ((size * (1 + by.share) > by.largest) & (size < INFINITY)) ? 1 : 0;
    }
    return past;
}

static bool take(lb_walk *walk, int index, lb_spot at, lb_run run, size_t count) {
    const lb_band_walk *it = band_walk_of(walk);
    const lb_step *step = &walk->operands->program->step[index];
    lb_rounding by = lb_rounding_by(it->arithmetic.compute, 0);
    /* A stand-in is whole, and no more to be rounded than its infinity. */
    by.whole_limit = it->stand_ins ? INFINITY : lb_whole_limit(it->arithmetic.compute);
    if (step->kind == LB_STEP_INPUT)
        by.share = share_of_input(it, step->input);
    if (step->kind != LB_STEP_INPUT || it->positions >> step->input & 1)
        by = (lb_rounding){.largest = INFINITY};
    for (size_t i = 0; i < count && it->stand_ins; i++)
        run.head[i] = stand_in(it, run.head[i], index, (lb_spot){0, at.row, at.col + (int64_t)i});
    for (size_t i = 0, end = take_values(run, count, &by) ? count : 0; i < end; i++)
        lb_set_value(run, i, lb_overflowed(lb_value_in(run, i), by.largest));
    return true;
}

static const lb_column *evaluate(lb_walk *walk, int step, const lb_column *leaves,
                                 lb_lane_set *need) {
    return lb_band_evaluate(band_walk_of(walk)->steps, step, leaves, *need);
}

/* The kernel's rounding of them is the sum's. This is for ours. */
static const lb_column *multiply(lb_walk *walk, const lb_column *a, const lb_column *b,
                                 lb_lane_set *need) {
    static const lb_rounding ours = {0x1p-52, .largest = DBL_MAX, .whole_limit = 0x1p53};
    lb_band_walk *it = band_walk_of(walk);
    lb_band_operate(LB_STEP_MUL, &it->terms, a, b, &ours, *need);
    it->terms.tails = true;
    return &it->terms;
}

static bool fold_products(const lb_walk *walk, lb_fold *fold, lb_run a, lb_run b, size_t count) {
    return band_walk_of(walk)->arithmetic.accumulate.bits <= 32 &&
           lb_band_fold_products(fold, a, b, count);
}

static lb_estimate finish(const lb_walk *walk, lb_step_kind kind, const lb_fold *fold) {
    return lb_band_finish(&band_walk_of(walk)->arithmetic, kind, fold);
}

static bool accepts(const lb_walk *walk, const lb_line *line) {
    const lb_precision *compute = &band_walk_of(walk)->arithmetic.compute;
    return !line->left_out && (!line->count || line->least >= compute->least_normal) &&
           line->most <= compute->largest / 2;
}

static void take_product(lb_walk *walk, int step, const lb_panel *panel, lb_spot at, lb_run run,
                         size_t count) {
    const lb_band_walk *it = band_walk_of(walk);
    const double share[2] = {share_of_input(it, lb_factor_of(walk->operands, step, 0)),
                             share_of_input(it, lb_factor_of(walk->operands, step, 1))};
    lb_band_of_product(&it->arithmetic, share, panel, at, run, count);
}

lb_band_walk *lb_band_walk_new(lb_operands *operands, lb_arithmetic arithmetic,
                               lb_stand_ins stand_ins) {
    static const lb_algebra algebra = {take,         evaluate, multiply, fold_products,
                                       lb_band_fold, finish,   accepts,  take_product};
    lb_band_walk *it = aligned_alloc(_Alignof(lb_band_walk), sizeof *it);
    if (!it)
        return NULL;
    if (stand_ins) {
        arithmetic.compute.least_normal = arithmetic.accumulate.least_normal = DBL_MIN;
        arithmetic.compute.largest = arithmetic.accumulate.largest = DBL_MAX;
    }
    lb_uses uses = lb_uses_of(operands->program);
    *it = (lb_band_walk){.arithmetic = arithmetic,
                         .stand_ins = stand_ins,
                         .positions = uses.positions,
                         .steps = lb_band_steps_new(operands, arithmetic)};
    for (int i = 0; i < operands->program->count; i++)
        it->hides_nans |= uses.has_matrices && operands->program->step[i].kind == LB_STEP_SHIFT;
    if (lb_walk_start(&it->walk, &algebra, operands) && it->steps)
        return it;
    lb_band_walk_free(it);
    return NULL;
}

void lb_band_walk_free(lb_band_walk *walk) {
    if (!walk)
        return;
    lb_walk_end(&walk->walk);
    lb_band_steps_free(walk->steps);
    free(walk);
}
