#include "engine/exchange/import.h"

#include <dirent.h>
#include <stdlib.h>

#include "engine/exchange/export.h"
#include "engine/kernels/command.h"
#include "engine/kernels/dump.h"
#include "engine/plan/calls.h"
#include "engine/plan/complete.h"
#include "engine/plan/kernel_files.h"
#include "io/csv.h"
#include "io/literal.h"

typedef struct {
    lb_plan *plan;
    const char *folder;
    const lb_table *table;
    size_t row;
    lb_error *error;
} reading;

static const char *cell(const reading *r, const char *column) {
    return lb_table_cell(r->table, r->row, column);
}

/* What a spreadsheet has made of a number is put back, or else refused by the field. */
static const char *term_text(const lb_field_source *source, const lb_field *field) {
    const reading *r = source->context;
    const char *given = field->uses & LB_EXPORTED ? cell(r, field->name) : "";
    if (!*given)
        return NULL;
    char *text = lb_arena_print(&r->plan->arena, "%s", given);
    if (text && field->kind == LB_AMOUNT)
        lb_csv_tidy_number(text, r->table->delimiter, false);
    return !text ? "(out of memory)" : *text ? text : NULL;
}

/* The op of a table's line comes with its formula, and its params end with its attributes. */
static bool read_op(const reading *r, lb_case *c) {
    lb_arena *arena = &r->plan->arena;
    const char *params = cell(r, "params");
    lb_op *op;
    if (!*cell(r, "formula"))
        return lb_op_find(arena, cell(r, "op"), &c->op, r->error);
    int inputs = 1;
    while (inputs < LB_MAX_INPUTS && *cell(r, lb_export_name(inputs)))
        inputs++;
    if (!lb_op_define(arena, cell(r, "op"), cell(r, "formula"), inputs, &op, r->error))
        return false;
    while (strncmp(params, "to=", strlen("to=")) == 0 ||
           (lb_op_has_band(op) && strncmp(params, "axis=", strlen("axis=")) == 0)) {
        params += strcspn(params, " ");
        params += *params == ' ';
    }
    c->op = op;
    return (op->attributes = lb_arena_print(arena, "%s", params)) || lb_out_of_memory(r->error);
}

/* A call with no results has only its status to be judged by. */
static bool is_empty(const reading *r) {
    lb_shape shape;
    return lb_parse_shape(cell(r, "out_shape"), &shape, &(lb_error){""}) &&
           lb_shape_count(&shape) == 0;
}

static bool read_fields(const reading *r, lb_case *c) {
    const char *params = lb_arena_print(&r->plan->arena, "%s", cell(r, "params"));
    bool ok = (params || lb_out_of_memory(r->error)) && read_op(r, c) &&
              lb_parse_params(c->op, cell(r, "type"), params, &c->params, r->error) &&
              (c->op = lb_op_with(c->op, c->params.inputs)) &&
              lb_read_terms(&(lb_field_source){term_text, r, ""}, &c->terms, r->error) &&
              lb_term_parse("status", cell(r, "want_status"), &c->terms, r->error);
    c->terms.has_status = c->terms.status != LB_OK || is_empty(r);
    return ok;
}

static bool read_input(const reading *r, lb_gen_source *source, int operand, lb_input *input) {
    char columns[3][32] = {""};
    lb_append(columns[0], sizeof *columns, "%s", lb_export_name(operand));
    lb_append(columns[1], sizeof *columns, "%s_shape", lb_operand_names[operand]);
    lb_append(columns[2], sizeof *columns, "%s_crc32", lb_export_name(operand));
    lb_path path;
    const lb_array_file *file;
    uint32_t checksum;
    lb_shape shape;
    if (!lb_parse_shape(cell(r, columns[1]), &shape, r->error) ||
        !lb_keep_shape(r->plan, shape, &input->shape, r->error))
        return lb_fail_in(r->error, "%s", columns[1]);
    lb_tiling tiling;
    bool is_laid_out = lb_is_laid_out(source->params, operand) && lb_shape_count(&shape) > 0;
    if (is_laid_out && !lb_operand_tiling(source->params, operand, &shape, &tiling, r->error))
        return lb_fail_in(r->error, "%s", columns[1]);
    int64_t count = is_laid_out ? lb_tiling_capacity(&tiling) : lb_shape_count(&shape);
    if (!lb_path_join(&path, r->folder, cell(r, columns[0]), r->error) ||
        !(file = lb_open_input(source, (lb_file_choice){path.text, NULL, LB_RAW}, r->error)) ||
        !lb_array_expect(file, (uint64_t)count, &shape, r->error) ||
        !lb_array_checksum(file, &checksum, r->error))
        return false;
    if (checksum != strtoull(cell(r, columns[2]), NULL, 16))
        return lb_fail(r->error, "%s has changed since the export: its CRC-32 is 0x%08x, not %s",
                       path.text, checksum, cell(r, columns[2]));
    return (input->gen = is_laid_out
                             ? lb_gen_laid_out_file(source, file, &tiling, checksum, r->error)
                             : lb_gen_file(source, file, &shape, r->error));
}

