#include "engine/ops/fields.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/names.h"
#include "core/plural.h"
#include "engine/ops/blocks.h"
#include "ref/formulas/syntax.h"
#include "ref/ops/layout.h"

#define PARAM(member) .offset = offsetof(lb_params, member)
#define TERM(member, flag)                                                                         \
    .offset = offsetof(lb_terms, member), .given = 1 + offsetof(lb_terms, flag)
#define TOLERANCE(member)                                                                          \
#member, LB_AMOUNT, LB_FLAG | LB_EXPORTED | LB_BUDGET, TERM(tolerance.member, has_tolerance),  \
        .group = tolerance

enum { OF_BAND = LB_EXPORTED | LB_BUDGET | LB_OF_BAND };

static const char tolerance[] = "tolerance", band[] = "band";

static const char *const paddings[] = {"zeros", "poison", NULL};

const char *const lb_truth_names[] = {"false", "true", NULL};

const lb_field lb_param_fields[] = {
    {"type", LB_INPUT_TYPES, LB_FLAG | LB_NEEDED | LB_OF_ALL | LB_PLACEHOLDER, PARAM(in)},
    {"to", LB_OUTPUT_TYPES, LB_FLAG | LB_NEEDED | LB_OF_ALL | LB_PLACEHOLDER, PARAM(out)},
    {"mode", LB_CHOICE, LB_FLAG | LB_OF_ALL | LB_PLACEHOLDER, PARAM(mode),
     .choices = lb_mode_names},
    {"sat", LB_SWITCH, LB_FLAG | LB_OF_ALL | LB_PLACEHOLDER, PARAM(sat)},
    {"pattern", LB_CHOICE, LB_FLAG | LB_NEEDED, PARAM(pattern), .choices = lb_pattern_names},
    {"direction", LB_CHOICE, LB_FLAG, PARAM(direction), .choices = lb_direction_names},
    {"c0", LB_WHOLE, LB_FLAG, PARAM(c0), .least = 1, .most = LB_MOST_C0},
    {"packed", LB_SWITCH, LB_FLAG | LB_OF_ALL | LB_PLACEHOLDER, PARAM(packed)},
    {"alpha", LB_EXACT, LB_FLAG | LB_PLACEHOLDER, PARAM(constant)},
    {"beta", LB_EXACT, LB_FLAG | LB_PLACEHOLDER, PARAM(constant)},
    {"negative_slope", LB_EXACT, LB_FLAG | LB_PLACEHOLDER, PARAM(constant)},
    {"axis", LB_AXIS_LIST, LB_FLAG | LB_PLACEHOLDER, PARAM(axes)},
    {"eps", LB_EXACT, LB_FLAG | LB_PLACEHOLDER, PARAM(constant)},
    {"correction", LB_EXACT, LB_FLAG | LB_PLACEHOLDER, PARAM(constant)},
    {"scale", LB_EXACT, LB_FLAG | LB_PLACEHOLDER, PARAM(constant)},
    {"is_causal", LB_SWITCH, LB_FLAG | LB_PLACEHOLDER, PARAM(is_causal)},
    {"block", LB_BLOCKING, LB_FLAG | LB_PLACEHOLDER, PARAM(block)},
    {"rule", LB_CHOICE, LB_FLAG | LB_PLACEHOLDER, PARAM(rule), .choices = lb_rule_names},
    {"largest", LB_AMOUNT, LB_FLAG | LB_PLACEHOLDER, PARAM(largest), .least = 0x1p-20,
     .most = 0x1p20},
    {"layouts", LB_LAYOUT_LIST, LB_FLAG | LB_OF_ALL, PARAM(layouts)},
    {"padding", LB_CHOICE, LB_FLAG | LB_OF_ALL, PARAM(padding), .choices = paddings},
    {"params", LB_PARAMETERS, LB_FLAG, PARAM(parameters)},
    {"sizes", LB_SIZE_LISTS, LB_FLAG | LB_OF_CALLS, PARAM(sizes)},
    {"families", LB_NAME_LIST, LB_FLAG | LB_OF_CALLS, PARAM(families)},
    {0}};

