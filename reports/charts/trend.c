#include "reports/charts/trend.h"

#include <math.h>

enum { MONTH_AT = 5, DAY_END = 10, TIME_AT = 11, TIME_END = 19 }; /* in 2026-03-01T01:30:00Z */

/* Reports of one day are told apart by their times. */
static void start_panels(FILE *out, const lb_table *nights, bool narrow) {
    const char *first = lb_table_cell(nights, 0, "date");
    const char *last = lb_table_cell(nights, nights->rows - 1, "date");
    bool one_day = strncmp(first, last, DAY_END) == 0;
    size_t stride = (nights->rows - 1) / (narrow ? 3 : 8) + 1;
    fprintf(out,
            "\nset xrange [0.5:%zu.5]\nset xtics ()\nset grid ytics linestyle 100\nset lmargin 15\n"
            "%s reverse Left samplen 1\nset style fill solid noborder\n",
            nights->rows,
            narrow ? "set rmargin 4\nset key above"
                   : "set rmargin 13\nset key at graph 1.01, graph 1 left top");
    for (size_t i = (nights->rows - 1) % stride; i < nights->rows; i += stride) {
        const char *date = lb_table_cell(nights, i, "date");
        fputs("set xtics add (", out);
        lb_script_text(out, one_day ? "%.8s" : "%.5s",
                       strlen(date) < TIME_END ? "" : date + (one_day ? TIME_AT : MONTH_AT));
        fprintf(out, " %zu)\n", i + 1);
    }
}

/* A figure that varies fills the panel, so that a small change shows. Counts get whole tics. */
static void set_scale(FILE *out, const char *label, double least, double most, bool whole) {
    bool varies = most - least > most * 1e-9;
    double margin = varies ? (most - least) * 0.12 : fmax(most * 0.12, whole ? 1 : 0.1);
    double bottom = varies ? fmax(least - margin, 0) : 0;
    fprintf(
        out, "set ylabel \"%s\"\nset yrange [%.15e:%.15e]\nset ytics %s\nset format y '%%.10g'\n",
        label, bottom, most + margin, whole && most - bottom < 5 && most < 1e9 ? "1" : "autofreq");
}

bool lb_chart_nights(lb_charts *charts, bool narrow, lb_error *error) {
    const lb_table *nights = &charts->report->nights;
    lb_script script;
    if (!nights->rows)
        return true;
    if (!lb_script_open(&script, charts, narrow ? lb_narrow_name("trend").text : "trend",
                        narrow ? LB_NARROW : 900, 520, error))
        return false;
    FILE *out = script.out;
    double most_rows = 0, most_changes = 0;
    fputs("$nights << END\n", out);
    for (size_t i = 0; i < nights->rows; i++) {
        double at_fault = 0;
        for (int verdict = LB_SKIP + 1; verdict < LB_VERDICT_COUNT; verdict++)
            at_fault += lb_chart_number(nights, i, lb_verdict_names[verdict]);
        double known = at_fault + lb_chart_number(nights, i, "known");
        double skipped = known + lb_chart_number(nights, i, "skip");
        double worse = lb_chart_number(nights, i, "worse");
        double better = lb_chart_number(nights, i, "better");
        fprintf(out, "%zu %g %g %g %g %g\n", i + 1, at_fault, known, skipped, worse, better);
        most_rows = fmax(most_rows, skipped);
        most_changes = fmax(most_changes, fmax(worse, better));
    }
    fputs("END\nset multiplot layout 2,1 title 'Trend over nights (UTC)'", out);
    start_panels(out, nights, narrow);
    set_scale(out, "rows changed\\nsince the night before", 0, most_changes, true);
    fputs("plot $nights using ($1-0.18):5:(0.34) with boxes linecolor '#e0604f' title 'worse', \\\n"
          "    $nights using ($1+0.18):6:(0.34) with boxes linecolor '#7fc69b' title 'better'\n",
          out);
    set_scale(out, "rows not passing", 0, most_rows, true);
    fputs("plot $nights using 1:4:(0.7) with boxes linecolor '#cccccc' title 'skip', \\\n"
          "    $nights using 1:3:(0.7) with boxes linecolor '#f2c14e' title 'known', \\\n"
          "    $nights using 1:2:(0.7) with boxes linecolor '#e0604f' title 'at fault'\n"
          "unset multiplot\n",
          out);
    return lb_script_close(&script, error);
}

/* The line breaks where the inputs changed, or a night has no figures. */
static void plot_figure(FILE *out, const lb_table *trend, lb_lines rows, const char *column) {
    double least = INFINITY, most = 0;
    fputs("$points << END\n", out);
    for (size_t i = rows.first; i < rows.end; i++) {
        bool judged = *lb_table_cell(trend, i, "max_ulp");
        if (!judged || (i > rows.first && strcmp(lb_table_cell(trend, i, "inputs_id"),
                                                 lb_table_cell(trend, i - 1, "inputs_id")) != 0))
            fputc('\n', out);
        if (!judged)
            continue;
        double figure = lb_chart_number(trend, i, column);
        fprintf(out, "%g %.15g\n", lb_chart_number(trend, i, "night"), figure);
        least = fmin(least, figure);
        most = fmax(most, figure);
    }
    fputs("\n-1 0\nEND\n", out); /* gnuplot refuses empty data */
    set_scale(out, column, least, most, strcmp(column, "misrounded") == 0);
    fprintf(out, "plot $points with linespoints pointtype 7 pointsize 0.5 linecolor '%s' notitle\n",
            lb_chart_colour(0));
}

bool lb_chart_trend(lb_charts *charts, const lb_report_row *row, lb_error *error) {
    const lb_report *report = charts->report;
    lb_script script;
    if (!lb_has_part(row, LB_TREND) || !report->nights.rows)
        return true;
    if (!lb_script_open(&script, charts,
                        lb_chart_name(&report->summary, row->index, true, "trend").text, LB_NARROW,
                        460, error))
        return false;
    fputs("set multiplot layout 2,1 title ", script.out);
    lb_script_title(script.out, charts, row->index, true,
                    "over nights (UTC); the line breaks at other inputs, or no figures");
    start_panels(script.out, &report->nights, true);
    plot_figure(script.out, &report->part[LB_TREND], row->part[LB_TREND], "max_ulp");
    plot_figure(script.out, &report->part[LB_TREND], row->part[LB_TREND], "misrounded");
    fputs("unset multiplot\n", script.out);
    return lb_script_close(&script, error);
}
