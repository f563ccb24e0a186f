#include "reports/charts/script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/type.h"
#include "reports/findings/loosened.h"

bool lb_script_open(lb_script *script, lb_charts *charts, const char *name, int width, int height,
                    lb_error *error) {
    const char *kept = lb_arena_print(&charts->arena, "%s", name);
    const char *file = lb_arena_print(&charts->arena, "%s.gp", name);
    const char **names = lb_arena_grow(&charts->arena, charts->names, charts->count, sizeof *names);
    if (!kept || !file || !names)
        return lb_out_of_memory(error);
    charts->names = names;
    charts->width = width;
    names[charts->count++] = kept;
    if (!lb_path_join(&script->path, charts->folder.text, file, error) ||
        !(script->out = lb_file_create(script->path.text, error)))
        return false;
    fprintf(script->out,
            "# To redraw: gnuplot FILE.gp > FILE.svg\n"
            "set encoding utf8\n"
            "set terminal svg size %d,%d font 'DejaVu Sans,12' noenhanced background 'white'\n"
            "set border 3 linecolor '#555555'\n"
            "set tics nomirror out scale 0.6\n"
            "set style line 100 linecolor '#e2e2e2' linewidth 1\n",
            width, height);
    return true;
}

bool lb_script_close(lb_script *script, lb_error *error) {
    return lb_file_close(script->out, script->path.text, error);
}

lb_file_name lb_chart_name(const lb_table *summary, size_t row, bool with_kernel,
                           const char *kind) {
    return lb_safe_name(lb_table_cell(summary, row, "suite"), lb_table_cell(summary, row, "case"),
                        with_kernel ? lb_table_cell(summary, row, "kernel") : "", kind);
}

lb_file_name lb_narrow_name(const char *name) {
    lb_file_name out = {""};
    lb_append(out.text, sizeof out.text, "%s-narrow", name);
    return out;
}

void lb_script_lines(FILE *out, const lb_charts *charts, const char *text) {
    enum { LONGEST = 46 };
    while (charts->width == LB_NARROW && strlen(text) > LONGEST) {
        const char *space = memrchr(text + 1, ' ', LONGEST), *end = space ? space : text + LONGEST;
        while (end > text + 1 && (*end & 0xc0) == 0x80) /* within a character */
            end--;
        lb_script_text(out, "%.*s", (int)(end - text), text);
        fputs(".\"\\n\".", out);
        text = end + strspn(end, " ");
    }
    lb_script_text(out, "%s", text);
}

void lb_script_title(FILE *out, const lb_charts *charts, size_t row, bool with_kernel,
                     const char *second_line) {
    const char *kernel = lb_table_cell(charts->summary, row, "kernel");
    lb_phrase first = {""};
    lb_append(first.text, sizeof first.text, "%.70s%s%.30s%s%s",
              lb_table_cell(charts->summary, row, "case"), with_kernel ? "  [" : "",
              with_kernel ? kernel : "", with_kernel ? "]" : "",
              with_kernel && strncmp(kernel, "3510", 4) == 0 ? "  (CPU model)" : "");
    lb_script_lines(out, charts, first.text);
    fputs(".\"\\n\".", out);
    lb_script_lines(out, charts, second_line);
}

double lb_chart_number(const lb_table *table, size_t row, const char *column) {
    return fmin(strtod(lb_table_cell(table, row, column), NULL), 1e100);
}

double lb_chart_budget(const lb_report *report, const lb_report_row *row) {
    return fmin(lb_budget_in_ulp(report, row), 1e100);
}

const lb_report_row *lb_most_allowed(const lb_report *report, const lb_report_row *rows,
                                     size_t count) {
    const lb_report_row *most = rows;
    for (const lb_report_row *row = rows; row < rows + count; row++)
        if (lb_report_figure(report, row, "allowed") > lb_report_figure(report, most, "allowed"))
            most = row;
    return most;
}

size_t lb_chart_region(const lb_table *profile, size_t line) {
    return (size_t)fmax(0, fmin(lb_cell_number(profile, line, "region"), LB_MAX_REGIONS));
}

bool lb_deserves_charts(const lb_report *report, const lb_report_row *row) {
    return *lb_report_cell(report, row, "budget") ||
           lb_report_figure(report, row, "misrounded") > 0 ||
           lb_report_figure(report, row, "special") > 0;
}

size_t lb_rows_of_case(const lb_report *report, const lb_report_row *first) {
    size_t count = 1;
    while (count < LB_MAX_ROWS && first + count < report->rows + report->summary.rows &&
           lb_same_case(first, first + count))
        count++;
    return count;
}

const char *lb_chart_colour(size_t index) {
    static const char *const colours[] = {"#1f6fb2", "#e08a00", "#2a9d5c",
                                          "#8e5bb5", "#6b4a2f", "#d55fa0"};
    return colours[index % LB_COUNT(colours)];
}
