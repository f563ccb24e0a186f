/* The op table: all that the harness knows about an op is in its entry. */
#ifndef LB_ENGINE_OPS_OPS_H
#define LB_ENGINE_OPS_OPS_H

#include "core/arena.h"
#include "engine/ops/axis.h"
#include "engine/ops/library.h"
#include "engine/ops/points.h"
#include "engine/ops/refusal.h"
#include "engine/ops/ties.h"
#include "ref/exact/oracle.h"

typedef struct {
    const char *name;  /* of one input among several, for people */
    lb_type_set types; /* none: those of the first input */
} lb_operand_rule;

typedef struct lb_op {
    const char *name;
    int inputs;
    lb_operand_rule operand[LB_OPERANDS];
    const char *fields;     /* its own case fields, with spaces between them; may be null */
    const char *constant;   /* the default of its parameter, if a field is one */
    const char *attributes; /* of an op that a case table defines, as "key=value"; else null */
    lb_mode mode;           /* the default, or the fixed one of an op without that field */
    bool rounds_to_whole;   /* so its mode is its own */
    bool takes_count;       /* a call may ask for fewer results than its tensors hold */

    /* By the first input's kind. An op that `moves` elements, as moves.h says, has no reference. */
    const lb_reference *reference[LB_KIND_COUNT];
    /* For real types that differ, for small floats, and where there is no such reference. The
     * second, if any, is for an integer result. */
    const char *formula, *whole_formula;
    const lb_refusal *refusal; /* in integer types */
    bool moves;
    bool has_limits; /* at an infinity it may be defined only as a limit */

    lb_axis_kind axis;         /* how its charts show the first input */
    const lb_builtin *builtin; /* may be null, as may the rest */
    lb_points_function *points;
    lb_tie_function *tie;
} lb_op;

extern const lb_op lb_ops[];
extern const size_t lb_op_count;

const lb_op *lb_op_named(const char *name); /* null if the table has none */

/* By its name, or as a formula, whose op the arena then holds. */
bool lb_op_find(lb_arena *arena, const char *text, const lb_op **op, lb_error *error);

/* The op of a formula, under a name. With 0 for `inputs`, it has those that the formula names. */
bool lb_op_define(lb_arena *arena, const char *name, const char *formula, int inputs, lb_op **op,
                  lb_error *error);

/* Puts the formula in front of the cause, as lb_fail_in does. */
bool lb_fail_in_formula(const char *formula, lb_error *error);

static inline bool lb_op_has_operand(const lb_op *op, int operand) {
    return operand == LB_OUT || operand < op->inputs;
}

bool lb_op_has_field(const lb_op *op, const char *name);
/* Fails, with the reason, unless the operand may have its type. */
bool lb_op_takes(const lb_op *op, const lb_params *params, int operand, lb_error *error);

const lb_reference *lb_op_reference(const lb_op *op, const lb_params *params);
const lb_refusal *lb_op_refusal(const lb_op *op, const lb_params *params);

/* Whether results are approximations, which a budget is for. */
static inline bool lb_op_approximates(const lb_op *op, const lb_params *params) {
    return !lb_is_rule(lb_op_reference(op, params));
}

/* With the types in which elements are judged and shown: moved ones are unsigned integers. */
lb_params lb_judged_params(const lb_op *op, const lb_params *params);

#endif