/* A line has one output's row, whose name the case then gives it again. */
static bool keep_output(const reading *r, lb_case *c) {
    int output;
    if (c->op->outputs == 1)
        return true;
    if (!lb_op_find_output(c->op, cell(r, "output"), &output, r->error))
        return false;
    char *colon = strrchr((char *)c->name, ':'); /* it is this case's own copy */
    if (colon && strcmp(colon + 1, cell(r, "output")) == 0)
        *colon = '\0';
    c->rows += output;
    c->row_count = 1;
    int needed = lb_output_needed(c->op, output);
    if (!needed)
        return true;
    /* That output's row stays until its file is open, which lies beside this one's. */
    const char *path = c->rows->kernel.path, *name = lb_base_name(path);
    c->row_count += (size_t)needed;
    return (c->rows[needed].kernel.path =
                lb_arena_print(&r->plan->arena, "%.*s%s%s", (int)(name - path), path,
                               lb_operand_names[LB_OUT + needed], strchrnul(name, '.'))) ||
           lb_out_of_memory(r->error);
}

static bool read_call(const reading *r, lb_case *c) {
    if (strtol(cell(r, "format_version"), NULL, 10) != LB_EXPORT_FORMAT)
        return lb_fail(r->error, "format_version is \"%s\", and this lastbit reads %d",
                       cell(r, "format_version"), LB_EXPORT_FORMAT);
    lb_path out, status;
    lb_gen_source *sources;
    if (!read_fields(r, c) || !lb_path_join(&out, r->folder, cell(r, "out"), r->error))
        return false;
    /* The status is beside the result, since a spreadsheet would drop the zeros of the id. */
    status = out;
    *strrchr(status.text, '/') = '\0';
    lb_append(status.text, sizeof status.text, "/status");
    const char *path = lb_arena_print(&r->plan->arena, "%s", out.text);
    if (!path)
        return lb_out_of_memory(r->error);
    lb_kernel kernel = lb_dump_kernel((lb_file_choice){path, NULL, LB_RAW_OR_NPY});
    kernel.label = "device";
    kernel.has_status = kernel.optional = true;
    if (!lb_case_start(r->plan, c, &kernel, &sources, r->error) || !keep_output(r, c) ||
        !(lb_read_status(status.text, &c->rows->kernel.recorded, r->error) ||
          lb_row_errs(&r->plan->arena, c->rows, r->error)))
        return false;
    /* In reverse, the case's tensor is the golden. */
    for (int i = 0; i < c->op->inputs; i++)
        if (!read_input(r, &sources[i], lb_op_is_reversed(c->op, &c->params) ? LB_OUT : i,
                        &c->input[i]))
            return false;
    bool streams = !c->terms.has_status && lb_op_is_elementwise(c->op) &&
                   lb_shape_count(c->input[0].shape) > 0 && lb_has_one_shape(c);
    c->has_tensor = !streams;
    bool ok = lb_case_complete(r->plan, c, r->error);
    c->row_count = 1;
    return ok;
}

/* The case of many calls that a line belongs to; null if it is the first of them. */
static lb_case *case_with(lb_case *const *cases, size_t count, const lb_case *one) {
    while (count--)
        if (cases[count]->calls && cases[count]->rows->output == one->rows->output &&
            strcmp(cases[count]->name, one->name) == 0 &&
            strcmp(cases[count]->suite, one->suite) == 0)
            return cases[count];
    return NULL;
}

static bool is_alike(const lb_case *a, const lb_case *b) {
    bool alike = strcmp(a->op->name, b->op->name) == 0 && !b->terms.has_status;
    for (const lb_field *field = lb_param_fields; alike && field->name; field++)
        alike = strcmp(lb_field_print(field, &a->params).text,
                       lb_field_print(field, &b->params).text) == 0;
    for (const lb_field *field = lb_term_fields; alike && field->name; field++)
        alike = strcmp(lb_field_print(field, &a->terms).text,
                       lb_field_print(field, &b->terms).text) == 0;
    return alike;
}

