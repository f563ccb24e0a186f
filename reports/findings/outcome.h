/* The verdict on a whole run. The exit status, the page and junit.xml all take it from here. */
#ifndef LB_REPORTS_FINDINGS_OUTCOME_H
#define LB_REPORTS_FINDINGS_OUTCOME_H

#include "reports/findings/compare.h"

enum { LB_EXIT_PASS, LB_EXIT_KERNEL_AT_FAULT, LB_EXIT_BROKEN };

typedef struct {
    int status;
    const char *word; /* PASS, SURVEY, WORSE, FAIL, BROKEN or UNFINISHED */
    char reason[400];
    bool strict, compared;
    bool is_survey; /* it measures, so a row that fails does not fail the run */
    size_t verdicts[LB_VERDICT_COUNT], changes[LB_UNCHANGED];
} lb_outcome;

lb_outcome lb_outcome_of(const lb_report *report);

/* Of a line of changes.csv, or of a row. */
lb_change_kind lb_change_at(const lb_report *report, size_t row);
lb_change_kind lb_change_of(const lb_report *report, const lb_report_row *row);

/* What of the row could not be compared with the baseline; "" if nothing. */
const char *lb_uncompared(const lb_report *report, const lb_report_row *row);

/* Whether this row alone keeps the run from passing. */
bool lb_row_fails_run(const lb_report *report, const lb_outcome *outcome, const lb_report_row *row);
/* Whether it does, or is at fault in a survey. */
bool lb_row_is_trouble(const lb_report *report, const lb_outcome *outcome,
                       const lb_report_row *row);

#endif