const lb_field lb_term_fields[] = {
    {"max_ulp", LB_AMOUNT, LB_FLAG | LB_EXPORTED | LB_BUDGET, TERM(max_ulp, has_max_ulp),
     .most = DBL_MAX},
    {TOLERANCE(rtol), .most = DBL_MAX},
    {TOLERANCE(atol), .most = DBL_MAX},
    {TOLERANCE(share), .most = 1},
    {"compare", LB_CHOICE, LB_FLAG | LB_EXPORTED | LB_BUDGET, TERM(compare, has_compare),
     .choices = lb_method_names},
    {"max_abs", LB_BOUND, LB_FLAG | LB_EXPORTED | LB_BUDGET, TERM(max_abs, has_max_abs)},
    {"max_rel", LB_BOUND, LB_FLAG | LB_EXPORTED | LB_BUDGET, TERM(max_rel, has_max_rel)},
    {"accumulate", LB_PRECISION, LB_FLAG | OF_BAND, TERM(accumulate, has_accumulate)},
    {"compute", LB_PRECISION, LB_FLAG | OF_BAND, TERM(compute, has_compute)},
    {"depth", LB_WHOLE, LB_FLAG | OF_BAND, TERM(depth, has_depth), .least = 1, .most = 0x1p40},
    {"standard", LB_PROSE, LB_FLAG | LB_BUDGET, TERM(standard, has_standard)},
    {"spec", LB_REGION_LIST, LB_FLAG | LB_EXPORTED | LB_BUDGET, TERM(spec, has_spec)},
    {"flags", LB_SWITCH, LB_FLAG, .offset = offsetof(lb_terms, flags)},
    {"invariant", LB_SWITCH, LB_FLAG, .offset = offsetof(lb_terms, invariant)},
    {"repeats", LB_CHOICE, LB_FLAG, TERM(repeats, has_repeats), .choices = lb_truth_names},
    {"contract", LB_CLAUSES, LB_FLAG | LB_EXPORTED, .offset = offsetof(lb_terms, contract)},
    {"status", LB_CHOICE, 0, TERM(status, has_status), .choices = lb_status_names},
    {"known", LB_PROSE, LB_FLAG | LB_OF_KNOWN, TERM(known, has_known)},
    {"known_count", LB_WHOLE, LB_FLAG | LB_OF_KNOWN, TERM(known_count, has_known_count), .least = 1,
     .most = 0x1p53},
    {"known_special", LB_WHOLE, LB_FLAG | LB_OF_KNOWN, TERM(known_special, has_known_special),
     .most = 0x1p53},
    {"known_max_ulp", LB_AMOUNT, LB_FLAG | LB_OF_KNOWN, TERM(known_max_ulp, has_known_max_ulp),
     .most = DBL_MAX},
    {0}};

/* One type serves them all, or there is one for each, with commas between them. It leaves the
 * places after the last alone. A `count` of 0 stands for any. */
static bool parse_types(const char *text, const char *what, int count, int most, lb_type *types,
                        lb_error *error) {
    int given = 0;
    for (bool more = true; more; given++) {
        char name[128] = "";
        size_t length = strcspn(text, ",");
        lb_append(name, sizeof name, "%.*s", (int)length, text);
        if (given < most && !lb_type_find(name, &types[given], error))
            return false;
        more = text[length];
        text += length + more;
    }
    return given == 1 || given == count || !count ||
           lb_fail(error, "the op has %d %s%s: give one type%s", count, what, lb_plural(count),
                   count == 1 ? "" : ", or one for each");
}

static bool parse_number(const lb_field *field, const char *text, void *value, lb_error *error) {
    char *end;
    double x = strtod(text, &end);
    bool fits = end > text && !*end && x >= field->least && x <= field->most;
    if (field->kind == LB_WHOLE && !(fits && x == floor(x)))
        return lb_fail(error, "%s must be a whole number from %.0f to %.0f, not \"%.40s\"",
                       field->name, field->least, field->most, text);
    if (!fits && field->most < DBL_MAX)
        return lb_fail(error, "%s must be from %g to %g, not \"%.40s\"", field->name, field->least,
                       field->most, text);
    if (!fits)
        return lb_fail(error, "%s must be finite and not negative, not \"%.40s\"", field->name,
                       text);
    if (field->kind == LB_WHOLE)
        *(int64_t *)value = (int64_t)x;
    else
        *(double *)value = x;
    return true;
}

