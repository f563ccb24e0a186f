/* Prints a report's suggested terms, to be pasted. */
#ifndef LB_REPORTS_SUGGESTIONS_H
#define LB_REPORTS_SUGGESTIONS_H

#include "reports/files/report.h"

/* A row of `check` gets flags, and any other gets the fields of a suite. */
void lb_print_suggestions(const lb_report *report);

#endif
