/* A case's parameters as a whole: read from its fields and settled for its op, and as one text. */
#include "engine/ops/fields.h"

#include <stdlib.h>

#include "core/names.h"
#include "engine/ops/blocks.h"
#include "ref/formulas/syntax.h"
#include "ref/ops/layout.h"

static const lb_type no_type = (lb_type)LB_TYPE_COUNT;

/* NAME=PATTERN or NAME=PATTERN:C0, which it cuts up. */
static bool parse_layout(const lb_op *op, char *text, lb_params *params, lb_error *error) {
    char *pattern = strchr(text, '='), *colon = pattern ? strchr(pattern, ':') : NULL, *end = "";
    int operand, index;
    if (!pattern)
        return lb_fail(
            error, "\"%s\" should be an operand and its pattern, as in a=nz or out=nz:16", text);
    *pattern++ = '\0';
    long c0 = colon ? strtol(colon + 1, &end, 10) : 0;
    if (colon && (*end || c0 < 1 || c0 > LB_MOST_C0))
        return lb_fail(error, "the C0 of %s must be a whole number from 1 to %d, not \"%s\"", text,
                       LB_MOST_C0, colon + 1);
    pattern[strcspn(pattern, ":")] = '\0';
    if (!lb_op_find_operand(op, text, &operand, error) ||
        !lb_name_find("pattern", pattern, lb_pattern_names, &index, error))
        return false;
    if (lb_is_laid_out(params, operand))
        return lb_fail(error, "%s is given twice", lb_operand_name(op, operand));
    params->layouts[operand] = (lb_operand_layout){true, (unsigned)index, (unsigned)c0};
    return params->has_layouts = true;
}

static bool parse_layouts(const lb_op *op, const char *text, lb_params *params, lb_error *error) {
    if (!lb_op_computes(op))
        return lb_fail(error, "%s takes a pattern, and no layouts", op->name);
    do {
        char item[128] = "";
        lb_append(item, sizeof item, "%.*s", (int)strcspn(text, ", "), text);
        if (!parse_layout(op, item, params, error))
            return lb_fail_in(error, "layouts");
        text += strcspn(text, ", ");
    } while (*(text += strspn(text, ", ")));
    return true;
}

/* For an op whose `mode` is not a field of its own. */
static bool settle_rounding(const lb_field_source *source, const lb_op *op, lb_params *params,
                            lb_error *error) {
    bool floats = true;
    for (int i = 0; i == 0 || i < op->outputs; i++)
        floats &= lb_types[params->out[i]].kind == LB_FLOAT;
    if (!op->formula || op->rounds_to_whole || !floats)
        return lb_fail(error, "%s has no field \"%smode\"%s", op->name, source->prefix,
                       op->formula && !op->rounds_to_whole ? " unless its result is a float" : "");
    if (lb_op_has_band(op) && params->mode != LB_RINT)
        return lb_fail(error,
                       "%s has a band, which is for results that are rounded to nearest, so it "
                       "takes no other %smode",
                       op->name, source->prefix);
    params->rounding = params->mode;
    return (params->mode <= LB_TRUNC && params->mode != LB_ROUND) ||
           lb_fail(error, "%s has the modes rint, floor, ceil and trunc", op->name);
}

/* The type of an operand that `type` or `to` does not list. */
static lb_type usual_type(const lb_op *op, int operand, lb_type otherwise) {
    const char *name = op->operand[operand].usual;
    if (name)
        lb_type_find(name, &otherwise, &(lb_error){""});
    return otherwise;
}

/* The types after an op's last input repeat that one's. */
static void settle_types(const lb_op *op, lb_params *params) {
    for (int i = 1; i < LB_MAX_INPUTS; i++)
        if (params->in[i] == no_type)
            params->in[i] = i < op->inputs ? usual_type(op, i, params->in[0]) : params->in[i - 1];
    for (int i = 0; i < LB_MAX_OUTPUTS; i++)
        if (params->out[i] == no_type)
            params->out[i] = usual_type(op, LB_OUT + i, i ? params->out[0] : params->in[0]);
    params->to = params->out[0];
    for (int i = 0; i < LB_OPERANDS && params->packed; i++)
        params->packs |= (unsigned)lb_is_nibble(&lb_types[lb_type_of(params, i)]) << i;
}

