#include "reports/pages.h"

#include "reports/charts.h"

const char *lb_replay_of(const lb_report *report, const lb_report_row *row) {
    const char *replay = lb_part_cell(report, row, LB_CHANGES, "replay");
    lb_rows worst = row->part[LB_WORST];
    for (size_t i = worst.first; i < worst.end && !*replay; i++) /* they fail any budget */
        if (strcmp(lb_table_cell(&report->part[LB_WORST], i, "kind"), "special") == 0)
            replay = lb_table_cell(&report->part[LB_WORST], i, "replay");
    return *replay ? replay : lb_part_cell(report, row, LB_WORST, "replay");
}

static bool write_page(const lb_report *report, bool junit, lb_error *error) {
    lb_path path;
    lb_error later;
    FILE *out;
    if (!lb_path_join(&path, report->folder, junit ? "junit.xml" : "index.html", error) ||
        !(out = lb_file_create(path.text, error)))
        return false;
    if (junit)
        lb_print_junit(out, report);
    bool ok = junit || lb_print_page(out, report, error);
    return lb_file_close(out, path.text, ok ? error : &later) && ok;
}

bool lb_draw_report(const lb_report *report, bool with_charts, lb_error *error) {
    lb_error warning = {""};
    bool ok = !with_charts || lb_draw_charts(report, &warning, error);
    if (ok && *warning.message)
        fprintf(stderr, "warning: %s\n", warning.message);
    return ok && write_page(report, false, error) && write_page(report, true, error);
}
