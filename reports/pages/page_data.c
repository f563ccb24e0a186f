#include "reports/pages/page_data.h"

#include "reports/charts/script.h"
#include "reports/pages/commands.h"

enum { MOST_EMBEDDED = 8 << 20 };

/* The side-by-side chart belongs to the case, and so to each of its rows. */
static const struct {
    const char *kind;
    bool with_kernel;
} kinds[] = {{"error", true}, {"histogram", true}, {"trend", true}, {"kernels", false}};

static lb_path chart_path(const lb_page *page, const char *name) {
    lb_path path = {""};
    lb_append(path.text, sizeof path.text, "%s/charts/%s.svg", page->report->folder, name);
    return path;
}

bool lb_page_has_chart(const lb_page *page, const char *name) {
    return lb_file_exists(chart_path(page, name).text, "");
}

bool lb_page_print_chart(lb_page *page, const char *name, const char *title, lb_error *error) {
    lb_print_markup(page->out, "<img alt=\"%s\" src=\"", title);
    if (page->embedded > MOST_EMBEDDED) {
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

static bool find_chart(const lb_page *page, const lb_report_row *row, size_t kind,
                       lb_file_name *name) {
    *name = lb_chart_name(&page->report->summary, row->index, kinds[kind].with_kernel,
                          kinds[kind].kind);
    return lb_page_has_chart(page, name->text);
}

static bool starts_case(const lb_report *report, const lb_report_row *row) {
    return row == report->rows || !lb_same_case(row - 1, row);
}

/* A template is not loaded until the script copies it. The rows that fail the run come first. */
static bool print_templates(lb_page *page, bool failing, lb_error *error) {
    const lb_report *report = page->report;
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        for (size_t kind = 0; kind < LB_COUNT(kinds); kind++) {
            lb_file_name name;
            if (lb_row_fails_run(report, &page->outcome, row) != failing ||
                (!kinds[kind].with_kernel && !starts_case(report, row)) ||
                !find_chart(page, row, kind, &name))
                continue;
            fprintf(page->out, "<template id=\"chart-%s\">", name.text);
            if (!lb_page_print_chart(page, name.text, kinds[kind].kind, error))
                return false;
            fputs("</template>\n", page->out);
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

/* page.js gives these objects their types. */
static void print_row(const lb_page *page, const lb_report_row *row) {
    static const char *const summary[] = {"suite",      "case",     "op",      "type",    "params",
                                          "kernel",     "inputs",   "special", "allowed", "max_ulp",
                                          "misrounded", "mean_ulp", "budget",  "note",    NULL};
    static const char *const change[] = {"change", "what", "where", NULL};
    static const char *const worst[] = {"kind",        "input",     "got",        "want",
                                        "input_value", "got_value", "want_value", "ulp",
                                        "replay",      "fails",     NULL};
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
    fputs(",\"worst\":[", out);
    for (size_t i = row->part[LB_WORST].first; i < row->part[LB_WORST].end; i++) {
        fputs(i == row->part[LB_WORST].first ? "{" : ",{", out);
        print_cells(out, &report->part[LB_WORST], i, worst);
        fputc('}', out);
    }
    fputs("],\"charts\":[", out);
    const char *gap = "";
    for (size_t kind = 0; kind < LB_COUNT(kinds); kind++) {
        lb_file_name name;
        if (find_chart(page, row, kind, &name)) {
            fprintf(out, "%s\"%s\"", gap, name.text);
            gap = ",";
        }
    }
    fputs("]}", out);
}

bool lb_page_print_data(lb_page *page, lb_error *error) {
    lb_command_text rerun = {""}; /* page.js puts a case's name for the CASE */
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
    return print_templates(page, true, error) && print_templates(page, false, error);
}
