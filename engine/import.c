/* Reads an export back. The goldens are for the device's owner: verdicts come from the reference.
 */
#include <dirent.h>
#include <math.h>
#include <stdlib.h>

#include "core/names.h"
#include "engine/contract.h"
#include "engine/export.h"
#include "engine/files.h"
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

static bool choose(const reading *r, const char *key, const char *const *names, int *index) {
    const char *at = strstr(cell(r, "params"), key);
    char word[32] = "";
    if (at)
        lb_append(word, sizeof word, "%.*s", (int)strcspn(at + strlen(key), " "), at + strlen(key));
    return !at || lb_name_find(key, word, names, index, r->error);
}

static bool read_params(const reading *r, lb_case *c) {
    lb_params *params = &c->params;
    if (!lb_op_find(cell(r, "op"), &c->op, r->error) ||
        !lb_type_find(cell(r, "type"), &params->type, r->error) ||
        !lb_type_find(cell(r, c->op->fields & LB_CAST_FIELDS ? "out_type" : "type"), &params->to,
                      r->error))
        return false;
    int mode = (int)c->op->mode, pattern = 0, unpack = false;
    const char *c0 = strstr(cell(r, "params"), "c0=");
    bool ok = choose(r, "mode=", lb_mode_names, &mode) &&
              choose(r, "pattern=", lb_pattern_names, &pattern) &&
              choose(r, "direction=", lb_direction_names, &unpack);
    *params = (lb_params){params->type,
                          params->to,
                          (lb_mode)mode,
                          strstr(cell(r, "params"), "sat=true"),
                          (lb_pattern)pattern,
                          c0 ? (int64_t)(strtoull(c0 + 3, NULL, 10) % (1 << 17)) : 0,
                          unpack};
    return ok &&
           (strcmp(lb_format_params(c->op, params).text, cell(r, "params")) == 0 ||
            lb_fail(r->error, "params \"%s\" do not suit %s", cell(r, "params"), c->op->name));
}

static bool read_amount(const reading *r, const char *column, bool *given, double *out) {
    char text[64] = "", *end;
    lb_append(text, sizeof text, "%s", cell(r, column));
    lb_csv_tidy_number(text, r->table->delimiter, false); /* what it leaves is refused below */
    *out = strtod(text, &end);
    *given |= *text != '\0';
    return (!*end && isfinite(*out) && *out >= 0) ||
           lb_fail(r->error, "%s must be a number that is not negative, not \"%s\"", column, text);
}

static bool read_terms(const reading *r, lb_terms *terms) {
    int status = LB_OK;
    bool ok =
        lb_parse_contract(cell(r, "contract"), &terms->contract, r->error) &&
        read_amount(r, "max_ulp", &terms->has_max_ulp, &terms->max_ulp) &&
        read_amount(r, "rtol", &terms->has_tolerance, &terms->tolerance.rtol) &&
        read_amount(r, "atol", &terms->has_tolerance, &terms->tolerance.atol) &&
        read_amount(r, "share", &terms->has_tolerance, &terms->tolerance.share) &&
        lb_name_find("want_status", cell(r, "want_status"), lb_status_names, &status, r->error);
    terms->status = (lb_status)status;
    terms->has_status = status != LB_OK;
    return ok;
}

static bool read_input(const reading *r, lb_gen_source *source, const char *const columns[3],
                       lb_input *input) {
    lb_path path;
    const lb_array_file *file;
    uint32_t checksum;
    lb_shape shape;
    if (!lb_parse_shape(cell(r, columns[1]), &shape, r->error) ||
        !lb_keep_shape(r->plan, shape, &input->shape, r->error))
        return lb_fail_in(r->error, "%s", columns[1]);
    if (!lb_path_join(&path, r->folder, cell(r, columns[0]), r->error) ||
        !(file = lb_open_input(source, (lb_file_choice){path.text, NULL, LB_RAW}, r->error)) ||
        !lb_array_expect(file, (uint64_t)lb_shape_count(&shape), &shape, r->error) ||
        !lb_array_checksum(file, &checksum, r->error))
        return false;
    if (checksum != strtoull(cell(r, columns[2]), NULL, 16))
        return lb_fail(r->error, "%s has changed since the export: its CRC-32 is 0x%08x, not %s",
                       path.text, checksum, cell(r, columns[2]));
    return (input->gen = lb_gen_file(source, file, true, r->error));
}

