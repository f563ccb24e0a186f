#include "engine/exchange/case_table_inputs.h"

#include <math.h>

#include "engine/inputs/gen_vendor.h"

static bool holds_lists(const lb_literal *list) {
    return list->count && !list->items->text;
}

/* (2, 3) alone is one shape, and ((2, 3),) too; a third level is a list of tensors. */
void lb_unwrap_inputs(lb_literal *list, bool is_shapes) {
    if (list->count == 1 && holds_lists(list) && (!is_shapes || holds_lists(list->items)))
        *list = *list->items;
    while (list->count > 1 && lb_literal_is(&list->items[list->count - 1], "None"))
        list->count--;
}

static void add_axes(lb_shape *shape, int rank) {
    while (shape->rank < rank)
        shape->extent[shape->rank++] = 1;
}

bool lb_row_shapes(lb_table_row *r, lb_case *c, const lb_literal *shapes, lb_alignment alignment) {
    lb_shape shape[LB_MAX_INPUTS] = {0};
    for (int i = 0; i < c->op->inputs; i++)
        if (!lb_literal_shape(&shapes->items[i], &shape[i], r->error))
            return lb_fail_in(r->error, "input_shapes") || lb_row_skipped(r);
    if (alignment == LB_LEADING)
        add_axes(&shape[0], shape[1].rank);
    if (alignment == LB_CHANNELS)
        add_axes(&shape[1], shape[0].rank - 1);
    c->has_tensor = true;
    for (int i = 0; i < c->op->inputs; i++)
        if (!lb_keep_shape(r->plan, shape[i], &c->input[i].shape, r->error))
            return false;
    return true;
}

/* None is -2 or 2, and (v,) is (v, v). */
static bool read_range(lb_table_row *r, const lb_literal *list, lb_vendor_range *out) {
    static const lb_literal none = {0};
    list = list && !lb_literal_is(list, "None") ? list : &none;
    if (list->text)
        return lb_fail(r->error, "input_data_ranges: a range is (min, max, values...)");
    long double *number = lb_arena_alloc(&r->scratch, list->count + 2, sizeof *number);
    if (!number)
        return lb_out_of_memory(r->error);
    *out = (lb_vendor_range){.number = number, .count = list->count < 2 ? 2 : list->count};
    for (size_t i = 0; i < out->count; i++) {
        const lb_literal *item = list->count ? &list->items[i < list->count ? i : 0] : NULL;
        number[i] = i ? 2 : -2;
        if (item && !lb_literal_is(item, "None") &&
            !lb_row_number(r, "input_data_ranges", item, &number[i]))
            return false;
    }
    return true;
}

static bool read_ranges(lb_table_row *r, int count, lb_vendor_range *ranges) {
    lb_literal lists;
    if (!lb_row_cell(r, "input_data_ranges", &lists))
        return false;
    if (lists.count == 1 && holds_lists(&lists) && holds_lists(lists.items))
        lists = *lists.items;
    bool bare =
        lists.count && lists.items[0].text &&
        (lists.count == 1 ? !lb_literal_is(lists.items, "None") : lists.items[1].text != NULL);
    for (int i = 0; i < count; i++)
        if (!read_range(r, bare ? &lists : lb_item_or_all(&lists, (size_t)i), &ranges[i]))
            return false;
    return true;
}

static bool add_axis(lb_table_row *r, long double axis, lb_field_text *out) {
    lb_append(out->text, sizeof out->text, "%s%.0Lf", *out->text ? "," : "", axis);
    return axis == floorl(axis) || lb_row_skips(r, "its axis %Lg is no whole number", axis);
}

/* An attribute with an input's name sets that input. Without one the input is drawn, so its range
 * must leave it one value. */
bool lb_row_axes(lb_table_row *r, const char *entry, const lb_literal *attributes,
                 const lb_literal *shapes, lb_field_text *out) {
    char name[64] = "";
    lb_append(name, sizeof name, "%.*s", (int)strcspn(entry, "="), entry);
    const lb_literal *given = lb_literal_get(attributes, name);
    lb_shape shape[2] = {0};
    lb_vendor_range ranges[2];
    long double axis = 0;
    given = given && lb_literal_is(given, "None") ? NULL : given;
    for (size_t i = 0; given && i < (given->text ? 1 : given->count); i++)
        if (!lb_row_number(r, name, lb_item_or_all(given, i), &axis) || !add_axis(r, axis, out))
            return false;
    if (*out->text)
        return true;
    for (size_t i = 0; i < shapes->count && i < LB_COUNT(shape); i++)
        if (!lb_literal_shape(&shapes->items[i], &shape[i], r->error))
            return lb_fail_in(r->error, "input_shapes") || lb_row_skipped(r);
    if (!given && shapes->count > 1) {
        if (!read_ranges(r, 2, ranges))
            return false;
        return lb_shape_count(&shape[1]) == 1 && ranges[1].number[0] == ranges[1].number[1]
                   ? add_axis(r, ranges[1].number[0], out)
                   : lb_row_skips(r,
                                  "its axes are drawn at random; give them as the attribute \"%s\"",
                                  name);
    }
    for (int i = 0; strchr(entry, '=') && i < shape->rank; i++)
        add_axis(r, i, out);
    return *out->text || lb_row_skips(r, "the attribute \"%s\" must name an axis", name);
}

/* One pair that must be refused would leave the whole call with nothing to judge. */
static bool avoid_refusals(lb_table_row *r, const lb_case *c, lb_vendor_range *ranges) {
    const lb_type_info *top = &lb_types[c->params.in[0]], *bottom = &lb_types[c->params.in[1]];
    ranges[1].avoids = true;
    ranges[0].avoids =
        top->sign && bottom->sign && lb_range_may_hold(&ranges[1], bottom, bottom->all_ones);
    ranges[0].avoid = top->sign;
    return (lb_range_holds_others(&ranges[1], bottom, 0) &&
            (!ranges[0].avoids || lb_range_holds_others(&ranges[0], top, top->sign))) ||
           lb_row_skips(r,
                        "input_data_ranges leave nothing to draw but pairs that must be refused");
}

bool lb_row_draw(lb_table_row *r, lb_case *c, lb_gen_source *sources) {
    lb_vendor_range ranges[LB_MAX_INPUTS] = {0};
    if (!read_ranges(r, c->op->inputs, ranges))
        return false;
    if (lb_op_refusal(c->op, &c->params) && !avoid_refusals(r, c, ranges))
        return false;
    for (int i = 0; i < c->op->inputs; i++)
        if (!(c->input[i].gen = lb_gen_vendor(
                  &sources[i], &ranges[i], (uint64_t)lb_shape_count(c->input[i].shape), r->error)))
            return lb_row_skipped(r);
    return true;
}
