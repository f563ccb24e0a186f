#include "engine/case_table.h"

#include <math.h>
#include <stdlib.h>

#include "core/names.h"
#include "engine/files.h"
#include "io/csv.h"
#include "io/literal.h"
#include "ref/parse.h"

typedef struct {
    lb_plan *plan;
    const lb_table *table;
    size_t row;
    lb_arena scratch;
    lb_error *error;
} reading;

static bool cell(reading *r, const char *column, lb_literal *out) {
    return lb_literal_parse(&r->scratch, lb_table_cell(r->table, r->row, column), out, r->error) ||
           lb_fail_in(r->error, "%s", column);
}

/* Item i, where a single item serves for all. */
static const lb_literal *item(const lb_literal *list, size_t i) {
    return list->text         ? list
           : list->count == 1 ? list->items
           : i < list->count  ? &list->items[i]
                              : NULL;
}

static bool number(reading *r, const char *column, const lb_literal *literal, long double *x) {
    char *end = NULL;
    if (literal->text)
        *x = strtold(literal->text, &end);
    return (end && end > literal->text && !*end) ||
           lb_fail(r->error, "%s: \"%.40s\" is not a number", column,
                   end ? literal->text : "(...)");
}

static bool amount(reading *r, const char *column, const lb_literal *literal, double *out) {
    long double x;
    if (!literal || lb_literal_is(literal, "None"))
        return true;
    if (!number(r, column, literal, &x))
        return false;
    *out = strtod(literal->text, NULL);
    return (isfinite(*out) && x >= 0) ||
           lb_fail(r->error, "%s must be finite and not negative", column);
}

static bool read_terms(reading *r, lb_case *c) {
    lb_terms *terms = &c->terms;
    lb_literal tolerances, absolute;
    if (!cell(r, "precision_tolerances", &tolerances))
        return false;
    const lb_literal *pair =
        tolerances.count && !tolerances.items->text ? tolerances.items : &tolerances;
    if (lb_literal_is(item(pair, 0), "None") || (!pair->text && pair->count == 0)) {
        terms->has_max_ulp = lb_types[c->params.type].kind == LB_COMPLEX;
        terms->max_ulp = c->params.type == LB_C64 ? 1 : 4;
        return true;
    }
    if (pair->count != 2)
        return lb_fail(r->error, "precision_tolerances must be (relative tolerance, share)");
    /* A spreadsheet writes a cell that is one number with its own decimal comma. */
    char *text =
        lb_arena_print(&r->scratch, "%s", lb_table_cell(r->table, r->row, "absolute_precision"));
    if (!text)
        return lb_out_of_memory(r->error);
    if (r->table->delimiter != ',' && !strpbrk(text, "([.") && strchr(text, ','))
        *strchr(text, ',') = '.';
    terms->has_tolerance = true;
    terms->tolerance.atol = 1e-8;
    return (lb_literal_parse(&r->scratch, text, &absolute, r->error) ||
            lb_fail_in(r->error, "absolute_precision")) &&
           amount(r, "absolute_precision", item(&absolute, 0), &terms->tolerance.atol) &&
           amount(r, "precision_tolerances", &pair->items[0], &terms->tolerance.rtol) &&
           amount(r, "precision_tolerances", &pair->items[1], &terms->tolerance.share) &&
           (terms->tolerance.share <= 1 ||
            lb_fail(r->error, "precision_tolerances: a share is at most 1"));
}

typedef struct {
    uint64_t low, high;
    lb_value *required;
    size_t count;
    bool avoids;
    uint64_t avoid;
} range;

/* Clamped to the type. A required value keeps an infinity or a NaN, where the type has them. */
static bool to_bits(reading *r, const lb_type_info *type, const lb_literal *literal, size_t place,
                    uint64_t *bits) {
    long double x = place == 0 ? -2 : 2;
    bool given = literal && !lb_literal_is(literal, "None");
    if (given && !number(r, "input_data_ranges", literal, &x))
        return false;
    uint64_t inward = type->kind == LB_FLOAT;
    long double least = lb_to_real(type, lb_unrank(type, lb_least_rank(type) + inward));
    long double most = lb_to_real(type, lb_unrank(type, lb_greatest_rank(type) - inward));
    if (type->kind == LB_FLOAT && given &&
        ((x >= least && x <= most) || (place >= 2 && !isfinite(x))))
        return lb_parse_value(type, literal->text, bits, r->error);
    if (isnan(x) && place < 2)
        return lb_fail(r->error, "input_data_ranges: NaN cannot be a bound");
    x = isnan(x) ? 0 : fmaxl(least, fminl(x, most));
    if (type->kind == LB_INTEGER)
        x = place == 0 ? ceill(x) : place == 1 ? floorl(x) : truncl(x);
    return lb_convert_number(type, x, bits, r->error);
}

