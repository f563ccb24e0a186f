/* Where among its inputs a row got worse. */
#ifndef LB_REPORTS_FINDINGS_LOCATE_H
#define LB_REPORTS_FINDINGS_LOCATE_H

#include "reports/files/report.h"

/* Adds "in 3 places among the inputs, from 1 to 8" to the text, if the tables tell. */
void lb_locate_worsening(const lb_report *old, const lb_report_row *before, const lb_report *new,
                         const lb_report_row *now, char *text, size_t size);

#endif
