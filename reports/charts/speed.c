#include "reports/charts/speed.h"

#include <math.h>

#include "reports/findings/accuracy.h"

enum { LEAST_INPUTS = 1000 }; /* with fewer, the clock and the call outweigh the kernel */

static double time_of(const lb_report *report, const lb_report_row *row) {
    return lb_row_has_error(report, row)
               ? strtod(lb_part_cell(report, row, LB_TIMING, "kernel_ns"), NULL)
               : 0;
}

bool lb_chart_speed(lb_charts *charts, const lb_report_row *rows, size_t count, lb_error *error) {
    const lb_report *report = charts->report;
    size_t timed = 0;
    double slowest = 0, top = 0.5;
    bool deserves = lb_row_approximates(report, rows) &&
                    lb_report_figure(report, rows, "inputs") >= LEAST_INPUTS;
    for (const lb_report_row *row = rows; row < rows + count; row++) {
        timed += time_of(report, row) > 0;
        slowest = fmax(slowest, time_of(report, row));
        top = fmax(top, lb_chart_number(charts->summary, row->index, "max_ulp"));
        deserves |= lb_deserves_charts(report, row);
    }
    lb_script script;
    if (timed < 2 || !deserves)
        return true;
    if (!lb_script_open(&script, charts,
                        lb_chart_name(charts->summary, rows->index, false, "speed").text, LB_NARROW,
                        345 + 18 * (int)timed, error))
        return false;
    FILE *out = script.out;
    bool logarithmic = top > 8;
    char facts[300] = "";
    lb_append(facts, sizeof facts, "the worst error%s, against time: lower left is better",
              lb_over(report, lb_most_allowed(report, rows, count)).text);
    fputs("set title ", out);
    lb_script_title(out, charts, rows->index, false, facts);
    fprintf(out,
            "\nset xrange [0:%.9g]\nset yrange [%g:%.9g]\n%sset grid linestyle 100\nset key "
            "below vertical maxcols 1 reverse Left samplen 1 height 1\nset xtics %.0e\n"
            "set xlabel 'time for an element (ns)'\nset ylabel 'worst error (ULP)'\n",
            slowest * 1.1, logarithmic ? 0.1 : 0, top * (logarithmic ? 3 : 1.15),
            logarithmic ? "set logscale y\nset format y '%g'\nunset mytics\n" : "", slowest / 3);
    const char *start = "plot ";
    for (const lb_report_row *row = rows; row < rows + count; row++) {
        if (time_of(report, row) <= 0)
            continue;
        fprintf(
            out,
            "%s'+' using (%.9e):(%.9e) every ::0::0 with points pointtype %zu pointsize 1.2 "
            "linecolor '%s' title ",
            start, time_of(report, row),
            fmax(lb_chart_number(charts->summary, row->index, "max_ulp"), logarithmic ? 0.1 : 0),
            5 + 2 * ((size_t)(row - rows) % 5), lb_chart_colour((size_t)(row - rows)));
        lb_script_text(out, "%.22s%s", row->kernel,
                       lb_report_figure(report, row, "special") > 0 ? " (without specials)" : "");
        start = ", \\\n    ";
    }
    fputc('\n', out);
    return lb_script_close(&script, error);
}
