#include "reports/charts/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "engine/ops/axis.h"

#define LEAST_ERROR 0.01 /* on a logarithmic scale; smaller errors are drawn here */

typedef struct {
    lb_axis_kind kind;
    double least_power; /* of ten, among the magnitudes that are not zero */
    double left, right; /* as placed */
    double bottom, top; /* in ULP */
    bool logarithmic;
} frame;

/* Probabilities: the logit, squeezed so that the far tails leave space for the middle.
 * Magnitudes: the logarithm, mirrored for negative inputs, with zero between the two. */
static double place(const frame *f, double x) {
    if (f->kind == LB_UNIT_AXIS)
        return x;
    if (f->kind == LB_PROBABILITY_AXIS)
        return asinh((log(x) - log1p(-x)) / 2);
    return x == 0 ? 0 : copysign(log10(fabs(x)) - f->least_power, x);
}

static double input_of(const lb_charts *charts, size_t row) {
    return strtod(lb_table_cell(charts->profile, row, "worst_value"), NULL);
}

static frame frame_for(const lb_charts *charts, const lb_report_row *rows, size_t count) {
    const lb_table *profile = charts->profile;
    int kind =
        lb_name_index(lb_table_cell(profile, rows->part[LB_PROFILE].first, "axis"), lb_axis_names);
    frame f = {.kind = kind < 0 ? LB_MAGNITUDE_AXIS : (lb_axis_kind)kind, .top = 0.5};
    double low = INFINITY, high = -INFINITY, least = INFINITY, most = 0;
    for (size_t k = 0; k < count; k++) {
        f.top = fmax(f.top, lb_chart_budget(charts, rows[k].index));
        for (size_t row = rows[k].part[LB_PROFILE].first; row < rows[k].part[LB_PROFILE].end;
             row++) {
            double x = input_of(charts, row);
            f.top = fmax(f.top, lb_chart_number(profile, row, "max_ulp"));
            if (!isfinite(x))
                continue;
            low = fmin(low, x);
            high = fmax(high, x);
            least = x != 0 ? fmin(least, fabs(x)) : least;
            most = fmax(most, fabs(x));
        }
    }
    if (low > high)
        low = high = 0;
    if (f.kind == LB_UNIT_AXIS && most < 0.05) /* all in a few linear steps */
        f.kind = LB_MAGNITUDE_AXIS;
    f.least_power = most ? log10(least) - fmax(0.5, (log10(most) - log10(least)) / 12) : 0;
    double margin = fmax((place(&f, high) - place(&f, low)) * 0.03, low == high ? 0.2 : 1e-3);
    f.left = place(&f, low) - margin;
    f.right = place(&f, high) + margin;
    f.logarithmic = f.top > 8;
    f.bottom = f.logarithmic ? LEAST_ERROR : 0;
    f.top = f.logarithmic ? f.top * pow(f.top / f.bottom, 0.1) : f.top * 1.15;
    return f;
}

typedef struct {
    double at[64];
    size_t count;
} tics;

/* Earlier tics take precedence over later ones that would crowd them. */
static void add_tic(FILE *out, const frame *f, tics *set, double x) {
    double at = place(f, x);
    if (!(at >= f->left && at <= f->right) || set->count == LB_COUNT(set->at))
        return;
    for (size_t i = 0; i < set->count; i++)
        if (fabs(at - set->at[i]) < (f->right - f->left) / 15)
            return;
    set->at[set->count++] = at;
    bool near_one = f->kind == LB_PROBABILITY_AXIS && x > 0.9995;
    fprintf(out, near_one ? "set xtics add ('1-%.0e' %.9g)\n" : "set xtics add ('%g' %.9g)\n",
            near_one ? 1 - x : x, at);
}

static void set_input_axis(FILE *out, const frame *f) {
    static const double tails[] = {0.1,   0.01,  1e-4,   1e-7,   1e-15, 1e-40, 0.25, 1e-3,
                                   1e-10, 1e-25, 1e-300, 1e-100, 0.05,  0.075, 0.4};
    static const char *const labels[] = {[LB_MAGNITUDE_AXIS] =
                                             "input (logarithmic on each side of zero)",
                                         [LB_UNIT_AXIS] = "input",
                                         [LB_PROBABILITY_AXIS] = "input p (both tails stretched)"};
    fprintf(out, "set xrange [%.9g:%.9g]\nset xlabel '%s'\n", f->left, f->right, labels[f->kind]);
    if (f->kind == LB_UNIT_AXIS)
        return;
    tics set = {.count = 0};
    fputs("set xtics ()\n", out);
    add_tic(out, f, &set, f->kind == LB_PROBABILITY_AXIS ? 0.5 : 0);
    for (size_t i = 0; i < 2 * LB_COUNT(tails) && f->kind == LB_PROBABILITY_AXIS; i++)
        add_tic(out, f, &set, i % 2 ? 1 - tails[i / 2] : tails[i / 2]);
    for (int i = 0; i < 2 * 600 && f->kind == LB_MAGNITUDE_AXIS; i++) {
        int power = i / 2 % 2 ? -(i / 4) : i / 4;
        if (power > f->least_power)
            add_tic(out, f, &set, (i % 2 ? -1 : 1) * pow(10, power));
    }
}

