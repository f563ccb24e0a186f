/* Counts by signed error. The bins widen with the error, so each is drawn one unit wide. */
#ifndef LB_REPORTS_CHARTS_HISTOGRAM_H
#define LB_REPORTS_CHARTS_HISTOGRAM_H

#include "reports/charts/script.h"

bool lb_chart_histogram(lb_charts *charts, const lb_report_row *row, lb_error *error);

#endif
