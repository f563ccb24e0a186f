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

static bool chart_verdicts(lb_charts *charts, lb_error *error) {
    group groups[MOST_GROUPS];
    size_t count = gather(charts->report, groups);
    qsort(groups, count, sizeof *groups, by_name);
    lb_script script;
    if (!lb_script_open(&script, charts, "overview", 1100, 250 + 24 * (int)count, error))
        return false;
    FILE *out = script.out;
    fputs("$boxes << END\n", out);
    for (size_t i = 0; i < count; i++) {
        double left = 0;
        for (int grade = LB_GRADES - 1; grade >= 0; grade--) {
            double share = 100.0 * (double)groups[i].rows[grade] / (double)groups[i].total;
            share = share > 0 && share < 1 ? 1 : share; /* one failure must stay visible */
            lb_print_box(out, left, left + share, (double)i, 0.42, grade);
            left += share;
        }
    }
    fprintf(out,
            "END\nset title 'Verdicts by op and kernel'\nset xrange [0:100]\n"
            "set yrange [%zu-0.4:-0.6]\nset xlabel 'share of rows (%%)'\nset rmargin 66\nset ytics "
            "()\n",
            count);
    for (size_t i = 0; i < count; i++) {
        fputs("set label ", out);
        lb_script_text(out, "%s  %.20s", groups[i].op, groups[i].kernel);
        fprintf(out, " at 0,%zu right offset -1,0\nset label ", i);
        const char *most = lb_table_cell(charts->summary, groups[i].worst, "max_ulp");
        const group *it = &groups[i];
        lb_accuracy_cell cell = {.inputs = it->inputs,
                                 .allowed = it->allowed,
                                 .forgiven = it->forgiven,
                                 .coverage = it->coverage ? it->coverage : LB_SAMPLED};
        lb_script_text(out, "%zu row%s, max %s ULP (%s)%s", it->total, lb_plural(it->total),
                       *most ? most : "-", lb_cell_cover(&cell, lb_cell_inputs(&cell, "all")).text,
                       it->specials ? ", specials" : "");
        fprintf(out, " at 100,%zu left offset 1,0\n", i);
    }
    fputs("set lmargin 26\nunset ytics\n", out);
    lb_plot_boxes(out);
    return lb_script_close(&script, error);
}

static bool chart_layouts(lb_charts *charts, lb_error *error) {
    enum { CELLS = LB_EXAMPLE_ROWS * LB_EXAMPLE_COLS, MOST_ACROSS = 4, SIDE = 290 };
    const lb_table *table = &charts->report->layouts;
    int count = (int)(table->rows / CELLS),
        across = count < MOST_ACROSS ? MOST_ACROSS - 1 : MOST_ACROSS;
    int down = (count + across - 1) / across;
    lb_script script;
    if (count == 0)
        return true;
    if (!lb_script_open(&script, charts, "layouts", SIDE * across, SIDE * down + 40, error))
        return false;
    FILE *out = script.out;
    fprintf(out,
            "set multiplot layout %d,%d title 'A %dx%d matrix in memory: the line follows the "
            "offsets, from light to dark (C0 = %d)'\n"
            "set xrange [-0.5:%d-0.5]\nset yrange [%d-0.5:-0.5]\nset size square\nunset key\n"
            "unset colorbox\nset xtics 8\nset ytics 8\nset style fill solid noborder\n"
            "set palette defined (0 '#fdf3c4', 1 '#8fd0b5', 2 '#3f8fc5')\n",
            down, across, LB_EXAMPLE_ROWS, LB_EXAMPLE_COLS, LB_EXAMPLE_C0, LB_EXAMPLE_COLS,
            LB_EXAMPLE_ROWS);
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

bool lb_chart_overviews(lb_charts *charts, lb_error *error) {
    return chart_verdicts(charts, error) && lb_chart_casts(charts, error) &&
           chart_layouts(charts, error);
}