static bool parse_axes(const char *text, lb_axes *axes, lb_error *error) {
    char *end = NULL;
    for (const char *at = text; !end || *end; at = end + 1) {
        long axis = strtol(at, &end, 10);
        if (end == at || (*end && *end != ','))
            return lb_fail(error, "axis must be a whole number or a list of them, not \"%.40s\"",
                           text);
        if (axis < -LB_MAX_RANK || axis >= LB_MAX_RANK)
            return lb_fail(error, "axis %ld is out of range: a tensor has at most %d axes", axis,
                           LB_MAX_RANK);
        if (axes->count == LB_MAX_AXES)
            return lb_fail(error, "axis is past the limit of %d in a list", LB_MAX_AXES);
        axes->axis[axes->count++] = (int8_t)axis;
    }
    return true;
}

static bool parse_blocking(const char *text, lb_blocking *block, lb_error *error) {
    for (*block = (lb_blocking){0, LB_WHOLE_TENSOR}; block->length; block->length++)
        if (strcmp(text, lb_format_blocking(*block).text) == 0)
            return true;
    char *end;
    long first = strtol(text, &end, 10), second = first;
    bool is_pair = *end == 'x' || *end == ',';
    if (is_pair)
        second = strtol(end + 1, &end, 10);
    *block = (lb_blocking){is_pair ? (int32_t)first : 0, (int32_t)second};
    return (!*end && first > 0 && second > 0 && (first | second) < 1L << LB_MAX_TENSOR_LOG2) ||
           lb_fail(error,
                   "block must be a length under 2^%d, a pair such as 128x128, row or tensor, not "
                   "\"%.40s\"",
                   LB_MAX_TENSOR_LOG2, text);
}

static bool parse_precision(const lb_field *field, const char *text, int *value, lb_error *error) {
    char *end;
    long bits = strtol(text, &end, 10);
    lb_type type;
    if (strcmp(text, "tf32") == 0)
        *value = LB_TF32;
    else if (!*end && bits >= 2 && bits <= DBL_MANT_DIG)
        *value = (int)-bits;
    else if (lb_type_find(text, &type, error) && lb_types[type].kind == LB_FLOAT &&
             lb_types[type].fraction_bits)
        *value = (int)type;
    else
        return lb_fail(error,
                       "%s must be a float's type, tf32, or a number of bits from 2 to %d, not "
                       "\"%.40s\"",
                       field->name, DBL_MANT_DIG, text);
    return true;
}

bool lb_is_field_of_formula(const char *name, size_t length, bool has_band) {
    for (const lb_field *field = lb_param_fields; field->name; field++)
        if ((field->uses & LB_OF_ALL || (has_band && field->kind == LB_AXIS_LIST)) &&
            strlen(field->name) == length && strncmp(field->name, name, length) == 0)
            return true;
    return false;
}

static bool parse_parameters(const char *text, lb_params *params, lb_error *error) {
    lb_parameters list;
    params->parameters = text;
    if (!lb_list_parameters(text, &list, error))
        return false;
    for (const struct lb_parameter *it = list.item; it < list.item + list.count; it++)
        if (lb_is_field_of_formula(it->name.text, strlen(it->name.text), params->signature))
            return lb_fail(error,
                           "%s is a field of every case%s, so a parameter cannot have that name",
                           it->name.text, params->signature ? " over rows" : "");
    return true;
}

lb_field_text lb_format_layouts(const lb_op *op, const lb_params *params) {
    lb_field_text out = {""};
    for (int i = 0; i < LB_OPERANDS; i++) {
        const lb_operand_layout it = params->layouts[i];
        if (it.is_given)
            lb_append(out.text, sizeof out.text, "%s%s=%s", *out.text ? "," : "",
                      lb_operand_name(op, i), lb_pattern_names[it.pattern]);
        if (it.c0)
            lb_append(out.text, sizeof out.text, ":%d", it.c0);
    }
    return out;
}

