/* All that is known of the reports of earlier releases. Their files stay as they are. */
#ifndef LB_REPORTS_FILES_UPGRADE_H
#define LB_REPORTS_FILES_UPGRADE_H

#include "reports/files/report.h"

/* Brings a report that has just been read to today's meaning. */
bool lb_upgrade_report(lb_report *report, lb_error *error);

#endif