/* Its row has a dump for each call, and errs as the first of those does. */
static bool join(const reading *r, lb_case *many, const lb_case *one) {
    if (!is_alike(many->calls ? many : one, one))
        return lb_fail(r->error, "the calls of a case must have one op, type, params and terms, "
                                 "and want the status ok");
    if (!lb_join_call(r->plan, many, one, cell(r, "family"), cell(r, "sizes"), r->error))
        return false;
    lb_kernel *kernel = &many->rows->kernel, part = one->rows->kernel;
    if (!(kernel->parts =
              lb_arena_grow(&r->plan->arena, kernel->parts, kernel->part_count, sizeof part)))
        return lb_out_of_memory(r->error);
    kernel->parts[kernel->part_count++] = part;
    many->rows->errs |= one->rows->errs;
    many->rows->skip = many->rows->skip ? many->rows->skip : one->rows->skip;
    return true;
}

/* The plan has a case for each line from `first` on. Those of a family join the others of their
 * name. */
static bool join_calls(reading r, size_t first) {
    lb_case **cases = r.plan->cases + first;
    size_t kept = 0;
    for (r.row = 0; r.row < r.table->rows; r.row++) {
        lb_case *one = cases[r.row];
        if (!*cell(&r, "family")) {
            cases[kept++] = one;
            continue;
        }
        lb_case *many = case_with(cases, kept, one);
        if (!many && !(many = cases[kept++] = lb_arena_alloc(&r.plan->arena, 1, sizeof *many)))
            return lb_out_of_memory(r.error);
        if (!join(&r, many, one))
            return lb_fail_in(r.error, "%s: case \"%s\"", one->where, one->name);
    }
    r.plan->count = first + kept;
    return true;
}

/* A manifest that has lost lines must not pass for a whole one. */
static bool check_complete(const char *folder, lb_case *const *cases, size_t lines,
                           lb_error *error) {
    size_t of_first = 0, with_outputs[LB_MAX_OUTPUTS + 1][LB_MAX_OUTPUTS] = {{0}};
    for (size_t i = 0; i < lines; i++) {
        of_first += cases[i]->rows->output == 0;
        with_outputs[cases[i]->op->outputs][cases[i]->rows->output]++;
    }
    for (size_t i = 0; i < lines; i++)
        for (const size_t *each = with_outputs[cases[i]->op->outputs], *it = each;
             it < each + cases[i]->op->outputs; it++)
            if (*it != *each)
                return lb_fail(error,
                               "%s/manifest.csv lacks the line of an output, of a call with %d",
                               folder, cases[i]->op->outputs);
    DIR *dir = opendir(folder);
    if (!dir)
        return lb_fail_on_file(error, "read", folder);
    size_t calls = 0;
    for (const struct dirent *entry; (entry = readdir(dir));)
        calls += !entry->d_name[strspn(entry->d_name, "0123456789")];
    closedir(dir);
    return calls <= of_first ||
           lb_fail(error,
                   "%s has %zu folders of calls, but its manifest lists %zu; to "
                   "leave a call out, remove its folder too",
                   folder, calls, of_first);
}

bool lb_import(lb_plan *plan, const char *folder, lb_error *error) {
    static const char *const needed[] = {
        "format_version", "suite",        "case",      "op",   "type",     "params",    "in0",
        "in0_shape",      "in1",          "in1_shape", "out",  "out_type", "out_shape", "golden",
        "want_status",    "max_ulp",      "rtol",      "atol", "share",    "contract",  "in0_crc32",
        "in1_crc32",      "golden_crc32", NULL};
    lb_table table;
    bool ok = lb_table_read(&table, folder, "manifest.csv", "want_status", error) &&
              (lb_table_check_columns(&table, needed, LB_COUNT(needed), error) ||
               lb_fail_in(error, "%s/manifest.csv:%zu", folder, table.lines[0].number));
    size_t first = plan->count;
    if (ok)
        lb_table_mend_utf8(&table);
    for (size_t row = 0; ok && row < table.rows; row++) {
        reading r = {plan, folder, &table, row, error};
        lb_case c = {.stored = true,
                     .suite = lb_arena_print(&plan->arena, "%s", cell(&r, "suite")),
                     .name = lb_arena_print(&plan->arena, "%s", cell(&r, "case")),
                     .where = lb_arena_print(&plan->arena, "%s/manifest.csv:%zu", folder,
                                             lb_table_line_of(&table, row))};
        if (!c.suite || !c.name || !c.where)
            ok = lb_out_of_memory(error);
        else if (!read_call(&r, &c) || !lb_plan_add(plan, &c, error))
            ok = lb_fail_in(error, "%s: case \"%s\"", c.where, c.name);
    }
    ok = ok && check_complete(folder, plan->cases + first, plan->count - first, error) &&
         join_calls((reading){plan, folder, &table, 0, error}, first);
    lb_table_free(&table);
    return ok;
}
