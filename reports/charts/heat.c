#include "reports/charts/heat.h"

#include <math.h>
#include <strings.h>

/* A span of the grid's steps: from `first` up to, but not including, `end`. */
typedef struct {
    int first, end;
} steps;

/* The step that starts at an edge, which a spreadsheet may have rounded. */
static int step_at(double edge) {
    for (int step = 0; step < LB_HEAT_SIDE; step++) {
        double low;
        lb_heat_bounds((size_t)step, &low, &(double){0});
        if (low >= edge || low >= edge - fabs(edge) / 100)
            return step;
    }
    return LB_HEAT_SIDE;
}

static steps steps_of(const lb_table *heat, size_t line, const char *low, const char *high,
                      steps *all) {
    steps it = {step_at(lb_cell_number(heat, line, low)),
                step_at(lb_cell_number(heat, line, high))};
    all->first = it.first < all->first ? it.first : all->first;
    all->end = it.end > all->end ? it.end : all->end;
    return it;
}

static void set_axis(FILE *out, char name, steps all, const char *title) {
    int stride = 1 + (all.end - all.first - 1) / 8;
    fprintf(out, "set %crange [%d:%d]\nset %clabel '%s'\nset %ctics ()\n", name, all.first, all.end,
            name, title, name);
    for (int step = LB_HEAT_STEPS % stride; step <= all.end; step += stride) {
        double low = INFINITY;
        if (step < LB_HEAT_SIDE)
            lb_heat_bounds((size_t)step, &low, &(double){0});
        if (isnormal(low) && abs(ilogb(low)) > 4)
            fprintf(out, "set %ctics add ('%s2^%d' %d)\n", name, low < 0 ? "-" : "", ilogb(low),
                    step);
        else
            fprintf(out, "set %ctics add ('%g' %d)\n", name, low, step);
    }
}

static const struct {
    double ulp;
    const char *colour, *title;
} shades[] = {{0, "#eef1f4", "exact"},       {0.5, "#bcd7ec", "up to 0.5 ULP"},
              {1, "#fbe7ad", "up to 1"},     {2, "#f7c55f", "up to 2"},
              {4, "#ee9a3a", "up to 4"},     {16, "#d9622b", "up to 16"},
              {INFINITY, "#a3231b", "more"}, {NAN, "#4a2a78", "special"}};

static size_t shade_of(const lb_table *heat, size_t line) {
    size_t shade = 0;
    double ulp = strcasecmp(lb_table_cell(heat, line, "kind"), "special") == 0
                     ? NAN
                     : lb_cell_number(heat, line, "ulp_up_to");
    while (shade + 1 < LB_COUNT(shades) && !(ulp <= shades[shade].ulp))
        shade++;
    return shade;
}

bool lb_chart_heat(lb_charts *charts, const lb_report_row *row, lb_error *error) {
    const lb_table *heat = &charts->report->part[LB_HEAT];
    steps all_x = {LB_HEAT_SIDE, 0}, all_y = all_x;
    bool any_fails = false;
    char facts[100] = "";
    lb_script script;
    if (!lb_script_open(&script, charts,
                        lb_chart_name(charts->summary, row->index, true, "heat").text, 900, 680,
                        error))
        return false;
    FILE *out = script.out;
    fputs("$cells << END\n", out);
    for (size_t i = row->part[LB_HEAT].first; i < row->part[LB_HEAT].end; i++) {
        steps x = steps_of(heat, i, "x_low", "x_high", &all_x),
              y = steps_of(heat, i, "y_low", "y_high", &all_y);
        bool fails = strcasecmp(lb_table_cell(heat, i, "fails"), "true") == 0;
        fprintf(out, "%d %d %d %d %zu %d\n", x.first, x.end, y.first, y.end, shade_of(heat, i),
                fails);
        any_fails |= fails;
    }
    fputs("END\nset title ", out);
    lb_append(facts, sizeof facts,
              "the worst error in each cell%s; white cells have no measured result",
              lb_over(charts->report, row).text);
    lb_script_title(out, charts, row->index, true, facts);
    fputs("\nset key outside right top reverse Left samplen 1.5\n", out);
    set_axis(out, 'x', all_x, "first input, x");
    set_axis(out, 'y', all_y, "second input, y");
    for (size_t i = 0; i < LB_COUNT(shades); i++)
        fprintf(out,
                "%s$cells using 1:($5 == %zu ? $3 : NaN):1:2:3:4 with boxxyerror fillstyle solid "
                "noborder "
                "fillcolor '%s' title '%s'",
                i ? ", \\\n    " : "plot ", i, shades[i].colour, shades[i].title);
    if (any_fails)
        fputs(", $cells using 1:($6 > 0 ? $3 : NaN):1:2:3:4 with boxxyerror fillstyle empty "
              "linecolor "
              "'black' title 'fails'",
              out);
    fputc('\n', out);
    return lb_script_close(&script, error);
}
