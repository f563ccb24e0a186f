#include "ref/formulas/evaluator.h"

#include <stdlib.h>

#include "ref/formulas/operations.h"

bool lb_evaluator_start(lb_evaluator *evaluator, const lb_program *program) {
    *evaluator = (lb_evaluator){.program = program,
                                .own = calloc((size_t)program->count, sizeof(lb_number)),
                                .value = calloc((size_t)program->count, sizeof(lb_number *))};
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        lb_number_init(&evaluator->input[i]);
    for (int i = 0; evaluator->own && i < program->count; i++)
        lb_number_init(&evaluator->own[i]);
    return evaluator->own && evaluator->value;
}

void lb_evaluator_end(lb_evaluator *evaluator) {
    if (!evaluator->program)
        return;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        lb_number_clear(&evaluator->input[i]);
    for (int i = 0; evaluator->own && i < evaluator->program->count; i++)
        lb_number_clear(&evaluator->own[i]);
    free(evaluator->own);
    free(evaluator->value);
}

void lb_evaluator_restart(lb_evaluator *evaluator, lb_frame frame) {
    for (int i = 0; i < evaluator->program->count; i++)
        if (evaluator->program->step[i].reads || evaluator->program->step[i].leans ||
            frame.precision != evaluator->frame.precision)
            evaluator->value[i] = NULL;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        lb_number_reset(&evaluator->input[i]);
    evaluator->frame = frame;
    evaluator->has_sides = evaluator->program->marks_calls; /* a band has both anyway */
}

/* NOLINTNEXTLINE(misc-no-recursion): each call is for an earlier step */
const lb_number *lb_evaluate(lb_evaluator *evaluator, int index) {
    const lb_step *step = &evaluator->program->step[index];
    const lb_number **value = &evaluator->value[index], *operand[LB_STEP_OPERANDS] = {NULL};
    if (*value)
        return *value;
    if (evaluator->give && evaluator->give(evaluator->context, index, &evaluator->own[index]))
        return *value = &evaluator->own[index];
    if (step->kind == LB_STEP_INPUT)
        return *value = &evaluator->input[step->input];
    if (step->kind == LB_STEP_WHERE) {
        const lb_number *condition = lb_evaluate(evaluator, step->operand[0]);
        return *value = condition->kind == LB_UNKNOWN
                            ? condition
                            : lb_evaluate(evaluator, step->operand[lb_has_head(condition) ? 1 : 2]);
    }
    bool may_pass = step->kind >= LB_STEP_TURN; /* to its last operand */
    for (int i = 0; i < step->operands - may_pass; i++)
        if ((operand[i] = lb_evaluate(evaluator, step->operand[i]))->kind == LB_UNKNOWN)
            return *value = operand[i];
    lb_number *own = &evaluator->own[index];
    lb_number_reset(own);
    if (step->kind == LB_STEP_RIGHT && evaluator->has_sides)
        lb_number_whole(own, !(evaluator->lefts >> step->input & 1));
    lb_operate(&evaluator->frame, own, step, operand);
    return *value = may_pass && own->kind == LB_UNKNOWN
                        ? lb_evaluate(evaluator, step->operand[step->operands - 1])
                        : own;
}

bool lb_has_leaned(const lb_evaluator *evaluator) {
    for (int i = 0; i < evaluator->program->count; i++)
        if (evaluator->value[i] && evaluator->program->step[i].kind == LB_STEP_RIGHT)
            return true;
    return false;
}

int lb_chosen_step(const lb_evaluator *evaluator, int step) {
    const lb_number *value = evaluator->value[step];
    for (int i = 0; i < step; i++)
        if (evaluator->value[i] == value)
            return i;
    return step;
}
