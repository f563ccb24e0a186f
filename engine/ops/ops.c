#include "engine/ops/ops.h"

#include <ctype.h>
#include <strings.h>

#include "core/names.h"
#include "engine/ops/backward.h"
#include "engine/ops/blocks.h"
#include "engine/ops/formula_points.h"
#include "engine/ops/layouts.h"
#include "engine/ops/rows.h"
#include "ref/estimates/formula.h"
#include "ref/formulas/catalogue.h"
#include "ref/formulas/syntax.h"
#include "ref/ops/cast.h"
#include "ref/ops/div.h"
#include "ref/ops/erfinv.h"
#include "ref/ops/frexp.h"
#include "ref/ops/functions.h"

#define ON_FLOATS(op_name, its_reference)                                                          \
    .name = (op_name), .formula = op_name "(x)", .inputs = 1, .outputs = 1,                        \
    .operand = {{.types = LB_FLOATS}}, .reference = {&(its_reference)}
#define ROUNDING(op_name, op_mode)                                                                 \
    ON_FLOATS(op_name, lb_ref_round), .mode = (op_mode), .rounds_to_whole = true,                  \
                                      .builtin = &lb_builtin_round, .points = lb_round_points,     \
                                      .tie = lb_round_tie
#define FUNCTION(function, op_axis, like, ...)                                                     \
    {ON_FLOATS(#function, lb_ref_##function), .axis = LB_##op_axis##_AXIS,                         \
     .points = lb_##like##_points},

#define CALL_1(name) name "(x)"
#define CALL_2(name) name "(x, y)"
#define CALL_3(name) name "(x, y, z)"
#define TAKES(set)                                                                                 \
    .operand = {{.name = "x", .types = set}, {.name = "y"}, {.name = "z"}},                        \
    .points = lb_formula_points
#define FAMILY_FUNCTION TAKES(LB_FLOATS)
#define FAMILY_ACTIVATION TAKES(LB_FLOATS), .has_limits = true
#define FAMILY_ARITHMETIC TAKES(LB_REAL_TYPES)
#define FAMILY_QUOTIENT                                                                            \
    TAKES(LB_REAL_TYPES & ~LB_TYPE_BIT(LB_BOOL)), .refusal = &lb_no_integer_quotient
#define FAMILY_REMAINDER TAKES(LB_REAL_TYPES & ~LB_TYPE_BIT(LB_BOOL)), .refusal = &lb_no_divisor
#define DEFINED(op, count, family, op_axis, its_parameter, usual, ...)                             \
    {.name = #op,                                                                                  \
     .inputs = (count),                                                                            \
     .outputs = 1,                                                                                 \
     .formula = CALL_##count(#op),                                                                 \
     FAMILY_##family,                                                                              \
     .axis = LB_##op_axis##_AXIS,                                                                  \
     .parameter = (its_parameter),                                                                 \
     .constant = (usual)},

const lb_op lb_ops[] = {
    {ON_FLOATS("ndtri", lb_ref_ndtri), .takes_count = true, .axis = LB_PROBABILITY_AXIS,
     .builtin = &lb_builtin_ndtri, .points = lb_ndtri_points},
    {ON_FLOATS("asin", lb_ref_asin), .axis = LB_UNIT_AXIS, .builtin = &lb_builtin_asin,
     .points = lb_asin_points},
    {.name = "cast",
     .inputs = 1,
     .outputs = 1,
     .operand = {{.types = LB_ALL_TYPES}, [LB_OUT] = {.types = LB_ALL_TYPES}},
     .fields = "to mode sat",
     .reference = {&lb_ref_cast, &lb_ref_cast, &lb_ref_cast},
     .builtin = &lb_builtin_cast,
     .points = lb_cast_points,
     .tie = lb_cast_tie},
    {ROUNDING("round", LB_ROUND)},
    {ROUNDING("rint", LB_RINT)},
    {ROUNDING("floor", LB_FLOOR)},
    {ROUNDING("ceil", LB_CEIL)},
    {ROUNDING("trunc", LB_TRUNC)},
    {.name = "div",
     .inputs = 2,
     .outputs = 1,
     .operand = {{.name = "dividend", .types = LB_ALL_TYPES & ~LB_TYPE_BIT(LB_BOOL)},
                 {.name = "divisor"}},
     .reference = {&lb_ref_div_float, &lb_ref_div_integer, &lb_ref_div_complex},
     .formula = "x/y",
     .whole_formula = "floor_div(x, y)",
     .refusal = &lb_no_integer_quotient,
     .builtin = &lb_builtin_div,
     .tie = lb_div_tie},
    {.name = "layout",
     .inputs = 1,
     .outputs = 1,
     .signature = "(r,c)->(p)",
     .operand = {{.types = LB_ALL_TYPES & ~LB_TYPE_BIT(LB_C128)}},
     .fields = "pattern direction c0",
     .truth = lb_layout_truth,
     .shapes = lb_layout_shapes,
     .reverse = lb_layout_reverse,
     .builtin = &lb_builtin_layout},
    LB_FUNCTIONS(FUNCTION) /* in ref/ops/functions.h */
    {ON_FLOATS("erfinv", lb_ref_erfinv), .axis = LB_UNIT_AXIS, .points = lb_erfinv_points},
    LB_DEFINED_OPS(DEFINED) /* in ref/formulas/catalogue.h */
    {.name = "sincos",
     .inputs = 1,
     .outputs = 2,
     .operand = {{.name = "x", .types = LB_FLOATS},
                 [LB_OUT] = {.name = "sin", .reference = &lb_ref_sin},
                 {.name = "cos", .reference = &lb_ref_cos}},
     .formula = "sin(x), cos(x)",
     .points = lb_wave_points},
    {.name = "modf",
     .inputs = 1,
     .outputs = 2,
     .operand =
         {{.name = "x", .types = LB_FLOATS}, [LB_OUT] = {.name = "fraction"}, {.name = "whole"}},
     .formula = "where(abs(x) == inf, 1/x, fmod(x, 1)), trunc(x)",
     .c_returns_first = true,
     .points = lb_round_points},
    {.name = "frexp",
     .inputs = 1,
     .outputs = 2,
     .operand = {{.name = "x", .types = LB_FLOATS},
                 [LB_OUT] = {.name = "fraction", .reference = &lb_ref_frexp_fraction},
                 {.name = "exponent",
                  .usual = "i32",
                  .reference = &lb_ref_frexp_exponent,
                  .may_be_unspecified = true}},
     .formula = "n = floor(log2(abs(x))) + 1;"
                "where(0 < abs(x) < inf, x/2^n, x), where(x == 0, 0, where(abs(x) < inf, n, nan))",
     .c_returns_first = true},
    LB_ROW_ENTRIES,
    LB_BLOCK_ENTRIES,
    LB_BACKWARD_ENTRIES};

const size_t lb_op_count = LB_COUNT(lb_ops);

const lb_op *lb_op_named(const char *name) {
    for (const lb_op *op = lb_ops; op < lb_ops + lb_op_count; op++)
        if (strcmp(op->name, name) == 0)
            return op;
    return NULL;
}

const lb_op *lb_op_with(const lb_op *op, int inputs) {
    const lb_op *first = inputs == op->inputs + 1 ? lb_op_named(op->name) : NULL;
    bool has = first == op && op + 1 < lb_ops + lb_op_count && strcmp(op[1].name, op->name) == 0;
    return has ? op + 1 : op;
}

bool lb_op_check_inputs(const lb_op *op, size_t given, const char *what, lb_error *error) {
    const lb_op *longer = lb_op_with(op, op->inputs + 1);
    if (longer != op && given == (size_t)longer->inputs)
        return lb_fail(error,
                       "%s takes its %s only if the type lists one for each of its %d inputs",
                       op->name, longer->operand[op->inputs].name, longer->inputs);
    return given == (size_t)op->inputs ||
           lb_fail(error, "%s takes %d %s, not %zu", op->name, op->inputs, what, given);
}

bool lb_fail_in_formula(const char *formula, lb_error *error) {
    enum { SHOWN = 200 };
    return lb_fail_in(error, "formula \"%.*s%s\"", SHOWN, formula,
                      strlen(formula) > SHOWN ? "..." : "");
}

bool lb_op_define(lb_arena *arena, const char *name, const char *formula, int inputs, lb_op **op,
                  lb_error *error) {
    lb_formula_names names;
    if (!lb_check_formula(formula, inputs, &names, error))
        return lb_fail_in_formula(formula, error);
    if (!(*op = lb_arena_alloc(arena, 1, sizeof **op)))
        return lb_out_of_memory(error);
    **op = (lb_op){.name = lb_arena_print(arena, "%s", name),
                   .formula = lb_arena_print(arena, "%s", formula),
                   .inputs = names.inputs,
                   .outputs = names.outputs,
                   .fields = "params",
                   .has_limits = true,
                   FAMILY_ARITHMETIC};
    if (!(*op)->name || !(*op)->formula ||
        (*names.signature.text &&
         !((*op)->signature = lb_arena_print(arena, "%s", names.signature.text))))
        return lb_out_of_memory(error);
    if ((*op)->signature) {
        (*op)->broadcasts = (1U << names.inputs) - 1;
        (*op)->points = NULL;
    }
    LB_EACH_OPERAND (i, &names) {
        (*op)->operand[i].derived = i < LB_OUT ? 0 : names.derived[i - LB_OUT];
        const lb_word *word = i < LB_OUT ? &names.input[i] : &names.output[i - LB_OUT];
        if (*word->text && !((*op)->operand[i].name = lb_arena_print(arena, "%s", word->text)))
            return lb_out_of_memory(error);
    }
    /* A name must keep to one line of a console. */
    for (char *at = (char *)(*op)->name; (at = strpbrk(at, "\t\r\n"));)
        *at = ' ';
    return true;
}

/* One word is a name, unless it is x or starts with a digit. */
bool lb_op_find(lb_arena *arena, const char *text, const lb_op **op, lb_error *error) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    if ((*op = lb_op_named(text)))
        return true;
    if (text[strspn(text, letters)] || strcmp(text, "x") == 0 || isdigit((unsigned char)*text))
        return lb_op_define(arena, text, text, 0, (lb_op **)op, error);
    const char *names[LB_COUNT(lb_ops) + 1] = {NULL};
    for (size_t i = 0; i < lb_op_count; i++)
        names[i] = lb_ops[i].name;
    lb_name_find("op", text, names, &(int){0}, error);
    return false;
}

bool lb_op_has_field(const lb_op *op, const char *name) {
    if ((op->parameter && strcmp(name, op->parameter) == 0) ||
        (lb_op_has_band(op) && strcmp(name, "axis") == 0))
        return true;
    for (const char *at = op->fields; at && *(at += strspn(at, " ")); at += strcspn(at, " "))
        if (strcspn(at, " ") == strlen(name) && strncmp(at, name, strlen(name)) == 0)
            return true;
    return false;
}

bool lb_op_shapes(const lb_op *op, const lb_params *params, lb_shape shape[LB_OPERANDS], bool *fits,
                  lb_error *error) {
    if (op->shapes)
        return op->shapes(params, shape, fits, error);
    if (lb_op_has_band(op))
        return *fits = lb_shapes_over_rows(op->name, params, shape, error);
    lb_signature usual = lb_elementwise_signature(op->inputs, op->outputs);
    *fits = lb_signature_shapes(op->signature ? op->signature : usual.text, shape);
    for (int i = 0; i < op->outputs && !*fits; i++)
        shape[LB_OUT + i] = shape[0];
    return true;
}

const char *lb_operand_name(const lb_op *op, int operand) {
    const char *own =
        op && (operand < LB_OUT || op->outputs > 1) ? op->operand[operand].name : NULL;
    for (int i = 0; own && operand >= LB_OUT && i < op->inputs; i++)
        own = strcmp(own, op->operand[i].name ? op->operand[i].name : "") != 0 ? own : NULL;
    return own && !isdigit((unsigned char)*own) ? own
           : op && !operand                     ? "x"
                                                : lb_operand_names[operand];
}

bool lb_op_find_operand(const lb_op *op, const char *name, int *operand, lb_error *error) {
    char all[LB_OPERANDS * (LB_MAX_WORD + 2)] = "";
    *operand = lb_name_index(name, lb_operand_names);
    LB_EACH_OPERAND (i, op) {
        lb_append(all, sizeof all, "%s%s", i ? ", " : "", lb_operand_name(op, i));
        *operand = strcmp(name, lb_operand_name(op, i)) == 0 ? i : *operand;
    }
    return (*operand >= 0 && lb_op_has_operand(op, *operand)) ||
           lb_fail(error, "unknown operand \"%s\": %.200s has %s", name, op->name, all);
}

bool lb_op_find_output(const lb_op *op, const char *name, int *output, lb_error *error) {
    const char *names[LB_MAX_OUTPUTS + 1] = {NULL};
    for (int i = 0; i < op->outputs; i++)
        names[i] = op->operand[LB_OUT + i].name;
    return op->outputs > 1
               ? lb_name_find("output", name, names, output, error)
               : lb_fail(error, "%s has one output, whose terms are the case's own", op->name);
}

bool lb_op_takes(const lb_op *op, const lb_params *params, int operand, lb_error *error) {
    lb_params its = lb_params_for(params, operand < LB_OUT ? 0 : operand - LB_OUT);
    lb_type type = lb_type_of(params, operand), first = params->in[0];
    lb_type_set types = op->operand[op->operand[operand].types ? operand : 0].types;
    bool is_complex = lb_types[type].kind == LB_COMPLEX;
    if (op->scheme)
        return lb_type_in(type, types) ||
               lb_fail(error, "%s takes %s for its %s, not %s", op->name, lb_type_names(types).text,
                       op->operand[operand].name ? op->operand[operand].name : "result",
                       lb_types[type].name);
    if (lb_op_has_band(op) && op->operand[operand].usual && lb_types[type].kind != LB_INTEGER)
        return lb_fail(error, "the %s of %s is an integer, and cannot be %s",
                       operand < LB_OUT ? op->operand[operand].name : "result", op->name,
                       lb_types[type].name);
    if (operand >= LB_OUT && type == first && !lb_op_converts(op))
        return true; /* what is wrong with it is wrong with the input */
    if (!lb_op_computes(op) && type != first)
        return lb_fail(error, "a %s only moves bits, so \"to\" must be its type", op->name);
    for (int i = LB_OUT; i < LB_OUT + op->outputs && lb_types[type].kind == LB_INTEGER; i++)
        if (op->operand[i].derived >> operand & 1)
            return lb_fail(error,
                           "the input %s of %s is an integer, so there is no derivative by it",
                           op->operand[operand].name, op->name);
    if (op->formula && !is_complex && !lb_has_only_integers(&its, op->inputs))
        types = LB_REAL_TYPES;
    if (!lb_type_in(type, types))
        return lb_fail(error, "%s takes %s, not %s", op->name, lb_type_names(types).text,
                       lb_types[type].name);
    return is_complex == (lb_types[first].kind == LB_COMPLEX) || lb_op_converts(op) ||
           lb_fail(error, "%s cannot mix real and complex types", op->name);
}

const lb_refusal *lb_op_refusal(const lb_op *op, const lb_params *params) {
    return !op->refusal || !lb_has_only_integers(params, op->inputs) ? NULL
           : lb_has_one_type(params, op->inputs)                     ? op->refusal
                                                                     : &lb_no_divisor;
}

const lb_reference *lb_op_reference(const lb_op *op, const lb_params *params) {
    if (lb_op_is_over_tensors(op))
        return NULL;
    lb_kind kind = lb_types[params->in[0]].kind;
    const lb_operand_rule *rule = &op->operand[LB_OUT + params->output];
    const lb_reference *own =
        op->outputs > 1 && kind == LB_FLOAT ? rule->reference : op->reference[kind];
    bool usual = rule->usual ? strcmp(rule->usual, lb_types[params->to].name) == 0
                             : lb_has_one_type(params, op->inputs);
    if (!op->formula || kind == LB_COMPLEX ||
        (own && usual && !lb_is_small(&lb_types[params->in[0]]) && !lb_saturates(params)))
        return own;
    return lb_formula_reference(op->inputs, lb_types[params->to].kind, lb_op_refusal(op, params));
}

const lb_reference *lb_op_screen(const lb_op *op, const lb_params *params) {
    const lb_reference *reference = lb_op_reference(op, params);
    return reference && params->to == LB_F64 && lb_is_smooth(reference)
               ? lb_formula_reference(op->inputs, LB_FLOAT, false)
               : reference;
}

lb_params lb_judged_params(const lb_op *op, const lb_params *params) {
    lb_params judged = *params;
    size_t size = lb_types[params->to].size;
    if (!lb_op_computes(op))
        judged.in[0] = judged.to = size == 1   ? LB_U8
                                   : size == 2 ? LB_U16
                                   : size == 4 ? LB_U32
                                               : LB_U64;
    if (lb_op_is_over_tensors(op))
        judged.in[0] = judged.to;
    return judged;
}
