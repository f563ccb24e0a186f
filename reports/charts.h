/* Draws a report's charts from its CSV files alone. */
#ifndef LB_REPORTS_CHARTS_H
#define LB_REPORTS_CHARTS_H

#include "reports/report.h"

/* Writes the scripts into the report's charts/, and has gnuplot draw them. If gnuplot is missing or
 * fails, that is no failure: `warning` then says so. */
bool lb_draw_charts(const lb_report *report, lb_error *warning, lb_error *error);

typedef struct {
    char text[128];
} lb_file_name;

/* Letters and digits of the case and perhaps the kernel, `kind`, and a hash that keeps it unique.
 */
lb_file_name lb_chart_name(const lb_table *summary, size_t row, bool with_kernel, const char *kind);

#endif
