/* Reads one expression into a program. parser.h puts whole formulas together from these. */
#ifndef LB_REF_FORMULAS_EXPRESSION_H
#define LB_REF_FORMULAS_EXPRESSION_H

#include "ref/formulas/names.h"
#include "ref/formulas/program.h"

/* A step of -1 stands for a fault. */
typedef struct {
    int step;
    bool is_condition;
    const char *start;
} lb_phrase;

typedef enum { LB_AN_INPUT, LB_A_PARAMETER, LB_A_DEFINITION, LB_ROLES } lb_role;

/* What a name stands for. */
typedef struct {
    lb_word name;
    lb_role role;
    int index; /* of an input, or of a definition's step */
    bool is_condition;
    const char *value;            /* of a parameter; null if it has none yet */
    const char *made, *first_use; /* places in the text; each may be null */
} lb_binding;

/* The inputs come first. */
typedef struct {
    int count, count_of[LB_ROLES];
    enum { LB_STRANGERS_FAIL, LB_STRANGERS_ARE_PARAMETERS, LB_STRANGERS_VARY } strangers;
    bool is_of_terms; /* the text is a bound or a condition */
    unsigned wholes;  /* a bit for each input that is known to be an integer */
    lb_binding binding[LB_MAX_INPUTS + LB_MAX_PARAMETERS + LB_MAX_DEFINITIONS + 1 /* exact */];
} lb_scope;

/* One text: the user's, or the definition of a function that is called. */
typedef struct {
    lb_program *program;
    const char *text, *at;
    const lb_callable *defined; /* null for the user's, which has a scope */
    int variable[LB_MOST_ARGUMENTS];
    lb_scope *scope;
    const char *constant;
    int depth;
    bool failed;
    lb_error *error;
} lb_parser;

/* Only the first fault is kept. Its message gets the column of `where`, unless that is null. */
LB_PRINTF(3) lb_phrase lb_fault(lb_parser *p, const char *where, const char *format, ...);
lb_phrase lb_unexpected(lb_parser *p, const char *wanted);

/* Passes over spaces. */
const char *lb_peek(lb_parser *p);
bool lb_takes(lb_parser *p, const char *token);
/* False if no name comes next. */
bool lb_takes_word(lb_parser *p, lb_word *word);

lb_binding *lb_binding_of(lb_scope *scope, const char *name); /* or null */
/* Adds a name to the scope. It is a fault if the name has a meaning, or there are too many. */
lb_binding *lb_declare(lb_parser *p, lb_binding it);

lb_phrase lb_read_expression(lb_parser *p);
/* It is a fault if the phrase is of the other kind. */
int lb_step_of(lb_parser *p, lb_phrase it, bool is_condition);

#endif
