#include "ref/estimates/lanes.h"

#include <stdlib.h>

#include "ref/estimates/expansions.h"
#include "ref/estimates/settle.h"
#include "ref/estimates/wholes.h"
#include "ref/formulas/library.h"

/* NOLINTBEGIN(misc-no-recursion): each call is for an earlier step */

typedef struct {
    const lb_column *value; /* its own, or another step's */
    lb_lane_set done, doubt;
} state;

struct lb_lanes {
    lb_column input[LB_MAX_INPUTS];
    lb_lane_set input_doubt[LB_MAX_INPUTS];
    uint64_t given[LB_MAX_INPUTS][LB_LANES]; /* the elements themselves */
    size_t given_count[LB_MAX_INPUTS];
    unsigned changed; /* a bit for each input */
    lb_evaluator *evaluator;
    bool fine;
    lb_expansions *expansions[LB_MOST_CALLABLES];
    lb_column *own;
    state *state;
    lb_powers input_powers[LB_MAX_INPUTS], *powers; /* of each step, or null */
};

lb_lanes *lb_lanes_new(lb_evaluator *evaluator, bool fine) {
    size_t steps = (size_t)evaluator->program->count;
    lb_lanes *lanes = aligned_alloc(_Alignof(lb_lanes), sizeof *lanes);
    if (!lanes)
        return NULL;
    *lanes = (lb_lanes){.evaluator = evaluator,
                        .fine = fine,
                        .own = aligned_alloc(_Alignof(lb_column), steps * sizeof(lb_column)),
                        .state = calloc(steps, sizeof(state))};
    if (lanes->own && lanes->state)
        return memset(lanes->own, 0, steps * sizeof(lb_column)), lanes;
    lb_lanes_free(lanes);
    return NULL;
}

void lb_lanes_free(lb_lanes *lanes) {
    if (!lanes)
        return;
    for (size_t i = 0; i < LB_COUNT(lanes->expansions); i++)
        lb_expansions_free(lanes->expansions[i]);
    free(lanes->own);
    free(lanes->state);
    free(lanes->powers);
    free(lanes);
}

const lb_powers *lb_lanes_widen(lb_lanes *lanes) {
    const lb_program *program = lanes->evaluator->program;
    lanes->powers = calloc((size_t)program->count, sizeof *lanes->powers);
    return lanes->powers ? &lanes->powers[program->result] : NULL;
}

/* A double holds every value of up to 32 bits. A 64-bit integer leaves the rest in its tail. */
void lb_lanes_load(lb_lanes *lanes, int input, lb_type type, const void *array, size_t count) {
    const lb_type_info *info = &lb_types[type];
    lb_column *column = &lanes->input[input];
    if (count == lanes->given_count[input] &&
        memcmp(lanes->given[input], array, count * info->size) == 0)
        return;
    memcpy(lanes->given[input], array, count * info->size);
    lanes->given_count[input] = count;
    lanes->changed |= 1U << input;
    lb_array_to_doubles(type, array, count, column->head);
    if (info->size < sizeof(double))
        return;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = lb_load_bits(array, info->size, i);
        __int128 whole = (__int128)(bits ^ info->sign) - info->sign;
        column->low[i] = column->high[i] =
            info->kind == LB_INTEGER ? (double)(whole - (__int128)column->head[i]) : 0;
    }
    lanes->input_powers[input].far = 0;
    if (lanes->powers)
        lb_rescale(column, &lanes->input_powers[input], ~(lb_lane_set)0 >> (LB_LANES - count));
    lanes->input_doubt[input] = lb_column_tidy(column, ~(lb_lane_set)0);
}

static const state *evaluate(lb_lanes *lanes, int index, lb_lane_set need);

static void fill_constant(lb_lanes *lanes, int index, state *it) {
    lb_frame frame = {(mpfr_prec_t)2 * LB_FIRST_PRECISION, 1, NULL};
    LB_NUMBER(plain);
    lb_evaluator_restart(lanes->evaluator, frame);
    lb_number_unscale(&frame, &plain, lb_evaluate(lanes->evaluator, index));
    lb_estimate value = lb_estimate_number(&plain);
    for (size_t i = 0; i < LB_LANES; i++)
        lb_set_lane(&lanes->own[index], i, value);
    it->done = ~(lb_lane_set)0;
    it->doubt = lb_column_tidy(&lanes->own[index], it->done);
}