/* Returns the op's entry for so many types, which may be null. */
static const lb_op *start_params(const lb_op *op, const char *types, lb_params *params) {
    int count = 1;
    for (const char *at = types; at && (at = strchr(at, ',')); at++)
        count++;
    op = lb_op_with(op, count);
    const lb_op *named = lb_op_named(op->name);
    *params =
        (lb_params){.inputs = op->inputs,
                    .outputs = op->outputs,
                    .has_optional = named && named != op && lb_op_with(named, op->inputs) == op,
                    .scheme = op->scheme,
                    .block = op->block,
                    .signature = lb_op_is_over_tensors(op) ? op->signature : NULL,
                    .broadcasts = op->broadcasts,
                    .mode = op->mode};
    for (int i = 0; i < LB_OPERANDS; i++)
        *(i < LB_OUT ? &params->in[i] : &params->out[i - LB_OUT]) = no_type;
    if (op->constant && !strchr(op->constant, '(')) /* the formula knows any other default */
        strncpy(params->constant, op->constant, LB_MAX_CONSTANT);
    return op;
}

static const char *formula_of(const lb_op *op, const lb_params *params) {
    return op->formula_for                                                ? op->formula_for(params)
           : op->whole_formula && lb_types[params->to].kind == LB_INTEGER ? op->whole_formula
                                                                          : op->formula;
}

static bool lays_out_an_input(const lb_params *params) {
    bool does = false;
    for (int i = 0; i < params->inputs; i++)
        does |= lb_is_laid_out(params, i);
    return does;
}

bool lb_read_params(const lb_field_source *source, const lb_op *op, lb_params *params,
                    lb_error *error) {
    op = start_params(op, source->text_of(source, lb_param_fields), params);
    bool has_mode = false;
    for (const lb_field *field = lb_param_fields; field->name; field++) {
        const char *text = source->text_of(source, field);
        bool has = field == lb_param_fields || lb_op_has_field(op, field->name) ||
                   (field->uses & LB_OF_CALLS && lb_op_has_families(op));
        if (text && !has && !(field->uses & LB_OF_ALL))
            return lb_fail(error, "%s has no field \"%s%s\"%s", op->name, source->prefix,
                           *source->prefix ? lb_field_flag(field) : field->name,
                           field->kind == LB_PARAMETERS ? "; only a formula has such parameters"
                           : field->kind == LB_EXACT && lb_op_has_field(op, "params")
                               ? "; a formula's parameters are given in params"
                               : "");
        if (!text && has && field->uses & LB_NEEDED)
            return lb_fail(error, "%s needs %s%s", op->name,
                           *source->prefix ? source->prefix : "the field ", field->name);
        if (text && !(field->kind == LB_LAYOUT_LIST ? parse_layouts(op, text, params, error)
                                                    : lb_field_parse(field, text, params, error)))
            return false;
        has_mode |= text && !has && field->offset == offsetof(lb_params, mode);
    }
    settle_types(op, params);
    params->formula = formula_of(op, params);
    if (has_mode && !settle_rounding(source, op, params, error))
        return false;
    if (lb_op_has_field(op, "params") && !lb_check_parameters(params, error))
        return lb_fail_in_formula(op->formula, error);
    if (op->scheme && !lb_check_block_params(op->name, params, error))
        return false;
    if (params->padding && !lays_out_an_input(params))
        return lb_fail(error, "%spadding is that of the inputs in %slayouts, and there is none",
                       source->prefix, source->prefix);
    if (params->sat && !lb_op_converts(op) && (!op->formula || lb_part_count(params->to) > 1))
        return lb_fail(error, "%ssat is for an op that computes real values, or a cast",
                       source->prefix);
    return params->packs || !params->packed ||
           lb_fail(error, "%spacked is for a type of 4 bits, such as e2m1", source->prefix);
}

