#include "reports/files/reading.h"

#include <sys/stat.h>

#include "core/names.h"
#include "reports/files/copier.h"
#include "reports/files/folder.h"
#include "reports/files/places.h"
#include "reports/files/tables.h"
#include "reports/files/upgrade.h"

static const struct {
    const char *name;
    lb_depth depth;
    bool always; /* a whole report has it */
} parts[LB_PARTS] = {[LB_WORST] = {"worst.csv", LB_READ_TO_COMPARE, true},
                     [LB_PROFILE] = {"profile.csv", LB_READ_TO_COMPARE, true},
                     [LB_HISTOGRAM] = {"histogram.csv", LB_READ_TO_DRAW, true},
                     [LB_TIMING] = {"timing.csv", LB_READ_TO_COMPARE, false},
                     [LB_CHANGES] = {"changes.csv", LB_READ_TO_DRAW, false},
                     [LB_TREND] = {"trend.csv", LB_READ_TO_DRAW, false},
                     [LB_REGIONS] = {"regions.csv", LB_READ_SUMMARY, false},
                     [LB_RANGES] = {"ranges.csv", LB_READ_TO_COMPARE, false},
                     [LB_HEAT] = {"heat.csv", LB_READ_TO_COMPARE, false},
                     [LB_Y_SLICES] = {"y_slices.csv", LB_READ_TO_COMPARE, false},
                     [LB_MAP_LINES] = {"maps.csv", LB_READ_TO_DRAW, false},
                     [LB_BASELINE] = {"baseline.csv", LB_READ_TO_DRAW, false}};

const char *lb_part_file(lb_part part) {
    return part == LB_PARTS ? "summary.csv" : parts[part].name;
}

static lb_path file_name(const lb_report *report, const char *table) {
    lb_path name = {""};
    lb_append(name.text, sizeof name.text, "%s%s", report->prefix, report->is_file ? "" : table);
    if (strcmp(report->prefix, LB_SLACK_PREFIX) == 0 && !lb_file_exists(report->folder, name.text))
        snprintf(name.text, sizeof name.text, "%s", table);
    return name;
}

/* For a message. */
static lb_path path_of(const lb_report *report, const char *table) {
    lb_path path;
    lb_path_join(&path, report->folder, file_name(report, table).text, &(lb_error){""});
    return path;
}

static bool read_facts(lb_report *report, lb_error *error) {
    if (lb_file_exists(report->folder, LB_READY) && !lb_file_exists(report->folder, "run.csv"))
        return lb_fail(error, "%s holds an unfinished report: its run ended while writing it",
                       report->folder);
    if (!lb_file_exists(report->folder, "run.csv"))
        return lb_file_exists(report->folder, "summary.csv") ||
               lb_fail(error, "%s is not a report folder: it has no summary.csv", report->folder);
    if (!lb_table_read(&report->run, report->folder, "run.csv", "key", error))
        return false;
    const char *text = lb_report_fact(report, "format_version");
    char *end;
    double version = strtod(text, &end);
    if (version > LB_REPORT_FORMAT)
        return lb_fail(error,
                       "%s has report format version %s, and this lastbit reads up to version %d; "
                       "use a newer lastbit",
                       report->folder, text, LB_REPORT_FORMAT);
    return (version >= 1 && !*end) ||
           lb_fail(error, "%s/run.csv has no format_version that is a number", report->folder);
}

static bool fail_at(const lb_report *report, const char *name, const lb_table *table, size_t row,
                    lb_error *error) {
    return lb_fail_in(error, "%s:%zu", path_of(report, name).text, lb_table_line_of(table, row));
}

static bool read_table(const lb_report *report, const char *name, lb_table *table,
                       lb_error *error) {
    if (!lb_table_read(table, report->folder, file_name(report, name).text, "case", error))
        return false;
    lb_table_mend_utf8(table);
    for (size_t column = 0; column < table->columns; column++) {
        const char *title = table->lines[0].cells[column];
        lb_cell_type type = lb_type_of_column(title);
        bool is_count = type == LB_CELL_COUNT, is_number = is_count || type == LB_CELL_ERROR;
        if (type < LB_CELL_TERM)
            continue;
        for (size_t row = 0; row < table->rows; row++) {
            char *cell = (char *)table->lines[row + 1].cells[column];
            if (cell == table->lines[row].cells[column]) /* it has been tidied */
                continue;
            if (*cell && !lb_csv_tidy_number(cell, table->delimiter, is_count) && is_number) {
                lb_error_set(error, "%s is \"%.100s\", which is not plainly a number", title, cell);
                return fail_at(report, name, table, row, error);
            }
        }
    }
    return true;
}

