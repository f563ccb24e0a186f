/* A report's terms, read back: what a row was held to, and whether that is less than it was. */
#ifndef LB_REPORTS_FINDINGS_LOOSENED_H
#define LB_REPORTS_FINDINGS_LOOSENED_H

#include "reports/files/report.h"

/* Whether it has a tolerance, or an absolute or a relative bound. */
bool lb_has_tolerance(const lb_report *report, const lb_report_row *row);

bool lb_is_held_to_band(const lb_report *report, const lb_report_row *row);

/* Its max_ulp; negative if it has none of its own. */
double lb_budget_in_ulp(const lb_report *report, const lb_report_row *row);

/* Its budget, with a standard's name or "by region" for a spec. */
lb_field_text lb_budget_in_short(const lb_report *report, const lb_report_row *row);

/* Adds to the text what was loosened, if anything. */
void lb_describe_loosening(const lb_report *old, const lb_report_row *before, const lb_report *new,
                           const lb_report_row *now, char *text, size_t size);

#endif