/* The lanes of `first` have the value `a`, and those of `rest` that of a step. */
static void choose(lb_lanes *lanes, int index, const lb_column *a, lb_lane_set first, int otherwise,
                   lb_lane_set rest) {
    state *it = &lanes->state[index];
    const state *other = rest ? evaluate(lanes, otherwise, rest) : NULL;
    it->doubt |= other ? other->doubt & rest : 0;
    if (lanes->powers)
        lb_copy_powers(&lanes->powers[index], &lanes->powers[otherwise], rest);
    if (first && other)
        lb_column_blend(&lanes->own[index], a, other->value, first);
    else if (first || other)
        it->value = other ? other->value : a;
}

/* The processor rounds a sum of two doubles once, and a number between two that round alike does
 * so too. */
static lb_lane_set to_doubles(lb_column *out, const lb_column *a, lb_lane_set need) {
    lb_lane_set doubt = 0;
    LB_EACH_LANE(i, need) {
        lb_estimate it = lb_lane(a, i);
        double low = it.head + it.tail.low, high = it.head + it.tail.high;
        lb_set_lane(out, i, (lb_estimate){.head = lb_has_tail(it) ? low : it.head});
        doubt |= lb_has_tail(it) && (low != high || !isnormal(low)) ? LB_LANE(i) : 0;
    }
    return doubt | lb_column_tidy(out, need & ~doubt);
}

static lb_lane_set narrow(lb_type type, lb_column *out, const lb_column *a, lb_lane_set need) {
    lb_settled settled;
    lb_lane_set doubt = 0;
    if (type == LB_F64)
        return to_doubles(out, a, need);
    lb_settle_floats(type, a, need, &settled);
    LB_EACH_LANE(i, need) {
        lb_set_lane(out, i,
                    (lb_estimate){.head = (double)lb_to_real(&lb_types[type], settled.bits[i])});
        doubt |= settled.mark[i] == LB_IN_DOUBT ? LB_LANE(i) : 0;
    }
    return doubt;
}

/* If memory runs out, the lanes go to the oracle: slower, and as right. */
static lb_lane_set apply(lb_lanes *lanes, const lb_callable *f, lb_column *out, const lb_column *a,
                         lb_lane_set need) {
    lb_expansions **expansions = &lanes->expansions[f - lb_callables];
    if (!*expansions && !(*expansions = lb_expansions_new(f->smooth, lanes->fine)))
        return need;
    return lb_column_apply(*expansions, out, a, need);
}

static void operate(lb_lanes *lanes, int index, const lb_column *a, const lb_column *b,
                    lb_lane_set need) {
    static lb_column_function *const functions[] = {
        [LB_STEP_NEG] = lb_column_neg,     [LB_STEP_ADD] = lb_column_add,
        [LB_STEP_MUL] = lb_column_mul,     [LB_STEP_DIV] = lb_column_div,
        [LB_STEP_LESS] = lb_column_less,   [LB_STEP_EQUAL] = lb_column_equal,
        [LB_STEP_FLOOR] = lb_column_floor, [LB_STEP_SQRT] = lb_column_sqrt,
        [LB_STEP_TURN] = lb_column_turn};
    const lb_step *step = &lanes->evaluator->program->step[index];
    lb_column *out = &lanes->own[index];
    state *it = &lanes->state[index];
    if (step->kind == LB_STEP_WHERE) {
        lb_lane_set first = need & lb_column_truth(a);
        const state *chosen = first ? evaluate(lanes, step->operand[1], first) : NULL;
        it->doubt |= chosen ? chosen->doubt & first : 0;
        if (lanes->powers)
            lb_copy_powers(&lanes->powers[index], &lanes->powers[step->operand[1]], first);
        choose(lanes, index, chosen ? chosen->value : NULL, first, step->operand[2], need & ~first);
    } else if (step->kind == LB_STEP_REMAINDER) {
        lb_column quick = {0};
        lb_lane_set rest = lb_column_remainder(&quick, a, b, need);
        *out = quick;
        choose(lanes, index, rest ? &quick : out, need & ~rest, step->operand[2], rest);
    } else if (step->kind == LB_STEP_NARROW) {
        it->doubt |= narrow(step->callable->type, out, a, need);
    } else if (step->kind == LB_STEP_WHOLE) {
        it->doubt |= lb_column_whole(step->callable->whole, out, a, b, need);
    } else {
        it->doubt |= functions[step->kind] ? functions[step->kind](out, a, b, need)
                                           : apply(lanes, step->callable, out, a, need);
    }
}

