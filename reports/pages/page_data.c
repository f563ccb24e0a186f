#include "reports/pages/page_data.h"

#include "reports/charts/script.h"
#include "reports/pages/commands.h"
#include "reports/pages/plot_data.h"

/* A chart that is not `with_kernel` belongs to the case. */
static const struct {
    const char *kind, *title;
    bool with_kernel, is_plotted; /* the second: the page can draw it itself */
} kinds[] = {{"error", "The error at each input", true, true},
             {"heat", "The error over both inputs", true, false},
             {"histogram", "How many results have each error", true, false},
             {"trend", "The error over nights", true, false},
             {"kernels", "The kernels' errors at each input", false, true},
             {"speed", "Error against time", false, false}};

static lb_path chart_path(const lb_page *page, const char *name) {
    lb_path path = {""};
    lb_append(path.text, sizeof path.text, "%s/charts/%s.svg", page->report->folder, name);
    return path;
}

static bool has_chart(const lb_page *page, const char *name) {
    return lb_file_exists(chart_path(page, name).text, "");
}

static bool print_chart(lb_page *page, const char *name, const char *title, lb_error *error) {
    lb_print_markup(page->out, "<img alt=\"%s\" src=\"", title);
    if (page->embedded > LB_MOST_EMBEDDED) {
        fprintf(page->out, "charts/%s.svg\">", name);
        return true;
    }
    lb_path path = chart_path(page, name);
    FILE *svg = fopen(path.text, "re");
    if (!svg)
        return lb_fail_on_file(error, "read", path.text);
    fputs("data:image/svg+xml,", page->out);
    for (int c; (c = getc_unlocked(svg)) != EOF; page->embedded++) {
        if (c == '\t' || c == '\n' || (c >= ' ' && c <= '~' && !strchr("\"#%&<>", c)))
            putc_unlocked(c < ' ' ? ' ' : c, page->out);
        else
            fprintf(page->out, "%%%02x", c);
    }
    fputs("\">", page->out);
    bool ok = !ferror(svg) || lb_fail_on_file(error, "read", path.text);
    fclose(svg);
    return ok;
}

bool lb_page_print_overview(lb_page *page, const char *name, const char *title, lb_error *error) {
    if (!has_chart(page, name))
        return true;
    fprintf(page->out,
            "<section id=\"%s\">\n<h2>%s</h2>\n<div class=\"wide picture\" tabindex=\"0\">", name,
            title);
    bool ok = print_chart(page, name, title, error);
    fputs("</div>\n</section>\n", page->out);
    return ok;
}

static bool find_chart(const lb_page *page, const lb_report_row *row, size_t kind,
                       lb_file_name *name) {
    *name = lb_chart_name(&page->report->summary, row->index, kinds[kind].with_kernel,
                          kinds[kind].kind);
    return has_chart(page, name->text);
}

/* A template is not loaded until the script copies it. */
static bool print_templates(lb_page *page, const lb_report_row *rows, size_t count, bool plotted,
                            lb_error *error) {
    for (size_t kind = 0; kind < LB_COUNT(kinds); kind++) {
        for (size_t k = 0; k < (kinds[kind].with_kernel ? count : 1); k++) {
            lb_file_name name;
            if ((plotted && kinds[kind].is_plotted) || !find_chart(page, &rows[k], kind, &name))
                continue;
            fprintf(page->out, "<template data-%s=\"%zu\">",
                    kinds[kind].with_kernel ? "row" : "case", rows[k].index);
            if (!print_chart(page, name.text, kinds[kind].title, error))
                return false;
            fputs("</template>\n", page->out);
        }
    }
    return true;
}

/* The room for charts goes to the featured case, then to those that fail the run, then to the rest.
 */
