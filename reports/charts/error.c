#include "reports/charts/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/plural.h"
#include "reports/charts/frame.h"

static double input_of(const lb_charts *charts, size_t row) {
    return lb_cell_number(charts->profile, row, "worst_value");
}

static double place_row(const lb_charts *charts, const lb_frame *f, size_t row) {
    return lb_frame_place(f, input_of(charts, row));
}

/* The tics stand at about even steps from zero. */
static void set_input_axis(FILE *out, const lb_frame *f) {
    enum { TICS = 9 };
    fprintf(out, "set xrange [0:1]\nset xlabel '%s'\nset xtics ()\n", f->title);
    for (int i = -TICS; i <= TICS; i++) {
        double at = lb_frame_place(f, 0) + (double)i / TICS;
        double x = lb_frame_tic(f, at - 0.2 / TICS, at + 0.2 / TICS);
        bool near_one = x > 0.9995 && x < 1;
        if (!isnan(x) && (i == 0 || (at > f->at[0] && at < f->at[f->knots - 1])))
            fprintf(out,
                    near_one ? "set xtics add ('1-%.2g' %.9g)\n" : "set xtics add ('%g' %.9g)\n",
                    near_one ? 1 - x : x, lb_frame_place(f, x));
    }
}

/* A bound's line breaks where the region changes. */
static void print_data(FILE *out, const lb_charts *charts, const lb_frame *f,
                       const lb_report_row *row, size_t k) {
    const lb_table *profile = charts->profile;
    fprintf(out, "$kernel%zu << END\n", k);
    for (size_t i = row->part[LB_PROFILE].first; i < row->part[LB_PROFILE].end; i++) {
        if (i > row->part[LB_PROFILE].first &&
            lb_chart_region(profile, i) != lb_chart_region(profile, i - 1))
            fputc('\n', out);
        fprintf(out, "%.9g %.9g %.9g %.9g %zu\n", place_row(charts, f, i),
                fmax(lb_chart_number(profile, i, "max_ulp"), f->bottom),
                fmax(lb_chart_number(profile, i, "mean_ulp"), f->bottom),
                *lb_table_cell(profile, i, "bound")
                    ? fmax(f->bottom, fmin(lb_chart_number(profile, i, "bound"), 1e3 * f->top))
                    : NAN,
                lb_chart_region(profile, i));
    }
    fputs("END\n", out);
}

#define FAILING_COLOUR "#f9dcd9"

static void mark_ranges(FILE *out, const lb_report *report, const lb_frame *f,
                        const lb_report_row *row) {
    const lb_table *ranges = &report->part[LB_RANGES];
    for (size_t i = row->part[LB_RANGES].first; i < row->part[LB_RANGES].end; i++)
        if (!isnan(lb_cell_number(ranges, i, "lo_value")))
            fprintf(out,
                    "set object rectangle from %.9g, graph 0 to %.9g, graph 1 behind fillcolor "
                    "'" FAILING_COLOUR "' "
                    "fillstyle solid noborder\n",
                    lb_frame_place(f, lb_cell_number(ranges, i, "lo_value")) - 0.002,
                    lb_frame_place(f, lb_cell_number(ranges, i, "hi_value")) + 0.002);
}

static void plot_bounds(FILE *out, const lb_report *report, const lb_frame *f,
                        const lb_report_row *row, size_t k, bool alone) {
    const lb_table *regions = &report->part[LB_REGIONS];
    const char *colour = alone ? LB_BUDGET_COLOUR : lb_chart_colour(k);
    double budget = lb_chart_budget(report, row);
    for (size_t i = row->part[LB_REGIONS].first; alone && i < row->part[LB_REGIONS].end; i++) {
        size_t region = lb_chart_region(regions, i);
        const char *where = lb_table_cell(regions, i, "where"),
                   *bound = lb_table_cell(regions, i, "bound");
        fprintf(out,
                ", \\\n    $kernel0 using 1:($5 == %zu ? $4 : NaN) with linespoints pointtype 1 "
                "pointsize 0.3 dashtype 2 linewidth 1.5 linecolor '%s' title ",
                region, region > 1 ? lb_chart_colour(region - 1) : colour);
        lb_script_text(out, "region %zu, %.36s: %.44s", region, *where ? where : "the rest",
                       !*bound                          ? "must be right"
                       : strcmp(bound, "any=true") == 0 ? "any result"
                                                        : bound);
    }
    if (alone && lb_has_part(row, LB_REGIONS))
        return;
    if (lb_has_part(row, LB_REGIONS) || *lb_part_cell(report, row, LB_PROFILE, "bound"))
        fprintf(out, ", $kernel%zu using 1:4", k);
    else if (budget >= 0)
        fprintf(out, ", %.9e", fmax(budget, f->bottom));
    else
        return;
    fprintf(out, " with lines dashtype 2 linewidth 1.5 linecolor '%s' title ", colour);
    const char *text = lb_report_cell(report, row, "budget");
    lb_script_text(out, alone ? "budget %.50s%s" : "%.0s%.0s", text,
                   budget >= 0 && !strchr(text, ' ') ? " ULP" : "");
}