static void add_layouts(const lb_op *op, const lb_params *params, lb_field_text *out) {
    lb_append(out->text, sizeof out->text, "%slayouts=%s%s", *out->text ? " " : "",
              lb_format_layouts(op, params).text, params->padding ? " padding=poison" : "");
}

static lb_field_text format_params(const lb_op *op, const lb_params *params, bool flags) {
    lb_field_text out = {""};
    bool converts = false;
    for (int i = 0; i < op->outputs; i++)
        converts |= lb_type_of(params, LB_OUT + i) != usual_type(op, LB_OUT + i, params->in[0]);
    for (const lb_field *field = lb_param_fields; field->name; field++) {
        lb_field_text value = lb_field_print(field, params);
        bool unusual = field->kind == LB_OUTPUT_TYPES               ? converts
                       : field->offset == offsetof(lb_params, mode) ? params->rounding != LB_RINT
                                                                    : field->kind == LB_SWITCH;
        if (!(unusual || lb_op_has_field(op, field->name)) || !*value.text ||
            field->kind == LB_PARAMETERS)
            continue;
        lb_append(out.text, sizeof out.text, "%s", flags ? " --" : *out.text ? " " : "");
        for (const char *at = field->name; *at; at++)
            lb_append(out.text, sizeof out.text, "%c", flags && *at == '_' ? '-' : *at);
        if (!flags || field->kind != LB_SWITCH)
            lb_append(out.text, sizeof out.text, "%s%s", flags ? " " : "=", value.text);
    }
    if (params->has_layouts && !flags) /* those are for one input, which has none */
        add_layouts(op, params, &out);
    lb_print_parameters(params, flags ? "--param " : "", &out);
    if (op->attributes && *op->attributes && !flags)
        lb_append(out.text, sizeof out.text, "%s%s", *out.text ? " " : "", op->attributes);
    return out;
}

lb_field_text lb_format_params(const lb_op *op, const lb_params *params) {
    return format_params(op, params, false);
}

lb_field_text lb_format_flags(const lb_op *op, const lb_params *params) {
    return format_params(op, params, true);
}

typedef struct {
    const lb_op *op;
    const char *text;
    char list[2 * LB_MAX_NAME]; /* "key=value" strings, one after another, and then an empty one */
} listing;

/* A formula's parameters follow its fields, where a table's op has its attributes. */
static const char *parameters_in(const lb_op *op, const char *text) {
    while (lb_is_field_of_formula(text, strcspn(text, "="), lb_op_has_band(op))) {
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return *text ? text : NULL;
}

static const char *text_in_list(const lb_field_source *source, const lb_field *field) {
    const listing *it = source->context;
    size_t length = strlen(field->name);
    bool has = field->uses & LB_OF_ALL || lb_op_has_field(it->op, field->name);
    if (field->kind == LB_PARAMETERS)
        return has && !it->op->attributes ? parameters_in(it->op, it->text) : NULL;
    if (!*it->op->name &&
        (field->kind == LB_LAYOUT_LIST || field->offset == offsetof(lb_params, padding)))
        return NULL; /* its operands are not known */
    for (const char *at = it->list; has && *at; at += strlen(at) + 1)
        if (strncmp(at, field->name, length) == 0 && at[length] == '=')
            return at + length + 1;
    return NULL;
}

bool lb_glean_params(const lb_op *op, const char *type, const char *text, lb_params *params,
                     lb_error *error) {
    listing it = {.op = op, .text = text};
    lb_append(it.list, sizeof it.list - 1, "type=%s %s", type, text);
    for (char *space = it.list; (space = strchr(space, ' ')); space++)
        *space = '\0';
    return lb_read_params(&(lb_field_source){text_in_list, &it, ""}, op, params, error);
}

bool lb_parse_params(const lb_op *op, const char *type, const char *text, lb_params *params,
                     lb_error *error) {
    return lb_glean_params(op, type, text, params, error) &&
           (strcmp(lb_format_params(op, params).text, text) == 0 ||
            lb_fail(error, "params \"%s\" do not suit %s", text, op->name));
}
