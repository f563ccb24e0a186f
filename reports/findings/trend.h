/* How the rows of the newest report fared over the nights before it. */
#ifndef LB_REPORTS_FINDINGS_TREND_H
#define LB_REPORTS_FINDINGS_TREND_H

#include "core/error.h"

/* Puts report folders in the order of their dates. It drops one that is given twice, and, with a
 * warning, an unfinished one among others. */
bool lb_order_reports(const char **folders, size_t *count, lb_error *error);

/* Writes nights.csv and trend.csv. The folders are in order. It fails if no other has a row of
 * the newest. */
bool lb_write_trend(const char *const *folders, size_t count, const char *into, lb_error *error);

#endif
