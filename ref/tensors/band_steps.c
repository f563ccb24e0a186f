#include "ref/tensors/band_steps.h"

#include <stdlib.h>

#include "core/names.h"
#include "ref/estimates/expansions.h"
#include "ref/formulas/library.h"

enum { FUNCTION_ULPS = 4, EXP_ARGUMENT_ULPS = 2, LOG_ARGUMENT_ULPS = 4 };

typedef struct {
    lb_column own;
    const lb_column *value;
    lb_lane_set done;
} state;

struct lb_band_steps {
    const lb_operands *operands;
    lb_arithmetic arithmetic;
    lb_rounding once, function;
    lb_expansions *expansions[LB_MOST_CALLABLES];
    state state[];
};

lb_band_steps *lb_band_steps_new(const lb_operands *operands, lb_arithmetic arithmetic) {
    size_t bytes = sizeof(lb_band_steps) + (size_t)operands->program->count * sizeof(state);
    lb_band_steps *it = aligned_alloc(_Alignof(lb_band_steps), bytes);
    if (!it)
        return NULL;
    memset(it, 0, bytes);
    it->operands = operands;
    it->arithmetic = arithmetic;
    it->once = lb_rounding_by(arithmetic.compute, 1);
    it->once.whole_limit = lb_whole_limit(arithmetic.compute);
    it->function = lb_rounding_by(arithmetic.compute, FUNCTION_ULPS);
    return it;
}

void lb_band_steps_free(lb_band_steps *steps) {
    for (size_t i = 0; steps && i < LB_COUNT(steps->expansions); i++)
        lb_expansions_free(steps->expansions[i]);
    free(steps);
}

/* One that `compute` holds is exact. */
static lb_estimate constant(const lb_band_steps *it, const lb_step *step) {
    MPFR_DECL_INIT(x, 53);
    if (step->kind == LB_STEP_RIGHT)
        return lb_marked((lb_bounds){0, 1}, 0);
    if (step->kind == LB_STEP_NUMBER && mpq_sgn(step->fraction) == 0)
        return lb_marked(lb_exactly(step->special), 0);
    bool exact = (step->kind == LB_STEP_PI ? mpfr_const_pi(x, MPFR_RNDN)
                                           : mpfr_set_q(x, step->fraction, MPFR_RNDN)) == 0;
    lb_bounds ends = {mpfr_get_d(x, MPFR_RNDD), mpfr_get_d(x, MPFR_RNDU)};
    if (!exact || mpfr_min_prec(x) > it->arithmetic.compute.bits || fabs(ends.low) < it->once.least)
        ends = lb_widened(ends, it->once.share, it->once.least);
    return lb_overflowed(lb_marked(ends, 0), it->once.largest);
}

/* A function's range over any interval, in MPFI. */
static lb_estimate apply_singly(const lb_reference *f, lb_estimate a) {
    lb_frame frame = {LB_FIRST_PRECISION, 1, NULL};
    LB_INTERVAL(x, frame.precision);
    LB_NUMBER(given);
    LB_NUMBER(value);
    mpfi_interv_d(x, a.tail.low, a.tail.high);
    if (!mpfi_bounded_p(x))
        return LB_ANY_VALUE;
    lb_number_interval(&frame, &given, x);
    lb_number_smooth(&frame, &value, f, &given);
    lb_estimate range = lb_estimate_number(&value);
    return lb_is_unknown(range)
               ? LB_ANY_VALUE
               : lb_marked(lb_has_tail(range) ? lb_value_of(range) : lb_exactly(range.head),
                           lb_marks(a));
}

/* An estimate's ends, in the places of a band's. */
LB_VECTORIZED(void, find_ends, (column), lb_column *restrict column) {
    for (size_t i = 0; i < LB_LANES; i++) {
        lb_estimate a = lb_lane(column, i);
        lb_bounds ends = lb_value_of(a);
        column->low[i] = lb_pick(lb_has_tail(a), ends.low, a.head);
        column->high[i] = lb_pick(lb_has_tail(a), ends.high, a.head);
    }
}

