#include "engine/ops/ops.h"

#include <strings.h>

#include "core/names.h"
#include "ref/ops/cast.h"
#include "ref/ops/div.h"
#include "ref/ops/erfinv.h"
#include "ref/ops/functions.h"

#define ON_FLOATS(op_name, its_reference)                                                          \
    .name = (op_name), .inputs = 1, .operand = {{.types = LB_FLOATS}},                             \
    .reference = {&(its_reference)}
#define ROUNDING(op_name, op_mode)                                                                 \
    ON_FLOATS(op_name, lb_ref_round), .mode = (op_mode), .builtin = &lb_builtin_round,             \
                                      .points = lb_round_points, .tie = lb_round_tie
#define FUNCTION(function, op_axis, like, ...)                                                     \
    {ON_FLOATS(#function, lb_ref_##function), .axis = LB_##op_axis##_AXIS,                         \
     .points = lb_##like##_points},

const lb_op lb_ops[] = {
    {ON_FLOATS("ndtri", lb_ref_ndtri), .takes_count = true, .axis = LB_PROBABILITY_AXIS,
     .builtin = &lb_builtin_ndtri, .points = lb_ndtri_points},
    {ON_FLOATS("asin", lb_ref_asin), .axis = LB_UNIT_AXIS, .builtin = &lb_builtin_asin,
     .points = lb_asin_points},
    {.name = "cast",
     .inputs = 1,
     .operand = {{.types = LB_REAL_TYPES}, [LB_OUT] = {.types = LB_REAL_TYPES}},
     .fields = "to mode sat",
     .reference = {&lb_ref_cast, &lb_ref_cast},
     .builtin = &lb_builtin_cast,
     .points = lb_cast_points,
     .tie = lb_cast_tie},
    {ROUNDING("round", LB_ROUND)},
    {ROUNDING("rint", LB_RINT), .vendor_name = "round"},
    {ROUNDING("floor", LB_FLOOR)},
    {ROUNDING("ceil", LB_CEIL)},
    {ROUNDING("trunc", LB_TRUNC)},
    {.name = "div",
     .inputs = 2,
     .operand = {{"dividend", LB_ALL_TYPES}, {.name = "divisor"}},
     .reference = {&lb_ref_div_float, &lb_ref_div_integer, &lb_ref_div_complex},
     .refusal = {[LB_INTEGER] = &lb_no_integer_quotient},
     .builtin = &lb_builtin_div,
     .tie = lb_div_tie},
    {.name = "layout",
     .inputs = 1,
     .operand = {{.types = LB_ALL_TYPES & ~LB_TYPE_BIT(LB_C128)}},
     .fields = "pattern direction c0",
     .moves = true,
     .builtin = &lb_builtin_layout},
    LB_FUNCTIONS(FUNCTION) /* in ref/ops/functions.h */
    {ON_FLOATS("erfinv", lb_ref_erfinv), .axis = LB_UNIT_AXIS, .points = lb_erfinv_points},
};

const size_t lb_op_count = LB_COUNT(lb_ops);

bool lb_op_find(const char *name, const lb_op **op, lb_error *error) {
    const char *names[LB_COUNT(lb_ops) + 1] = {NULL};
    for (size_t i = 0; i < lb_op_count; i++)
        names[i] = lb_ops[i].name;
    int index;
    if (!lb_name_find("op", name, names, &index, error))
        return false;
    *op = &lb_ops[index];
    return true;
}

const lb_op *lb_op_of_vendor(const char *name) {
    const lb_op *found = NULL;
    for (const lb_op *op = lb_ops; op < lb_ops + lb_op_count; op++) {
        if (op->vendor_name && strcasecmp(name, op->vendor_name) == 0)
            return op;
        found = strcasecmp(name, op->name) == 0 ? op : found;
    }
    return found;
}

bool lb_op_has_field(const lb_op *op, const char *name) {
    for (const char *at = op->fields; at && *(at += strspn(at, " ")); at += strcspn(at, " "))
        if (strcspn(at, " ") == strlen(name) && strncmp(at, name, strlen(name)) == 0)
            return true;
    return false;
}

bool lb_op_takes(const lb_op *op, const lb_params *params, int operand, lb_error *error) {
    lb_type type = lb_type_of(params, operand);
    lb_type_set types = op->operand[operand].types;
    if (!types)
        return type == params->in[0] ||
               lb_fail(error, "the inputs of %s must have one type", op->name);
    return lb_type_in(type, types) || lb_fail(error, "%s takes %s, not %s", op->name,
                                              lb_type_names(types).text, lb_types[type].name);
}

lb_params lb_judged_params(const lb_op *op, const lb_params *params) {
    lb_params judged = *params;
    size_t size = lb_types[params->to].size;
    if (op->moves)
        judged.in[0] = judged.to = size == 1   ? LB_U8
                                   : size == 2 ? LB_U16
                                   : size == 4 ? LB_U32
                                               : LB_U64;
    return judged;
}