static bool read_range(reading *r, lb_type type, const lb_literal *list, range *out) {
    static const lb_literal none = {0};
    list = list && !lb_literal_is(list, "None") ? list : &none;
    if (list->text || list->count == 1)
        return lb_fail(r->error, "input_data_ranges: a range is (min, max, values...)");
    *out = (range){.required = lb_arena_alloc(&r->plan->arena, list->count, sizeof(lb_value))};
    if (!out->required)
        return lb_out_of_memory(r->error);
    for (size_t i = 0; i < 2 || i < list->count; i++) {
        uint64_t bits;
        if (!to_bits(r, lb_part_of(type), i < list->count ? &list->items[i] : NULL, i, &bits))
            return false;
        if (i < 2)
            *(i ? &out->high : &out->low) = bits;
        else
            out->required[out->count++] = (lb_value){{bits, lb_part_count(type) == 2 ? bits : 0}};
    }
    return true;
}

static bool holds(const lb_type_info *type, const range *x, uint64_t bits) {
    for (size_t i = 0; i < x->count; i++)
        if (x->required[i].part[0] == bits)
            return true;
    return lb_rank(type, x->low) <= lb_rank(type, bits) &&
           lb_rank(type, bits) <= lb_rank(type, x->high);
}

static void avoid(range *x, uint64_t bits) {
    size_t kept = 0;
    for (size_t i = 0; i < x->count; i++)
        if (x->required[i].part[0] != bits)
            x->required[kept++] = x->required[i];
    x->count = kept;
    x->avoids = x->low != bits || x->high != bits;
    x->avoid = bits;
}

/* The required values come first, crossed with the other input's where there is room. */
static bool make_input(reading *r, lb_case *c, lb_gen_source *source, const range *ranges) {
    int i = source->operand;
    const range *own = &ranges[i], *other = &ranges[c->op->inputs - 1 - i];
    uint64_t count = (uint64_t)lb_shape_count(&c->input[i].shape);
    const lb_gen **parts = lb_arena_alloc(&r->plan->arena, 2, sizeof(const lb_gen *));
    if (!parts)
        return lb_out_of_memory(r->error);
    parts[1] = lb_gen_uniform_without(source, own->low, own->high, count + 1,
                                      own->avoids ? &own->avoid : NULL, r->error);
    if (!parts[1])
        return lb_fail_in(r->error, "input_data_ranges");
    c->input[i].gen = parts[1];
    if (own->count == 0)
        return true;
    uint64_t copies =
        own != other && other->count && own->count * other->count <= count ? other->count : 1;
    return (parts[0] = lb_gen_values(source, own->required, own->count, r->error)) &&
           (parts[0] =
                lb_gen_stretch(source, parts[0], i ? 1 : copies, own->count * copies, r->error)) &&
           (c->input[i].gen = lb_gen_concat(source, parts, 2, r->error));
}

static bool read_inputs(reading *r, lb_case *c, lb_gen_source *sources) {
    const lb_type_info *type = &lb_types[c->params.type];
    lb_literal shapes, lists;
    range ranges[LB_MAX_INPUTS] = {0};
    if (!cell(r, "input_shapes", &shapes) || !cell(r, "input_data_ranges", &lists))
        return false;
    if (shapes.count != (size_t)c->op->inputs)
        return lb_fail(r->error, "input_shapes: %s takes %d, not %zu", c->op->name, c->op->inputs,
                       shapes.count);
    bool bare = lists.count >= 2 && lists.items[0].text && lists.items[1].text;
    for (int i = 0; i < c->op->inputs; i++) {
        c->input[i].is_tensor = true;
        if (!lb_literal_shape(&shapes.items[i], &c->input[i].shape, r->error))
            return lb_fail_in(r->error, "input_shapes");
        if (!read_range(r, c->params.type, bare ? &lists : item(&lists, (size_t)i), &ranges[i]))
            return false;
    }
    if (c->op->inputs == 2 && type->kind == LB_INTEGER) { /* or the call would judge nothing */
        avoid(&ranges[1], 0);
        if (type->sign && holds(type, &ranges[1], type->all_ones))
            avoid(&ranges[0], type->sign);
        if (!ranges[1].avoids || (ranges[0].avoid && !ranges[0].avoids))
            return lb_fail(
                r->error, "input_data_ranges leave nothing to draw but pairs that must be refused");
    }
    for (int i = 0; i < c->op->inputs; i++)
        if (!make_input(r, c, &sources[i], ranges))
            return false;
    return true;
}

static bool is_false(const lb_literal *x) {
    return lb_literal_is(x, "false") || lb_literal_is(x, "0");
}

/* Some attributes make another function of an op, as `scale` does of exp. Says so in `why`. */
static void check_attributes(const lb_literal *attributes, lb_error *why) {
    static const struct {
        const char *name;
        double neutral;
    } known[] = {{"decimals", 0}, {"base", -1}, {"scale", 1}, {"shift", 0}};
    for (size_t i = 0; i < LB_COUNT(known); i++) {
        const lb_literal *value = lb_literal_get(attributes, known[i].name);
        char *end = NULL;
        if (value && !lb_literal_is(value, "None") &&
            !(value->text && strtod(value->text, &end) == known[i].neutral && end > value->text &&
              !*end))
            lb_error_set(why, "%s is not %g", known[i].name, known[i].neutral);
    }
}

