#include "ref/estimates/strips.h"

#include <stdlib.h>

#include "ref/estimates/formula.h"
#include "ref/estimates/lanes.h"

/* NOLINTBEGIN(misc-no-recursion): each call is for an earlier step */

enum { READS_X = 1, READS_Y = 2, STRIPS_OF_Y = (UINT16_MAX + 1) / LB_STRIP };
enum { MOST_TABLES = 16 };      /* of half a megabyte each */
enum { LEAST_PAIRS = 1 << 18 }; /* fewer would not pay for the tables */

#define ROUNDING 0x1p-53
#define FAINT (1 / LB_VAST)
#define LEAST_GRAIN 0x1p-900 /* above it, neither a value nor its doubt underflows */
#define MOST_GRAIN 0x1p300

/* One step's strip for the input in `key`. That of a step which reads both lasts for one call only,
 * since a `where` may point to another step's values. */
typedef struct {
    uint64_t key;   /* 0 in an empty slot */
    lb_strip strip; /* its value is null if it is in doubt */
    _Alignas(64) double value[LB_STRIP];
} slot;

typedef struct {
    slot *slot; /* one, or a table by y */
    bool is_table;
    double *rest;
} kept;

struct lb_strips {
    lb_oracle *oracle; /* only for its program and its constants */
    const lb_program *program;
    lb_lanes *lanes;
    uint16_t x, y;
    uint64_t calls;
    int tables;
    kept step[];
};

static bool is_narrow(lb_type type) {
    return type == LB_F16 || type == LB_BF16;
}

bool lb_strips_serve(const lb_params *params, uint64_t count) {
    return params->inputs == 2 && is_narrow(params->in[0]) && is_narrow(params->in[1]) &&
           is_narrow(params->to) && params->rounding == LB_RINT && count >= LEAST_PAIRS;
}

lb_strips *lb_strips_new(const lb_params *params) {
    lb_oracle *oracle = lb_oracle_new(lb_formula_reference(2, LB_FLOAT, false), params);
    lb_evaluator *evaluator = oracle ? lb_formula_delegate(oracle, NULL, NULL) : NULL;
    lb_strips *it =
        oracle ? calloc(1, sizeof *it + (size_t)evaluator->program->count * sizeof(kept)) : NULL;
    if (it && (it->lanes = lb_lanes_new(evaluator, false))) {
        it->oracle = oracle;
        it->program = evaluator->program;
        return it;
    }
    free(it);
    lb_oracle_free(oracle);
    return NULL;
}

void lb_strips_free(lb_strips *strips) {
    if (!strips)
        return;
    for (int i = 0; i < strips->program->count; i++) {
        free(strips->step[i].slot);
        free(strips->step[i].rest);
    }
    lb_lanes_free(strips->lanes);
    lb_oracle_free(strips->oracle);
    free(strips);
}

LB_VECTORIZED(bool, are_strips, (x, y, count), const uint16_t *x, const uint16_t *y, size_t count) {
    uint16_t differ = y[0] % LB_STRIP, next = y[0];
    for (size_t i = 0; i < count; i++, next++)
        differ |= (x[i] ^ x[0]) | (y[i] ^ next);
    return !differ;
}

bool lb_are_strips(const void *const *in, size_t count) {
    return count % LB_STRIP == 0 && are_strips(in[0], in[1], count);
}

/* Compilers vectorize the extremes of integers, and sizes are in the order of their bits. */
LB_INLINE int64_t raised(int64_t most, double size) {
    return (int64_t)lb_bits_of(size) > most ? (int64_t)lb_bits_of(size) : most;
}

LB_INLINE int64_t lowered(int64_t least, double size) {
    return (int64_t)lb_bits_of(size) < least ? (int64_t)lb_bits_of(size) : least;
}