/* Returns the lanes that are in doubt. */
static lb_lane_set apply_at(lb_expansions *f, lb_column *out, const double *x, lb_lane_set need) {
    lb_column points = {0};
    memcpy(points.head, x, sizeof points.head);
    lb_lane_set doubt = lb_column_tidy(&points, need);
    doubt |= lb_column_apply(f, out, &points, need & ~doubt);
    find_ends(out);
    return doubt;
}

/* exp(x + w) is under exp(x) (1 + w + w^2), and for a small w barely so. Returns the other lanes.
 */
LB_VECTORIZED(lb_lane_set, grow, (value, given), lb_column *restrict value,
              const lb_column *given) {
    lb_lane_set others = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double width = lb_only_if(given->low[i] != given->high[i], given->high[i] - given->low[i]);
        value->high[i] *= 1 + lb_only_if(width < 0x1p-8, width + width * width + 0x1p-51);
        others |= (lb_lane_set) !(width < 0x1p-8) << i;
    }
    return others;
}

LB_VECTORIZED(void, span, (out, a, b), lb_column *restrict out, const lb_column *a,
              const lb_column *b) {
    for (size_t i = 0; i < LB_LANES; i++) {
        out->low[i] = lb_smaller(a->low[i], b->low[i]);
        out->high[i] = lb_larger(a->high[i], b->high[i]);
    }
}

LB_VECTORIZED(lb_lane_set, find_outside, (column, least, most), const lb_column *column,
              double least, double most) {
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < LB_LANES; i++)
        set |= (lb_lane_set) !((column->low[i] >= least) & (column->high[i] <= most)) << i;
    return set;
}

/* Cuts the lanes down to a domain, and returns those of which nothing is left. */
static lb_lane_set restrict_to(lb_column *column, double least, double most, lb_lane_set need) {
    lb_lane_set none = 0;
    LB_EACH_LANE(i, need & find_outside(column, least, most)) {
        lb_estimate a = lb_lane(column, i);
        bool some = a.tail.high >= least && a.tail.low <= most;
        lb_set_lane(column, i,
                    lb_marked(some ? (lb_bounds){fmax(a.tail.low, least), fmin(a.tail.high, most)}
                                   : lb_exactly(NAN),
                              lb_marks(a) | LB_MAY_BE_NAN));
        none |= some ? 0 : LB_LANE(i);
    }
    return none;
}

static bool is_monotonic(const lb_callable *f) {
    static const char *const names[] = {"exp",  "log",   "expm1",  "log1p", "cbrt", "asin", "acos",
                                        "atan", "asinh", "acosh",  "atanh", "sinh", "tanh", "erf",
                                        "erfc", "erfcx", "erfinv", "ndtri", "sqrt", NULL};
    return lb_name_index(f->name + (*f->name == '_'), names) >= 0;
}

/* In place. A monotonic function is estimated at the two ends. */
static void apply(lb_band_steps *it, const lb_callable *f, lb_column *column, lb_lane_set need) {
    lb_expansions **expansions = &it->expansions[f - lb_callables];
    lb_lane_set none = restrict_to(column, f->smooth->domain[0], f->smooth->domain[1], need),
                doubt = need & ~none;
    lb_column given = *column;
    if (f->kind == LB_STEP_SQRT) {
        LB_EACH_LANE(i, doubt) {
            column->low[i] = sqrt(given.low[i]);
            column->high[i] = sqrt(given.high[i]);
        }
        return;
    }
    if (is_monotonic(f) && (*expansions || (*expansions = lb_expansions_new(f->smooth, false)))) {
        lb_column first, second;
        doubt = apply_at(*expansions, &first, given.low, need & ~none);
        bool is_spanned = f->kind == LB_STEP_EXP && !(grow(&first, &given) & need & ~none);
        if (!is_spanned)
            doubt |= apply_at(*expansions, &second, given.high, need & ~none);
        span(column, &first, is_spanned ? &first : &second);
    }
    LB_EACH_LANE(i, doubt | none) {
        lb_set_lane(column, i,
                    none >> i & 1 ? lb_lane(&given, i)
                                  : apply_singly(f->smooth, lb_lane(&given, i)));
    }
}

