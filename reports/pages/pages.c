#include "reports/pages/pages.h"

#include "reports/charts/charts.h"
#include "reports/pages/junit.h"
#include "reports/pages/page.h"

static bool write_page(const lb_report *report, bool junit, bool with_charts, lb_error *error) {
    lb_path path;
    lb_error later;
    FILE *out;
    if (!lb_path_join(&path, report->folder, junit ? "junit.xml" : "index.html", error) ||
        !(out = lb_file_create(path.text, error)))
        return false;
    if (junit)
        lb_print_junit(out, report);
    bool ok = junit || lb_print_page(out, report, with_charts, error);
    return lb_file_close(out, path.text, ok ? error : &later) && ok;
}

bool lb_draw_report(const lb_report *report, bool with_charts, lb_error *error) {
    lb_error warning = {""};
    /* A survey's thousands of pictures would take minutes. Its page still draws the errors. */
    bool ok = !with_charts || *lb_report_fact(report, "survey") ||
              lb_draw_charts(report, &warning, error);
    if (ok && *warning.message)
        fprintf(stderr, "warning: %s\n", warning.message);
    return ok && write_page(report, false, with_charts, error) &&
           write_page(report, true, with_charts, error);
}

bool lb_write_no_verdict(const char *folder, lb_error *error) {
    lb_path path;
    FILE *out;
    if (!lb_file_remove(folder, "junit.xml", error) ||
        !lb_path_join(&path, folder, "junit.xml", error) ||
        !(out = lb_file_create(path.text, error)))
        return false;
    lb_print_no_verdict(out);
    return lb_file_close(out, path.text, error);
}