/* Widens the strip's bounds to hold a column, whose values it writes. */
LB_VECTORIZED(void, take_column, (column, out, strip), const lb_column *column,
              double *restrict out, lb_strip *restrict strip) {
    int64_t doubt = raised(0, strip->doubt), faint = raised(0, strip->faint),
            grain = raised(0, strip->grain), most = raised(0, strip->most);
    for (size_t i = 0; i < LB_LANES; i++) {
        lb_estimate it = lb_lane(column, i);
        double low = it.head + it.tail.low, high = it.head + it.tail.high;
        double near = lb_smaller(fabs(low), fabs(high)), far = lb_larger(fabs(low), fabs(high));
        double size = lb_smaller(lb_larger(near, FAINT), LB_VAST);
        bool special = !(fabs(it.head) < INFINITY) | (far == 0);
        bool inexact = !special & lb_has_tail(it) & (far > FAINT) & (near < LB_VAST);
        double lowest = size - lb_double_of(lb_bits_of(size) & (lb_bits_of(size) - 1));
        out[i] = lb_pick(special, it.head, copysign(size, low + high));
        doubt = raised(doubt, lb_only_if(inexact, (far - near) / size + 4 * ROUNDING) +
                                  lb_only_if((low < 0) & (high > 0), 1));
        faint = raised(faint, lb_only_if(!special & (size == FAINT), FAINT));
        grain = lowered(grain, special ? MOST_GRAIN : size == lb_binade(size) ? size : lowest);
        most = raised(most, lb_only_if(!special, size < LB_VAST ? size : INFINITY));
    }
    strip->doubt = lb_double_of((uint64_t)doubt);
    strip->faint = lb_double_of((uint64_t)faint);
    strip->grain = lb_double_of((uint64_t)grain);
    strip->most = lb_double_of((uint64_t)most);
}

static bool estimate(lb_strips *strips, int index, slot *out) {
    out->strip = (lb_strip){out->value, .grain = MOST_GRAIN};
    for (size_t first = 0; first < LB_STRIP; first += LB_LANES) {
        uint16_t in[2][LB_LANES];
        for (size_t i = 0; i < LB_LANES; i++)
            in[0][i] = strips->x, in[1][i] = (uint16_t)(strips->y + first + i);
        for (int k = 0; k < 2; k++)
            lb_lanes_load(strips->lanes, k, strips->oracle->params.in[k], in[k], LB_LANES);
        lb_lane_set known = ~(lb_lane_set)0;
        const lb_column *column = lb_lanes_evaluate_step(strips->lanes, index, &known);
        if (~known)
            return false;
        take_column(column, out->value + first, &out->strip);
    }
    return out->strip.doubt <= LB_MOST_DOUBT;
}

/* For |x| up to MOST_EXPONENT, where the result has just passed LB_VAST or FAINT. The remainder r
 * errs by under 2^-54 |x|, and by one rounding. It is under 0.35, so the series leaves out less
 * than 2^-51 of the result. Its coefficients and Horner's rule err by less than 2^-50. */
#define MOST_EXPONENT 444.0
LB_INLINE double plain_exp(double x) {
    static const double terms[] = {1.0 / 479001600,
                                   1.0 / 39916800,
                                   1.0 / 3628800,
                                   1.0 / 362880,
                                   1.0 / 40320,
                                   1.0 / 5040,
                                   1.0 / 720,
                                   1.0 / 120,
                                   1.0 / 24,
                                   1.0 / 6,
                                   1.0 / 2,
                                   1,
                                   1};
    const double rounder = 0x1.8p52 + 1023;
    double held = lb_larger(lb_smaller(x, MOST_EXPONENT), -MOST_EXPONENT);
    double power = fma(held, M_LOG2E, rounder), r = fma(power - rounder, -M_LN2, held), sum = 0;
#pragma GCC unroll 16
    for (size_t k = 0; k < LB_COUNT(terms); k++)
        sum = k ? fma(sum, r, terms[k]) : terms[k];
    return lb_pick(fabs(x) < INFINITY, sum * lb_double_of(lb_bits_of(power) << 52),
                   lb_only_if(x != -INFINITY, x));
}