static bool may_be_nan(lb_estimate a) {
    return lb_marks(a) & LB_MAY_BE_NAN || isnan(a.tail.low);
}

/* Its ends are 0 or 1. */
static lb_estimate compared(lb_step_kind kind, bool is_same, lb_estimate a, lb_estimate b) {
    lb_bounds x = a.tail, y = b.tail;
    bool always = kind == LB_STEP_LESS ? !is_same && x.high < y.low
                                       : is_same || (x.low == y.high && x.high == y.low);
    bool ever =
        kind == LB_STEP_LESS ? !is_same && x.low < y.high : x.low <= y.high && y.low <= x.high;
    return lb_marked((lb_bounds){always && !may_be_nan(a) && !may_be_nan(b), ever},
                     (lb_marks(a) | lb_marks(b)) & LB_MAY_OVERFLOW);
}

static lb_estimate on_whole_numbers(lb_whole_function *f, lb_estimate a, lb_estimate b) {
    if (!lb_is_whole(a.tail) || !lb_is_whole(b.tail) ||
        fabs(a.tail.low) + fabs(b.tail.low) > 0x1p53)
        return LB_ANY_VALUE;
    return lb_marked(lb_exactly((double)f((__int128)a.tail.low, (__int128)b.tail.low)),
                     lb_marks(a) | lb_marks(b));
}

static lb_estimate negative(lb_estimate a) {
    return (lb_estimate){a.head, {-a.tail.high, -a.tail.low}};
}

static lb_estimate greater_of(lb_estimate a, lb_estimate b) {
    bool is_nan = isnan(a.tail.low) || isnan(b.tail.low);
    return lb_marked(
        is_nan ? lb_exactly(NAN)
               : (lb_bounds){fmax(a.tail.low, b.tail.low), fmax(a.tail.high, b.tail.high)},
        lb_marks(a) | lb_marks(b));
}

static lb_estimate lesser_of(lb_estimate a, lb_estimate b) {
    return negative(greater_of(negative(a), negative(b)));
}

static lb_estimate size_of(lb_estimate a, lb_estimate b) {
    return (void)b, greater_of(greater_of(a, negative(a)), lb_marked(lb_exactly(0), 0));
}

static lb_estimate positive_part(lb_estimate a, lb_estimate b) {
    return (void)b, greater_of(a, lb_marked(lb_exactly(0), 0));
}

/* The functions of the library that need not err. Some have a range that is tighter than that of
 * their definition, whose cases an interval may straddle. */
static const struct exact_function {
    const char *name;
    lb_estimate (*range)(lb_estimate a, lb_estimate b);
} exact_functions[] = {
    {"abs", size_of}, {"max", greater_of}, {"min", lesser_of}, {"relu", positive_part},
    {"neg", NULL},    {"sign", NULL},      {"square", NULL},   {"add", NULL},
    {"sub", NULL},    {"mul", NULL},       {"div", NULL},      {"sqrt", NULL},
    {"ceil", NULL},   {"trunc", NULL},     {"round", NULL},    {"rint", NULL}};

static const struct exact_function *exact_function(const lb_step *step) {
    for (size_t i = 0; i < LB_COUNT(exact_functions); i++)
        if (strcmp(exact_functions[i].name, step->callable->name) == 0)
            return &exact_functions[i];
    return NULL;
}

/* A kernel may start a sum of products with what is added to it. Its last addition is then the
 * accumulator's. */
