/* Whether a row is held to less than it was. */
#ifndef LB_REPORTS_FINDINGS_LOOSENED_H
#define LB_REPORTS_FINDINGS_LOOSENED_H

#include "reports/files/report.h"

bool lb_has_tolerance(const lb_report *report, const lb_report_row *row);

/* Adds to the text what was loosened, if anything. A column that a report lacks says nothing. */
void lb_describe_loosening(const lb_report *old, const lb_report_row *before, const lb_report *new,
                           const lb_report_row *now, char *text, size_t size);

#endif
