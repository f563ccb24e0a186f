#include "engine/exchange/case_table.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/names.h"
#include "engine/exchange/case_table_inputs.h"
#include "engine/exchange/case_table_terms.h"
#include "engine/exchange/vendor_dumps.h"
#include "engine/kernels/builtin.h"
#include "engine/plan/complete.h"
#include "engine/plan/expect.h"
#include "io/utf8.h"

static bool is_false(const lb_literal *x) {
    return lb_literal_is(x, "false") || lb_literal_is(x, "0");
}

static bool is_name(const char *text) {
    size_t length = strlen(text);
    return length && (isalnum((unsigned char)text[length - 1]) || text[length - 1] == '_');
}

/* The cells that say what a line computes. */
typedef struct {
    lb_literal enabled, op, types, outputs, attributes, shapes, one_shape;
} cells;

static bool read_cells(lb_table_row *r, lb_case *c, cells *it) {
    if (!lb_row_cell(r, "is_enabled", &it->enabled) || !lb_row_cell(r, "op_name", &it->op) ||
        !lb_row_cell(r, "input_dtypes", &it->types))
        return false;
    const lb_literal *first = &it->types;
    while (first->count)
        first = first->items;
    if (!it->op.text || !is_name(it->op.text))
        return lb_fail(r->error, "op_name must hold a name");
    if (it->enabled.text && !is_false(&it->enabled) && !lb_literal_is(&it->enabled, "true") &&
        !lb_literal_is(&it->enabled, "1"))
        return lb_fail(r->error, "is_enabled must be true or false, not \"%.40s\"",
                       it->enabled.text);
    if (!lb_check_utf8("op_name", it->op.text, r->error) ||
        (first->text && !lb_check_utf8("input_dtypes", first->text, r->error)))
        return false;
    c->foreign_op = lb_arena_print(&r->plan->arena, "%s", it->op.text);
    c->foreign_type = lb_arena_print(&r->plan->arena, "%s", first->text ? first->text : "");
    return (c->foreign_op && c->foreign_type) || lb_out_of_memory(r->error);
}

static bool type_of(lb_table_row *r, const char *column, const lb_literal *name, lb_type *type) {
    if (!name || !name->text)
        return lb_row_skips(r, "%s lacks a type's name", column);
    return lb_type_find(name->text, type, r->error) ||
           (lb_check_utf8(column, name->text, r->error) &&
            lb_row_skips(r, "lastbit has no type \"%.40s\"", name->text));
}

static bool output_type(lb_table_row *r, const cells *it, int output, lb_type usual,
                        lb_type *type) {
    *type = usual;
    return !(it->outputs.text || it->outputs.count) ||
           type_of(r, "output_dtypes", lb_item_or_all(&it->outputs, (size_t)output), type);
}

/* The vendor's tool merges attributes1 to attributes9 into them, and the later ones win. */
static bool read_attributes(lb_table_row *r, lb_literal *all) {
    for (int i = 0; i <= 9; i++) {
        char column[] = "attributes0";
        lb_literal dict;
        column[strlen("attributes")] = (char)(i ? '0' + i : '\0');
        if (!lb_row_cell(r, column, &dict))
            return false;
        bool sound = dict.text ? lb_literal_is(&dict, "None") : dict.count % 2 == 0;
        for (size_t k = 0; k < dict.count; k++) {
            sound &= k % 2 || dict.items[k].text;
            if (!(all->items = lb_arena_grow(&r->scratch, all->items, all->count, sizeof dict)))
                return lb_out_of_memory(r->error);
            all->items[all->count++] = dict.items[k];
        }
        if (!sound)
            return lb_fail(r->error, "%s must be a dict, as in {'alpha': 0.2}", column);
    }
    return true;
}