static void operate_far(lb_lanes *lanes, int index, const lb_column *a, const lb_column *b,
                        lb_lane_set need) {
    const lb_step *step = &lanes->evaluator->program->step[index];
    lb_powers *powers = &lanes->powers[index];
    lb_far_column x = {a, &lanes->powers[step->operand[0]]},
                  y = {b, &lanes->powers[step->operand[step->operands > 1]]};
    lb_column plain[2];
    bool moved = lb_take_powers(step->kind, x, y, need, plain, powers);
    operate(lanes, index, moved ? &plain[0] : a,
            moved ? &plain[step->operands > 1 && step->operand[1] != step->operand[0]] : b, need);
    if (step->kind == LB_STEP_REMAINDER)
        return;
    const lb_expansions *f =
        step->kind == LB_STEP_SMOOTH ? lanes->expansions[step->callable - lb_callables] : NULL;
    state *it = &lanes->state[index];
    it->doubt |= lb_give_powers(step->kind, x, f ? lb_slope_at_zero(f) : NULL, need & ~it->doubt,
                                &lanes->own[index], powers);
}

/* A step that is asked for more lanes works all of them out again. The lanes that it had keep their
 * values, wherever those were stored. */
static const state *evaluate(lb_lanes *lanes, int index, lb_lane_set need) {
    const lb_step *step = &lanes->evaluator->program->step[index];
    state *it = &lanes->state[index];
    if (!(need & ~it->done))
        return it;
    *it = (state){&lanes->own[index], need |= it->done, 0};
    if (lanes->powers)
        lanes->powers[index].far = 0;
    if (!step->reads) {
        fill_constant(lanes, index, it);
    } else if (step->kind == LB_STEP_INPUT) {
        *it = (state){&lanes->input[step->input], ~(lb_lane_set)0, lanes->input_doubt[step->input]};
        if (lanes->powers)
            lanes->powers[index] = lanes->input_powers[step->input];
    } else if (step->kind >= LB_STEP_POWER && step->kind != LB_STEP_REMAINDER) {
        choose(lanes, index, NULL, 0, step->operand[step->operands - 1], need);
    } else {
        const state *a = evaluate(lanes, step->operand[0], need);
        const state *b = step->operands > 1 && step->kind != LB_STEP_WHERE
                             ? evaluate(lanes, step->operand[1], need)
                             : a;
        it->doubt = (a->doubt | b->doubt) & need;
        (lanes->powers && step->kind != LB_STEP_WHERE ? operate_far : operate)(
            lanes, index, a->value, b->value, need & ~it->doubt);
    }
    return it;
}

/* NOLINTEND(misc-no-recursion) */

static void forget(lb_lanes *lanes, unsigned inputs) {
    const lb_program *program = lanes->evaluator->program;
    for (int i = 0; i < program->count; i++)
        if (program->step[i].reads & inputs)
            lanes->state[i].done = 0;
}

static const lb_column *evaluate_known(lb_lanes *lanes, int step, lb_lane_set *need) {
    const state *result = evaluate(lanes, step, *need);
    *need &= ~result->doubt;
    return result->value;
}

const lb_column *lb_lanes_evaluate_step(lb_lanes *lanes, int step, lb_lane_set *need) {
    forget(lanes, lanes->changed);
    lanes->changed = 0;
    return evaluate_known(lanes, step, need);
}

const lb_column *lb_lanes_evaluate(lb_lanes *lanes, lb_lane_set *need) {
    return lb_lanes_evaluate_step(lanes, lanes->evaluator->program->result, need);
}

const lb_column *lb_lanes_evaluate_from(lb_lanes *lanes, int step, const int *given,
                                        const lb_column *values, lb_lane_set *need) {
    forget(lanes, ~0U);
    for (; *given >= 0; given++, values++)
        lanes->state[*given] = (state){values, ~(lb_lane_set)0, lb_column_unknown(values)};
    return evaluate_known(lanes, step, need);
}
