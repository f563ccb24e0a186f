/* From the text of a formula to its program. docs/formulas.md has the language.
 *
 * A fault's message has its column. The caller frees the program even on failure. */
#ifndef LB_REF_FORMULAS_PARSER_H
#define LB_REF_FORMULAS_PARSER_H

#include "ref/formulas/names.h"
#include "ref/formulas/program.h"

/* As lb_check_formula. The parameters have no values yet, so the program is of no use. */
bool lb_parse_names(const char *text, int inputs, lb_formula_names *names, lb_program *program,
                    lb_error *error);

/* The program has the steps of every output, and its result is the one that the params choose. */
bool lb_parse_op(const lb_params *params, lb_program *program, lb_error *error);

/* A bound, or a condition, whose value is 1 or 0. It has the names of the op's formula, and
 * `exact`. With null for the params, every name that has no meaning reads as the first input. */
bool lb_parse_term(const char *text, bool is_condition, const lb_params *params,
                   lb_program *program, lb_error *error);

#endif
