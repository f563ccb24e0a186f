#include "ref/estimates/gauge.h"

#include <stdlib.h>

#include "ref/estimates/lanes.h"
#include "ref/formulas/outline.h"
#include "ref/formulas/parser.h"

struct lb_gauge {
    lb_program program;
    lb_evaluator evaluator;
    lb_lanes *lanes;
    lb_params params;
    unsigned reads;
    bool is_condition, is_known; /* the second: it is a constant, and this is its reading */
    lb_reading constant;
};

bool lb_gauge_check(const char *text, bool is_condition, const lb_params *params, unsigned *reads,
                    lb_error *error) {
    lb_program program;
    bool sound = lb_parse_term(text, is_condition, params, &program, error);
    *reads = sound ? program.step[program.result].reads : 0;
    lb_program_free(&program);
    return sound;
}

void lb_gauge_free(lb_gauge *gauge) {
    if (!gauge)
        return;
    lb_lanes_free(gauge->lanes);
    lb_evaluator_end(&gauge->evaluator);
    lb_program_free(&gauge->program);
    free(gauge);
}

lb_gauge *lb_gauge_new(const char *text, bool is_condition, const lb_params *params) {
    lb_gauge *gauge = calloc(1, sizeof *gauge);
    if (gauge && lb_parse_term(text, is_condition, params, &gauge->program, &(lb_error){""}) &&
        lb_evaluator_start(&gauge->evaluator, &gauge->program) &&
        (gauge->lanes = lb_lanes_new(&gauge->evaluator, false))) {
        gauge->params = params ? *params : gauge->params;
        gauge->reads = gauge->program.step[gauge->program.result].reads;
        gauge->is_condition = is_condition;
        return gauge;
    }
    lb_gauge_free(gauge);
    return NULL;
}

bool lb_gauge_is_constant(const lb_gauge *gauge) {
    return !gauge->reads;
}

bool lb_gauge_exactly(void *context, const lb_value *in, void *interval, bool *rational) {
    lb_gauge *gauge = context;
    mpfi_ptr out = interval;
    lb_frame frame = {mpfi_get_prec(out), 1, NULL};
    MPFR_DECL_INIT(x, 64);
    LB_NUMBER(value);
    LB_JET(jet);
    lb_evaluator_restart(&gauge->evaluator, frame);
    gauge->evaluator.has_sides = true;
    for (int i = 0; gauge->reads >> i; i++) {
        lb_set_bits(x, &lb_types[gauge->params.in[i]], in[i].part[0]);
        lb_number_real(&frame, &gauge->evaluator.input[i], x);
    }
    lb_number_unscale(&frame, &value, lb_evaluate(&gauge->evaluator, gauge->program.result));
    *rational = lb_is_fraction(&value);
    if (value.kind == LB_FINITE) {
        lb_number_jet(&frame, &jet, &value);
        lb_jet_store(&jet, (mpfi_t *)out, 1);
    } else {
        mpfi_set_d(out, value.special);
    }
    return value.kind != LB_UNKNOWN;
}

static lb_reading reading_of(mpfi_srcptr value) {
    return (lb_reading){mpfr_get_d(&value->left, MPFR_RNDD), mpfr_get_d(&value->right, MPFR_RNDU)};
}

static bool read_one(lb_gauge *gauge, const void *const *in, size_t index, lb_reading *out,
                     lb_error *error) {
    lb_value values[LB_MAX_INPUTS] = {0};
    for (int i = 0; gauge->reads >> i; i++)
        values[i] = lb_load(gauge->params.in[i], in[i], index);
    for (mpfr_prec_t precision = LB_FIRST_PRECISION; precision <= LB_LAST_PRECISION;
         precision *= 2) {
        LB_INTERVAL(value, precision);
        if (lb_gauge_exactly(gauge, values, value, &(bool){false})) {
            *out = reading_of(value);
            return true;
        }
    }
    return lb_fail(error, "a %s of the spec cannot be decided at input %s within %d bits",
                   gauge->is_condition ? "condition" : "bound",
                   lb_format_inputs(gauge->params.in, gauge->params.inputs, values).text,
                   LB_LAST_PRECISION);
}

bool lb_gauge_inputs(lb_gauge *gauge, const void *const *in, size_t count, lb_reading *out,
                     lb_error *error) {
    if (!gauge->reads) {
        gauge->is_known = gauge->is_known || read_one(gauge, in, 0, &gauge->constant, error);
        *out = gauge->constant;
        return gauge->is_known;
    }
    *out = (lb_reading){INFINITY, -INFINITY};
    for (size_t first = 0; first < count; first += LB_LANES) {
        size_t now = count - first < LB_LANES ? count - first : LB_LANES;
        lb_lane_set all = ~(lb_lane_set)0 >> (LB_LANES - now), known = all;
        for (int i = 0; gauge->reads >> i; i++)
            lb_lanes_load(gauge->lanes, i, gauge->params.in[i],
                          (const char *)in[i] + first * lb_types[gauge->params.in[i]].size, now);
        const lb_column *column = lb_lanes_evaluate(gauge->lanes, &known);
        lb_lane_set holds = gauge->is_condition ? lb_column_truth(column) : 0;
        if (gauge->is_condition && known)
            lb_widen(out, (lb_reading){!(known & ~holds), !!(known & holds)});
        LB_EACH_LANE(i, gauge->is_condition ? 0 : known) {
            lb_estimate a = lb_lane(column, i);
            lb_bounds value = lb_has_tail(a) ? lb_value_of(a) : lb_exactly(a.head);
            lb_widen(out, (lb_reading){value.low, value.high});
        }
        LB_EACH_LANE(i, all & ~known) {
            lb_reading one;
            if (!read_one(gauge, in, first + i, &one, error))
                return false;
            lb_widen(out, one);
        }
    }
    return true;
}