static bool identify(lb_table_row *r, const lb_vendor_ops *ops, cells *it, lb_case *c,
                     lb_alignment *alignment) {
    if (is_false(&it->enabled))
        return lb_row_skips(r, "is_enabled is false");
    if (!lb_vendor_has_op(ops, it->op.text))
        return lb_row_skips(r, "tables have no op \"%s\" here", it->op.text);
    if (!read_attributes(r, &it->attributes) || !lb_row_cell(r, "output_dtypes", &it->outputs) ||
        !lb_row_cell(r, "input_shapes", &it->shapes))
        return false;
    if (it->shapes.count && it->shapes.items->text && !lb_literal_is(it->shapes.items, "None")) {
        it->one_shape = it->shapes;
        it->shapes = (lb_literal){.items = &it->one_shape, .count = 1};
    }
    lb_unwrap_inputs(&it->shapes, true);
    lb_unwrap_inputs(&it->types, false);
    lb_vendor_call call = {it->op.text, (int)it->shapes.count, .attributes = &it->attributes};
    lb_type type[LB_OPERANDS] = {LB_F32};
    lb_vendor_entry entry;
    lb_field_text types = {""}, fields = {"to="}, axes = {""};
    if (call.inputs > LB_MAX_INPUTS)
        return lb_row_skips(r, "it has %d inputs, and lastbit takes up to %d", call.inputs,
                            LB_MAX_INPUTS);
    for (int i = 0; i < call.inputs; i++)
        if (!type_of(r, "input_dtypes", lb_item_or_all(&it->types, (size_t)i), &type[i]))
            return false;
    call.from = *type;
    if (!output_type(r, it, 0, call.from, &call.to) || !lb_vendor_op(r, ops, &call, &entry) ||
        (*entry.axes && !lb_row_axes(r, entry.axes, &it->attributes, &it->shapes, &axes)))
        return false;
    c->op = entry.op;
    *alignment = entry.alignment;
    LB_EACH_OPERAND (i, c->op) {
        if (i >= LB_OUT && !output_type(r, it, i - LB_OUT, call.from, &type[i]))
            return false;
        lb_append(i < LB_OUT ? types.text : fields.text, sizeof types.text, "%s%s",
                  i % LB_OUT ? "," : "", lb_types[type[i]].name);
    }
    lb_append(fields.text, sizeof fields.text, "%s%s", *axes.text ? " axis=" : "", axes.text);
    bool takes = lb_glean_params(c->op, types.text, fields.text, &c->params, r->error);
    LB_EACH_OPERAND (i, c->op)
        takes = takes && lb_op_takes(c->op, &c->params, i, r->error);
    return takes || lb_row_skipped(r);
}

/* With no built-in kernel for it, the row waits for --kernel. */
static bool start_drawn(lb_table_row *r, lb_case *c) {
    lb_error why;
    lb_kernel kernel;
    lb_gen_source *sources;
    if (lb_cell_is_given(lb_table_cell(r->table, r->row, "manual_input_binaries")))
        return lb_row_skips(r, "manual_input_binaries gives its inputs; judge its dumps instead");
    if (!lb_builtin_kernel("3510", &kernel, r->error) ||
        !lb_case_start(r->plan, c, &kernel, &sources, r->error))
        return false;
    for (lb_row *row = c->rows; row < c->rows + c->row_count; row++)
        if (lb_case_fit(c, &kernel, &why) != LB_FITS &&
            !(row->skip = lb_arena_print(&r->plan->arena, "%s", why.message)))
            return lb_out_of_memory(r->error);
    return lb_row_draw(r, c, sources);
}

static bool keep_first_elements(lb_table_row *r, lb_case *c) {
    for (lb_input *it = c->input + 1; it < c->input + c->op->inputs; it++)
        if (!(it->gen = lb_gen_spread((lb_gen_source *)it->gen->source, it->gen, it->gen->count,
                                      it->gen->count, r->error)))
            return false;
    return true;
}

/* A result that is not defined, such as an integer over 0, may be anything. */
static bool read_terms(lb_table_row *r, bool by_method, lb_case *c) {
    if (c->op->outputs > 1 && !(c->output_terms = lb_arena_alloc(
                                    &r->plan->arena, (size_t)c->op->outputs, sizeof c->terms)))
        return lb_out_of_memory(r->error);
    for (int i = 0; i < c->op->outputs; i++) {
        lb_case its = lb_case_for(c, i);
        if (!lb_row_terms(r, by_method, &its))
            return false;
        if (c->op->attributes && lb_op_is_elementwise(c->op))
            its.terms.contract =
                lb_clauses_that_apply(LB_ANY_INVALID_INT, c->op, &its.params, false);
        *lb_terms_for(c, i) = its.terms;
    }
    return true;
}

static bool read_case(lb_table_row *r, const lb_vendor_ops *ops, const lb_table_paths *paths,
                      lb_case *c) {
    cells it = {0};
    lb_alignment alignment;
    if (!read_cells(r, c, &it) || !identify(r, ops, &it, c, &alignment) ||
        !read_terms(r, paths->by_method, c) || !lb_row_shapes(r, c, &it.shapes, alignment))
        return false;
    lb_case trial = *c;
    trial.one_call = true;
    if (!lb_expect_form(r->plan, &trial, r->error))
        return lb_row_skipped(r);
    if (trial.form != LB_ACCEPTED)
        return lb_row_skips(r, "input_shapes do not broadcast");
    for (int i = 0; i < c->op->outputs; i++) {
        lb_case its = lb_case_for(&trial, i);
        if (!lb_row_remark(r, its.shape, &its))
            return false;
        lb_terms_for(c, i)->remark = its.terms.remark;
    }
    if (!(paths->dumps ? lb_row_dumps(r, paths->dumps, c) : start_drawn(r, c)) ||
        (alignment == LB_FIRST_ONLY && !keep_first_elements(r, c)))
        return false;
    if (!lb_case_complete(r->plan, c, r->error))
        return false;
    c->foreign_op = c->foreign_type = NULL;
    return true;
}

