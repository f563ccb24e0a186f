/* The op table: all that the harness knows about an op is in its entry. */
#ifndef LB_ENGINE_OPS_OPS_H
#define LB_ENGINE_OPS_OPS_H

#include "core/arena.h"
#include "engine/ops/axis.h"
#include "engine/ops/hooks.h"
#include "engine/ops/library.h"
#include "engine/ops/points.h"
#include "engine/ops/refusal.h"
#include "engine/ops/signature.h"
#include "engine/ops/ties.h"
#include "ref/exact/oracle.h"

typedef struct {
    const char *name;  /* of one input or output among several */
    lb_type_set types; /* none: those of the first input */
    const char
        *usual; /* its type, if not the first input's. Over rows, any other is of that kind. */

    /* Of one output among several. */
    const lb_reference *reference; /* for that type, and faster than the formula; may be null */
    bool may_be_unspecified;       /* an integer that may be anything where its formula is NaN */

    unsigned derived; /* of any output: a bit for each input by which it has a derivative in it */
} lb_operand_rule;

typedef struct lb_op {
    const char *name;
    int inputs, outputs;
    const char *signature; /* null if each operand's is (), so that it works element by element */
    lb_operand_rule operand[LB_OPERANDS];
    const char *fields;     /* its own case fields, with spaces between them; may be null */
    const char *parameter;  /* one more field, which is a constant of its formula; may be null */
    const char *constant;   /* its default, which may be a formula of the inputs */
    const char *attributes; /* of an op that a case table defines, as "key=value"; else null */
    lb_mode mode;           /* the default, or the fixed one of an op without that field */
    bool rounds_to_whole;   /* so its mode is its own */
    bool takes_count;       /* a call may ask for fewer results than its tensors hold */
    bool c_returns_first; /* C's function returns the first output, and takes the others' places */

    /* By the first input's kind. */
    const lb_reference *reference[LB_KIND_COUNT];
    /* For real types that differ, for small floats, and where there is no such reference. The
     * second, if any, is for an integer result. */
    const char *formula, *whole_formula;
    const char *(*formula_for)(const lb_params *params); /* if its fields or types choose one */
    const lb_refusal *refusal;                           /* in integer types */
    bool has_limits; /* at an infinity it may be defined only as a limit */

    unsigned broadcasts; /* as in lb_params */

    lb_scheme scheme;  /* of an op on block-scaled formats, */
    lb_blocking block; /* and its default */

    /* An op with a signature and no formula or scheme has the first, and may have the others. */
    lb_truth_hook *truth;
    lb_shapes_hook *shapes;
    lb_reverse_hook *reverse;

    lb_axis_kind axis;         /* how its charts show the first input */
    const lb_builtin *builtin; /* may be null, as may the rest */
    lb_points_function *points;
    lb_tie_function *tie;
} lb_op;

extern const lb_op lb_ops[];
extern const size_t lb_op_count;

const lb_op *lb_op_named(const char *name); /* null if the table has none */

/* An op whose last input is optional has a second entry, which follows the first and has its name.
 * A case takes that one if its `type` lists a type for each of those inputs. This gives the entry
 * with so many inputs, or else the op itself. */
const lb_op *lb_op_with(const lb_op *op, int inputs);
/* Fails unless a case gives the op so many inputs, which it calls `what`. */
bool lb_op_check_inputs(const lb_op *op, size_t given, const char *what, lb_error *error);

/* By its name, or as a formula, whose op the arena then holds. */
bool lb_op_find(lb_arena *arena, const char *text, const lb_op **op, lb_error *error);

/* The op of a formula, under a name. With 0 for `inputs`, it has those that the formula names. */
bool lb_op_define(lb_arena *arena, const char *name, const char *formula, int inputs, lb_op **op,
                  lb_error *error);

/* Puts the formula in front of the cause, as lb_fail_in does. */
bool lb_fail_in_formula(const char *formula, lb_error *error);

static inline bool lb_op_has_operand(const lb_op *op, int operand) {
    return operand < LB_OUT ? operand < op->inputs : operand - LB_OUT < op->outputs;
}

static inline bool lb_op_is_elementwise(const lb_op *op) {
    return !op->signature;
}

