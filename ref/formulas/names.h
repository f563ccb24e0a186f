/* The names that a formula gives to things, and the values of its parameters. */
#ifndef LB_REF_FORMULAS_NAMES_H
#define LB_REF_FORMULAS_NAMES_H

#include "core/error.h"
#include "core/params.h"
#include "ref/formulas/limits.h"

typedef struct {
    char text[LB_MAX_WORD + 1];
} lb_word;

typedef struct {
    char text[LB_OPERANDS * 8];
} lb_signature_text;

typedef struct {
    lb_signature_text signature; /* empty if it works element by element */
    int inputs, outputs, parameters;
    unsigned used;                    /* a bit for each input that the text names */
    unsigned derived[LB_MAX_OUTPUTS]; /* and for each by which an output has a derivative in it */
    lb_word input[LB_MAX_INPUTS];
    lb_word output[LB_MAX_OUTPUTS]; /* its bare name, or else its position from 0 */
    lb_word parameter[LB_MAX_PARAMETERS];
} lb_formula_names;

typedef struct {
    int count;
    struct lb_parameter {
        lb_word name;
        char value[LB_MAX_CONSTANT + 1];
    } item[LB_MAX_PARAMETERS];
} lb_parameters;

/* This very text is a condition on any op: its output needs a derivative that is NaN or 0. */
extern const char lb_void_derivative[];

/* Splits a text such as "lr=1e-3 eps=1e-8", which may be null, and sorts it by name. */
bool lb_list_parameters(const char *text, lb_parameters *list, lb_error *error);

#endif
