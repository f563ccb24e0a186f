#include "reports/charts/charts.h"

#include "reports/charts/error.h"
#include "reports/charts/gnuplot.h"
#include "reports/charts/heat.h"
#include "reports/charts/histogram.h"
#include "reports/charts/map.h"
#include "reports/charts/overview.h"
#include "reports/charts/speed.h"
#include "reports/charts/trend.h"

static bool chart_case(lb_charts *charts, const lb_report_row *rows, size_t count,
                       lb_error *error) {
    lb_report_row profiled[LB_MAX_ROWS];
    size_t profiled_count = 0;
    bool any = false;
    for (const lb_report_row *row = rows; row < rows + count; row++) {
        bool own = lb_deserves_charts(charts->report, row);
        if (lb_has_part(row, LB_PROFILE))
            profiled[profiled_count++] = *row;
        any |= own;
        if ((own && lb_has_part(row, LB_PROFILE) && !lb_chart_errors(charts, row, 1, error)) ||
            (own && lb_has_part(row, LB_HISTOGRAM) && !lb_chart_histogram(charts, row, error)) ||
            (own && lb_has_part(row, LB_HEAT) && !lb_chart_heat(charts, row, error)) ||
            (lb_has_part(row, LB_MAP_LINES) && !lb_chart_map(charts, row, error)) ||
            !lb_chart_trend(charts, row, error))
            return false;
    }
    return (!any || profiled_count < 2 ||
            lb_chart_errors(charts, profiled, profiled_count, error)) &&
           lb_chart_speed(charts, rows, count, error);
}

static bool write_scripts(lb_charts *charts, lb_error *error) {
    const lb_report_row *rows = charts->report->rows, *end = rows + charts->summary->rows;
    for (size_t count; rows < end; rows += count) {
        count = lb_rows_of_case(charts->report, rows);
        if (!chart_case(charts, rows, count, error))
            return false;
    }
    for (int narrow = 0; narrow < 2; narrow++)
        if (!lb_chart_overviews(charts, narrow, error) || !lb_chart_nights(charts, narrow, error))
            return false;
    return true;
}

bool lb_draw_charts(const lb_report *report, lb_error *warning, lb_error *error) {
    lb_charts charts = {
        .report = report, .summary = &report->summary, .profile = &report->part[LB_PROFILE]};
    bool ok = lb_path_join(&charts.folder, report->folder, "charts", error) &&
              lb_make_folder(charts.folder.text, error) && write_scripts(&charts, error) &&
              lb_run_gnuplot(&charts, warning, error);
    lb_arena_free(&charts.arena);
    return ok;
}
