/* junit.xml, in the form that Jenkins and GitLab both read: a testcase for each row. It has a
 * failure or an error exactly when the exit status is not 0. */
#ifndef LB_REPORTS_PAGES_JUNIT_H
#define LB_REPORTS_PAGES_JUNIT_H

#include "reports/files/report.h"

void lb_print_junit(FILE *out, const lb_report *report);
/* For a folder whose report is not its last run's. */
void lb_print_no_verdict(FILE *out);

#endif