static lb_rounding rounding_of_sum(const lb_band_steps *it, const lb_step *step) {
    const lb_step *all = it->operands->program->step;
    lb_rounding out = it->once, joined = lb_rounding_by(lb_coarser(&it->arithmetic), 1);
    joined.whole_limit = lb_whole_limit(lb_coarser(&it->arithmetic));
    for (int k = 0; k < 2; k++) {
        const lb_step *term = &all[step->operand[k]];
        term = term->kind == LB_STEP_NEG ? &all[*term->operand] : term;
        if (term->kind != LB_STEP_MATMUL)
            continue;
        joined.joins[!k] = lb_share_of(
            it->arithmetic.accumulate,
            (double)lb_fewer(it->operands->dims[*term->operand].cols, it->arithmetic.depth));
        out = joined;
    }
    return out;
}

/* A tiled kernel rounds values that it has yet to divide by their sum, so the share counts, and
 * not the values of the type. */
static void store(const lb_band_steps *it, lb_column *column, lb_lane_set need) {
    lb_type id = it->operands->params.in[0];
    if (lb_types[id].kind != LB_FLOAT)
        return;
    lb_rounding by = lb_rounding_by(lb_precision_of(id), 1);
    by.least = lb_larger(ldexp(1, lb_least_place(&lb_types[id])), it->once.least);
    lb_band_widen(column, &by, need);
}

/* An argument that overflows downward, as under a mask of the least value, leaves exp as well known
 * as before. A result that may be infinite is marked again when it is widened. */
static void forget_overflow(lb_column *column) {
    for (size_t i = 0; i < LB_LANES; i++) {
        uint64_t marks = lb_bits_of(column->head[i]);
        column->head[i] = lb_double_of(marks & ~((~marks & LB_MAY_BE_NAN) * LB_MAY_OVERFLOW));
    }
}

LB_VECTORIZED(void, negate, (out, a), lb_column *restrict out, const lb_column *a) {
    for (size_t i = 0; i < LB_LANES; i++)
        lb_set_lane(out, i, (lb_estimate){a->head[i], {-a->high[i], -a->low[i]}});
}

static lb_estimate operate_singly(const lb_step *step, lb_estimate a, lb_estimate b) {
    switch (step->kind) {
    case LB_STEP_FLOOR:
        return (lb_estimate){a.head, {floor(a.tail.low), floor(a.tail.high)}};
    case LB_STEP_NARROW:
        return lb_band_round(&lb_types[step->callable->type], a);
    case LB_STEP_WHOLE:
        return on_whole_numbers(step->callable->whole, a, b);
    default:
        return compared(step->kind, step->operand[0] == step->operand[1], a, b);
    }
}

static void operate(lb_band_steps *it, const lb_step *step, lb_column *out, const lb_column *a,
                    const lb_column *b, lb_lane_set need) {
    lb_rounding by;
    switch (step->kind) {
    case LB_STEP_NEG:
        negate(out, a);
        break;
    case LB_STEP_ADD:
    case LB_STEP_MUL:
    case LB_STEP_DIV:
        by = step->kind == LB_STEP_ADD   ? rounding_of_sum(it, step)
             : step->kind == LB_STEP_MUL ? it->once
                                         : it->function;
        lb_band_operate(step->kind, out, a, b, &by, need);
        break;
    case LB_STEP_EXP:
    case LB_STEP_LOG:
    case LB_STEP_SQRT:
    case LB_STEP_SMOOTH:
        *out = *a;
        by = lb_rounding_by(it->arithmetic.compute,
                            step->kind == LB_STEP_EXP ? EXP_ARGUMENT_ULPS : LOG_ARGUMENT_ULPS);
        if (step->kind <= LB_STEP_LOG)
            lb_band_widen(out, &by, need);
        apply(it, step->callable, out, need);
        if (step->kind == LB_STEP_EXP)
            forget_overflow(out);
        lb_band_widen(out, &it->function, need);
        break;
    case LB_STEP_STORED:
        *out = *a;
        store(it, out, need);
        break;
    default:
        LB_EACH_LANE(i, need) {
            lb_set_lane(out, i, operate_singly(step, lb_lane(a, i), lb_lane(b, i)));
        }
    }
}

