/* Draws a report's charts from its CSV files alone. */
#ifndef LB_REPORTS_CHARTS_H
#define LB_REPORTS_CHARTS_H

#include "core/error.h"

/* Writes the scripts into FOLDER/charts, and has gnuplot draw them. If gnuplot is missing or fails,
 * that is no failure: `warning` then says so, and is otherwise empty. */
bool lb_draw_charts(const char *folder, lb_error *warning, lb_error *error);

#endif
