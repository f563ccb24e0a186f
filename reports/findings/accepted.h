/* A report that replaces its own baseline must not accept what got worse, or what it could not
 * compare. It then has a second set of tables, in which those rows are still the baseline's. So are
 * the figures that a slack let move, or else they would creep past it. A report in a new folder has
 * only the two tables with those figures, since it may be the next baseline. */
#ifndef LB_REPORTS_FINDINGS_ACCEPTED_H
#define LB_REPORTS_FINDINGS_ACCEPTED_H

#include "reports/findings/compare.h"

/* Whether there is such a row. */
bool lb_awaits_acceptance(const size_t of_kind[LB_UNCHANGED]);

/* Writes nothing if there is nothing to keep. It puts those figures back in the new report as it is
 * in memory. lb_baseline_read reads the tables. */
bool lb_write_accepted(const lb_comparison *changes, bool replaces_baseline, const char *folder,
                       lb_error *error);

#endif
