#include "reports/charts/map.h"

#include <math.h>

#include "reports/files/failures.h"

/* In the order of LB_MAP_MARKS. */
static const struct {
    const char *colour, *title;
} shades[] = {{"#dfe8ef", "none fail"},
              {"#f2a79e", "some fail"},
              {"#dc6355", "half or more"},
              {"#a3231b", "all fail"}};

/* An index is the middle of its cell. Returns the marks that it used, as a set. */
static unsigned print_cells(FILE *out, const lb_table *maps, size_t line) {
    const char *cells = lb_table_cell(maps, line, "cells");
    double width = lb_chart_number(maps, line, "cell_width"),
           columns = lb_chart_number(maps, line, "columns");
    unsigned used = 0;
    for (size_t x = 0, run; cells[x]; x += run) {
        const char *mark = strchr(LB_MAP_MARKS, cells[x]);
        run = strspn(cells + x, (char[]){cells[x], '\0'});
        if (!mark)
            continue;
        used |= 1U << (strlen(LB_MAP_MARKS) - strlen(mark));
        fprintf(out, "%.1f %.1f %.1f %.1f %zu\n", (double)x * width - 0.5,
                fmin((double)(x + run) * width, columns) - 0.5,
                lb_chart_number(maps, line, "first_row") - 0.5,
                lb_chart_number(maps, line, "last_row") + 0.5, strlen(LB_MAP_MARKS) - strlen(mark));
    }
    return used;
}

static void set_axis(FILE *out, char name, double count, const char *title) {
    double last = fmax(count, 1) - 0.5;
    fprintf(out,
            "set %crange [%.1f:%.1f]\nset %clabel '%s'\nset %ctics %.0f\nset format %c '%%.0f'\n",
            name, name == 'y' ? last : -0.5, name == 'y' ? -0.5 : last, name, title, name,
            fmax(1, exp2(ceil(log2(fmax(count, 1) / 8)))), name);
}

bool lb_chart_map(lb_charts *charts, const lb_report_row *row, lb_error *error) {
    const lb_table *maps = &charts->report->part[LB_MAP_LINES];
    size_t last = row->part[LB_MAP_LINES].end - 1, first = last;
    while (first > row->part[LB_MAP_LINES].first &&
           lb_cell_number(maps, first - 1, "map") == lb_cell_number(maps, last, "map"))
        first--;
    lb_script script;
    if (!lb_script_open(&script, charts,
                        lb_chart_name(charts->summary, row->index, true, "map").text, 900, 560,
                        error))
        return false;
    FILE *out = script.out;
    unsigned used = 1;
    fputs("$cells << END\n0 0 0 0 0\n", out);
    for (size_t i = first; i <= last; i++)
        used |= print_cells(out, maps, i);
    const char *family = lb_table_cell(maps, first, "family"),
               *words = lb_table_cell(maps, first, "words");
    char facts[200] = "";
    if (*family)
        lb_append(facts, sizeof facts, "%.20s, %.60s: ", family,
                  lb_table_cell(maps, first, "sizes"));
    lb_append(facts, sizeof facts, "%.100s", *words ? words : "where the failures lie");
    fputs("END\nset title ", out);
    lb_script_title(out, charts, row->index, true, facts);
    fputs("\nset key outside right top reverse Left samplen 1.5\n", out);
    double rows = lb_chart_number(maps, last, "last_row") + 1;
    set_axis(out, 'x', lb_chart_number(maps, last, "columns"), "column of the output");
    set_axis(out, 'y', rows,
             rows > lb_chart_number(maps, last, "item_rows") ? "row, through all the leading items"
                                                             : "row");
    for (size_t i = 0; i < LB_COUNT(shades); i++)
        if (used >> i & 1)
            fprintf(out,
                    "%s$cells using 1:($5 == %zu ? $3 : NaN):1:2:3:4 with boxxyerror linecolor "
                    "'%s' fillstyle solid border title '%s'",
                    i ? ", \\\n    " : "plot ", i, shades[i].colour, shades[i].title);
    fputc('\n', out);
    return lb_script_close(&script, error);
}
