#include "engine/exchange/case_table_inputs.h"

#include <math.h>

#include "ref/exact/parse.h"

typedef struct {
    uint64_t low, high;
    lb_value *required;
    size_t count;
    bool avoids;
    uint64_t avoid;
} range;

/* Clamped to the type. A required value keeps an infinity or a NaN, where the type has them. */
static bool to_bits(lb_table_row *r, const lb_type_info *type, const lb_literal *literal,
                    size_t place, uint64_t *bits) {
    long double x = place == 0 ? -2 : 2;
    bool given = literal && !lb_literal_is(literal, "None");
    if (given && !lb_row_number(r, "input_data_ranges", literal, &x))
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

static bool read_range(lb_table_row *r, lb_type type, const lb_literal *list, range *out) {
    static const lb_literal none = {0};
    list = list && !lb_literal_is(list, "None") ? list : &none;
    if (list->text || list->count == 1)
        return lb_fail(r->error, "input_data_ranges: a range is (min, max, values...)");
    *out = (range){.required = lb_arena_alloc(&r->scratch, list->count, sizeof(lb_value))};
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

/* The required values come first, crossed with the other input's where there is space. */
static bool make_input(lb_table_row *r, lb_case *c, lb_gen_source *source, const range *ranges) {
    int i = source->operand;
    const range *own = &ranges[i], *other = &ranges[c->op->inputs - 1 - i];
    uint64_t count = (uint64_t)lb_shape_count(c->input[i].shape);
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

bool lb_row_inputs(lb_table_row *r, lb_case *c, lb_gen_source *sources) {
    const lb_type_info *type = &lb_types[c->params.in[0]];
    lb_literal shapes, lists;
    range ranges[LB_MAX_INPUTS] = {0};
    if (!lb_row_cell(r, "input_shapes", &shapes) || !lb_row_cell(r, "input_data_ranges", &lists))
        return false;
    if (shapes.count != (size_t)c->op->inputs)
        return lb_fail(r->error, "input_shapes: %s takes %d, not %zu", c->op->name, c->op->inputs,
                       shapes.count);
    bool bare = lists.count >= 2 && lists.items[0].text && lists.items[1].text;
    for (int i = 0; i < c->op->inputs; i++) {
        c->input[i].is_tensor = true;
        lb_shape shape;
        if (!lb_literal_shape(&shapes.items[i], &shape, r->error) ||
            !lb_keep_shape(r->plan, shape, &c->input[i].shape, r->error))
            return lb_fail_in(r->error, "input_shapes");
        if (!read_range(r, c->params.in[i], bare ? &lists : lb_item_or_all(&lists, (size_t)i),
                        &ranges[i]))
            return false;
    }
    if (lb_op_refusal(c->op, &c->params) ==
        &lb_no_integer_quotient) { /* or the call would judge nothing */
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
