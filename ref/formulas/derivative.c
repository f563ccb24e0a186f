#include "ref/formulas/derivative.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ref/ops/special.h"

/* NOLINTBEGIN(misc-no-recursion): each call is for a step's operand, or a part of a row's text */

typedef struct {
    int slope;
    int still; /* a condition: no case that is taken here depends on x */
} motion;

typedef struct {
    lb_program *program;
    lb_writer *write;
    lb_error *error;
    int leaf, input, zero, one;
    struct {
        bool has_varies, varies, has_motion, has_beside;
        bool is_open; /* it is no inner step of a continuous function */
        motion motion;
        int beside;
    } of[LB_MAX_STEPS];
} deriving;

static motion motion_of(deriving *d, int index);
static int beside(deriving *d, int index);

static bool is_kind(const deriving *d, int step, lb_step_kind kind) {
    return step >= 0 && d->program->step[step].kind == kind;
}

static int operand_of(const deriving *d, int step, int i) {
    return d->program->step[step].operand[i];
}

static bool varies(deriving *d, int index) {
    const lb_step *step = &d->program->step[index];
    for (int i = 0; i < step->operands && !d->of[index].has_varies && !lb_is_leaf(step); i++)
        d->of[index].varies |= varies(d, step->operand[i]);
    d->of[index].has_varies = true;
    return index == d->leaf || d->of[index].varies;
}

static int binary(const deriving *d, lb_step_kind kind, int a, int b) {
    return lb_program_binary(d->program, kind, a, b);
}

static int minus(const deriving *d, int a) {
    return a == d->zero ? a : lb_program_unary(d->program, LB_STEP_NEG, a);
}

static int plus(const deriving *d, int a, int b) {
    return a == d->zero ? b : b == d->zero ? a : binary(d, LB_STEP_ADD, a, b);
}

static int over(const deriving *d, int a, int b) {
    return a == d->zero ? a : binary(d, LB_STEP_DIV, a, b);
}

/* A quotient that is exact stays so, where a product with a reciprocal would not. */
static int times(const deriving *d, int a, int b) {
    if (a == d->zero || b == d->zero)
        return d->zero;
    if (is_kind(d, a, LB_STEP_NEG))
        return minus(d, times(d, operand_of(d, a, 0), b));
    if (is_kind(d, b, LB_STEP_NEG))
        return minus(d, times(d, a, operand_of(d, b, 0)));
    if (is_kind(d, a, LB_STEP_DIV) && operand_of(d, a, 0) == d->one)
        return over(d, b, operand_of(d, a, 1));
    return binary(d, LB_STEP_MUL, a < b ? a : b, a < b ? b : a);
}

static int choice(lb_program *program, int condition, int yes, int no) {
    if (condition >= 0 && program->step[condition].kind == LB_STEP_NUMBER)
        return mpq_sgn(program->step[condition].fraction) ? yes : no;
    return yes == no ? yes : lb_program_where(program, condition, yes, no);
}

static int by_sign(const deriving *d, int a, int negative, int positive, int otherwise) {
    bool negated = is_kind(d, a, LB_STEP_NEG);
    int size = negated ? operand_of(d, a, 0) : a;
    if (is_kind(d, size, LB_STEP_NUMBER))
        return !mpq_sgn(d->program->step[size].fraction) ? otherwise
               : negated                                 ? negative
                                                         : positive;
    return choice(d->program, binary(d, LB_STEP_LESS, a, d->zero), negative,
                  choice(d->program, binary(d, LB_STEP_LESS, d->zero, a), positive, otherwise));
}

/* One of three steps, by the way that something moves on the side that is taken. The first of its
 * derivatives that is not zero tells. `slope` is that of this order, and `last` the last to try. */
