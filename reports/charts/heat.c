#include "reports/charts/heat.h"

#include <math.h>
#include <strings.h>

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

const lb_heat_shade lb_heat_shades[] = {{0, "#eef1f4", "exact"},
                                        {0.5, "#bcd7ec", "up to 0.5 ULP"},
                                        {1, "#fbe7ad", "up to 1"},
                                        {2, "#f7c55f", "up to 2"},
                                        {4, "#ee9a3a", "up to 4"},
                                        {16, "#d9622b", "up to 16"},
                                        {INFINITY, "#a3231b", "more"},
                                        {NAN, "#4a2a78", "special"},
                                        {NAN, "#cdbde6", "a zero of the wrong sign"}};

/* A zero of the wrong sign shows only in a cell with no error over 0.5 ULP. */
static size_t shade_of(const lb_table *heat, size_t line) {
    enum { SPECIAL = LB_HEAT_SHADES - 2, ZERO_SIGN };
    size_t shade = 0;
    const char *kind = lb_table_cell(heat, line, "kind");
    double ulp = strcasecmp(kind, "special") == 0 ? NAN : lb_cell_number(heat, line, "ulp_up_to");
    if (strcasecmp(kind, "zero_sign") == 0 && !(ulp > 0.5))
        return ZERO_SIGN;
    while (shade < SPECIAL && !(ulp <= lb_heat_shades[shade].ulp))
        shade++;
    return shade;
}

lb_heat_box lb_heat_box_at(const lb_table *heat, size_t line) {
    return (lb_heat_box){{step_at(lb_cell_number(heat, line, "x_low")),
                          step_at(lb_cell_number(heat, line, "x_high"))},
                         {step_at(lb_cell_number(heat, line, "y_low")),
                          step_at(lb_cell_number(heat, line, "y_high"))},
                         shade_of(heat, line),
                         strcasecmp(lb_table_cell(heat, line, "fails"), "true") == 0};
}

static void widen(lb_steps *all, lb_steps it) {
    all->first = it.first < all->first ? it.first : all->first;
    all->end = it.end > all->end ? it.end : all->end;
}

lb_heat_box lb_heat_extent(const lb_report *report, const lb_report_row *row) {
    lb_heat_box all = {.x = {LB_HEAT_SIDE, 0}, .y = {LB_HEAT_SIDE, 0}};
    for (size_t i = row->part[LB_HEAT].first; i < row->part[LB_HEAT].end; i++) {
        lb_heat_box it = lb_heat_box_at(&report->part[LB_HEAT], i);
        widen(&all.x, it.x);
        widen(&all.y, it.y);
        all.fails |= it.fails;
    }
    return all;
}

lb_phrase lb_heat_tic(lb_steps all, int step, int most) {
    lb_phrase out = {""};
    double low = INFINITY;
    if ((step - LB_HEAT_STEPS) % (1 + abs(all.end - all.first - 1) / most))
        return out;
    if (step < LB_HEAT_SIDE)
        lb_heat_bounds((size_t)step, &low, &(double){0});
    if (isnormal(low) && abs(ilogb(low)) > 4)
        lb_append(out.text, sizeof out.text, "%s2^%d", low < 0 ? "-" : "", ilogb(low));
    else
        lb_append(out.text, sizeof out.text, "%g", low);
    return out;
}

static void set_axis(FILE *out, char name, lb_steps all, const char *title) {
    fprintf(out, "set %crange [%d:%d]\nset %clabel '%s'\nset %ctics ()\n", name, all.first, all.end,
            name, title, name);
    for (int step = all.first; step <= all.end; step++)
        if (*lb_heat_tic(all, step, 8).text)
            fprintf(out, "set %ctics add ('%s' %d)\n", name, lb_heat_tic(all, step, 8).text, step);
}

bool lb_chart_heat(lb_charts *charts, const lb_report_row *row, lb_error *error) {
    const lb_table *heat = &charts->report->part[LB_HEAT];
    lb_heat_box all = lb_heat_extent(charts->report, row);
    char facts[100] = "";
    lb_script script;
    if (!lb_script_open(&script, charts,
                        lb_chart_name(charts->summary, row->index, true, "heat").text, 900, 680,
                        error))
        return false;
    FILE *out = script.out;
    fputs("$cells << END\n", out);
    for (size_t i = row->part[LB_HEAT].first; i < row->part[LB_HEAT].end; i++) {
        lb_heat_box it = lb_heat_box_at(heat, i);
        fprintf(out, "%d %d %d %d %zu %d\n", it.x.first, it.x.end, it.y.first, it.y.end, it.shade,
                it.fails);
    }
    fputs("END\nset title ", out);
    lb_append(facts, sizeof facts,
              "the worst error in each cell%s; white cells have no measured result",
              lb_over(charts->report, row).text);
    lb_script_title(out, charts, row->index, true, facts);
    fputs("\nset key outside right top reverse Left samplen 1.5\n", out);
    set_axis(out, 'x', all.x, "first input, x");
    set_axis(out, 'y', all.y, "second input, y");
    for (size_t i = 0; i < LB_HEAT_SHADES; i++)
        fprintf(out,
                "%s$cells using 1:($5 == %zu ? $3 : NaN):1:2:3:4 with boxxyerror fillstyle solid "
                "noborder "
                "fillcolor '%s' title '%s'",
                i ? ", \\\n    " : "plot ", i, lb_heat_shades[i].colour, lb_heat_shades[i].title);
    if (all.fails)
        fputs(", $cells using 1:($6 > 0 ? $3 : NaN):1:2:3:4 with boxxyerror fillstyle empty "
              "linecolor "
              "'black' title 'fails'",
              out);
    fputc('\n', out);
    return lb_script_close(&script, error);
}
