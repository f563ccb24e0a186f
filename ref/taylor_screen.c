/* The screen for smooth functions in f32.
 *
 * The inputs are cut into cells, eight to a binade. A cell gets a model (taylor_model.c) when an
 * input first falls in it; one that has none is halved, down to a few inputs that go to MPFR.
 * A model depends on its cell alone, so no result depends on the order of the work. */
#include <stdlib.h>

#include "ref/screens.h"
#include "ref/taylor_model.h"

enum { ROOT_BITS = 20, ROOT_COUNT = 1 << (32 - ROOT_BITS), LEAST_BITS = 3 };

/* With fewer inputs, asking MPFR about each costs less than building the cells. */
enum { LEAST_INPUTS = 1 << 14 };

struct lb_cell {
    enum { UNSEEN, MODELLED, HALVED, ALL_NAN, FOR_MPFR } kind;
    lb_cell *halves;
    lb_model model;
};

bool lb_taylor_serves(const lb_params *params, uint64_t count) {
    return params->type == LB_F32 && count >= LEAST_INPUTS;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most ROOT_BITS deep */
static void free_cells(lb_cell *cells, size_t count) {
    for (size_t i = 0; cells && i < count; i++)
        free_cells(cells[i].halves, 2);
    free(cells);
}

void lb_cells_free(lb_cell *cells) {
    free_cells(cells, ROOT_COUNT);
}

/* If memory runs out, the cell goes to MPFR: slower, and as right. */
static void examine(const lb_reference *reference, lb_cell *cell, uint32_t first, int bits) {
    uint32_t count = (uint32_t)1 << bits;
    long double a = lb_to_real(&lb_types[LB_F32], first);
    long double b = lb_to_real(&lb_types[LB_F32], first + count - 1);
    long double low = reference->domain[0], high = reference->domain[1];
    if (isnan(a) || (a < low && !(b >= low)) || (a > high && !(b <= high)))
        cell->kind = ALL_NAN;
    else if (a > low && b > low && a < high && b < high &&
             lb_model_build(reference, first, count, &cell->model))
        cell->kind = MODELLED;
    else if (bits > LEAST_BITS && (cell->halves = calloc(2, sizeof *cell)))
        cell->kind = HALVED;
    else
        cell->kind = FOR_MPFR;
}

static const lb_cell *cell_of(lb_oracle *oracle, uint32_t x) {
    lb_cell *cell = &oracle->cells[x >> ROOT_BITS];
    for (int bits = ROOT_BITS;; bits--) {
        if (cell->kind == UNSEEN)
            examine(oracle->reference, cell, x >> bits << bits, bits);
        if (cell->kind != HALVED)
            return cell;
        cell = &cell->halves[x >> (bits - 1) & 1];
    }
}

/* Proposes the nearest float to head + tail, and leaves z - want in `offset`. */
LB_INLINE void evaluate(const lb_model *restrict model, int degree, const uint32_t *restrict x,
                        size_t count, float *restrict want, double *restrict offset) {
    for (size_t i = 0; i < count; i++) {
        double t = (int32_t)(x[i] - model->centre), tail = model->tail[degree];
#pragma GCC unroll 16
        for (int k = degree - 1; k >= 0; k--)
            tail = tail * t + model->tail[k];
        double head = model->head[0] + model->head[1] * t;
        want[i] = (float)(head + tail);
        offset[i] = (head - want[i]) + tail;
    }
}

#define NEARLY_HALF (0.5 - 0x1p-50)

/* A proposal is `want` if all of the enclosure is within half a unit of it, and on one side of it
 * where that decides the unit or the sign. */
LB_INLINE void prove(double radius, lb_truth *truth, size_t i) {
    double nearest = ((const float *)truth->want)[i], size = fabs(nearest);
    double excess = truth->offset[i] * copysign(1, nearest);
    double scale = lb_units_per_one(size, excess < 0, 0x1p-126, 0x1p23);
    truth->offset[i] = excess * scale;
    truth->radius[i] = radius * scale;
    bool rounds = fabs(truth->offset[i]) + truth->radius[i] < NEARLY_HALF;
    bool sided = size != lb_binade(size) || fabs(excess) > 2 * radius;
    truth->mark[i] = rounds && sided ? LB_PLAIN : LB_IN_DOUBT;
}

/* The same for a whole block whose proposals lie inside one binade, so that they share a unit. */
LB_INLINE bool prove_in_one_binade(double radius, lb_truth *restrict truth, size_t count) {
    lb_bit_range wants = lb_array_range(LB_F32, truth->want, count);
    double first = ((const float *)truth->want)[0];
    if ((wants.least - 1) >> 23 != wants.most >> 23 || !isfinite(first))
        return false;
    double scale = lb_units_per_one(fabs(first), false, 0x1p-126, 0x1p23);
    double signed_scale = copysign(scale, first), limit = NEARLY_HALF - radius * scale;
    uint64_t doubt = 0;
    for (size_t i = 0; i < count; i++) {
        truth->offset[i] *= signed_scale;
        truth->radius[i] = radius * scale;
        doubt |= lb_bits_of(limit - fabs(truth->offset[i]));
    }
    memset(truth->mark, LB_PLAIN, count);
    for (size_t i = 0; doubt >> 63 && i < count; i++)
        truth->mark[i] = fabs(truth->offset[i]) < limit ? LB_PLAIN : LB_IN_DOUBT;
    return true;
}

LB_INLINE void screen_cell(const lb_cell *cell, const uint32_t *x, size_t first, size_t count,
                           lb_truth *truth) {
    float *want = (float *)truth->want + first;
    if (cell->kind != MODELLED) {
        memset(truth->mark + first, cell->kind == ALL_NAN ? LB_PLAIN : LB_IN_DOUBT, count);
        for (size_t i = 0; i < count; i++)
            want[i] = NAN;
        return;
    }
    _Static_assert(LB_DEGREE_STEP == 3 && LB_MAX_DEGREE == 12, "one loop for each degree");
    const lb_model *model = &cell->model;
    if (model->degree == 3)
        evaluate(model, 3, x + first, count, want, truth->offset + first);
    else if (model->degree == 6)
        evaluate(model, 6, x + first, count, want, truth->offset + first);
    else if (model->degree == 9)
        evaluate(model, 9, x + first, count, want, truth->offset + first);
    else
        evaluate(model, 12, x + first, count, want, truth->offset + first);
    if (count == 1 || !prove_in_one_binade(model->radius, truth, count))
        for (size_t i = first; i < first + count; i++)
            prove(model->radius, truth, i);
}

LB_VECTORIZED static void screen(lb_oracle *oracle, const uint32_t *x, size_t count,
                                 lb_truth *truth) {
    const lb_cell *cell = cell_of(oracle, (uint32_t)truth->range.least);
    if (cell == cell_of(oracle, (uint32_t)truth->range.most))
        screen_cell(cell, x, 0, count, truth);
    else
        for (size_t i = 0; i < count; i++)
            screen_cell(cell_of(oracle, x[i]), x, i, 1, truth);
}

void lb_taylor_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth) {
    if (!oracle->cells)
        oracle->cells = calloc(ROOT_COUNT, sizeof *oracle->cells);
    if (oracle->cells)
        screen(oracle, in[0], count, truth);
    else
        memset(truth->mark, LB_IN_DOUBT, count);
}
