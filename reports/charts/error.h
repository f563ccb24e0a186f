/* Error against input. Each stretch of profile.csv is one point, at its worst input, so no maximum
 * is thinned away. Inputs are placed here, and gnuplot sees a linear axis with named tics. */
#ifndef LB_REPORTS_CHARTS_ERROR_H
#define LB_REPORTS_CHARTS_ERROR_H

#include "reports/charts/script.h"

/* One row gives its own chart; more give the kernels side by side. */
bool lb_chart_errors(lb_charts *charts, const lb_report_row *rows, size_t count, lb_error *error);

#endif
