/* What selects one function out of an op: its types, and the fields of casts and layouts. */
#ifndef LB_CORE_PARAMS_H
#define LB_CORE_PARAMS_H

#include "core/tensor.h"

/* A call's operands are its inputs, and then its output. */
enum { LB_MAX_INPUTS = 3, LB_OUT = LB_MAX_INPUTS, LB_OPERANDS };
enum { LB_MAX_OUTPUTS = 4 };
enum { LB_MODE_COUNT = LB_NONE + 1, LB_PATTERN_COUNT = LB_NC1HWC0 + 1 };

enum { LB_MAX_CONSTANT = 39 };

typedef enum { LB_PACK, LB_UNPACK } lb_direction;

/* Each but the last four has an entry in engine/ops/fields.c. */
typedef struct {
    lb_type in[LB_MAX_INPUTS], to;
    lb_mode mode;
    lb_pattern pattern;
    lb_direction direction;
    bool sat, packed;
    int64_t c0;                         /* 0: the default for the type */
    char constant[LB_MAX_CONSTANT + 1]; /* an activation's parameter, as it was written */
    const char *parameters;             /* of a formula, as in "lr=1e-3 eps=1e-8"; may be null */
    lb_mode rounding;                   /* of an op that approximates: its `mode`. Else LB_RINT. */
    int inputs;                         /* the op's */
    int output;          /* which of the op's outputs a reference or a bound is about */
    const char *formula; /* the op's, for a reference that reads it */
} lb_params;

static inline lb_type lb_type_of(const lb_params *params, int operand) {
    return operand == LB_OUT ? params->to : params->in[operand];
}

static inline bool lb_has_one_type(const lb_params *params, int inputs) {
    for (int i = 0; i < inputs; i++)
        if (params->in[i] != params->to)
            return false;
    return true;
}

static inline bool lb_has_only_integers(const lb_params *params, int inputs) {
    for (int i = 0; i < inputs; i++)
        if (lb_types[params->in[i]].kind != LB_INTEGER)
            return false;
    return lb_types[params->to].kind == LB_INTEGER;
}

/* `sat` has an effect only on floats of up to 16 bits. */
static inline bool lb_saturates(const lb_params *params) {
    return params->sat && lb_part_of(params->to)->kind == LB_FLOAT &&
           lb_part_of(params->to)->size <= 2;
}

/* Whether kernels and files hold two values of this type in a byte. */
static inline bool lb_is_packed(const lb_params *params, lb_type type) {
    return params->packed && lb_is_nibble(&lb_types[type]);
}

/* In the order of their enums, and ending with a null. */
extern const char *const lb_mode_names[];
extern const char *const lb_pattern_names[];
extern const char *const lb_status_names[];
extern const char *const lb_direction_names[];
extern const char *const lb_operand_names[];

typedef struct {
    char text[LB_MAX_RANK * 21];
} lb_shape_text;

/* "17x31", or "scalar". */
lb_shape_text lb_format_shape(const lb_shape *shape);

bool lb_same_shape(const lb_shape *a, const lb_shape *b);

#endif
