/* Writing gnuplot scripts. Each stands alone, with its data inline, and prints an SVG. */
#ifndef LB_REPORTS_SCRIPT_H
#define LB_REPORTS_SCRIPT_H

#include "reports/charts.h"
#include "reports/text.h"

typedef struct {
    lb_path folder;
    const lb_report *report;
    const lb_table *summary, *profile; /* the report's */
    lb_arena arena;
    const char **names; /* of the scripts so far, without ".gp" */
    size_t count;
} lb_charts;

typedef struct {
    FILE *out;
    lb_path path;
} lb_script;

/* `name` must be safe as a file name; lb_chart_name makes such names. */
bool lb_script_open(lb_script *script, lb_charts *charts, const char *name, int width, int height,
                    lb_error *error);
bool lb_script_close(lb_script *script, lb_error *error);

/* Prints the case and kernel as a string, with a second line. */
void lb_script_title(FILE *out, const lb_charts *charts, size_t row, bool with_kernel,
                     const char *second_line);

/* At most 1e100, which a logarithmic axis can still take. 0 for an empty cell. */
double lb_chart_number(const lb_table *table, size_t row, const char *column);
/* The row's max_ulp budget; negative if it has none. */
double lb_chart_budget(const lb_charts *charts, size_t row);
const char *lb_chart_colour(size_t index);

#define LB_BUDGET_COLOUR "#c0392b"

/* One row gives its own chart; more give the kernels side by side. */
bool lb_chart_errors(lb_charts *charts, const lb_report_row *rows, size_t count, lb_error *error);
bool lb_chart_histogram(lb_charts *charts, const lb_report_row *row, lb_error *error);
bool lb_chart_overviews(lb_charts *charts, lb_error *error);
/* Neither draws anything unless the report has a trend. */
bool lb_chart_nights(lb_charts *charts, lb_error *error);
bool lb_chart_trend(lb_charts *charts, const lb_report_row *row, lb_error *error);

/* In gnuplot.c: turns every script into an SVG beside it. */
bool lb_run_gnuplot(const lb_charts *charts, lb_error *warning, lb_error *error);

#endif