static void mark_worst(FILE *out, const lb_charts *charts, const lb_frame *f,
                       const lb_report_row *row, bool with_label) {
    const char *bits = lb_table_cell(charts->summary, row->index, "worst_input");
    const char *key = *bits ? "worst_input" : "max_ulp"; /* a result with a band shows no input */
    size_t worst = row->part[LB_PROFILE].first;
    for (size_t i = worst; i < row->part[LB_PROFILE].end; i++)
        if (strcmp(lb_table_cell(charts->profile, i, key),
                   lb_table_cell(charts->summary, row->index, key)) == 0)
            worst = i;
    double x = place_row(charts, f, worst);
    double y = fmax(lb_chart_number(charts->profile, worst, "max_ulp"), f->bottom);
    bool on_left = x < 0.5;
    if (lb_chart_number(charts->profile, worst, "max_ulp") == 0)
        return;
    fputs("set label ", out);
    lb_script_text(out,
                   !with_label ? "%.0s"
                   : *bits     ? "%s ULP at %.9g (%.21s)"
                               : "%s ULP at %.9g%.0s",
                   lb_table_cell(charts->profile, worst, "max_ulp"), input_of(charts, worst),
                   lb_table_cell(charts->profile, worst, "worst_input"));
    fprintf(out, " at %.9g,%.9g %s point pointtype 6 pointsize 1.3 offset %d,0.8 front\n", x, y,
            on_left ? "left" : "right", on_left ? 1 : -1);
}

static void plot(FILE *out, const lb_charts *charts, const lb_frame *f, const lb_report_row *rows,
                 size_t count) {
    bool fails = false;
    fputs("plot ", out);
    for (size_t k = 0; k < count; k++) {
        size_t row = rows[k].index;
        fprintf(
            out,
            "%s$kernel%zu using 1:2 with points pointtype 7 pointsize 0.45 linecolor '%s' title ",
            k ? ", \\\n    " : "", k, lb_chart_colour(k));
        if (count == 1)
            fputs("'worst nearby', $kernel0 using 1:3 with points pointtype 7 pointsize 0.25 "
                  "linecolor '#9a9a9a' title 'mean'",
                  out);
        else
            lb_script_text(out, "%.30s: max %s", lb_table_cell(charts->summary, row, "kernel"),
                           lb_table_cell(charts->summary, row, "max_ulp"));
        plot_bounds(out, charts->report, f, &rows[k], k, count == 1);
        fails |= lb_has_part(&rows[k], LB_RANGES);
    }
    if (fails)
        fputs(", keyentry with boxes fillstyle solid noborder fillcolor '" FAILING_COLOUR
              "' title 'failing inputs'",
              out);
    fputc('\n', out);
}

bool lb_chart_errors(lb_charts *charts, const lb_report_row *rows, size_t count, lb_error *error) {
    const lb_table *summary = charts->summary;
    size_t row = rows->index, worst = 0;
    bool alone = count == 1;
    lb_script script;
    if (!lb_script_open(
            &script, charts,
            lb_chart_name(charts->summary, row, alone, alone ? "error" : "kernels").text, 900, 500,
            error))
        return false;
    FILE *out = script.out;
    lb_frame f;
    lb_frame_of(charts->report, rows, count, &f);
    char facts[300] = "";
    lb_phrase cover = lb_over(charts->report, lb_most_allowed(charts->report, rows, count));
    const char *over = cover.text;
    if (alone)
        lb_append(facts, sizeof facts, "%s: %s %s%s, %s misrounded, %s special%s%s",
                  lb_table_cell(summary, row, "verdict"), lb_table_cell(summary, row, "inputs"),
                  lb_row_is_over_tensors(charts->report, rows) ? "result" : "input",
                  lb_plural((uint64_t)lb_cell_number(summary, row, "inputs")),
                  lb_table_cell(summary, row, "misrounded"), lb_table_cell(summary, row, "special"),
                  *over ? ";" : "", over);
    else
        lb_append(facts, sizeof facts, "kernels side by side: the worst errors%s; budgets dashed",
                  over);
    fputs("set title ", out);
    lb_script_title(out, charts, row, alone, facts);
    fprintf(out, "\nset yrange [%.9g:%.9g]\nset ylabel 'error (ULP)%s'\n%s", f.bottom, f.top,
            f.logarithmic ? "; under 0.01 drawn at 0.01" : "",
            f.logarithmic ? "set logscale y\nset format y '%g'\nunset mytics\n" : "");
    fputs("set clip two\nset grid linestyle 100\nset key below reverse Left samplen 2 height "
          "0.5\nset samples "
          "2\nset rmargin 5\n",
          out);
    set_input_axis(out, &f);
    for (size_t k = 0; k < count; k++) {
        print_data(out, charts, &f, &rows[k], k);
        mark_ranges(out, charts->report, &f, &rows[k]);
        if (lb_chart_number(summary, rows[k].index, "max_ulp") >
            lb_chart_number(summary, rows[worst].index, "max_ulp"))
            worst = k;
    }
    for (size_t k = 0; k < count; k++)
        mark_worst(out, charts, &f, &rows[k], k == worst);
    plot(out, charts, &f, rows, count);
    return lb_script_close(&script, error);
}