bool lb_field_parse(const lb_field *field, const char *text, void *owner, lb_error *error) {
    void *value = (char *)owner + field->offset;
    int choice;
    if (field->given)
        ((bool *)owner)[field->given - 1] = true;
    switch (field->kind) {
    case LB_INPUT_TYPES:
        return parse_types(text, "input", ((lb_params *)owner)->inputs, LB_MAX_INPUTS, value,
                           error);
    case LB_OUTPUT_TYPES:
        return parse_types(text, "output", ((lb_params *)owner)->outputs, LB_MAX_OUTPUTS, value,
                           error);
    case LB_CHOICE: /* an enum has an int's size */
        return lb_name_find(field->name, text, field->choices, value, error);
    case LB_SIZE_LISTS: /* these two are read when the calls are listed */
    case LB_NAME_LIST:
    case LB_PROSE:
        *(const char **)value = text;
        return strlen(text) <= LB_MAX_NAME ||
               lb_fail(error, "%s is past the limit of %d bytes", field->name, LB_MAX_NAME);
    case LB_BOUND:
        *(const char **)value = text;
        return (strlen(text) <= LB_MAX_SPEC / 4
                    ? lb_check_bound(text, NULL, &(unsigned){0}, error)
                    : lb_fail(error, "it is past the limit of %d characters", LB_MAX_SPEC / 4)) ||
               lb_fail_in(error, "%s", field->name);
    case LB_REGION_LIST:
        *(const char **)value = text;
        return lb_parse_spec(text, &(lb_spec){0}, error);
    case LB_EXACT:
        strncpy(value, text, LB_MAX_CONSTANT);
        return (strlen(text) <= LB_MAX_CONSTANT && lb_is_formula_number(text)) ||
               lb_fail(error, "%s must be a finite number of up to %d characters, not \"%.60s\"",
                       field->name, LB_MAX_CONSTANT, text);
    case LB_PARAMETERS:
        return parse_parameters(text, owner, error);
    case LB_AXIS_LIST:
        return parse_axes(text, value, error);
    case LB_BLOCKING:
        return parse_blocking(text, value, error);
    case LB_PRECISION:
        return parse_precision(field, text, value, error);
    case LB_SWITCH:
        if (!lb_name_find(field->name, text, lb_truth_names, &choice, error))
            return false;
        *(bool *)value = choice;
        return true;
    case LB_CLAUSES:
        *(lb_contract *)value = 0;
        return lb_parse_contract(text, value, error);
    default:
        return parse_number(field, text, value, error);
    }
}

bool lb_term_parse(const char *name, const char *text, lb_terms *terms, lb_error *error) {
    const lb_field *field = lb_term_fields;
    while (strcmp(field->name, name) != 0)
        field++;
    return lb_field_parse(field, text, terms, error);
}

static void print_input_types(const lb_params *params, lb_field_text *out) {
    int count = params->has_optional || params->scheme ? params->inputs : 1;
    for (int i = 1; i < params->inputs; i++)
        count = params->in[i] == params->in[0] ? count : params->inputs;
    for (int i = 0; i < count; i++)
        lb_append(out->text, sizeof out->text, "%s%s", i ? "," : "", lb_types[params->in[i]].name);
}

static void print_output_types(const lb_params *params, lb_field_text *out) {
    for (int i = 0; i == 0 || (i < params->outputs && !params->scheme); i++)
        lb_append(out->text, sizeof out->text, "%s%s", i ? "," : "",
                  lb_types[lb_type_of(params, LB_OUT + i)].name);
}

static void print_axes(const lb_axes *axes, lb_field_text *out) {
    for (int i = 0; i < axes->count; i++)
        lb_append(out->text, sizeof out->text, "%s%d", i ? "," : "", axes->axis[i]);
}

lb_value_text lb_format_precision(int precision) {
    lb_value_text out;
    if (precision < 0)
        snprintf(out.text, sizeof out.text, "%d", -precision);
    else
        snprintf(out.text, sizeof out.text, "%s",
                 precision == LB_TF32 ? "tf32" : lb_types[precision].name);
    return out;
}

void lb_print_parameters(const lb_params *params, const char *flag, lb_field_text *out) {
    lb_parameters list;
    lb_list_parameters(params->parameters, &list, &(lb_error){""});
    for (const struct lb_parameter *it = list.item; it < list.item + list.count; it++)
        lb_append(out->text, sizeof out->text, "%s%s%s=%s", *out->text || *flag ? " " : "", flag,
                  it->name.text, it->value);
}

lb_value_text lb_format_amount(double x) {
    lb_value_text out;
    snprintf(out.text, sizeof out.text, "%.15g", x);
    if (strtod(out.text, NULL) != x)
        snprintf(out.text, sizeof out.text, "%.17g", x);
    return out;
}

lb_value_text lb_format_exactly(double x) {
    lb_value_text out = lb_format_amount(x);
    int exponent;
    double fraction = frexp(x, &exponent);
    if (isfinite(x) && fraction == (float)fraction && strtold(out.text, NULL) != x)
        snprintf(out.text, sizeof out.text, "%a", x);
    return out;
}

