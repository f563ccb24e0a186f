/* Whether a kernel has become much slower. docs/nightly.md gives the rule. */
#ifndef LB_REPORTS_FINDINGS_SLOWER_H
#define LB_REPORTS_FINDINGS_SLOWER_H

#include "reports/files/report.h"

/* The ratio of times from which a kernel is slower. Infinite if the runs' times do not compare. */
double lb_slower_from(const lb_report *old, const lb_report *new);

/* For a row whose inputs are the same. If it is slower, this adds the words to the text. */
bool lb_is_slower(const lb_report *old, const lb_report_row *before, const lb_report *new,
                  const lb_report_row *now, double ratio, char *text, size_t size);

#endif
