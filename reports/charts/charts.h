/* Draws a report's charts from its CSV files alone. */
#ifndef LB_REPORTS_CHARTS_CHARTS_H
#define LB_REPORTS_CHARTS_CHARTS_H

#include "reports/files/report.h"

/* Writes the scripts into the report's charts/, and has gnuplot draw them. If gnuplot is missing or
 * fails, that is no failure: `warning` then says so. */
bool lb_draw_charts(const lb_report *report, lb_error *warning, lb_error *error);

#endif