bool lb_gauge_constant(const char *text, const lb_params *params, lb_reading *out) {
    lb_gauge *gauge = lb_gauge_new(text, false, params);
    bool known = gauge && !gauge->reads && lb_gauge_inputs(gauge, NULL, 1, out, &(lb_error){""});
    lb_gauge_free(gauge);
    return known;
}

bool lb_gauge_between(lb_gauge *gauge, double a, double b, lb_reading *out) {
    LB_INTERVAL(x, 64);
    mpfi_t value[2];
    for (size_t i = 0; i < LB_COUNT(value); i++)
        mpfi_init2(value[i], 64);
    mpfi_interv_d(x, a, b);
    lb_outline outline = lb_formula_outline(&gauge->evaluator, x);
    const lb_number *result = gauge->evaluator.value[gauge->program.result];
    if (outline.kind != LB_UNCLEAR && result->kind == LB_SPECIAL_VALUE)
        mpfi_set_d(value[0], result->special);
    else if (outline.kind != LB_UNCLEAR)
        lb_formula_series(&gauge->evaluator, value, 1, x);
    *out = reading_of(value[0]);
    for (size_t i = 0; i < LB_COUNT(value); i++)
        mpfi_clear(value[i]);
    return outline.kind != LB_UNCLEAR && (!isnan(out->low) || result->kind == LB_SPECIAL_VALUE);
}

/* `not a` is a == 0. */
static bool is_negation(const lb_program *program, const lb_step *step) {
    if (step->kind != LB_STEP_EQUAL)
        return false;
    const lb_step *zero = &program->step[step->operand[1]];
    return program->step[step->operand[0]].is_truth && zero->kind == LB_STEP_NUMBER &&
           zero->special == 0 && mpq_sgn(zero->fraction) == 0;
}

/* Intervals serve a step that reads one input, and `and`, `or` and `not` join such steps. */
/* NOLINTNEXTLINE(misc-no-recursion): each call is for an earlier step */
static lb_reading read_box(lb_gauge *gauge, int index, const lb_side_of_box *box,
                           unsigned *in_doubt) {
    const lb_step *step = &gauge->program.step[index];
    const lb_reading either = {0, 1};
    lb_value corner[LB_MAX_INPUTS];
    const void *in[LB_MAX_INPUTS] = {NULL};
    unsigned wide = 0;
    for (int i = 0; i < gauge->params.inputs; i++) {
        corner[i] = lb_real(lb_unrank(&lb_types[gauge->params.in[i]], box[i].low));
        in[i] = &corner[i];
        wide |= step->reads & (unsigned)(box[i].low < box[i].high) << i;
    }
    lb_reading out;
    gauge->program.result = index;
    if (!wide)
        return read_one(gauge, in, 0, &out, &(lb_error){""}) ? out : either;
    if (step->kind == LB_STEP_WHERE) {
        lb_reading holds = read_box(gauge, step->operand[0], box, in_doubt);
        out = read_box(gauge, step->operand[holds.high == 1 ? 1 : 2], box, in_doubt);
        if (holds.low != holds.high)
            lb_widen(&out, read_box(gauge, step->operand[2], box, in_doubt));
        return out;
    }
    if (is_negation(&gauge->program, step)) {
        out = read_box(gauge, step->operand[0], box, in_doubt);
        return (lb_reading){1 - out.high, 1 - out.low};
    }
    int input = __builtin_ctz(wide);
    const lb_type_info *type = &lb_types[gauge->params.in[input]];
    long double low = lb_to_real(type, corner[input].part[0]),
                high = lb_to_real(type, lb_unrank(type, box[input].high));
    /* A 64-bit integer may lie between two doubles. */
    double from = (double)low > low ? nextafter((double)low, -INFINITY) : (double)low,
           to = (double)high < high ? nextafter((double)high, INFINITY) : (double)high;
    if (step->reads == 1U << input && lb_gauge_between(gauge, from, to, &out))
        return out;
    *in_doubt |= wide;
    return either;
}

lb_reading lb_gauge_box(lb_gauge *gauge, const lb_side_of_box *box, unsigned *in_doubt) {
    int result = gauge->program.result;
    lb_reading out = read_box(gauge, result, box, in_doubt);
    gauge->program.result = result;
    return out;
}
