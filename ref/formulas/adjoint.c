#include "ref/formulas/adjoint.h"

#include <stdlib.h>
#include <string.h>

#include "ref/formulas/dims.h"
#include "ref/formulas/library.h"

typedef struct {
    lb_program *program;
    lb_writer *write;
    lb_error *error;
    int input, zero;
    bool has_matrices;
    int nans, odd_seeds; /* counts: of NaNs in f, and of outputs' gradients that are not finite */
    int adjoint[LB_MAX_STEPS];  /* the gradient by each step, in that step's dims */
    bool reaches[LB_MAX_STEPS]; /* its value changes smoothly with the input */
    lb_dims dims[LB_MAX_STEPS];
} pulling;

static int text(const pulling *p, const char *formula, int x, int y) {
    return p->write(p->program, lb_callables, formula, (int[LB_MOST_ARGUMENTS]){x, y});
}

static void add_to(const pulling *p, int *sum, int term) {
    *sum = *sum == p->zero ? term : lb_program_binary(p->program, LB_STEP_ADD, *sum, term);
}

/* What was broadcast gets the sum. */
static void give(pulling *p, int to, lb_dims from, int gradient) {
    if (from.cols != 1 && p->dims[to].cols == 1)
        gradient = text(p, "sum(x)", gradient, 0);
    if (from.rows != 1 && p->dims[to].rows == 1)
        gradient = text(p, "transpose(sum(transpose(x)))", gradient, 0);
    add_to(p, &p->adjoint[to], gradient);
}

static bool pull_through_call(pulling *p, int index, lb_step step) {
    int own = p->adjoint[index], argument[LB_MOST_ARGUMENTS];
    memcpy(argument, step.argument, sizeof argument);
    if (!step.call)
        return lb_fail(p->error, "there is no derivative through batch_sum");
    for (int i = 0; i < lb_argument_count(step.call); i++) {
        if (!p->reaches[step.argument[i]])
            continue;
        if (!step.call->slope[i])
            return lb_fail(p->error, "there is no derivative by the %s of %s", step.call->parameter,
                           step.call->name);
        /* FlashAttention works from the rounded product, and not from its stored factor. */
        bool rounds = step.kind == LB_STEP_MATMUL && i == 0 &&
                      p->program->step[step.argument[0]].kind == LB_STEP_STORED;
        argument[LB_GRADIENT] = rounds ? text(p, "stored(x)", own, 0) : own;
        give(p, step.argument[i],
             p->dims[step.kind == LB_STEP_TRANSPOSE ? step.argument[i] : index],
             p->write(p->program, step.call, step.call->slope[i], argument));
    }
    return true;
}

static void pull_through_elements(pulling *p, int index) {
    for (int leaf = 0; leaf < index; leaf++) {
        if (!p->reaches[leaf] || !lb_is_leaf(&p->program->step[leaf]))
            continue;
        int slope = lb_slope_by(p->program, index, leaf, p->input, p->write, p->error);
        if (slope != p->zero)
            give(p, leaf, p->dims[index],
                 lb_program_binary(p->program, LB_STEP_MUL, p->adjoint[index], slope));
    }
}

/* Over a row, or over a whole matrix. */
static void count_into(const pulling *p, int *count, const char *marks, int step) {
    add_to(
        p, count,
        text(p, p->has_matrices ? "sum(transpose(sum(x)))" : "sum(x)", text(p, marks, step, 0), 0));
}

/* The input that a term starts with, if that is the gradient of the rest of it; else -1. */
static int seed_of(const lb_program *program, const lb_step *term, int input) {
    const lb_step *first = &program->step[term->operand[0]];
    return term->kind == LB_STEP_MUL && first->kind == LB_STEP_INPUT && first->input != input &&
                   !(program->step[term->operand[1]].reads & first->reads)
               ? first->input
               : -1;
}

/* NOLINTBEGIN(misc-no-recursion): each call is for an earlier step */

/* Whether f is a sum of terms such as grad*softmax(x). With `notes`, the program learns of them. */
static bool is_seeded(lb_program *program, int f, int input, bool notes) {
    const lb_step *it = &program->step[f];
    int seed = seed_of(program, it, input);
    if (seed >= 0 && notes)
        program->seeded[seed] = it->operand[1] + 1;
    return seed >= 0 ||
           (it->kind == LB_STEP_ADD && is_seeded(program, it->operand[0], input, notes) &&
            is_seeded(program, it->operand[1], input, notes));
}

static void start(pulling *p, int f, bool seeded) {
    lb_step it = p->program->step[f];
    if (seeded && it.kind == LB_STEP_ADD) {
        start(p, it.operand[0], true);
        start(p, it.operand[1], true);
        return;
    }
    f = seeded ? it.operand[1] : f;
    add_to(p, &p->adjoint[f], seeded ? it.operand[0] : text(p, "_spread(1, x)", f, 0));
    if (seeded)
        count_into(p, &p->odd_seeds, "where(abs(x) < inf, 0, 1)", it.operand[0]);
    if (!p->has_matrices) /* there it would cost too much, and a NaN reaches the gradient anyway */
        count_into(p, &p->nans, "where(x == x, 0, 1)", f);
}

/* NOLINTEND(misc-no-recursion) */

static void find_reach(pulling *p, int f) {
    for (int i = 0; i <= f; i++) {
        const lb_step *step = &p->program->step[i];
        bool is_flat = step->is_truth || step->kind == LB_STEP_SHIFT ||
                       step->kind == LB_STEP_ARGMAX ||
                       (step->kind >= LB_STEP_COUNT && step->kind <= LB_STEP_EPSILON);
        p->adjoint[i] = p->zero;
        p->reaches[i] = step->kind == LB_STEP_INPUT && step->input == p->input;
        for (int k = 0; k < step->operands && !is_flat; k++)
            p->reaches[i] |= p->reaches[step->operand[k]];
    }
}

static int pull(pulling *p, int f, int x) {
    bool seeded = is_seeded(p->program, f, p->input, false);
    if (seeded)
        is_seeded(p->program, f, p->input, true);
    if (!lb_infer_dims(p->program, p->dims, p->error))
        return -1;
    p->has_matrices = lb_uses_of(p->program).has_matrices;
    p->nans = p->odd_seeds = p->zero;
    find_reach(p, f > x ? f : x);
    start(p, f, seeded);
    for (int i = f; i > x; i--) {
        if (!p->reaches[i] || p->adjoint[i] == p->zero)
            continue;
        if (!lb_is_leaf(&p->program->step[i]))
            pull_through_elements(p, i);
        else if (!pull_through_call(p, i, p->program->step[i]))
            return -1;
    }
    int gradient = p->adjoint[x] == p->zero ? text(p, "_spread(0, x)", x, 0) : p->adjoint[x];
    gradient =
        text(p, "where(x == x or y > 0, x, _between(nan, -inf, inf))", gradient, p->odd_seeds);
    return text(p, "where(y == 0, x, _between(nan, -inf, inf))", gradient, p->nans);
}

int lb_derive_rows(lb_program *program, int f, int input, lb_writer *write, lb_error *error) {
    int x = lb_program_add(program, (lb_step){LB_STEP_INPUT, .input = input}),
        first = program->count;
    pulling *p = calloc(1, sizeof *p);
    if (!p) {
        lb_error_set(error, "out of memory");
        return -1;
    }
    p->program = program;
    p->write = write;
    p->error = error;
    p->input = input;
    int step = (p->zero = lb_program_whole(program, 0)) < 0 ? -1 : pull(p, f, x);
    for (int i = first; i < program->count; i++)
        program->step[i].is_backward = true;
    free(p);
    return step;
}