/* To a spreadsheet the kernel 3510 is a number, which may come back as 3510.00 or 3,510. */
static const char *kernel_of(const lb_table *table, size_t row) {
    const char *cell = lb_table_cell(table, row, "kernel");
    char number[16] = "";
    lb_append(number, sizeof number, "%s", *cell == '3' ? cell : "");
    bool is_3510 =
        lb_csv_tidy_number(number, table->delimiter, true) && strtod(number, NULL) == 3510;
    return is_3510 ? "3510" : cell;
}

lb_report_row lb_key_of(const lb_table *table, size_t row) {
    return (lb_report_row){.suite = lb_table_cell(table, row, "suite"),
                           .name = lb_table_cell(table, row, "case"),
                           .kernel = kernel_of(table, row),
                           .index = row};
}

/* An empty cell must not make a row look as if it could not be compared. */
static bool read_row(const lb_report *report, lb_report_row *row, lb_error *error) {
    const char *verdict = lb_report_cell(report, row, "verdict");
    const char *id = lb_report_cell(report, row, "inputs_id");
    int index = lb_name_index_any_case(verdict, lb_verdict_names);
    if (index < 0 &&
        strspn(lb_table_cell(&report->summary, row->index, report->summary.lines[0].cells[0]),
               "<=|>") >= 7)
        return lb_fail(error, "this is a conflict marker of git's; finish the merge");
    if (index < 0)
        return lb_fail(error, "\"%.100s\" is not a verdict", verdict);
    row->verdict = (lb_verdict)index;
    if (strlen(id) != 18 || strspn(id, "0123456789abcdefxABCDEFX") != 18)
        return lb_fail(error, "inputs_id is \"%.100s\", and not 0x with 16 hex digits", id);
    bool has_figures = index == LB_PASS || index == LB_KNOWN || index == LB_FIXED ||
                       lb_report_figure(report, row, "inputs") > 0;
    for (size_t i = 0; i < LB_FIGURES && has_figures; i++)
        if (!*lb_report_cell(report, row, lb_figure_names[i]))
            return lb_fail(error, "%s is empty or absent", lb_figure_names[i]);
    return true;
}

/* People edit a lone file, and a figure under a misspelt title would not be compared. */
static bool check_titles(const lb_report *report, lb_error *error) {
    const char *names[LB_MOST_COPIED] = {0}, **end = names;
    for (const lb_column *it = lb_summary_columns; it->name; it++)
        *end++ = it->name;
    for (const lb_column *it = lb_regions_columns; it->name; it++)
        *end++ = it->name;
    return lb_table_check_columns(&report->summary, names, 0, error) ||
           lb_fail_in(error, "%s", report->folder);
}

/* In a pinned file, the lines that have a `region` are those of regions.csv. */
static bool split_regions(lb_report *report, lb_error *error) {
    lb_table *summary = &report->summary, *regions = &report->part[LB_REGIONS];
    size_t kept = 0;
    *regions = (lb_table){.columns = summary->columns, .delimiter = summary->delimiter};
    if (!(regions->lines =
              lb_arena_alloc(&regions->arena, summary->rows + 1, sizeof(lb_table_line))))
        return lb_out_of_memory(error);
    regions->lines[0] = summary->lines[0];
    for (size_t i = 0; i < summary->rows; i++)
        *(*lb_table_cell(summary, i, "region") ? &regions->lines[++regions->rows]
                                               : &summary->lines[++kept]) = summary->lines[i + 1];
    summary->rows = kept;
    return true;
}

static bool read_summary(lb_report *report, lb_error *error) {
    static const char *const needed[] = {"suite", "kernel", "verdict", "inputs_id"};
    lb_table *summary = &report->summary;
    if (!lb_report_is_complete(report))
        return lb_fail(error, "%s holds an unfinished report; finish it with --resume",
                       report->folder);
    if (!read_table(report, "summary.csv", summary, error))
        return false;
    for (size_t i = 0; i < LB_COUNT(needed); i++)
        if (lb_table_column(summary, needed[i]) < 0)
            return lb_fail(error, "%s has no column \"%s\"", path_of(report, "summary.csv").text,
                           needed[i]);
    if (report->is_file && !(check_titles(report, error) && split_regions(report, error)))
        return false;
    report->rows = lb_arena_alloc(&summary->arena, summary->rows, sizeof *report->rows);
    report->by_key = lb_arena_alloc(&summary->arena, summary->rows, sizeof(void *));
    if (!report->rows || !report->by_key)
        return lb_out_of_memory(error);
    for (size_t i = 0; i < summary->rows; i++) {
        report->rows[i] = lb_key_of(summary, i);
        report->by_key[i] = &report->rows[i];
        if (!read_row(report, &report->rows[i], error))
            return fail_at(report, "summary.csv", summary, i, error);
    }
    qsort(report->by_key, summary->rows, sizeof(void *), lb_by_row_key);
    for (const lb_report_row **at = report->by_key + 1; at < report->by_key + summary->rows; at++) {
        if (lb_by_row_key(at - 1, at) != 0)
            continue;
        lb_error_set(error, "case \"%s\" has the kernel \"%s\" at line %zu too", at[0]->name,
                     at[0]->kernel, lb_table_line_of(summary, at[-1]->index));
        return fail_at(report, "summary.csv", summary, at[0]->index, error);
    }
    return true;
}