/* Where a built-in kernel would run, a slip in the line must not pass for a skip. */
static bool refuses_table(const lb_table_row *r, const lb_case *c) {
    const lb_op *op = c->foreign_op ? lb_op_named(c->foreign_op) : NULL;
    return r->fault == LB_DAMAGED && (!c->foreign_type || (op && op->builtin && !op->fields));
}

/* The op is a stand-in: the case has no inputs, and is never run. */
static bool skip_case(lb_table_row *r, const char *dumps, lb_case *c) {
    const char *why = lb_arena_print(&r->plan->arena, "%s", r->error->message);
    lb_kernel kernel;
    lb_gen_source *sources;
    *c = (lb_case){c->suite,
                   c->name,
                   c->where,
                   .foreign_op = c->foreign_op,
                   .foreign_type = c->foreign_type,
                   .op = lb_ops,
                   .one_call = true};
    if (!lb_builtin_kernel("3510", &kernel, r->error) ||
        !lb_case_start(r->plan, c, &kernel, &sources, r->error))
        return false;
    c->rows->kernel.label = dumps ? "dyn" : kernel.label;
    c->rows->errs = dumps && r->fault != LB_BEYOND;
    return (c->rows->skip = why) || lb_out_of_memory(r->error);
}

static bool add_line(lb_table_row *r, const lb_vendor_ops *ops, const lb_table_paths *paths) {
    lb_arena *arena = &r->plan->arena;
    const char *name = lb_table_cell(r->table, r->row, "testcase_name");
    size_t line = lb_table_line_of(r->table, r->row);
    lb_case c = {.suite = paths->suite,
                 .name = *name ? lb_arena_print(arena, "%s", name)
                               : lb_arena_print(arena, "line_%zu", line),
                 .where = lb_arena_print(arena, "%s:%zu", paths->table, line)};
    if (!c.name || !c.where)
        return lb_out_of_memory(r->error);
    if (strlen(c.name) > LB_MAX_NAME)
        return lb_fail(r->error, "%s: testcase_name is past the limit of %d bytes", c.where,
                       LB_MAX_NAME);
    if (!lb_check_utf8("testcase_name", c.name, r->error))
        return lb_fail_in(r->error, "%s", c.where);
    return ((read_case(r, ops, paths, &c) ||
             (!refuses_table(r, &c) && skip_case(r, paths->dumps, &c))) &&
            lb_plan_add(r->plan, &c, r->error)) ||
           lb_fail_in(r->error, "%s: case \"%s\"", c.where, c.name);
}

/* The vendor's tool renames such a line too, so files under the name are not its own. */
static void disown_dumps(lb_case *c, const lb_case *first) {
    const char *path = c->rows->kernel.path, *taken = first->rows->kernel.path;
    for (size_t k = 0; path && taken && strcmp(path, taken) == 0 && k < c->row_count; k++) {
        c->rows[k].skip = "the files with its name are those of an earlier line; rename it";
        c->rows[k].errs = true;
    }
}

/* The second line with a name gets "#2" after it, and so on. */
static bool name_apart(lb_plan *plan, size_t first, lb_error *error) {
    if (lb_plan_order(plan, first, error))
        return true;
    for (size_t i = first + 1, original = first; i < plan->count; i++) {
        lb_case *c = plan->cases[i];
        if (strcmp(c->name, plan->cases[original]->name) != 0) {
            original = i;
            continue;
        }
        disown_dumps(c, plan->cases[original]);
        if (!(c->name = lb_arena_print(&plan->arena, "%s#%zu", c->name, i - original + 1)))
            return lb_out_of_memory(error);
    }
    return lb_plan_order(plan, first, error);
}

bool lb_load_case_table(lb_plan *plan, const lb_table_paths *paths, lb_error *error) {
    lb_table table;
    lb_vendor_ops ops = {0};
    size_t first = plan->count;
    bool ok = lb_table_read(&table, "", paths->table, "testcase_name", error) &&
              (lb_table_check_columns(&table, lb_case_columns, 1, error) ||
               lb_fail_in(error, "%s:%zu", paths->table, table.lines[0].number)) &&
              lb_vendor_ops_read(&ops, error);
    for (size_t row = 0; ok && row < table.rows; row++) {
        lb_table_row r = {plan, &table, row, .error = error};
        ok = add_line(&r, &ops, paths);
        lb_arena_free(&r.scratch);
    }
    lb_table_free(&table);
    lb_vendor_ops_free(&ops);
    return ok && name_apart(plan, first, error);
}