static bool print_charts(lb_page *page, const lb_report_row *featured, lb_error *error) {
    const lb_report *report = page->report;
    for (int turn = 0; turn < 3; turn++) {
        const lb_report_row *rows = report->rows, *end = rows + report->summary.rows;
        for (size_t count; rows < end; rows += count) {
            bool fails = false;
            count = lb_rows_of_case(report, rows);
            for (size_t k = 0; k < count; k++)
                fails |= lb_row_fails_run(report, &page->outcome, &rows[k]);
            if (turn == (rows == featured ? 0
                         : fails          ? 1
                                          : 2) &&
                !print_templates(page, rows, count, lb_page_print_plot(page, rows, count), error))
                return false;
        }
    }
    return true;
}

static void print_cells(FILE *out, const lb_table *table, size_t row, const char *const *columns) {
    for (const char *const *column = columns; *column; column++) {
        fprintf(out, "%s\"%s\":", column == columns ? "" : ",", *column);
        lb_print_json(out, lb_table_cell(table, row, *column));
    }
}

static void print_part(const lb_page *page, const lb_report_row *row, lb_part part,
                       const char *name, const char *const *columns) {
    fprintf(page->out, ",\"%s\":[", name);
    for (size_t i = row->part[part].first; i < row->part[part].end; i++) {
        fputs(i == row->part[part].first ? "{" : ",{", page->out);
        print_cells(page->out, &page->report->part[part], i, columns);
        fputc('}', page->out);
    }
    fputc(']', page->out);
}

/* rows.js gives these objects their types. */
static void print_row(const lb_page *page, const lb_report_row *row) {
    static const char *const summary[] = {
        "suite",  "case",    "op",       "type",     "params",     "kernel",
        "inputs", "special", "allowed",  "max_ulp",  "misrounded", "mean_ulp",
        "budget", "note",    "coverage", "contract", "forgiven",   NULL};
    static const char *const ranges[] = {"lo_value", "hi_value", "failed", "inputs", "words", NULL};
    static const char *const regions[] = {"region", "where",  "bound",   "verdict",
                                          "inputs", "failed", "max_ulp", NULL};
    static const char *const change[] = {"change", "what", "where", NULL};
    static const char *const worst[] = {"kind",        "input",     "got",        "want",
                                        "input_value", "got_value", "want_value", "ulp",
                                        "replay",      "fails",     "call",       NULL};
    const lb_report *report = page->report;
    FILE *out = page->out;
    fputc('{', out);
    print_cells(out, &report->summary, row->index, summary);
    fprintf(out, ",\"verdict\":\"%s\",\"fails\":%s", lb_verdict_names[row->verdict],
            lb_row_fails_run(report, &page->outcome, row) ? "true" : "false");
    if (lb_change_of(report, row) != LB_UNCHANGED) {
        fputc(',', out);
        print_cells(out, &report->part[LB_CHANGES], row->part[LB_CHANGES].first, change);
    }
    if (lb_row_fails_run(report, &page->outcome, row)) {
        fputs(",\"replay\":", out);
        lb_print_json(out, lb_replay_of(report, row).text);
    }
    fputs(",\"kernel_ns\":", out);
    lb_print_json(out, lb_part_cell(report, row, LB_TIMING, "kernel_ns"));
    print_part(page, row, LB_WORST, "worst", worst);
    print_part(page, row, LB_RANGES, "ranges", ranges);
    print_part(page, row, LB_REGIONS, "regions", regions);
    fputc('}', out);
}

bool lb_page_print_data(lb_page *page, const lb_report_row *featured, lb_error *error) {
    lb_command_text rerun = {""}; /* cases.js puts a case's name for the CASE */
    FILE *line = fmemopen(rerun.text, sizeof rerun.text - 1, "w");
    if (!line)
        return lb_out_of_memory(error);
    lb_print_rerun(line, page->report, "CASE", false);
    fclose(line);
    lb_print_markup(page->out, "<script type=\"application/json\" id=\"data\" data-rerun=\"%s\">[",
                    rerun.text);
    for (size_t i = 0; i < page->report->summary.rows; i++) {
        fputs(i ? ",\n" : "\n", page->out);
        print_row(page, &page->report->rows[i]);
    }
    fputs("\n]</script>\n", page->out);
    return print_charts(page, featured, error);
}