static int by_trend(deriving *d, int slope, int order, int last, int down, int up, int level) {
    if (slope == d->zero)
        return level;
    if (order < last)
        level = by_trend(d, motion_of(d, slope).slope, order + 1, last, down, up, level);
    int same = order % 2 ? lb_program_add(d->program, (lb_step){LB_STEP_RIGHT, .input = d->input})
                         : d->one;
    return by_sign(d, slope, choice(d->program, same, down, up), choice(d->program, same, up, down),
                   level);
}

/* A condition: what this step tests falls from its bound; or without `by_falling`, stays on it. In
 * a continuous function the slopes are enough, since where they tie, both cases have one
 * derivative. */
static int holds_beside(deriving *d, int index, int slope, bool by_falling) {
    return by_trend(d, slope, 1, d->of[index].is_open ? 4 : 1, by_falling ? d->one : d->zero,
                    d->zero, by_falling ? d->zero : d->one);
}

static bool is_infinity(const deriving *d, int step) {
    return isinf(
        d->program->step[is_kind(d, step, LB_STEP_NEG) ? operand_of(d, step, 0) : step].special);
}

/* The derivatives break a tie. */
static int compare_beside(deriving *d, int index, const lb_step *step) {
    int left = step->operand[0], right = step->operand[1];
    if (left == right || is_infinity(d, left) || is_infinity(d, right))
        return index;
    int a = beside(d, left), b = beside(d, right);
    int gain = plus(d, motion_of(d, left).slope, minus(d, motion_of(d, right).slope));
    if (gain == d->zero)
        return binary(d, step->kind, a, b);
    int tie = binary(d, LB_STEP_EQUAL, a, b);
    return step->kind == LB_STEP_LESS
               ? choice(d->program, tie, holds_beside(d, index, gain, true),
                        binary(d, LB_STEP_LESS, a, b))
               : choice(d->program, tie, holds_beside(d, index, gain, false), d->zero);
}

static int floor_beside(deriving *d, int index, const lb_step *step) {
    int a = beside(d, step->operand[0]), slope = motion_of(d, step->operand[0]).slope;
    int whole =
        lb_program_add(d->program, (lb_step){LB_STEP_FLOOR, 1, {a}, .callable = step->callable});
    if (slope == d->zero)
        return whole;
    int drops = choice(d->program, binary(d, LB_STEP_EQUAL, whole, a),
                       holds_beside(d, index, slope, true), d->zero);
    return plus(d, whole, minus(d, drops));
}

/* Returns whether any has moved, or failed. */
static bool move_beside(deriving *d, int *steps, int count) {
    bool moved = false;
    for (int i = 0; i < count; i++) {
        int there = beside(d, steps[i]);
        moved |= there != steps[i];
        steps[i] = there;
    }
    return moved;
}

static int find_beside(deriving *d, int index, lb_step step) {
    if (step.call && !step.call->jumps)
        return move_beside(d, step.argument, lb_argument_count(step.call))
                   ? d->write(d->program, step.call, NULL, step.argument)
                   : index;
    if (step.kind == LB_STEP_LESS || step.kind == LB_STEP_EQUAL)
        return compare_beside(d, index, &step);
    if (step.kind == LB_STEP_FLOOR)
        return floor_beside(d, index, &step);
    if (step.kind == LB_STEP_REMAINDER || step.kind == LB_STEP_CALLED)
        return beside(d, step.operand[step.operands - 1]);
    lb_step moved = {step.kind, step.operands, .callable = step.callable};
    memcpy(moved.operand, step.operand, sizeof step.operand);
    return move_beside(d, moved.operand, moved.operands) ? lb_program_add(d->program, moved)
                                                         : index;
}

/* The step's limit from the side that is taken. That is the step itself, unless it may jump. */
static int beside(deriving *d, int index) {
    if (index < 0 || index == d->leaf || !varies(d, index))
        return index;
    if (!d->of[index].has_beside)
        d->of[index].beside = find_beside(d, index, d->program->step[index]);
    d->of[index].has_beside = true;
    return d->of[index].beside;
}

