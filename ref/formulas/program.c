#include "ref/formulas/program.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SMALL_EXPONENT = 64 };

void lb_program_free(lb_program *program) {
    for (int i = 0; i < program->count; i++)
        mpq_clear(program->step[i].fraction);
    free(program->step);
    *program = (lb_program){0};
}

static bool is_same(const lb_step *a, const lb_step *b) {
    return a->kind == b->kind && a->callable == b->callable && a->input == b->input &&
           memcmp(a->operand, b->operand, sizeof a->operand) == 0 &&
           (a->kind != LB_STEP_NUMBER || (lb_bits_of(a->special) == lb_bits_of(b->special) &&
                                          mpq_equal(a->fraction, b->fraction)));
}

static bool is_truth(const lb_program *program, const lb_step *step) {
    if (step->kind == LB_STEP_WHERE)
        return program->step[step->operand[1]].is_truth && program->step[step->operand[2]].is_truth;
    return step->kind == LB_STEP_LESS || step->kind == LB_STEP_EQUAL ||
           step->kind == LB_STEP_RIGHT ||
           (step->kind == LB_STEP_NUMBER && step->special == 0 &&
            (mpq_sgn(step->fraction) == 0 || mpq_cmp_ui(step->fraction, 1, 1) == 0));
}

/* The program gets a copy of the step's fraction. */
int lb_program_add(lb_program *program, lb_step step) {
    step.reads = step.kind == LB_STEP_INPUT ? 1U << step.input : 0;
    step.reads |= lb_is_over_rows(step.kind) || step.kind == LB_STEP_STORED ? LB_READS_ROWS : 0;
    step.has_pi = step.kind == LB_STEP_PI;
    step.leans = step.kind == LB_STEP_RIGHT;
    for (int i = 0; i < step.operands; i++) {
        if (step.operand[i] < 0)
            return -1;
        const lb_step *operand = &program->step[step.operand[i]];
        step.reads |= operand->reads;
        step.leans |= operand->leans;
        step.has_pi |= operand->has_pi && (step.kind == LB_STEP_MUL || step.kind == LB_STEP_NEG ||
                                           (step.kind == LB_STEP_DIV && i == 0));
    }
    step.is_truth = is_truth(program, &step);
    for (int i = 0; i < program->count; i++)
        if (is_same(&program->step[i], &step))
            return i;
    size_t count = (size_t)program->count;
    if ((count & (count - 1)) == 0) { /* it is full */
        lb_step *more = count < LB_MAX_STEPS
                            ? realloc(program->step, (count ? 2 * count : 1) * sizeof step)
                            : NULL;
        if (!more)
            return -1;
        program->step = more;
    }
    program->step[count] = step;
    mpq_init(program->step[count].fraction);
    if (step.kind == LB_STEP_NUMBER)
        mpq_set(program->step[count].fraction, step.fraction);
    return program->count++;
}

int lb_program_number(lb_program *program, mpq_srcptr fraction, double special) {
    return lb_program_add(program,
                          (lb_step){LB_STEP_NUMBER, .special = special, .fraction = {*fraction}});
}

static int plain_number(lb_program *program, long n, double special) {
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_si(fraction, n, 1);
    int step = lb_program_number(program, fraction, special);
    mpq_clear(fraction);
    return step;
}

int lb_program_whole(lb_program *program, long n) {
    return plain_number(program, n, 0);
}

int lb_program_special(lb_program *program, double special) {
    return plain_number(program, 0, special);
}

int lb_program_unary(lb_program *program, lb_step_kind kind, int a) {
    if (kind == LB_STEP_NEG && a >= 0 && program->step[a].kind == LB_STEP_NEG)
        return program->step[a].operand[0];
    return lb_program_add(program, (lb_step){kind, .operands = 1, .operand = {a}});
}

static bool is_one(const lb_program *program, int step) {
    return step >= 0 && mpq_cmp_ui(program->step[step].fraction, 1, 1) == 0;
}

int lb_program_binary(lb_program *program, lb_step_kind kind, int a, int b) {
    if ((kind == LB_STEP_MUL || kind == LB_STEP_DIV) && is_one(program, b))
        return a;
    if (kind == LB_STEP_MUL && is_one(program, a))
        return b;
    return lb_program_add(program, (lb_step){kind, .operands = 2, .operand = {a, b}});
}

int lb_program_where(lb_program *program, int condition, int yes, int no) {
    return lb_program_add(program,
                          (lb_step){LB_STEP_WHERE, .operands = 3, .operand = {condition, yes, no}});
}

bool lb_is_small_exponent(const lb_program *program, int step, long *n) {
    bool negative = program->step[step].kind == LB_STEP_NEG;
    const lb_step *it = &program->step[negative ? program->step[step].operand[0] : step];
    *n = mpz_get_si(mpq_numref(it->fraction)) * (negative ? -1 : 1);
    return *n != 0 && mpz_cmp_ui(mpq_denref(it->fraction), 1) == 0 &&
           mpz_cmpabs_ui(mpq_numref(it->fraction), MOST_SMALL_EXPONENT) <= 0;
}

int lb_program_power(lb_program *program, int base, long n) {
    int one = lb_program_whole(program, 1), power = one;
    for (long rest = labs(n); rest; rest /= 2) {
        power = rest % 2 ? lb_program_binary(program, LB_STEP_MUL, power, base) : power;
        base = rest > 1 ? lb_program_binary(program, LB_STEP_MUL, base, base) : base;
    }
    return n < 0 ? lb_program_binary(program, LB_STEP_DIV, one, power) : power;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call is for an earlier step */
int lb_program_over_pi(lb_program *program, int step) {
    lb_step it = program->step[step];
    if (it.kind == LB_STEP_PI)
        return lb_program_whole(program, 1);
    int *factor = &it.operand[!program->step[it.operand[0]].has_pi];
    *factor = lb_program_over_pi(program, *factor);
    return it.operands == 1 ? lb_program_unary(program, it.kind, it.operand[0])
                            : lb_program_binary(program, it.kind, it.operand[0], it.operand[1]);
}