/* Leaves `why` empty if the row can be judged. */
static bool identify(reading *r, lb_case *c, lb_error *why) {
    lb_literal enabled, op, types, outputs = {0}, attributes = {0};
    if (!cell(r, "is_enabled", &enabled) || !cell(r, "op_name", &op) ||
        !cell(r, "input_dtypes", &types) ||
        (!is_false(&enabled) &&
         (!cell(r, "attributes", &attributes) || !cell(r, "output_dtypes", &outputs))))
        return false;
    const lb_literal *output = item(&outputs, 0),
                     *rounding = lb_literal_get(&attributes, "rounding_mode");
    lb_type to;
    const lb_literal *first = types.text ? &types : types.items;
    if (!op.text || !first || !first->text)
        return lb_fail(r->error, "op_name and input_dtypes must each hold a name");
    if (enabled.text && !is_false(&enabled) && !lb_literal_is(&enabled, "true") &&
        !lb_literal_is(&enabled, "1"))
        return lb_fail(r->error, "is_enabled must be true or false, not \"%.40s\"", enabled.text);
    c->foreign_op = lb_arena_print(&r->plan->arena, "%s", op.text);
    c->foreign_type = lb_arena_print(&r->plan->arena, "%s", first->text);
    if (!c->foreign_op || !c->foreign_type)
        return lb_out_of_memory(r->error);
    for (size_t i = 0; i < lb_op_count; i++)
        if (lb_literal_is(&op, "round") ? strcmp(lb_ops[i].name, "rint") == 0
                                        : lb_literal_is(&op, lb_ops[i].name))
            c->op = &lb_ops[i];
    lb_error ignored;
    bool has_type = lb_type_find(first->text, &c->params.type, &ignored);
    if (is_false(&enabled))
        lb_error_set(why, "is_enabled is false");
    else if (!c->op || c->op->fields & (LB_CAST_FIELDS | LB_LAYOUT_FIELDS))
        lb_error_set(why, "tables have no op \"%s\" here", op.text);
    else if (!has_type || !lb_type_in(c->params.type, c->op->types))
        lb_error_set(why, "%s has no type \"%s\"", c->op->name, first->text);
    else if (types.count > 1 && !lb_literal_is(&types.items[1], first->text))
        lb_error_set(why, "the inputs have different types");
    else if (output && output->text &&
             (!lb_type_find(output->text, &to, &ignored) || to != c->params.type))
        lb_error_set(why, "the output's type is not the inputs'");
    else if (rounding && !lb_literal_is(rounding, "None"))
        lb_error_set(why, "%s has no rounding_mode", c->op->name);
    else
        check_attributes(&attributes, why);
    return true;
}

static bool read_case(reading *r, lb_case *c) {
    lb_error why = {""};
    lb_kernel kernel;
    lb_gen_source *sources;
    if (!identify(r, c, &why) || !lb_kernel_built_in("3510", &kernel, r->error))
        return false;
    if (*why.message) {
        c->op = lb_ops; /* a stand-in: the case has no inputs, and is never run */
        c->params = (lb_params){0};
        c->one_call = true;
        return lb_case_start(r->plan, c, &kernel, &sources, r->error) &&
               ((c->rows->skip = lb_arena_print(&r->plan->arena, "%s", why.message)) ||
                lb_out_of_memory(r->error));
    }
    c->foreign_op = c->foreign_type = NULL;
    c->params = (lb_params){.type = c->params.type, .to = c->params.type, .mode = c->op->mode};
    if (!read_terms(r, c) || !lb_case_start(r->plan, c, &kernel, &sources, r->error))
        return false;
    if (!lb_kernel_accepts(&kernel, c->op, &c->params, &c->fields.placement, &why) &&
        !(c->rows->skip = lb_arena_print(&r->plan->arena, "%s", why.message)))
        return lb_out_of_memory(r->error);
    return read_inputs(r, c, sources) && lb_case_complete(c, r->error) &&
           (c->form == LB_ACCEPTED || lb_fail(r->error, "input_shapes do not broadcast"));
}

bool lb_load_case_table(lb_plan *plan, const char *path, const char *suite, lb_error *error) {
    lb_table table;
    size_t first = plan->count;
    bool ok = lb_table_read(&table, "", path, "testcase_name", error);
    for (size_t row = 0; ok && row < table.rows; row++) {
        reading r = {plan, &table, row, {0}, error};
        lb_case c = {
            .suite = suite,
            .name = lb_arena_print(&plan->arena, "%s", lb_table_cell(&table, row, "testcase_name")),
            .where = lb_arena_print(&plan->arena, "%s:%zu", path, lb_table_line_of(&table, row))};
        if (!c.name || !c.where)
            ok = lb_out_of_memory(error);
        else if (!*c.name || strlen(c.name) > LB_MAX_NAME)
            ok = lb_fail(error, "%s: testcase_name must have from 1 to %d bytes", c.where,
                         LB_MAX_NAME);
        else if (!read_case(&r, &c) || !lb_plan_add(plan, &c, error))
            ok = lb_fail_in(error, "%s: case \"%s\"", c.where, c.name);
        lb_arena_free(&r.scratch);
    }
    lb_table_free(&table);
    return ok && lb_plan_order(plan, first, error);
}