static int all_still(deriving *d, const int *steps, int count) {
    int still = d->one;
    for (int i = 0; i < count; i++) {
        int one = motion_of(d, steps[i]).still;
        still = one == d->one || one == still ? still : choice(d->program, still, one, d->zero);
    }
    return still;
}

/* Where nothing moves, a factor may be infinite, as that of sqrt(relu(x)) is. */
static motion unless_still(deriving *d, int slope, const int *steps, int count) {
    int still = all_still(d, steps, count);
    return (motion){choice(d->program, still, d->zero, slope), still};
}

static bool moves(deriving *d, int step) {
    return motion_of(d, step).slope != d->zero;
}

/* The value of `factor`, times the slope of `step`. */
static int chain(deriving *d, int factor, int step) {
    return moves(d, step) ? times(d, beside(d, factor), motion_of(d, step).slope) : d->zero;
}

static bool has_slopes(deriving *d, const lb_step *step) {
    bool has = step->call;
    for (int i = 0; has && i < lb_argument_count(step->call); i++)
        has = step->call->slope[i] || !moves(d, step->argument[i]);
    return has;
}

static motion by_row(deriving *d, const lb_step *step) {
    int count = lb_argument_count(step->call), there[LB_MOST_ARGUMENTS], sum = d->zero;
    memcpy(there, step->argument, sizeof there);
    move_beside(d, there, count);
    for (int i = 0; i < count; i++)
        if (moves(d, step->argument[i]))
            sum = plus(d, sum,
                       times(d, d->write(d->program, step->call, step->call->slope[i], there),
                             motion_of(d, step->argument[i]).slope));
    return unless_still(d, sum, step->argument, count);
}

static int next_order(deriving *d, const lb_step *step) {
    int a = beside(d, step->operand[0]);
    if (step->callable->slope_is_next)
        return lb_program_add(d->program,
                              (lb_step){step->kind, 1, {a}, .callable = step->callable + 1});
    lb_error_set(d->error, "this derivative is past the limit of order %d for its function",
                 LB_MOST_ORDER);
    return -1;
}

static motion by_cases(deriving *d, const int *operand) {
    motion yes = motion_of(d, operand[1]), no = motion_of(d, operand[2]);
    if (yes.slope == no.slope && yes.still == no.still)
        return yes;
    int holds = beside(d, operand[0]);
    return (motion){choice(d->program, holds, yes.slope, no.slope),
                    choice(d->program, holds, yes.still, no.still)};
}

static motion by_kind(deriving *d, int index, const lb_step *step) {
    int a = step->operand[0], b = step->operand[1];
    switch (step->kind) {
    case LB_STEP_NEG:
        return (motion){minus(d, motion_of(d, a).slope), motion_of(d, a).still};
    case LB_STEP_ADD:
        return (motion){plus(d, motion_of(d, a).slope, motion_of(d, b).slope),
                        all_still(d, step->operand, 2)};
    case LB_STEP_MUL:
        return unless_still(d, plus(d, chain(d, b, a), chain(d, a, b)), step->operand, 2);
    case LB_STEP_DIV:
        return unless_still(
            d, over(d, plus(d, motion_of(d, a).slope, minus(d, chain(d, index, b))), beside(d, b)),
            step->operand, 2);
    case LB_STEP_WHERE:
        return by_cases(d, step->operand);
    case LB_STEP_SMOOTH:
        return unless_still(d, times(d, next_order(d, step), motion_of(d, a).slope), &a, 1);
    case LB_STEP_FLOOR:
    case LB_STEP_NARROW:
    case LB_STEP_WHOLE:
        return (motion){d->zero, d->one};
    default:
        return motion_of(d, step->operand[step->operands - 1]);
    }
}

