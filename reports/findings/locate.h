/* Where among its inputs a row got worse. docs/nightly.md gives the rules. */
#ifndef LB_REPORTS_FINDINGS_LOCATE_H
#define LB_REPORTS_FINDINGS_LOCATE_H

#include "reports/findings/worsening.h"

/* The caller sets the reports and the rows, and frees the arena. False if memory runs out. Unless
 * their figures `compare`, there are only the new results. */
bool lb_locate_worsening(lb_worsening *it, bool compare);

#endif
