/* d(f, x) over rows and matrices: the gradient of the sum of all of f, taken backward as autograd
 * takes it. Each function's row has the formula that gives its arguments' gradients from its own,
 * `grad`, in the order that sets their band. Between those functions, derivative.h does the work.
 */
#ifndef LB_REF_FORMULAS_ADJOINT_H
#define LB_REF_FORMULAS_ADJOINT_H

#include "ref/formulas/derivative.h"

/* As lb_derive. */
int lb_derive_rows(lb_program *program, int f, int input, lb_writer *write, lb_error *error);

#endif