#define EACH(step, value)                                                                          \
    for (size_t i = 0; kind == LB_STEP_##step && i < LB_STRIP; i++)                                \
    out[i] = (value)

LB_VECTORIZED(void, operate, (kind, out, a, b), lb_step_kind kind, double *restrict out,
              const double *a, const double *b) {
    EACH(ADD, a[i] + b[i]);
    EACH(MUL, a[i] * b[i]);
    EACH(DIV, a[i] / b[i]);
    EACH(NEG, -a[i]);
    EACH(SQRT, sqrt(a[i]));
    EACH(EXP, plain_exp(a[i]));
    EACH(LESS, a[i] < b[i] ? 1 : 0);
    EACH(EQUAL, a[i] == b[i] ? 1 : 0);
}

LB_VECTORIZED(void, find_rests, (out, a, b), double *restrict out, const double *a,
              const double *b) {
    for (size_t i = 0; i < LB_STRIP; i++)
        out[i] = lb_sum_of_heads((lb_estimate){.head = a[i]}, (lb_estimate){.head = b[i]}).tail.low;
}

/* What the terms' doubts come to in their sum. Only a sum that is not finite, or has none, gives
 * NaN here. */
LB_VECTORIZED(double, doubt_of_sum, (sum, a, b), const double *sum, const lb_strip *a,
              const lb_strip *b) {
    int64_t most = 0;
    for (size_t i = 0; i < LB_STRIP; i++) {
        double doubt =
            a->doubt * fabs(a->value[i]) + b->doubt * fabs(b->value[i]) + 2 * (a->faint + b->faint);
        most = raised(most, lb_larger(doubt / fabs(sum[i]), 0));
    }
    return lb_double_of((uint64_t)most);
}

static bool is_exact(const lb_strip *strip) {
    return strip->doubt == 0 && strip->faint == 0 && strip->most < LB_VAST;
}

/* A double holds every multiple of the grain up to 2^53 of them. */
static double rounding_in(const lb_strip *strip) {
    return strip->most * ROUNDING < strip->grain ? 0 : ROUNDING;
}

static lb_strip bounds_of_exp(const lb_strip *a) {
    double reach = lb_smaller(a->most, MOST_EXPONENT),
           most = lb_double_of(((uint64_t)(reach * 1.45) + 1024) << 52);
    return (lb_strip){.doubt = (a->doubt + ROUNDING) * reach + 2 * a->faint + 0x1p-48,
                      .faint = most < LB_VAST ? 0 : FAINT,
                      .grain = ROUNDING / most,
                      .most = most < LB_VAST ? most : INFINITY};
}

/* False if the bounds would be of no use. Rounding is monotonic, so it keeps them true. Products of
 * doubts, and their own roundings, are left to the last factor. */
static bool work_out(lb_step_kind kind, const lb_strip *a, const lb_strip *b, kept *out) {
    lb_strip it = *a;
    operate(kind, out->slot->value, a->value, b->value);
    if (kind == LB_STEP_ADD) {
        it = (lb_strip){.grain = lb_smaller(a->grain, b->grain), .most = a->most + b->most};
        it.doubt = rounding_in(&it);
        if (!is_exact(a) || !is_exact(b))
            it.doubt += doubt_of_sum(out->slot->value, a, b);
        else if (it.doubt && (out->rest || (out->rest = malloc(sizeof out->slot->value))))
            find_rests(out->rest, a->value, b->value), it.rest = out->rest;
    } else if (kind == LB_STEP_MUL) {
        it = (lb_strip){.faint = lb_larger(a->faint * b->most, b->faint * a->most),
                        .grain = a->grain * b->grain,
                        .most = a->most * b->most};
        it.doubt = a->doubt + b->doubt + rounding_in(&it);
    } else if (kind == LB_STEP_DIV && !b->faint) {
        it = (lb_strip){.doubt = a->doubt + b->doubt + ROUNDING,
                        .faint = a->faint / b->grain,
                        .grain = lb_binade(a->grain / b->most) * ROUNDING,
                        .most = a->most / b->grain};
    } else if (kind == LB_STEP_SQRT && !a->faint) {
        it = (lb_strip){.doubt = a->doubt + ROUNDING,
                        .grain = lb_binade(sqrt(a->grain)) * ROUNDING,
                        .most = sqrt(a->most)};
    } else if (kind == LB_STEP_EXP) {
        it = bounds_of_exp(a);
    } else if ((kind == LB_STEP_LESS || kind == LB_STEP_EQUAL) && is_exact(a) && is_exact(b)) {
        it = (lb_strip){.grain = 1, .most = 1};
    } else if (kind == LB_STEP_NEG) {
        it.rest = NULL;
    } else {
        return false;
    }
    it.value = out->slot->value;
    it.doubt *= 1 + 0x1p-30;
    it.grain = lb_smaller(it.grain, MOST_GRAIN);
    out->slot->strip = it;
    return it.doubt <= LB_MOST_DOUBT && it.grain >= LEAST_GRAIN &&
           (it.most < LB_VAST || kind == LB_STEP_EXP || kind == LB_STEP_NEG);
}

LB_VECTORIZED(size_t, count_true, (condition), const double *condition) {
    size_t count = 0;
    for (size_t i = 0; i < LB_STRIP; i++)
        count += condition[i] != 0;
    return count;
}

LB_VECTORIZED(void, blend, (out, condition, a, b), double *restrict out, const double *condition,
              const double *a, const double *b) {
    for (size_t i = 0; i < LB_STRIP; i++)
        out[i] = lb_pick(condition[i] != 0, a[i], b[i]);
}

static const lb_strip *evaluate(lb_strips *strips, int index);

static bool choose(lb_strips *strips, const lb_step *step, const lb_strip *condition, slot *out) {
    size_t count = strips->program->step[step->operand[0]].reads & READS_Y
                       ? count_true(condition->value)
                   : *condition->value != 0 ? LB_STRIP
                                            : 0;
    const lb_strip *a = evaluate(strips, step->operand[count ? 1 : 2]),
                   *b = a && count % LB_STRIP ? evaluate(strips, step->operand[2]) : a;
    if (b)
        out->strip = *b;
    if (!b || a == b)
        return b;
    blend(out->value, condition->value, a->value, b->value);
    out->strip = (lb_strip){
        out->value, .doubt = lb_larger(a->doubt, b->doubt), .faint = lb_larger(a->faint, b->faint),
        .grain = lb_smaller(a->grain, b->grain), .most = lb_larger(a->most, b->most)};
    return true;
}

/* Estimates also take whatever plain doubles cannot. */
static bool find(lb_strips *strips, int index, slot *out) {
    const unsigned plain = 1U << LB_STEP_NEG | 1U << LB_STEP_ADD | 1U << LB_STEP_MUL |
                           1U << LB_STEP_DIV | 1U << LB_STEP_LESS | 1U << LB_STEP_EQUAL |
                           1U << LB_STEP_EXP | 1U << LB_STEP_SQRT | 1U << LB_STEP_WHERE;
    const lb_step *step = &strips->program->step[index];
    if (step->reads != (READS_X | READS_Y) || step->kind > LB_STEP_SQRT ||
        !(plain >> step->kind & 1))
        return estimate(strips, index, out);
    const lb_strip *a = evaluate(strips, step->operand[0]);
    if (!a || step->kind == LB_STEP_WHERE)
        return a && choose(strips, step, a, out);
    const lb_strip *b = step->operands > 1 ? evaluate(strips, step->operand[1]) : a;
    return b && (work_out(step->kind, a, b, &strips->step[index]) || estimate(strips, index, out));
}

/* If memory runs out, the pairs go to the other screen: slower, and as right. */
static const lb_strip *evaluate(lb_strips *strips, int index) {
    const lb_step *step = &strips->program->step[index];
    if (step->kind >= LB_STEP_POWER && step->kind != LB_STEP_REMAINDER)
        return evaluate(strips, step->operand[step->operands - 1]);
    kept *it = &strips->step[index];
    if (!it->slot) {
        it->is_table = step->reads == READS_Y && strips->tables++ < MOST_TABLES;
        size_t bytes = (it->is_table ? STRIPS_OF_Y : 1) * sizeof(slot);
        if (!(it->slot = aligned_alloc(_Alignof(slot), bytes)))
            return NULL;
        memset(it->slot, 0, bytes);
    }
    slot *at = &it->slot[it->is_table ? strips->y / LB_STRIP : 0];
    const uint64_t keys[] = {0, strips->x, strips->y, strips->calls};
    uint64_t key = 1 + keys[step->reads & (READS_X | READS_Y)];
    if (at->key != key && !find(strips, index, at))
        at->strip.value = NULL;
    at->key = key;
    return at->strip.value ? &at->strip : NULL;
}

/* NOLINTEND(misc-no-recursion) */

const lb_strip *lb_strip_at(lb_strips *strips, uint16_t x, uint16_t y) {
    strips->x = x;
    strips->y = y;
    strips->calls++;
    return evaluate(strips, strips->program->result);
}

bool lb_strip_agrees(const lb_strip *strip, size_t index, const lb_oracle *oracle) {
    lb_enclosure *z = (lb_enclosure *)&oracle->z[0];
    mpfr_srcptr near = lb_near_end(z), far = lb_far_end(z);
    double value = strip->value[index], size = fabs(value);
    if (isnan(value) || mpfr_nan_p(near))
        return isnan(value) && mpfr_nan_p(near);
    if (!mpfr_signbit(far) != !signbit(value))
        return oracle->answer.sideless && size <= strip->faint;
    if (size == 0 || size == INFINITY)
        return mpfr_cmp_d(near, value) == 0;
    MPFR_DECL_INIT(least, 2200);
    MPFR_DECL_INIT(most, 2200);
    double rest = strip->rest ? strip->rest[index] * copysign(1, value) : 0,
           doubt = strip->rest ? 0 : strip->doubt * lb_larger(size, strip->faint);
    mpfr_set_d(least,
               size >= LB_VAST       ? LB_VAST / 2
               : size > strip->faint ? size
                                     : doubt,
               MPFR_RNDN);
    mpfr_set_d(most, size >= LB_VAST ? INFINITY : lb_larger(size, strip->faint), MPFR_RNDN);
    mpfr_add_d(least, least, rest - doubt, MPFR_RNDN);
    mpfr_add_d(most, most, rest + doubt, MPFR_RNDN);
    return mpfr_number_p(near) && mpfr_cmpabs(far, least) >= 0 && mpfr_cmpabs(near, most) <= 0;
}