/* NOLINTBEGIN(misc-no-recursion): each call is for an earlier step */

static const lb_column *evaluate(lb_band_steps *it, int index, lb_lane_set need);

static void choose(lb_band_steps *it, const lb_step *step, lb_column *out, lb_lane_set need) {
    const lb_column *condition = evaluate(it, step->operand[0], need);
    lb_lane_set yes = 0, no = 0;
    LB_EACH_LANE(i, need) {
        yes |= condition->high[i] != 0 ? LB_LANE(i) : 0;
        no |= condition->low[i] == 0 ? LB_LANE(i) : 0;
    }
    const lb_column *first = evaluate(it, step->operand[1], yes),
                    *second = evaluate(it, step->operand[2], no);
    LB_EACH_LANE(i, need) {
        lb_estimate value = !(no >> i & 1)    ? lb_lane(first, i)
                            : !(yes >> i & 1) ? lb_lane(second, i)
                                              : lb_hull(lb_lane(first, i), lb_lane(second, i));
        lb_set_lane(out, i,
                    lb_marked(value.tail, lb_marks(value) | lb_marks(lb_lane(condition, i))));
    }
}

static void call(lb_band_steps *it, const lb_step *step, lb_column *out, lb_lane_set need) {
    const struct exact_function *exact = exact_function(step);
    if (exact && exact->range) {
        const lb_column *a = evaluate(it, step->operand[0], need),
                        *b = evaluate(it, step->operand[step->operands - 2], need);
        LB_EACH_LANE(i, need) {
            lb_set_lane(out, i, exact->range(lb_lane(a, i), lb_lane(b, i)));
        }
        return;
    }
    *out = *evaluate(it, step->operand[step->operands - 1], need);
    if (!exact)
        lb_band_widen(out, &it->function, need);
}

/* A step that is asked for more lanes works all of them out again. */
static const lb_column *evaluate(lb_band_steps *it, int index, lb_lane_set need) {
    const lb_step *step = &it->operands->program->step[index];
    state *own = &it->state[index];
    if (step->kind >= LB_STEP_TURN && step->kind != LB_STEP_STORED &&
        step->kind != LB_STEP_CALLED && !own->done)
        return evaluate(it, step->operand[step->operands - 1], need);
    if (!(need & ~own->done))
        return own->done ? own->value : &own->own;
    own->value = &own->own;
    own->done = need = step->reads ? need | own->done : ~(lb_lane_set)0;
    if (!step->operands) {
        lb_estimate value = constant(it, step);
        for (size_t i = 0; i < LB_LANES; i++)
            lb_set_lane(&own->own, i, value);
    } else if (step->kind == LB_STEP_WHERE) {
        choose(it, step, &own->own, need);
    } else if (step->kind == LB_STEP_CALLED) {
        call(it, step, &own->own, need);
    } else {
        const lb_column *a = evaluate(it, step->operand[0], need);
        operate(it, step, &own->own, a, evaluate(it, step->operand[step->operands - 1], need),
                need);
    }
    own->own.tails = true;
    return own->value;
}

/* NOLINTEND(misc-no-recursion) */

const lb_column *lb_band_evaluate(lb_band_steps *steps, int step, const lb_column *leaves,
                                  lb_lane_set need) {
    for (int i = 0; i <= step; i++)
        if (steps->operands->program->step[i].reads)
            steps->state[i].done = 0;
    for (const int *leaf = steps->operands->plan[step].leaves; *leaf >= 0; leaf++) {
        steps->state[*leaf].value = leaves++;
        steps->state[*leaf].done = ~(lb_lane_set)0;
    }
    return evaluate(steps, step, need);
}