lb_field_text lb_field_print(const lb_field *field, const void *owner) {
    const void *value = (const char *)owner + field->offset;
    lb_field_text out;
    *out.text = '\0';
    if (field->given && !((const bool *)owner)[field->given - 1])
        return out;
    if (field->kind == LB_INPUT_TYPES)
        print_input_types(owner, &out);
    else if (field->kind == LB_OUTPUT_TYPES)
        print_output_types(owner, &out);
    else if (field->kind == LB_PARAMETERS)
        lb_print_parameters(owner, "", &out);
    else if (field->kind == LB_AXIS_LIST)
        print_axes(value, &out);
    else if (field->kind == LB_BLOCKING)
        lb_append(out.text, sizeof out.text, "%s",
                  lb_format_blocking(*(const lb_blocking *)value).text);
    else if (field->kind == LB_LAYOUT_LIST)
        lb_append(out.text, sizeof out.text, "%s", lb_format_layouts(NULL, owner).text);
    else if (field->kind == LB_PRECISION)
        lb_append(out.text, sizeof out.text, "%s", lb_format_precision(*(const int *)value).text);
    else if (field->kind == LB_AMOUNT && (field->given || *(const double *)value != 0))
        lb_append(out.text, sizeof out.text, "%s", lb_format_amount(*(const double *)value).text);
    else if (field->kind == LB_WHOLE && (field->given || *(const int64_t *)value))
        lb_append(out.text, sizeof out.text, "%" PRId64, *(const int64_t *)value);
    else
        lb_append(out.text, sizeof out.text, "%s",
                  field->kind == LB_CHOICE    ? field->choices[*(const int *)value]
                  : lb_keeps_text(field)      ? *(const char *const *)value
                  : field->kind == LB_EXACT   ? (const char *)value
                  : field->kind == LB_CLAUSES ? lb_format_contract(*(const lb_contract *)value).text
                  : field->kind == LB_SWITCH && *(const bool *)value ? "true"
                                                                     : "");
    return out;
}

bool lb_read_terms(const lb_field_source *source, lb_terms *terms, lb_error *error) {
    for (const lb_field *field = lb_term_fields; field->name; field++) {
        const char *text = source->text_of(source, field);
        if (text && !lb_field_parse(field, text, terms, error))
            return false;
    }
    return true;
}

bool lb_shares_budget(const lb_params *params, int output) {
    bool floats = false;
    for (int i = 0; i < params->outputs; i++)
        floats |= lb_types[lb_type_of(params, LB_OUT + i)].kind == LB_FLOAT;
    return !floats || lb_types[lb_type_of(params, LB_OUT + output)].kind == LB_FLOAT;
}

const lb_field *lb_find_term(const lb_terms *terms, unsigned uses) {
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (field->uses & uses && *lb_field_print(field, terms).text)
            return field;
    return NULL;
}

void lb_drop_terms(lb_terms *terms, unsigned uses) {
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (field->uses & uses && field->given)
            ((bool *)terms)[field->given - 1] = false;
}

lb_field_text lb_format_budget(const lb_terms *terms) {
    lb_field_text out = {""};
    lb_append(out.text, sizeof out.text, "%s", terms->is_band ? band : "");
    for (const lb_field *field = lb_term_fields; field->name; field++) {
        lb_field_text value = lb_field_print(field, terms);
        bool bare = field == lb_term_fields;
        if (field->uses & LB_BUDGET && *value.text)
            lb_append(out.text, sizeof out.text, "%s%s%s%s", *out.text ? " " : "",
                      bare ? "" : field->name, bare ? "" : "=", value.text);
    }
    return out;
}

/* A field's text runs to the next field's name. A spec comes last, and has such names of its own.
 */
bool lb_parse_budget(lb_field_text *text, lb_terms *terms, lb_error *error) {
    const lb_field *field = lb_term_fields;
    char *value = text->text, *spec = strcasestr(value, "spec=");
    if ((terms->is_band = strncasecmp(value, band, strlen(band)) == 0))
        value += strlen(band) + (value[strlen(band)] == ' ');
    for (const lb_field *next = field + 1; next->name; next++) {
        char key[32] = "";
        lb_append(key, sizeof key, "%s=", next->name);
        char *at = next->uses & LB_BUDGET ? strcasestr(value, key) : NULL;
        if (!at || (spec && at > spec))
            continue;
        at[at > value ? -1 : 0] = '\0';
        if (*value && !lb_field_parse(field, value, terms, error))
            return false;
        field = next;
        value = at + strlen(key);
    }
    return !*value || lb_field_parse(field, value, terms, error);
}
