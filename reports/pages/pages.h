/* What is drawn from a report's CSV files alone: its charts, index.html and junit.xml. */
#ifndef LB_REPORTS_PAGES_PAGES_H
#define LB_REPORTS_PAGES_PAGES_H

#include "reports/files/report.h"

/* Into the report's own folder. Trouble with gnuplot is only a warning on standard error. */
bool lb_draw_report(const lb_report *report, bool with_charts, lb_error *error);
/* Replaces the folder's junit.xml with one that has an error and no rows. */
bool lb_write_no_verdict(const char *folder, lb_error *error);

#endif
