#include "reports/pages/plot_data.h"

#include <math.h>

#include "reports/charts/frame.h"
#include "reports/charts/script.h"
#include "reports/findings/accuracy.h"
#include "reports/pages/heat_map.h"

enum { LEAST_POINTS = 16 }; /* of a row that has neither a budget nor a fault */

static bool has_plot(const lb_page *page, const lb_report_row *row) {
    size_t points = row->part[LB_PROFILE].end - row->part[LB_PROFILE].first;
    return page->with_charts && points &&
           (lb_deserves_charts(page->report, row) ||
            (points >= LEAST_POINTS && lb_row_approximates(page->report, row)));
}

/* Within a band, a large error in ULP is no news. */
static int need_of(const lb_page *page, const lb_report_row *row) {
    return 8 * lb_row_is_trouble(page->report, &page->outcome, row) +
           4 * lb_row_approximates(page->report, row) + 2 * (row->verdict != LB_KNOWN) +
           !lb_row_is_over_tensors(page->report, row);
}

/* Of equal errors, the one with more inputs has the fuller chart. */
static bool outranks(const lb_page *page, const lb_report_row *a, const lb_report_row *b) {
    int order = need_of(page, a) - need_of(page, b);
    order = order ? order
                  : lb_rise(lb_report_cell(page->report, b, "max_ulp"),
                            lb_report_cell(page->report, a, "max_ulp"));
    return order ? order > 0
                 : lb_report_figure(page->report, a, "inputs") >
                       lb_report_figure(page->report, b, "inputs");
}

const lb_report_row *lb_featured_case(const lb_page *page) {
    const lb_report_row *rows = page->report->rows, *best = NULL;
    for (const lb_report_row *row = rows; row < rows + page->report->summary.rows; row++)
        if ((has_plot(page, row) || lb_has_heat_map(page, row) ||
             (page->with_charts && lb_has_part(row, LB_MAP_LINES))) &&
            (!best || outranks(page, row, best)))
            best = row;
    while (best && best > rows && lb_same_case(best - 1, best))
        best--;
    return best;
}

static int print_list(FILE *out, const char *name, const double *list, size_t count, int digits) {
    int bytes = fprintf(out, "\"%s\":[", name);
    for (size_t i = 0; i < count; i++)
        bytes += fprintf(out, "%s%.*g", i ? "," : "", digits, list[i]);
    return bytes + fprintf(out, "],");
}

/* A point is its input, and then these columns. An empty cell is null. */
static int print_points(FILE *out, const lb_table *table, lb_lines lines,
                        const char *const *columns) {
    int bytes = fprintf(out, "[");
    for (size_t i = lines.first; i < lines.end; i++) {
        bytes += fprintf(out, "%s[\"%.17g\"", i > lines.first ? "," : "",
                         lb_cell_number(table, i, "worst_value"));
        for (const char *const *column = columns; *column; column++)
            bytes += fprintf(out, *lb_table_cell(table, i, *column) ? ",%.9g" : ",null",
                             fmax(lb_chart_number(table, i, *column), 0));
        fputc(']', out);
    }
    return bytes + fprintf(out, "]");
}

bool lb_page_print_plot(lb_page *page, const lb_report_row *rows, size_t count) {
    const lb_report *report = page->report;
    FILE *out = page->out;
    bool any = false;
    for (size_t k = 0; k < count; k++)
        any |= has_plot(page, &rows[k]);
    if (!any || page->embedded > LB_MOST_EMBEDDED)
        return false;
    lb_frame frame;
    lb_frame_of(report, rows, count, &frame);
    fprintf(out, "<script type=\"application/json\" id=\"plot-%zu\">{", rows->index);
    int bytes = print_list(out, "x", frame.x, frame.knots, 17) +
                print_list(out, "at", frame.at, frame.knots, 9);
    fprintf(out, "\"title\":\"%s\",\"bottom\":%g,\"top\":%g,\"kernels\":[", frame.title,
            frame.bottom, frame.top);
    for (const lb_report_row *row = rows; row < rows + count; row++) {
        fprintf(out, "%s{\"budget\":%g,\"points\":", row > rows ? "," : "",
                lb_chart_budget(report, row));
        bytes += print_points(out, &report->part[LB_PROFILE], row->part[LB_PROFILE],
                              (const char *[]){"max_ulp", "bound", "region", NULL});
        fputs(",\"before\":", out);
        bytes += print_points(out, &report->part[LB_BASELINE], row->part[LB_BASELINE],
                              (const char *[]){"max_ulp", NULL});
        fputc('}', out);
    }
    fputs("]}</script>\n", out);
    page->embedded += (size_t)abs(bytes);
    return true;
}
