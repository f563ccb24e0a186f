/* The verdicts of casts, by their types and modes. */
#ifndef LB_REPORTS_CHARTS_CAST_MATRIX_H
#define LB_REPORTS_CHARTS_CAST_MATRIX_H

#include "reports/charts/script.h"

bool lb_chart_casts(lb_charts *charts, bool narrow, lb_error *error);

#endif