/* A counting sort into the summary's order. Rows that belong to none of its rows come last. */
static bool attach(lb_report *report, lb_part part, lb_error *error) {
    lb_table *table = &report->part[part];
    lb_report_row strays = {0};
    lb_lines **owners = lb_arena_alloc(&table->arena, table->rows, sizeof(lb_lines *));
    lb_table_line *lines = lb_arena_alloc(&table->arena, table->rows + 1, sizeof *lines);
    if (!owners || !lines)
        return lb_out_of_memory(error);
    for (size_t i = 0; i < table->rows; i++) {
        lb_report_row key = lb_key_of(table, i);
        const lb_report_row *owner = lb_report_find(report, &key);
        owners[i] = &(owner ? &report->rows[owner->index] : &strays)->part[part];
        owners[i]->end++;
    }
    for (size_t i = 0, first = 0; i <= report->summary.rows; i++) {
        lb_lines *rows = &(i < report->summary.rows ? &report->rows[i] : &strays)->part[part];
        size_t count = rows->end;
        *rows = (lb_lines){first, first};
        first += count;
    }
    lines[0] = table->lines[0];
    for (size_t i = 0; i < table->rows; i++)
        lines[++owners[i]->end] = table->lines[i + 1];
    table->lines = lines;
    return true;
}

static bool read_if_there(const lb_report *report, lb_table *table, const char *name,
                          const char *key, lb_error *error) {
    return !lb_file_exists(report->folder, name) ||
           lb_table_read(table, report->folder, name, key, error);
}

static bool read_report(lb_report *report, lb_depth depth, lb_error *error) {
    bool drawing = depth == LB_READ_TO_DRAW;
    bool ok = read_facts(report, error) && (depth < LB_READ_SUMMARY || read_summary(report, error));
    for (int part = 0; ok && part < LB_PARTS; part++) {
        bool needed = drawing && (parts[part].always ||
                                  (part == LB_CHANGES && *lb_report_fact(report, "baseline")));
        if (needed || (depth >= parts[part].depth &&
                       lb_file_exists(report->folder, file_name(report, parts[part].name).text)))
            ok = read_table(report, parts[part].name, &report->part[part], error) &&
                 attach(report, (lb_part)part, error);
    }
    return ok && (depth < LB_READ_SUMMARY || lb_upgrade_report(report, error)) &&
           (!drawing || (read_if_there(report, &report->layouts, "layouts.csv", "pattern", error) &&
                         read_if_there(report, &report->nights, "nights.csv", "date", error)));
}

bool lb_report_read(lb_report *report, const char *folder, lb_depth depth, lb_error *error) {
    *report = (lb_report){.folder = folder, .prefix = ""};
    return read_report(report, depth, error);
}

bool lb_baseline_read(lb_report *report, const char *folder, bool with_slack, lb_error *error) {
    const char *prefix =
        lb_file_exists(folder, LB_ACCEPTED_PREFIX "summary.csv")              ? LB_ACCEPTED_PREFIX
        : with_slack && lb_file_exists(folder, LB_SLACK_PREFIX "summary.csv") ? LB_SLACK_PREFIX
                                                                              : "";
    struct stat status;
    *report = (lb_report){.folder = folder,
                          .prefix = prefix,
                          .is_file = stat(folder, &status) == 0 && S_ISREG(status.st_mode)};
    return report->is_file ? read_summary(report, error) && attach(report, LB_REGIONS, error) &&
                                 lb_upgrade_report(report, error)
                           : read_report(report, LB_READ_TO_COMPARE, error);
}

void lb_report_free(lb_report *report) {
    lb_table *tables[] = {&report->run, &report->summary, &report->layouts, &report->nights};
    for (size_t i = 0; i < LB_COUNT(tables); i++)
        lb_table_free(tables[i]);
    for (int part = 0; part < LB_PARTS; part++)
        lb_table_free(&report->part[part]);
    *report = (lb_report){0};
}
