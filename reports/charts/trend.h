/* Figures against nights, in two panels that share their axis. Nights are evenly spaced. */
#ifndef LB_REPORTS_CHARTS_TREND_H
#define LB_REPORTS_CHARTS_TREND_H

#include "reports/charts/script.h"

/* Neither draws anything unless the report has a trend. */
bool lb_chart_nights(lb_charts *charts, bool narrow, lb_error *error);
bool lb_chart_trend(lb_charts *charts, const lb_report_row *row, lb_error *error);

#endif