static motion find_motion(deriving *d, int index, lb_step step) {
    if (index == d->leaf)
        return (motion){d->one, d->zero};
    if (isnan(step.special))
        return (motion){index, d->zero};
    if (!varies(d, index) || step.is_truth)
        return (motion){d->zero, d->one};
    if (step.call && step.call->like && *step.call->like)
        return motion_of(d, d->write(d->program, step.call, step.call->like, step.argument));
    return has_slopes(d, &step) ? by_row(d, &step) : by_kind(d, index, &step);
}

static motion motion_of(deriving *d, int index) {
    if (index < 0)
        return (motion){-1, -1};
    if (!d->of[index].has_motion)
        d->of[index].motion = find_motion(d, index, d->program->step[index]);
    d->of[index].has_motion = true;
    return d->of[index].motion;
}

/* NOLINTEND(misc-no-recursion) */

static void mark_open(deriving *d, int f) {
    d->of[f].is_open = true;
    for (int i = f; i >= 0; i--) {
        const lb_step *step = &d->program->step[i];
        bool closed = step->call && !step->call->jumps;
        for (int k = 0; k < (closed ? lb_argument_count(step->call) : step->operands); k++)
            d->of[closed ? step->argument[k] : step->operand[k]].is_open |= d->of[i].is_open;
    }
}

int lb_slope_by(lb_program *program, int f, int leaf, int input, lb_writer *write,
                lb_error *error) {
    deriving *d = calloc(1, sizeof *d);
    if (!d) {
        lb_error_set(error, "out of memory");
        return -1;
    }
    d->program = program;
    d->write = write;
    d->error = error;
    d->leaf = leaf;
    d->input = input;
    if (f >= 0 && !program->step[f].leans) /* a derivative has its ties settled */
        mark_open(d, f);
    d->zero = lb_program_whole(program, 0);
    d->one = lb_program_whole(program, 1);
    int slope = motion_of(d, f).slope;
    free(d);
    return slope;
}

int lb_derive(lb_program *program, int f, int input, lb_writer *write, lb_error *error) {
    lb_step of = program->step[f]; /* a derivative has its test for NaN already */
    int x = lb_program_add(program, (lb_step){LB_STEP_INPUT, .input = input});
    int slope = lb_slope_by(program, of.derived ? of.operand[1] : f, x, input, write, error);
    int is_number = of.derived ? of.operand[0] : lb_program_binary(program, LB_STEP_EQUAL, f, f);
    int step = lb_program_where(program, is_number, slope, lb_program_special(program, NAN));
    if (step >= 0)
        program->step[step].derived |= of.derived | 1U << input;
    return step;
}

bool lb_find_derived(const lb_program *program, int step, unsigned *inputs, lb_error *error) {
    unsigned *of = calloc((size_t)step + 1, sizeof *of);
    for (int i = 0; of && i <= step; i++) {
        of[i] = program->step[i].derived;
        for (int k = 0; k < program->step[i].operands; k++)
            of[i] |= of[program->step[i].operand[k]];
    }
    *inputs = of ? of[step] : 0;
    bool found = of;
    free(of);
    return found || lb_out_of_memory(error);
}

int lb_needs_void_derivative(lb_program *program, int step) {
    int *of = step < 0 ? NULL : calloc((size_t)step + 1, sizeof *of);
    int zero = lb_program_whole(program, 0), one = lb_program_whole(program, 1);
    for (int i = 0; of && i <= step; i++) {
        lb_step it = program->step[i];
        of[i] = zero;
        if (it.derived)
            of[i] = choice(program, lb_program_binary(program, LB_STEP_EQUAL, i, i),
                           lb_program_binary(program, LB_STEP_EQUAL, i, zero), one);
        else if (it.kind == LB_STEP_WHERE)
            of[i] = choice(program, it.operand[0], of[it.operand[1]], of[it.operand[2]]);
        for (int k = 0; k < it.operands && !it.derived && it.kind != LB_STEP_WHERE; k++)
            of[i] = choice(program, of[i], one, of[it.operand[k]]);
    }
    int holds = of ? of[step] : -1;
    free(of);
    return holds;
}
