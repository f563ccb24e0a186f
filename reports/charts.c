/* Decides which charts a report gets. */
#include "reports/charts.h"

#include <string.h>
#include <unistd.h>

#include "engine/plan.h"
#include "reports/script.h"

static bool same_cell(const lb_table *a, size_t a_row, const lb_table *b, size_t b_row,
                      const char *column) {
    return strcmp(lb_table_cell(a, a_row, column), lb_table_cell(b, b_row, column)) == 0;
}

static bool same_case(const lb_table *a, size_t a_row, const lb_table *b, size_t b_row) {
    return same_cell(a, a_row, b, b_row, "case") && same_cell(a, a_row, b, b_row, "suite");
}

/* Every table follows the summary's order, so a row's part starts where the last one's ended. */
static lb_rows next_part(const lb_charts *charts, size_t row, const lb_table *table, lb_rows last) {
    lb_rows part = {last.end, last.end};
    while (part.end < table->rows && same_case(&charts->summary, row, table, part.end) &&
           same_cell(&charts->summary, row, table, part.end, "kernel"))
        part.end++;
    return part;
}

static bool deserves_charts(const lb_charts *charts, const lb_chart_row *row) {
    return *lb_table_cell(&charts->summary, row->summary, "budget") ||
           lb_chart_number(&charts->summary, row->summary, "misrounded") > 0;
}

static bool chart_case(lb_charts *charts, const lb_chart_row *rows, size_t count, lb_error *error) {
    lb_chart_row profiled[LB_MAX_KERNELS];
    size_t profiled_count = 0;
    bool any = false;
    for (size_t k = 0; k < count; k++) {
        bool own = deserves_charts(charts, &rows[k]);
        bool has_profile = rows[k].profile.end > rows[k].profile.first;
        if (has_profile)
            profiled[profiled_count++] = rows[k];
        any |= own;
        if (own && ((has_profile && !lb_chart_errors(charts, &rows[k], 1, error)) ||
                    (rows[k].histogram.end > rows[k].histogram.first &&
                     !lb_chart_histogram(charts, &rows[k], error))))
            return false;
    }
    return !any || profiled_count < 2 || lb_chart_errors(charts, profiled, profiled_count, error);
}

static bool write_scripts(lb_charts *charts, lb_error *error) {
    const lb_table *summary = &charts->summary;
    lb_chart_row rows[LB_MAX_KERNELS], last = {0};
    for (size_t row = 0, count = 0; row < summary->rows; row++) {
        last = (lb_chart_row){row, next_part(charts, row, &charts->histogram, last.histogram),
                              next_part(charts, row, &charts->profile, last.profile)};
        rows[count++] = last;
        if (count < LB_MAX_KERNELS && row + 1 < summary->rows &&
            same_case(summary, row, summary, row + 1))
            continue;
        if (!chart_case(charts, rows, count, error))
            return false;
        count = 0;
    }
    return lb_chart_overviews(charts, error);
}

bool lb_draw_charts(const char *folder, lb_error *warning, lb_error *error) {
    lb_charts charts = {0};
    lb_path layouts;
    warning->message[0] = '\0';
    bool ok = lb_path_join(&charts.folder, folder, "charts", error) &&
              lb_path_join(&layouts, folder, "layouts.csv", error) &&
              lb_table_read(&charts.summary, folder, "summary.csv", "case", error) &&
              lb_table_read(&charts.histogram, folder, "histogram.csv", "case", error) &&
              lb_table_read(&charts.profile, folder, "profile.csv", "case", error) &&
              (access(layouts.text, F_OK) != 0 ||
               lb_table_read(&charts.layouts, folder, "layouts.csv", "pattern", error)) &&
              lb_make_folder(charts.folder.text, error) && write_scripts(&charts, error) &&
              lb_run_gnuplot(&charts, warning, error);
    lb_table *tables[] = {&charts.summary, &charts.histogram, &charts.profile, &charts.layouts};
    for (size_t i = 0; i < LB_COUNT(tables); i++)
        lb_table_free(tables[i]);
    lb_arena_free(&charts.arena);
    return ok;
}