/* Whether it is an op over rows or matrices, each of whose results has a band. */
static inline bool lb_op_has_band(const lb_op *op) {
    return op->signature && op->formula;
}

/* Whether ref/blocks/referee.h rules on its results. */
static inline bool lb_op_has_referee(const lb_op *op) {
    return op->scheme && !op->formula;
}

/* Whether it is one of those two, whose results are known by their indices and not their inputs. */
static inline bool lb_op_is_over_tensors(const lb_op *op) {
    return lb_op_has_band(op) || op->scheme;
}

/* The output that one is judged against, as a quantizer's data are against its scales; else 0. */
static inline int lb_output_needed(const lb_op *op, int output) {
    return lb_quantizes(op->scheme) && output == 0;
}

/* The elements that a call is to compute of one of its outputs. */
static inline size_t lb_results_in(const lb_call *call, int output) {
    return output && (!lb_op_is_elementwise(call->op) || call->params.has_layouts)
               ? lb_stored_count(&call->operand[LB_OUT + output])
               : (size_t)call->count;
}

/* Otherwise its results are its inputs' bits, or padding. They have no error, and so no budget. */
static inline bool lb_op_computes(const lb_op *op) {
    return op->formula || op->reference[LB_FLOAT] || op->scheme;
}

static inline bool lb_op_has_families(const lb_op *op) {
    return lb_op_is_over_tensors(op);
}

/* Whether it is its job to give another type than it gets. */
static inline bool lb_op_converts(const lb_op *op) {
    return op->operand[LB_OUT].types;
}

/* Only a function of one input has an error that follows that input closely. */
static inline bool lb_op_has_fine_axis(const lb_op *op) {
    return op->axis == LB_MAGNITUDE_AXIS && op->inputs == 1 && lb_op_is_elementwise(op) &&
           !lb_op_converts(op);
}

/* Whether a case's tensor is the result, from which the input is made. */
static inline bool lb_op_is_reversed(const lb_op *op, const lb_params *params) {
    return op->reverse && params->direction == LB_UNPACK;
}

/* Whether its results are a row whose length it works out itself. A kernel may shape them. */
static inline bool lb_op_gives_row(const lb_op *op, const lb_params *params) {
    return op->shapes && !op->scheme && !lb_op_is_reversed(op, params);
}

/* As lb_shapes_hook, for any op. */
bool lb_op_shapes(const lb_op *op, const lb_params *params, lb_shape shape[LB_OPERANDS], bool *fits,
                  lb_error *error);

/* Its own name, unless that is a position or an input's; else x, in1, out, out1 and so on. The op
 * may be null. Those of lb_operand_names are found too. */
const char *lb_operand_name(const lb_op *op, int operand);
bool lb_op_find_operand(const lb_op *op, const char *name, int *operand, lb_error *error);

/* One of several outputs, by its name. */
bool lb_op_find_output(const lb_op *op, const char *name, int *output, lb_error *error);

bool lb_op_has_field(const lb_op *op, const char *name);
/* Fails, with the reason, unless the operand may have its type. */
bool lb_op_takes(const lb_op *op, const lb_params *params, int operand, lb_error *error);

/* These are about the output that the params name. An op that computes nothing has no reference,
 * and one with a band has ref/tensors/ in its place. */
const lb_reference *lb_op_reference(const lb_op *op, const lb_params *params);
/* The one whose screen serves. For a function in f64 it is that of the function's formula. */
const lb_reference *lb_op_screen(const lb_op *op, const lb_params *params);
const lb_refusal *lb_op_refusal(const lb_op *op, const lb_params *params);

/* Whether results are approximations, which a budget is for. */
static inline bool lb_op_approximates(const lb_op *op, const lb_params *params) {
    return lb_op_has_band(op) ? lb_types[params->to].kind == LB_FLOAT
                              : !lb_is_rule(lb_op_reference(op, params));
}

/* With the types in which elements are judged and shown: mere bits are unsigned integers. A result
 * that has a band is judged as if its one input were the right result. */
lb_params lb_judged_params(const lb_op *op, const lb_params *params);

/* The inputs that reports show with a result. One over tensors is known by its index alone. */
static inline int lb_shown_inputs(const lb_op *op) {
    return lb_op_is_over_tensors(op) ? 0 : op->inputs;
}

#endif