static bool read_call(const reading *r, lb_case *c) {
    static const char *const columns[LB_OPERANDS][3] = {{"in0", "in0_shape", "in0_crc32"},
                                                        {"in1", "in1_shape", "in1_crc32"},
                                                        {"golden", "out_shape", "golden_crc32"}};
    if (strtol(cell(r, "format_version"), NULL, 10) != LB_EXPORT_FORMAT)
        return lb_fail(r->error, "format_version is \"%s\", and this lastbit reads %d",
                       cell(r, "format_version"), LB_EXPORT_FORMAT);
    lb_path out, status;
    lb_kernel kernel = {
        .kind = LB_DUMP, .label = "device", .format = LB_RAW_OR_NPY, .has_status = true};
    lb_gen_source *sources;
    if (!read_params(r, c) || !read_terms(r, &c->terms) ||
        !lb_path_join(&out, r->folder, cell(r, "out"), r->error))
        return false;
    /* The status is beside the result, since a spreadsheet would drop the zeros of the id. */
    status = out;
    *strrchr(status.text, '/') = '\0';
    lb_append(status.text, sizeof status.text, "/status");
    if (!(kernel.library = lb_arena_print(&r->plan->arena, "%s", out.text)))
        return lb_out_of_memory(r->error);
    if (!lb_read_status(status.text, &kernel.recorded, r->error) ||
        !lb_case_start(r->plan, c, &kernel, &sources, r->error))
        return false;
    /* An unpack's case is its matrix, which is the golden. */
    for (int i = 0; i < c->op->inputs && i < LB_MAX_INPUTS; i++)
        if (!read_input(r, &sources[i], columns[c->params.unpack ? LB_OUT : i], &c->input[i]))
            return false;
    const lb_shape *first = c->input[0].shape;
    bool streams = !c->terms.has_status && !(c->op->fields & LB_LAYOUT_FIELDS) &&
                   lb_shape_count(first) > 0 &&
                   lb_same_shape(first, c->input[c->op->inputs - 1].shape);
    for (int i = 0; i < c->op->inputs; i++)
        c->input[i].is_tensor = !streams;
    return lb_case_complete(r->plan, c, r->error) && lb_open_dumps(&r->plan->arena, c, r->error);
}

/* A manifest that has lost rows must not pass for a whole one. */
static bool check_complete(const char *folder, size_t rows, lb_error *error) {
    DIR *dir = opendir(folder);
    if (!dir)
        return lb_fail_on_file(error, "read", folder);
    size_t calls = 0;
    for (const struct dirent *entry; (entry = readdir(dir));)
        calls += !entry->d_name[strspn(entry->d_name, "0123456789")];
    closedir(dir);
    return calls <= rows || lb_fail(error,
                                    "%s has %zu folders of calls, but its manifest lists %zu; to "
                                    "leave a call out, remove its folder too",
                                    folder, calls, rows);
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
               lb_fail_in(error, "%s/manifest.csv:%zu", folder, table.lines[0].number)) &&
              check_complete(folder, table.rows, error);
    if (ok)
        lb_table_mend_utf8(&table);
    for (size_t row = 0; ok && row < table.rows; row++) {
        reading r = {plan, folder, &table, row, error};
        lb_case c = {.suite = lb_arena_print(&plan->arena, "%s", cell(&r, "suite")),
                     .name = lb_arena_print(&plan->arena, "%s", cell(&r, "case")),
                     .where = lb_arena_print(&plan->arena, "%s/manifest.csv:%zu", folder,
                                             lb_table_line_of(&table, row))};
        if (!c.suite || !c.name || !c.where)
            ok = lb_out_of_memory(error);
        else if (!read_call(&r, &c) || !lb_plan_add(plan, &c, error))
            ok = lb_fail_in(error, "%s: case \"%s\"", c.where, c.name);
    }
    lb_table_free(&table);
    return ok;
}
