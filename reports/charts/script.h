/* Writing gnuplot scripts. Each stands alone, with its data inline, and prints an SVG. */
#ifndef LB_REPORTS_CHARTS_SCRIPT_H
#define LB_REPORTS_CHARTS_SCRIPT_H

#include "reports/files/report.h"
#include "reports/files/text.h"

typedef struct {
    lb_path folder;
    const lb_report *report;
    const lb_table *summary, *profile; /* the report's */
    lb_arena arena;
    const char **names; /* of the scripts so far, without ".gp" */
    size_t count;
    int width; /* of the last */
} lb_charts;

/* The width at which a chart's text is still easy to read on a phone. A small chart has no other,
 * and one of a whole report has a narrow twin. */
enum { LB_NARROW = 380 };
lb_file_name lb_narrow_name(const char *name);

/* As lb_safe_name gives it. */
lb_file_name lb_chart_name(const lb_table *summary, size_t row, bool with_kernel, const char *kind);

typedef struct {
    FILE *out;
    lb_path path;
} lb_script;

/* `name` must be safe as a file name; lb_chart_name makes such names. */
bool lb_script_open(lb_script *script, lb_charts *charts, const char *name, int width, int height,
                    lb_error *error);
bool lb_script_close(lb_script *script, lb_error *error);

/* Prints a string, in as many lines as a narrow chart needs. */
void lb_script_lines(FILE *out, const lb_charts *charts, const char *text);
/* The same for the case and kernel, and then a second line. */
void lb_script_title(FILE *out, const lb_charts *charts, size_t row, bool with_kernel,
                     const char *second_line);

/* At most 1e100, which a logarithmic axis can still take. 0 for an empty cell. */
double lb_chart_number(const lb_table *table, size_t row, const char *column);
/* The row's max_ulp budget; negative if it has none. */
double lb_chart_budget(const lb_report *report, const lb_report_row *row);
/* The region of the spec that a line of the profile is in, from 1; 0 if there is none. */
size_t lb_chart_region(const lb_table *profile, size_t line);
/* Whether a row has a budget, or anything wrong. */
bool lb_deserves_charts(const lb_report *report, const lb_report_row *row);
/* The rows from this one on that belong to its case. */
size_t lb_rows_of_case(const lb_report *report, const lb_report_row *first);
const char *lb_chart_colour(size_t index);

/* Of the rows in a chart, the one whose figures cover least. */
const lb_report_row *lb_most_allowed(const lb_report *report, const lb_report_row *rows,
                                     size_t count);

#define LB_BUDGET_COLOUR "#c0392b"

#endif
