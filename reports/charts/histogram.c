#include "reports/charts/histogram.h"

#include <math.h>
#include <stdlib.h>

#include "engine/tally/tally.h"

enum { LEAST_REACH = 8, MOST_TICS = 9 }; /* bins on each side; tics on each side */

/* How many bins from zero an error of this size is; between two edges, in proportion. */
static double steps_to(double size) {
    for (int step = 1; step < LB_ZERO_BIN; step++)
        if (size <= lb_bin_edges[step])
            return step -
                   (lb_bin_edges[step] - size) / (lb_bin_edges[step] - lb_bin_edges[step - 1]);
    return LB_ZERO_BIN;
}

bool lb_chart_histogram(lb_charts *charts, const lb_report_row *row, lb_error *error) {
    const lb_table *bins = &charts->report->part[LB_HISTOGRAM];
    lb_script script;
    if (!lb_script_open(&script, charts,
                        lb_chart_name(charts->summary, row->index, true, "histogram").text,
                        LB_NARROW, 380, error))
        return false;
    FILE *out = script.out;
    double budget = lb_chart_budget(charts->report, row), most = 1;
    double reach = fmax(LEAST_REACH, ceil(steps_to(budget)));
    double largest = steps_to(lb_chart_number(charts->summary, row->index, "max_ulp"));
    fputs("$bins << END\n", out);
    for (size_t i = row->part[LB_HISTOGRAM].first; i < row->part[LB_HISTOGRAM].end; i++) {
        double low = lb_chart_number(bins, i, "low"), high = lb_chart_number(bins, i, "high");
        double step = low < 0 ? -steps_to(-low) : steps_to(high);
        /* The outermost bar ends at the largest error, so that it passes the budget only if that
         * does. */
        double width = step == 0 ? 1 : fmax(0.1, fmin(1, largest - (fabs(step) - 1)));
        fprintf(out, "%g %.15g %g %d\n", step - copysign(1 - width, step) / 2,
                lb_chart_number(bins, i, "count"), 0.9 * width,
                fabs(step) <= steps_to(0.5) ? 0x1f6fb2 : 0xe08a00);
        reach = fmax(reach, fabs(step));
        most = fmax(most, lb_chart_number(bins, i, "count"));
    }
    fputs("END\nset title ", out);
    lb_script_title(out, charts, row->index, true,
                    "signed error: blue within half an ULP, orange beyond; the middle bar is 0");
    fprintf(out,
            "\nset xrange [%g:%g]\nset yrange [0.5:%g]\nset logscale y\nset format y '%%g'\n"
            "unset mytics\nset xlabel 'result - exact (ULP; the bins widen)'\n"
            "set ylabel 'results'\nset grid ytics linestyle 100\nunset key\n"
            "set style fill solid noborder\nset xtics ('0' 0) rotate right\n",
            -reach - 1, reach + 1, most * 4);
    int stride = reach <= MOST_TICS ? 1 : reach <= 2 * MOST_TICS ? 2 : 4;
    for (int step = stride; step <= reach && step < LB_ZERO_BIN; step += stride)
        fprintf(out, "set xtics add ('%g' %g, '%g' %g)\n", lb_bin_edges[step], step + 0.5,
                -lb_bin_edges[step], -step - 0.5);
    for (int side = -1; side <= 1 && reach == LB_ZERO_BIN; side += 2)
        fprintf(out, "set label 'all beyond %g' at %d, graph 0.03 left rotate front\n",
                lb_bin_edges[LB_ZERO_BIN - 1], side * LB_ZERO_BIN);
    for (int side = -1; side <= 1 && budget >= 0; side += 2)
        fprintf(
            out,
            "set arrow from %g, graph 0 rto 0, graph 1 nohead dashtype 2 linecolor '%s' front\n",
            side * (steps_to(budget) + 0.5), LB_BUDGET_COLOUR);
    if (budget >= 0)
        fprintf(out, "set label 'budget %.9g' at graph 0.5, 1.04 center textcolor '%s'\n", budget,
                LB_BUDGET_COLOUR);
    fputs("plot $bins using 1:2:3:4 with boxes linecolor rgb variable\n", out);
    return lb_script_close(&script, error);
}