/* Infinite inputs, and NaN, stand at the edges. */
static double place_row(const lb_charts *charts, const frame *f, size_t row) {
    return fmax(f->left, fmin(place(f, input_of(charts, row)), f->right));
}

static void print_data(FILE *out, const lb_charts *charts, const frame *f, const lb_report_row *row,
                       size_t k) {
    fprintf(out, "$kernel%zu << END\n", k);
    for (size_t i = row->part[LB_PROFILE].first; i < row->part[LB_PROFILE].end; i++)
        fprintf(out, "%.9g %.9g %.9g\n", place_row(charts, f, i),
                fmax(lb_chart_number(charts->profile, i, "max_ulp"), f->bottom),
                fmax(lb_chart_number(charts->profile, i, "mean_ulp"), f->bottom));
    fputs("END\n", out);
}

static void mark_worst(FILE *out, const lb_charts *charts, const frame *f, const lb_report_row *row,
                       bool with_label) {
    const char *bits = lb_table_cell(charts->summary, row->index, "worst_input");
    size_t worst = row->part[LB_PROFILE].first;
    for (size_t i = worst; i < row->part[LB_PROFILE].end; i++)
        if (strcmp(lb_table_cell(charts->profile, i, "worst_input"), bits) == 0)
            worst = i;
    double x = place_row(charts, f, worst);
    double y = fmax(lb_chart_number(charts->profile, worst, "max_ulp"), f->bottom);
    bool on_left = x < (f->left + f->right) / 2;
    if (lb_chart_number(charts->profile, worst, "max_ulp") == 0)
        return;
    fputs("set label ", out);
    lb_script_text(out, with_label ? "%s ULP at %.9g (%.21s)" : "%.0s",
                   lb_table_cell(charts->profile, worst, "max_ulp"), input_of(charts, worst),
                   lb_table_cell(charts->profile, worst, "worst_input"));
    fprintf(out, " at %.9g,%.9g %s point pointtype 6 pointsize 1.3 offset %d,0.8 front\n", x, y,
            on_left ? "left" : "right", on_left ? 1 : -1);
}

static void plot(FILE *out, const lb_charts *charts, const frame *f, const lb_report_row *rows,
                 size_t count) {
    fputs("plot ", out);
    for (size_t k = 0; k < count; k++) {
        size_t row = rows[k].index;
        double budget = lb_chart_budget(charts, row);
        fprintf(
            out,
            "%s$kernel%zu using 1:2 with points pointtype 7 pointsize 0.45 linecolor '%s' title ",
            k ? ", \\\n    " : "", k, lb_chart_colour(k));
        if (count == 1)
            fputs("'worst in region', $kernel0 using 1:3 with points pointtype 7 pointsize 0.25 "
                  "linecolor '#9a9a9a' title 'mean'",
                  out);
        else
            lb_script_text(out, "%.30s: max %s", lb_table_cell(charts->summary, row, "kernel"),
                           lb_table_cell(charts->summary, row, "max_ulp"));
        if (budget < 0)
            continue;
        fprintf(out, ", %.9e with lines dashtype 2 linewidth 1.5 linecolor '%s' ",
                fmax(budget, f->bottom), count == 1 ? LB_BUDGET_COLOUR : lb_chart_colour(k));
        fprintf(out, count == 1 ? "title 'budget %.9g ULP'" : "notitle", budget);
    }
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
    frame f = frame_for(charts, rows, count);
    char facts[200] = "";
    if (alone)
        lb_append(facts, sizeof facts, "%s: %s inputs, %s misrounded, %s special",
                  lb_table_cell(summary, row, "verdict"), lb_table_cell(summary, row, "inputs"),
                  lb_table_cell(summary, row, "misrounded"),
                  lb_table_cell(summary, row, "special"));
    fputs("set title ", out);
    lb_script_title(out, charts, row, alone,
                    alone ? facts : "kernels side by side: worst error by region; budgets dashed");
    fprintf(out, "\nset yrange [%.9g:%.9g]\nset ylabel 'error (ULP)%s'\n%s", f.bottom, f.top,
            f.logarithmic ? "; under 0.01 drawn at 0.01" : "",
            f.logarithmic ? "set logscale y\nset format y '%g'\nunset mytics\n" : "");
    fputs("set grid linestyle 100\nset key below reverse Left samplen 2 height 0.5\nset samples "
          "2\nset rmargin 5\n",
          out);
    set_input_axis(out, &f);
    for (size_t k = 0; k < count; k++) {
        print_data(out, charts, &f, &rows[k], k);
        if (lb_chart_number(summary, rows[k].index, "max_ulp") >
            lb_chart_number(summary, rows[worst].index, "max_ulp"))
            worst = k;
    }
    for (size_t k = 0; k < count; k++)
        mark_worst(out, charts, &f, &rows[k], k == worst);
    plot(out, charts, &f, rows, count);
    return lb_script_close(&script, error);
}
