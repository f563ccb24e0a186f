#include "reports/charts/overview.h"

#include <stdlib.h>
#include <string.h>

#include "core/plural.h"
#include "engine/ops/layouts.h"
#include "reports/charts/cast_matrix.h"
#include "reports/charts/grades.h"
#include "reports/findings/accuracy_words.h"

enum { MOST_GROUPS = 40 };

typedef struct {
    const char *op, *kernel;
    size_t rows[LB_GRADES], total, worst;
    long double inputs, allowed, forgiven;
    bool specials;
    lb_coverage coverage; /* the least of its rows */
} group;

/* Past the limit, the last group takes all the rest. */
static size_t gather(const lb_report *report, group *groups) {
    const lb_table *summary = &report->summary;
    size_t count = 0;
    for (size_t row = 0; row < summary->rows; row++) {
        const char *op = lb_table_cell(summary, row, "op");
        const char *kernel = lb_table_cell(summary, row, "kernel");
        size_t at = 0;
        while (at < count &&
               (strcmp(groups[at].op, op) != 0 || strcmp(groups[at].kernel, kernel) != 0))
            at++;
        if (at == MOST_GROUPS) {
            groups[--at].op = "the rest";
            groups[at].kernel = "";
        } else if (at == count) {
            groups[count++] =
                (group){.op = op, .kernel = kernel, .worst = row, .coverage = LB_SWEPT};
        }
        groups[at].rows[lb_grade_of(summary, row)]++;
        groups[at].total++;
        groups[at].inputs += lb_report_figure(report, &report->rows[row], "inputs");
        groups[at].allowed += lb_report_figure(report, &report->rows[row], "allowed");
        groups[at].forgiven += lb_report_figure(report, &report->rows[row], "forgiven");
        lb_coverage its = lb_coverage_of(report, &report->rows[row]);
        groups[at].coverage = its < groups[at].coverage ? its : groups[at].coverage;
        groups[at].specials |= lb_chart_number(summary, row, "special") > 0;
        if (strtold(lb_table_cell(summary, row, "max_ulp"), NULL) >
            strtold(lb_table_cell(summary, groups[at].worst, "max_ulp"), NULL))
            groups[at].worst = row;
    }
    return count;
}

static int by_name(const void *a, const void *b) {
    const group *x = a, *y = b;
    return strcmp(x->op, y->op) != 0 ? strcmp(x->op, y->op) : strcmp(x->kernel, y->kernel);
}

static bool chart_verdicts(lb_charts *charts, bool narrow, lb_error *error) {
    group groups[MOST_GROUPS];
    size_t count = gather(charts->report, groups);
    qsort(groups, count, sizeof *groups, by_name);
    lb_script script;
    if (!lb_script_open(&script, charts, narrow ? lb_narrow_name("overview").text : "overview",
                        narrow ? LB_NARROW : 1100,
                        narrow ? 170 + 52 * (int)count : 250 + 24 * (int)count, error))
        return false;
    FILE *out = script.out;
    fputs("$boxes << END\n", out);
    for (size_t i = 0; i < count; i++) {
        double left = 0;
        for (int grade = LB_GRADES - 1; grade >= 0; grade--) {
            double share = 100.0 * (double)groups[i].rows[grade] / (double)groups[i].total;
            share = share > 0 && share < 1 ? 1 : share; /* one failure must stay visible */
            lb_print_box(out, left, left + share, (double)i + (narrow ? 0.25 : 0),
                         narrow ? 0.11 : 0.42, grade);
            left += share;
        }
    }
    fprintf(out,
            "END\nset title 'Verdicts by op and kernel'\nset border 1\nset xrange [0:100]\n"
            "set yrange [%zu-0.4:-0.6]\nset xlabel 'share of rows (%%)'\nset lmargin %d\nset "
            "rmargin %d\nunset ytics\n",
            count, narrow ? 1 : 26, narrow ? 2 : 66);
    for (size_t i = 0; i < count; i++) {
        lb_phrase rows = {""};
        lb_append(rows.text, sizeof rows.text, "%zu row%s", groups[i].total,
                  lb_plural(groups[i].total));
        fputs("set label ", out);
        lb_script_text(out, narrow ? "%.18s  %.18s, %s" : "%s  %.20s%.0s", groups[i].op,
                       groups[i].kernel, rows.text);
        fprintf(out,
                narrow ? " at 0,%zu-0.33\nset label " : " at 0,%zu right offset -1,0\nset label ",
                i);
        const char *most = lb_table_cell(charts->summary, groups[i].worst, "max_ulp");
        const group *it = &groups[i];
        lb_accuracy_cell cell = {.inputs = it->inputs,
                                 .allowed = it->allowed,
                                 .forgiven = it->forgiven,
                                 .coverage = it->coverage ? it->coverage : LB_SAMPLED};
        lb_script_text(out, narrow ? "%.0smax %s ULP (%s)%s" : "%s, max %s ULP (%s)%s", rows.text,
                       *most ? most : "-", lb_cell_cover(&cell, lb_cell_inputs(&cell, "all")).text,
                       it->specials ? ", specials" : "");
        fprintf(out, narrow ? " at 0,%zu-0.04 font ',11'\n" : " at 100,%zu left offset 1,0\n", i);
    }
    lb_plot_boxes(out, narrow);
    return lb_script_close(&script, error);
}

