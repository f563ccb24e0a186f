#include "ref/formulas/syntax.h"

#include <string.h>

#include "ref/formulas/parser.h"

bool lb_check_formula(const char *text, int inputs, lb_formula_names *names, lb_error *error) {
    lb_program program;
    bool sound = lb_parse_names(text, inputs, names, &program, error);
    lb_program_free(&program);
    return sound;
}

bool lb_check_parameters(const lb_params *params, lb_error *error) {
    lb_parameters given;
    lb_program program;
    if (!lb_list_parameters(params->parameters, &given, error))
        return false;
    for (const struct lb_parameter *it = given.item; it < given.item + given.count; it++)
        if (!lb_is_formula_number(it->value))
            return lb_fail(error, "the parameter %s must be a finite number, not \"%s\"",
                           it->name.text, it->value);
    bool sound = lb_parse_op(params, &program, error);
    lb_program_free(&program);
    return sound;
}

bool lb_is_formula_number(const char *text) {
    lb_program program;
    text += *text == '-' || *text == '+';
    bool is_number = lb_parse_term(text, false, NULL, &program, &(lb_error){""}) &&
                     program.count == 1 && strchr(".0123456789", *text) &&
                     !strpbrk(text, " \t\r\n*/^");
    lb_program_free(&program);
    return is_number;
}

size_t lb_formula_numbers(const lb_params *params, const char *condition, long double *numbers,
                          size_t most) {
    lb_program program;
    lb_error ignored;
    size_t count = 0;
    MPFR_DECL_INIT(number, 64);
    if (condition)
        lb_parse_term(condition, true, params, &program, &ignored);
    else
        lb_parse_op(params, &program, &ignored);
    for (const lb_step *step = program.step; step < program.step + program.count && count < most;
         step++) {
        mpfr_set_q(number, step->fraction, MPFR_RNDN);
        numbers[count] = mpfr_get_ld(number, MPFR_RNDN);
        count += numbers[count] != 0;
    }
    lb_program_free(&program);
    return count;
}
