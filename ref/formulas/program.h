/* A formula as a list of steps. Each step reads earlier ones, and the same step never stands twice.
 *
 * Calls are written out, so only a few kinds of step are left. A condition is a step whose value is
 * 1 or 0. */
#ifndef LB_REF_FORMULAS_PROGRAM_H
#define LB_REF_FORMULAS_PROGRAM_H

#include <gmp.h>
#include <stdint.h>

#include "ref/exact/reference.h"

typedef enum {
    LB_STEP_NUMBER, /* `fraction`, or if that is 0, `special` */
    LB_STEP_PI,
    LB_STEP_RIGHT, /* a condition: derivatives by its `input` are taken from the right */
    LB_STEP_INPUT,
    LB_STEP_NEG,
    LB_STEP_ADD,
    LB_STEP_MUL,
    LB_STEP_DIV,
    LB_STEP_LESS,
    LB_STEP_EQUAL,
    LB_STEP_WHERE,
    LB_STEP_FLOOR,
    LB_STEP_NARROW, /* rounds to a float type */
    LB_STEP_WHOLE,  /* a function of two whole numbers */
    LB_STEP_EXP,
    LB_STEP_LOG,
    LB_STEP_SQRT,
    LB_STEP_SMOOTH, /* any function that has a series */

    /* Over rows and matrices. The first six give one value for each row. */
    LB_STEP_SUM,
    LB_STEP_MEAN_SUM, /* a sum that a kernel may keep as a running mean */
    LB_STEP_PROD,
    LB_STEP_AMAX,
    LB_STEP_SHIFT, /* any number near the maximum, where the formula's value is the same for all */
    LB_STEP_ARGMAX,
    LB_STEP_CUMSUM,
    LB_STEP_MATMUL,
    LB_STEP_TRANSPOSE,
    LB_STEP_COUNT,  /* these four read no value: the length of a row, */
    LB_STEP_COLUMN, /* an element's place, */
    LB_STEP_ROW,
    LB_STEP_EPSILON, /* and one ULP of 1 in f32, or in f64 for an input of that type */

    LB_STEP_TURN, /* its operand, less any multiple of 2 pi */

    /* Shortcuts. The last operand defines the value, which may also be found from the others. */
    LB_STEP_POWER,
    LB_STEP_REMAINDER,
    LB_STEP_MPFR,
    LB_STEP_STORED, /* a kernel may round it to the input's type */
    LB_STEP_CALLED  /* a function of the library, in a formula over rows; a kernel calls its own */
} lb_step_kind;

/* The last argument is for a slope's text alone. */
enum { LB_STEP_OPERANDS = 3, LB_GRADIENT = 4, LB_MOST_ARGUMENTS };

/* Whether it reads other places than its own. */
static inline bool lb_is_over_rows(lb_step_kind kind) {
    return kind >= LB_STEP_SUM && kind <= LB_STEP_EPSILON;
}

static inline bool lb_is_reduction(lb_step_kind kind) {
    return kind >= LB_STEP_SUM && kind <= LB_STEP_ARGMAX;
}

static inline bool lb_is_maximum(lb_step_kind kind) {
    return kind >= LB_STEP_AMAX && kind <= LB_STEP_ARGMAX;
}

enum { LB_READS_ROWS = 1 << LB_MAX_INPUTS };

typedef __int128 lb_whole_function(__int128 a,
                                   __int128 b); /* each has at most 64 bits and a sign */

/* A function that formulas can call: a kind of step, or else another formula in x, y and z. */
typedef struct {
    const char *name;
    int operands;
    const char *formula;
    const char *parameter, *usual; /* a further operand of the formula, and its default */
    bool over_rows;
    bool is_across; /* a transpose that turns the leading axes into a row, or back */
    lb_step_kind kind;
    lb_type type;
    const lb_reference *smooth;
    lb_mpfr_function *mpfr;
    lb_whole_function *whole;

    /* Its derivative. With none of these it is that of its formula, which may then jump. */
    const char *slope[LB_MOST_ARGUMENTS]; /* by each argument, in a form that does not cancel */
    const char *like;                     /* or that of this formula; if empty, of its own */
    bool slope_is_next;                   /* or the next function of the library */
    bool jumps;
} lb_callable;

static inline int lb_argument_count(const lb_callable *callable) {
    return callable->operands + !!callable->parameter;
}

typedef struct {
    lb_step_kind kind;
    int operands, operand[LB_STEP_OPERANDS];
    const lb_callable *callable; /* if it was called by name */
    int input;
    unsigned reads; /* a bit for each input that its value depends on, and LB_READS_ROWS */
    bool has_pi;    /* as a factor */
    bool is_truth;  /* its value is always 0 or 1 */
    double special;
    mpq_t fraction;

    bool leans;              /* its value may depend on an LB_STEP_RIGHT */
    unsigned derived;        /* of a derivative: a bit for each input that it is taken by */
    bool is_backward;        /* a derivative over rows has made it */
    const lb_callable *call; /* a function with a derivative of its own, whose value this is */
    int argument[LB_MOST_ARGUMENTS];
} lb_step;

typedef struct {
    lb_step *step;
    int count, result;
    int output[LB_MAX_OUTPUTS]; /* of an op's formula */
    int seeded[LB_MAX_INPUTS];  /* for an input that is the gradient of a step: that step, plus 1 */
    bool marks_calls;
} lb_program;

static inline bool lb_is_across(const lb_step *step) {
    return step->callable && step->callable->is_across;
}

enum { LB_MAX_STEPS = 4096 };

void lb_program_free(lb_program *program);

/* Each returns the step's index; or -1 if an operand is -1, or there is no room for the step. */
int lb_program_add(lb_program *program, lb_step step);
int lb_program_number(lb_program *program, mpq_srcptr fraction, double special);
int lb_program_whole(lb_program *program, long n);
int lb_program_special(lb_program *program, double special);
int lb_program_unary(lb_program *program, lb_step_kind kind, int a);
int lb_program_binary(lb_program *program, lb_step_kind kind, int a, int b);
int lb_program_where(lb_program *program, int condition, int yes, int no);

/* Whether the step is a small whole number, so that a power can be a chain of products. */
bool lb_is_small_exponent(const lb_program *program, int step, long *n);
int lb_program_power(lb_program *program, int base, long n);

/* A step that `has_pi`, divided by pi. */
int lb_program_over_pi(lb_program *program, int step);

#endif
