/* What the rest of lastbit needs to know of the text of a formula.
 *
 * An op's lb_params have the text as `formula`, the values of its parameters as `parameters`, and
 * the one output that a reference or a bound is about as `output`. A fault's message has its
 * column. */
#ifndef LB_REF_FORMULAS_SYNTAX_H
#define LB_REF_FORMULAS_SYNTAX_H

#include <stddef.h>

#include "ref/formulas/names.h"

/* Gives the names of its inputs, outputs and parameters. With 0 for `inputs`, it must use all that
 * it has; otherwise it has that many. */
bool lb_check_formula(const char *text, int inputs, lb_formula_names *names, lb_error *error);

/* Whether each of the formula's parameters has a number, and no other is given. */
bool lb_check_parameters(const lb_params *params, lb_error *error);

/* Whether the text is one finite number, as a formula writes it, perhaps with a sign. */
bool lb_is_formula_number(const char *text);

/* The numbers in a condition, or with null for that in the op's formula, as places where it may
 * switch. Those of its functions count too. Returns how many. */
size_t lb_formula_numbers(const lb_params *params, const char *condition, long double *numbers,
                          size_t most);

#endif
