#include "ref/screens/taylor_screen.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "ref/exact/record.h"
#include "ref/screens/blunt.h"
#include "ref/screens/taylor_model.h"
#include "ref/screens/wave_model.h"

enum { ROOT_BITS = 20, ROOT_COUNT = 1 << (32 - ROOT_BITS), LEAST_BITS = 3 };

/* A formula has another screen behind this one, so its cells stop early. That caps their memory. */
enum { LEAST_FORMULA_BITS = 14 };

/* With fewer inputs, asking MPFR about each costs less than building the cells. */
enum { LEAST_INPUTS = 1 << 14 };

typedef struct {
    uint32_t want;
    lb_location place;
    lb_mark mark;
} answer;

typedef struct lb_cell lb_cell;

struct lb_cell {
    enum { UNSEEN, FLAT, LINE, MODELLED, WAVE, HALVED, FOR_MPFR } kind;
    int bits; /* it has 2^bits inputs */
    lb_cell *halves;
    union {
        answer flat; /* in a line, `want` is added to the bits of the input */
        lb_model model;
        lb_wave_model wave;
    };
};

bool lb_taylor_serves(const lb_params *params, uint64_t count) {
    return params->in[0] == LB_F32 && params->to == LB_F32 && count >= LEAST_INPUTS;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most ROOT_BITS deep */
static void free_cells(lb_cell *cells, size_t count) {
    for (size_t i = 0; cells && i < count; i++)
        free_cells(cells[i].halves, 2);
    free(cells);
}

void lb_cells_free(void *cells) {
    free_cells(cells, ROOT_COUNT);
}

static bool locate(lb_oracle *oracle, uint32_t x, answer *out) {
    lb_answer found = {0};
    lb_error ignored; /* it comes back when the oracle is asked about x as an input */
    bool known = lb_oracle_ask(oracle, &(lb_value){{x, 0}}, &found, &ignored) &&
                 lb_oracle_locate(oracle, &out->place, &ignored);
    out->want = (uint32_t)found.want.part[0];
    out->mark = found.sideless ? LB_SIDELESS : LB_PLAIN;
    return known;
}

static bool is_flat_at(lb_oracle *oracle, uint32_t x, answer *out) {
    return locate(oracle, x, out) && out->place.flat;
}

/* What holds at both ends holds between them, if the function is monotonic. */
static bool is_flat(lb_oracle *oracle, uint32_t first, uint32_t count, answer *out) {
    answer last;
    if (!is_flat_at(oracle, first, out) || !is_flat_at(oracle, first + count - 1, &last) ||
        out->want != last.want || (out->place.offset < 0) != (last.place.offset < 0))
        return false;
    out->place.radius =
        fmax(out->place.radius, fabs(out->place.offset - last.place.offset) + last.place.radius);
    return lb_model_is_monotonic(oracle->reference, first, count);
}

/* If memory runs out, the cell goes to MPFR: slower, and as right. */
static void halve(lb_cell *cell, int least_bits) {
    cell->halves = cell->bits > least_bits ? calloc(2, sizeof *cell) : NULL;
    cell->kind = cell->halves ? HALVED : FOR_MPFR;
}

static void examine_function(lb_oracle *oracle, lb_cell *cell, uint32_t first, uint32_t count) {
    const lb_reference *reference = oracle->reference;
    const lb_type_info *f32 = &lb_types[LB_F32];
    long double a = lb_to_real(f32, first), b = lb_to_real(f32, first + count - 1);
    long double low = reference->domain[0], high = reference->domain[1];
    bool inside = a > low && b > low && a < high && b < high;
    if (isnan(a) || (a < low && !(b >= low)) || (a > high && !(b <= high))) {
        cell->kind = FLAT;
        cell->flat = (answer){.want = (uint32_t)f32->nan, .place.offset = NAN};
    } else if (inside && reference->wave && fabsl(a) >= 1) {
        cell->kind = WAVE;
        lb_wave_build(reference->wave, first, &cell->wave);
    } else if (inside && is_flat(oracle, first, count, &cell->flat)) {
        cell->kind = FLAT;
    } else if (inside && lb_model_build(reference, first, count, &cell->model) == LB_MODELLED) {
        cell->kind = MODELLED;
    } else {
        halve(cell, LEAST_BITS);
    }
}

static bool lacks_side(lb_outline outline) {
    return outline.hair > 0 && !outline.side;
}

/* For an exact result and perhaps a hair. The least unit beside it bounds the offset. */
static answer with_hair(lb_outline outline, double result) {
    const lb_type_info *f32 = &lb_types[LB_F32];
    double most =
        fmax(outline.hair, 0x1p-900) * lb_units_per_one(lb_grid_of(f32), fabs(result) / 2);
    return (answer){
        (uint32_t)lb_nearest_float(f32, result),
        {outline.side * most / 2, lacks_side(outline) ? most : abs(outline.side) * most / 2, true},
        lacks_side(outline) ? LB_SIDELESS : LB_PLAIN};
}

static lb_outline outline_of(const lb_reference *reference, uint32_t first, uint32_t count) {
    LB_INTERVAL(x, 64);
    double a = (double)lb_to_real(&lb_types[LB_F32], first);
    mpfi_interv_d(x, a, (double)lb_to_real(&lb_types[LB_F32], first + count - 1));
    return isinf(a) ? (lb_outline){.kind = LB_UNCLEAR} : reference->outline(reference, x);
}

static bool is_normal(double x) {
    return fabs(x) >= FLT_MIN && fabs(x) <= FLT_MAX;
}

static void examine_formula(lb_oracle *oracle, lb_cell *cell, uint32_t first, uint32_t count) {
    const lb_reference *reference = oracle->reference;
    double a = (double)lb_to_real(&lb_types[LB_F32], first);
    lb_outline outline = outline_of(reference, first, count);
    lb_modelling modelling = LB_TOO_WIDE;
    /* A hair's side is worth halving for, where the least cell would have it. At the least normal,
     * it also says whether a result may be flushed. */
    if (lacks_side(outline) && (fabs(outline.factor) == FLT_MIN ||
                                !lacks_side(outline_of(reference, first, 1 << LEAST_FORMULA_BITS))))
        outline.kind = LB_SMOOTH;
    if (outline.kind == LB_LEVEL) {
        cell->kind = FLAT;
        if (!isnan(outline.factor))
            cell->flat = with_hair(outline, outline.factor);
        else if (!locate(oracle, first, &cell->flat) ||
                 !(cell->flat.place.flat || isnan(cell->flat.place.offset)))
            cell->kind = FOR_MPFR;
    } else if (outline.kind == LB_LINE) {
        cell->kind = is_normal(a) && is_normal(a * outline.factor) ? LINE : FOR_MPFR;
        cell->flat = with_hair(outline, a * outline.factor);
        cell->flat.want -= first;
    } else if (outline.kind == LB_SMOOTH &&
               (modelling = lb_model_build(reference, first, count, &cell->model)) == LB_MODELLED) {
        cell->kind = MODELLED;
    } else {
        halve(cell, modelling == LB_STRAIGHT ? ROOT_BITS : LEAST_FORMULA_BITS);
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

LB_INLINE void evaluate_model(const lb_model *model, const uint32_t *x, size_t count, float *want,
                              double *offset) {
    _Static_assert(LB_DEGREE_STEP == 3 && LB_MAX_DEGREE == 12, "one loop for each degree");
    if (model->degree == 3)
        evaluate(model, 3, x, count, want, offset);
    else if (model->degree == 6)
        evaluate(model, 6, x, count, want, offset);
    else if (model->degree == 9)
        evaluate(model, 9, x, count, want, offset);
    else
        evaluate(model, 12, x, count, want, offset);
}

#define NEARLY_HALF (0.5 - 0x1p-50)

/* A model's radius is the sum of these. */
typedef struct {
    double absolute, ulps;
} bound;

/* A proposal is `want` if all of the enclosure is within half a unit of it, and on one side of it.
 * The side decides the unit or the sign, and a z that is exactly `want` must have no error. */
LB_INLINE bool is_proved(double offset, double radius) {
    return (fabs(offset) + radius < NEARLY_HALF) & (fabs(offset) > 2 * radius);
}

/* Turns z - want into the truth's offset and radius. Returns whether all are proved. */
LB_INLINE bool prove(bound radius, size_t first, size_t count, lb_truth *restrict truth) {
    const lb_grid grid = lb_grid_of(&lb_types[LB_F32]);
    uint64_t proved = 0;
    for (size_t i = first; i < first + count; i++) {
        double nearest = ((const float *)truth->want)[i];
        double excess = truth->offset[i] * copysign(1, nearest);
        double scale =
            lb_units_per_one(grid, lb_double_of(lb_bits_of(fabs(nearest)) - (excess < 0)));
        truth->offset[i] = excess * scale;
        truth->radius[i] = radius.absolute * scale + radius.ulps;
        proved += is_proved(truth->offset[i], truth->radius[i]);
    }
    return proved == count;
}

/* The same for a whole block whose proposals lie inside one binade, so that they share a unit. */
LB_INLINE bool prove_in_one_binade(bound radius, size_t count, lb_truth *restrict truth) {
    double first = ((const float *)truth->want)[0];
    double scale = lb_units_per_one(lb_grid_of(&lb_types[LB_F32]), fabs(first));
    double signed_scale = copysign(scale, first), ulps = radius.absolute * scale + radius.ulps;
    uint64_t proved = 0;
    for (size_t i = 0; i < count; i++) {
        truth->offset[i] *= signed_scale;
        truth->radius[i] = ulps;
        proved += is_proved(truth->offset[i], ulps);
    }
    return proved == count;
}

/* Where the head alone is a tie, as x/2 is for an odd subnormal, a tail that is too small to show
 * in their sum still says which way it goes. Only a subnormal `want` is settled so. */
static bool break_tie(const lb_model *model, uint32_t x, lb_truth *truth, size_t i) {
    double t = (int32_t)(x - model->centre), tail = 0;
    double head = model->head[0] + model->head[1] * t, halves = fabs(head) * 0x1p150;
    for (int k = model->degree; k >= 0; k--)
        tail = tail * t + model->tail[k];
    if (!(halves < 0x1p24 - 1) || (uint32_t)halves != halves || (uint32_t)halves % 2 == 0 ||
        !(fabs(tail) > 2 * model->radius && fabs(tail) < 0x1p-210))
        return false;
    bool up = (tail > 0) == (head > 0);
    lb_store_bits(truth->want, sizeof x, i,
                  lb_with_sign(&lb_types[LB_F32], head < 0, (uint32_t)halves / 2 + up));
    truth->offset[i] = up ? -0.5 : 0.5;
    truth->radius[i] = 0x1p-60;
    return true;
}

LB_VECTORIZED(void, screen_cell, (cell, x, first, count, truth), const lb_cell *cell,
              const uint32_t *x, size_t first, size_t count, lb_truth *truth) {
    float *want = (float *)truth->want + first;
    memset(truth->mark + first, cell->kind == FOR_MPFR ? LB_IN_DOUBT : LB_PLAIN, count);
    if (cell->kind == FOR_MPFR)
        return;
    if (cell->kind == FLAT || cell->kind == LINE) {
        const answer flat = cell->flat;
        memset(truth->mark + first, (int)flat.mark, count);
        const uint32_t of_input = cell->kind == LINE ? UINT32_MAX : 0;
        for (size_t i = first; i < first + count; i++) {
            lb_store_bits(truth->want, sizeof flat.want, i, flat.want + (x[i] & of_input));
            truth->offset[i] = flat.place.offset;
            truth->radius[i] = flat.place.radius;
        }
        return;
    }
    bound radius = {0};
    if (cell->kind == WAVE) {
        lb_wave_evaluate(&cell->wave, x + first, count, want, truth->offset + first);
        radius.ulps = cell->wave.radius;
    } else {
        evaluate_model(&cell->model, x + first, count, want, truth->offset + first);
        radius.absolute = cell->model.radius;
    }
    lb_bit_range wants = count > 1 ? lb_array_range(LB_F32, want, count) : (lb_bit_range){0};
    bool proved = lb_inside_binade(&lb_types[LB_F32], wants.least, wants.most)
                      ? prove_in_one_binade(radius, count, truth)
                      : prove(radius, first, count, truth);
    for (size_t i = first; !proved && i < first + count; i++) {
        bool blunt =
            fabs(truth->offset[i]) + truth->radius[i] < NEARLY_HALF &&
            !lb_starts_binade(&lb_types[LB_F32], lb_load_bits(truth->want, sizeof *want, i));
        bool plain = is_proved(truth->offset[i], truth->radius[i]) ||
                     (cell->kind == MODELLED && break_tie(&cell->model, x[i], truth, i));
        truth->mark[i] = plain ? LB_PLAIN : blunt ? LB_BLUNT : LB_IN_DOUBT;
    }
    if (!proved)
        lb_resolve_blunt(truth, first, count);
}

/* The run's audit can miss a small cell, so each new one is held to MPFR at its two ends. */
static bool audit_ends(lb_oracle *oracle, const lb_cell *cell, uint32_t first, int bits,
                       lb_error *error) {
    const uint32_t ends[] = {first, first + ((uint32_t)1 << bits) - 1};
    lb_truth truth;
    screen_cell(cell, ends, 0, LB_COUNT(ends), &truth);
    for (size_t i = 0; i < LB_COUNT(ends); i++)
        if (truth.mark[i] != LB_IN_DOUBT &&
            !lb_oracle_audit(oracle, &(lb_value){{ends[i], 0}}, &truth, i, error))
            return false;
    return true;
}

/* Building a cell is not among the oracle's calls: their count must not depend on the worker. */
static bool build(lb_oracle *oracle, lb_cell *cell, uint32_t first, int bits, lb_error *error) {
    uint64_t calls = oracle->calls;
    cell->bits = bits;
    (oracle->reference->outline ? examine_formula : examine_function)(oracle, cell, first,
                                                                      (uint32_t)1 << bits);
    bool sound = cell->kind == HALVED || audit_ends(oracle, cell, first, bits, error);
    cell->kind = sound ? cell->kind : UNSEEN;
    oracle->calls = calls;
    return sound;
}

/* Null if its audit fails, or memory runs out. */
static const lb_cell *cell_of(lb_oracle *oracle, uint32_t x, lb_error *error) {
    if (!oracle->kept && !(oracle->kept = calloc(ROOT_COUNT, sizeof(lb_cell)))) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    lb_cell *cell = (lb_cell *)oracle->kept + (x >> ROOT_BITS);
    for (int bits = ROOT_BITS;; bits--) {
        if (cell->kind == UNSEEN && !build(oracle, cell, x >> bits << bits, bits, error))
            return NULL;
        if (cell->kind != HALVED)
            return cell;
        cell = &cell->halves[x >> (bits - 1) & 1];
    }
}

bool lb_taylor_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                      lb_error *error) {
    const uint32_t *x = in[0];
    const lb_cell *cell = cell_of(oracle, (uint32_t)truth->range.least, error);
    if (cell && cell == cell_of(oracle, (uint32_t)truth->range.most, error)) {
        screen_cell(cell, x, 0, count, truth);
        truth->flat = cell->kind == FLAT;
        return true;
    }
    for (size_t i = 0; cell && i < count && (cell = cell_of(oracle, x[i], error)); i++)
        screen_cell(cell, x, i, 1, truth);
    return cell;
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

bool lb_taylor_describe(lb_oracle *oracle, lb_piece *piece, lb_error *error) {
    const lb_cell *cell = cell_of(oracle, piece->first, error);
    if (!cell)
        return false;
    size_t size = (size_t)1 << cell->bits, left = size - piece->first % size;
    if (cell->kind == FLAT || cell->kind == LINE) {
        piece->count = fewer(piece->count, left);
        piece->offset = cell->flat.place.offset;
        piece->radius = cell->flat.place.radius;
        piece->form = cell->kind == FLAT ? LB_CONSTANT : LB_STAIRS;
        if (cell->kind == FLAT)
            piece->constant = (lb_constant){cell->flat.want, cell->flat.mark};
        else
            piece->stairs = (lb_stairs){.direction = 1, .base = cell->flat.want + piece->first};
        return true;
    }
    size_t most = fewer(piece->count, left) / LB_CUBIC_GRAIN * LB_CUBIC_GRAIN;
    if (cell->kind != MODELLED || !most) {
        piece->count = fewer(piece->count, size < LB_BLOCK ? LB_BLOCK : left);
        return true;
    }
    /* A long piece has less to do for each input, and a short one is nearer to its cubic. */
    if (lb_model_cubic(&cell->model, piece->first, piece->count = most, &piece->cubic) ||
        lb_model_cubic(&cell->model, piece->first, piece->count = fewer(most, LB_BLOCK),
                       &piece->cubic))
        piece->form = LB_CUBIC;
    return true;
}
