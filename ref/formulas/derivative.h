/* d(f, x): the steps of a derivative, made from those of f. docs/gradients.md has the rules.
 *
 * A function's slope is in its row. Each condition is taken a hair to one side of x, so the result
 * is the derivative from that side. The side is a step that only a tie reads, so an evaluator knows
 * when it is at a kink, and a screen, which is told no side, leaves that input to the oracle. */
#ifndef LB_REF_FORMULAS_DERIVATIVE_H
#define LB_REF_FORMULAS_DERIVATIVE_H

#include "ref/formulas/program.h"

/* Adds a text of the function's row, or with null a call of it, as lb_program_add does a step. */
typedef int lb_writer(lb_program *program, const lb_callable *function, const char *text,
                      const int *argument);

/* Returns the step; or -1, with the reason unless that is the number of steps. It is NaN where f
 * is. */
int lb_derive(lb_program *program, int f, int input, lb_writer *write, lb_error *error);

/* Whether it is an input, or else its value comes of whole rows. */
static inline bool lb_is_leaf(const lb_step *step) {
    return step->kind == LB_STEP_INPUT || lb_is_over_rows(step->kind) ||
           (step->call && step->call->over_rows);
}

/* The same by one leaf, with the others held still, and with no test for NaN. It is the step of 0
 * if f does not move. `input` names the side. */
int lb_slope_by(lb_program *program, int f, int leaf, int input, lb_writer *write, lb_error *error);

/* Sets a bit for each input by which the step's value has a derivative in it. */
bool lb_find_derived(const lb_program *program, int step, unsigned *inputs, lb_error *error);

/* A condition, or -1: the step needs a derivative that is NaN or 0. */
int lb_needs_void_derivative(lb_program *program, int step);

#endif
