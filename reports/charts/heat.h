/* The error of a two-input op over both its inputs. */
#ifndef LB_REPORTS_CHARTS_HEAT_H
#define LB_REPORTS_CHARTS_HEAT_H

#include "reports/charts/script.h"

/* A span of the grid's steps: from `first` up to, but not including, `end`. */
typedef struct {
    int first, end;
} lb_steps;

/* A line of heat.csv. */
typedef struct {
    lb_steps x, y;
    size_t shade;
    bool fails;
} lb_heat_box;

lb_heat_box lb_heat_box_at(const lb_table *heat, size_t line);
/* The least one that holds all of a row's. */
lb_heat_box lb_heat_extent(const lb_report *report, const lb_report_row *row);

/* The label of the edge where a step starts; "" if it gets none, so that there are up to `most`. */
lb_phrase lb_heat_tic(lb_steps all, int step, int most);

enum { LB_HEAT_SHADES = 9 };
typedef struct {
    double ulp;
    const char *colour, *title;
} lb_heat_shade;
extern const lb_heat_shade lb_heat_shades[LB_HEAT_SHADES];

bool lb_chart_heat(lb_charts *charts, const lb_report_row *row, lb_error *error);

#endif
