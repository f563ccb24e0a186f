/* The charts that cover a whole run: verdicts by op, the cast matrix, and the layouts. */
#ifndef LB_REPORTS_CHARTS_OVERVIEW_H
#define LB_REPORTS_CHARTS_OVERVIEW_H

#include "reports/charts/script.h"

bool lb_chart_overviews(lb_charts *charts, bool narrow, lb_error *error);

#endif
