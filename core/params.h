/* What selects one function out of an op: its types, and the fields of casts and layouts. */
#ifndef LB_CORE_PARAMS_H
#define LB_CORE_PARAMS_H

#include "core/tensor.h"
#include "core/value.h"

/* An operand has a number: an input's counts from 0, and an output's from LB_OUT. */
enum { LB_MAX_INPUTS = 8, LB_MAX_OUTPUTS = 4 };
enum { LB_OUT = LB_MAX_INPUTS, LB_OPERANDS = LB_OUT + LB_MAX_OUTPUTS };
enum { LB_MODE_COUNT = LB_NONE + 1, LB_PATTERN_COUNT = LB_SWIZZLE_128X4 + 1 };

enum { LB_MAX_CONSTANT = 39, LB_MAX_AXES = 8 };

/* Those that an op over rows works along, as they were given. None stands for the last. */
typedef struct {
    int8_t count, axis[LB_MAX_AXES];
} lb_axes;

/* What an op does with a block-scaled format. */
typedef enum {
    LB_NO_SCHEME,
    LB_MX_QUANTIZER,
    LB_NVFP4_QUANTIZER,
    LB_F32_QUANTIZER,
    LB_DEQUANTIZER,
    LB_SCALED_PRODUCT
} lb_scheme;

static inline bool lb_quantizes(lb_scheme scheme) {
    return scheme >= LB_MX_QUANTIZER && scheme <= LB_F32_QUANTIZER;
}

/* The field `block`. `rows` is 0 unless it is a pair, and `length` is 0 if it was not given. */
enum { LB_WHOLE_ROW = -1, LB_WHOLE_TENSOR = -2 };
typedef struct {
    int32_t rows, length;
} lb_blocking;

typedef enum { LB_PACK, LB_UNPACK } lb_direction;

/* How a kernel gets or gives one operand. */
typedef struct {
    unsigned is_given : 1, pattern : 7, c0 : 24; /* a C0 of 0 is the default for the type */
} lb_operand_layout;

typedef enum { LB_ZERO_PADDING, LB_POISONED_PADDING } lb_padding;

/* Those before the gap have an entry in engine/ops/fields.c. */
typedef struct {
    lb_type in[LB_MAX_INPUTS], out[LB_MAX_OUTPUTS];
    lb_mode mode;
    lb_pattern pattern;
    lb_direction direction;
    bool sat, packed, is_causal;
    double largest;                     /* of a quantizer's elements; 0: that of their type */
    int64_t c0;                         /* 0: the default for the type */
    char constant[LB_MAX_CONSTANT + 1]; /* an activation's parameter, as it was written */
    const char *parameters;             /* of a formula, as in "lr=1e-3 eps=1e-8"; may be null */
    lb_axes axes;
    lb_blocking block;
    lb_mx_rule rule;
    lb_operand_layout layouts[LB_OPERANDS];
    lb_padding padding;
    const char *sizes, *families; /* which choose among its default calls; may be null */

    const char *formula;   /* the op's, for a reference that reads it */
    const char *signature; /* of an op over rows or matrices; else null */
    unsigned broadcasts; /* a bit for each input of it that may lack axes, or have them of size 1 */
    int inputs, outputs; /* the op's */
    bool has_optional;   /* the last of those inputs is one that the op may lack */
    bool has_layouts;
    int output;       /* the one that a reference or a bound is about, */
    lb_type to;       /* and its type */
    lb_mode rounding; /* of an op that approximates: its `mode`. Else LB_RINT. */
    lb_scheme scheme; /* the op's */
    unsigned packs;   /* a bit for each operand that is packed */
} lb_params;

/* Over the operands of anything that has a number of `inputs` and of `outputs`. */
#define LB_EACH_OPERAND(i, of)                                                                     \
    for (int i = 0; (i) < LB_OUT + (of)->outputs; (i) = (i) + 1 == (of)->inputs ? LB_OUT : (i) + 1)

static inline lb_type lb_type_of(const lb_params *params, int operand) {
    return operand < LB_OUT                     ? params->in[operand]
           : operand == LB_OUT + params->output ? params->to
                                                : params->out[operand - LB_OUT];
}

/* The same params, about another output. */
static inline lb_params lb_params_for(const lb_params *params, int output) {
    lb_params it = *params;
    it.to = lb_type_of(params, LB_OUT + output);
    it.output = output;
    return it;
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

/* Whether kernels and files hold two of the operand's values in a byte. */
static inline bool lb_is_packed(const lb_params *params, int operand) {
    return params->packs >> operand & 1;
}

static inline bool lb_is_laid_out(const lb_params *params, int operand) {
    return params->layouts[operand].is_given;
}

/* Points at each item of an array that has one for each input. */
#define LB_POINT_AT(pointers, items) lb_point_at(pointers, items, sizeof(items)[0])

static inline void lb_point_at(const void **pointers, const void *items, size_t size) {
    for (size_t i = 0; i < LB_MAX_INPUTS; i++)
        pointers[i] = (const char *)items + i * size;
}

/* In the order of their enums, and ending with a null. */
extern const char *const lb_mode_names[];
extern const char *const lb_pattern_names[];
extern const char *const lb_status_names[];
extern const char *const lb_direction_names[];
extern const char *const lb_rule_names[];
extern const char *const lb_operand_names[];

typedef struct {
    char text[LB_MAX_RANK * 21];
} lb_shape_text;

/* "17x31", or "scalar". */
lb_shape_text lb_format_shape(const lb_shape *shape);

/* "32", "128x128", "row" or "tensor"; "" for none. */
lb_shape_text lb_format_blocking(lb_blocking block);

bool lb_same_shape(const lb_shape *a, const lb_shape *b);

typedef struct {
    char text[LB_MAX_INPUTS * sizeof(lb_value_text)];
} lb_inputs_text;

/* The inputs of one element, in bits or in decimal, with spaces between them. */
lb_inputs_text lb_format_inputs(const lb_type *types, int count, const lb_value *in);
lb_inputs_text lb_format_input_values(const lb_type *types, int count, const lb_value *in);

#endif
