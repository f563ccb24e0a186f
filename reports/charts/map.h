/* Where a row's failures lie in the output of a call, from the last of its maps. */
#ifndef LB_REPORTS_CHARTS_MAP_H
#define LB_REPORTS_CHARTS_MAP_H

#include "reports/charts/script.h"

bool lb_chart_map(lb_charts *charts, const lb_report_row *row, lb_error *error);

#endif
