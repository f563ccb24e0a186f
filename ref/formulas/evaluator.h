/* Works a program out, in numbers. It takes only the steps that the result needs, and each of them
 * once. */
#ifndef LB_REF_FORMULAS_EVALUATOR_H
#define LB_REF_FORMULAS_EVALUATOR_H

#include "ref/formulas/number.h"
#include "ref/formulas/program.h"

typedef struct {
    const lb_program *program;
    lb_frame frame;
    lb_number input[LB_MAX_INPUTS]; /* the caller sets them */
    lb_number *own;                 /* room for each step */
    const lb_number **value;        /* of each step; null until it is needed */
    /* If set, it may give a step's value itself, and then returns true. */
    bool (*give)(void *context, int step, lb_number *out);
    void *context;
    bool has_sides; /* after each restart, the caller may give a derivative a value at a kink: */
    unsigned lefts; /* from the left for each input that has a bit here, else from the right */
} lb_evaluator;

/* False if memory runs out. End it in any case. */
bool lb_evaluator_start(lb_evaluator *evaluator, const lb_program *program);
void lb_evaluator_end(lb_evaluator *evaluator);

/* Makes the inputs unknown, and forgets what depended on them, or on another precision. */
void lb_evaluator_restart(lb_evaluator *evaluator, lb_frame frame);

const lb_number *lb_evaluate(lb_evaluator *evaluator, int step);

/* Whether a derivative has needed its side, as it does at a kink. */
bool lb_has_leaned(const lb_evaluator *evaluator);

/* The step whose value an evaluated one has taken for its own, as a `where` does; else that step.
 */
int lb_chosen_step(const lb_evaluator *evaluator, int step);

#endif
