/* Runs many scripts in one gnuplot, which is twenty times faster than one each. The pictures come
 * back on its standard output, since gnuplot does not report a failed write. An error ends a batch,
 * so a new one starts after the script that failed. */
#ifndef LB_REPORTS_CHARTS_GNUPLOT_H
#define LB_REPORTS_CHARTS_GNUPLOT_H

#include "reports/charts/script.h"

/* Turns every script into an SVG beside it. */
bool lb_run_gnuplot(const lb_charts *charts, lb_error *warning, lb_error *error);

#endif