static bool chart_layouts(lb_charts *charts, bool narrow, lb_error *error) {
    enum { CELLS = LB_EXAMPLE_ROWS * LB_EXAMPLE_COLS, MOST_ACROSS = 4 };
    const lb_table *table = &charts->report->layouts;
    int count = (int)(table->rows / CELLS), across = narrow                ? 2
                                                     : count < MOST_ACROSS ? MOST_ACROSS - 1
                                                                           : MOST_ACROSS;
    int down = (count + across - 1) / across, side = narrow ? LB_NARROW / 2 : 290;
    lb_script script;
    if (count == 0)
        return true;
    if (!lb_script_open(&script, charts, narrow ? lb_narrow_name("layouts").text : "layouts",
                        side * across, side * down + 40, error))
        return false;
    FILE *out = script.out;
    fprintf(out,
            "set multiplot layout %d,%d title \"A %dx%d matrix in memory: the line follows%sthe "
            "offsets, from light to dark (C0 = %d)\"\n"
            "set xrange [-0.5:%d-0.5]\nset yrange [%d-0.5:-0.5]\nset size square\nunset key\n"
            "unset colorbox\nset xtics 8\nset ytics 8\nset style fill solid noborder\n"
            "set palette defined (0 '#fdf3c4', 1 '#8fd0b5', 2 '#3f8fc5')\n",
            down, across, LB_EXAMPLE_ROWS, LB_EXAMPLE_COLS, narrow ? "\\n" : " ", LB_EXAMPLE_C0,
            LB_EXAMPLE_COLS, LB_EXAMPLE_ROWS);
    for (size_t first = 0; first + CELLS <= table->rows; first += CELLS) {
        fputs("$cells << END\n", out);
        for (size_t i = first; i < first + CELLS; i++)
            fprintf(out, "%g %g %g\n", lb_chart_number(table, i, "col"),
                    lb_chart_number(table, i, "row"), lb_chart_number(table, i, "offset"));
        fputs("END\nset title ", out);
        lb_script_text(out, "%s", lb_table_cell(table, first, "pattern"));
        fputs(" offset 0,-0.7\nplot $cells using 1:2:(0.5):(0.5):3 with boxxyerror linecolor "
              "palette, "
              "$cells using 1:2 with lines linewidth 0.45 linecolor '#30333333'\n",
              out);
    }
    fputs("unset multiplot\n", out);
    return lb_script_close(&script, error);
}

bool lb_chart_overviews(lb_charts *charts, bool narrow, lb_error *error) {
    return chart_verdicts(charts, narrow, error) && lb_chart_casts(charts, narrow, error) &&
           chart_layouts(charts, narrow, error);
}
