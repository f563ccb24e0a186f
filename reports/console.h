/* What a run prints: results on standard output, progress on standard error. */
#ifndef LB_REPORTS_CONSOLE_H
#define LB_REPORTS_CONSOLE_H

#include <stdio.h>

#include "engine/jobs/pool.h"
#include "engine/results/show.h"
#include "reports/files/text.h"
#include "reports/findings/outcome.h"

typedef struct {
    bool terminal, line_shown;
    double started, last_shown; /* `started` is 0 if the judging was done elsewhere */
    size_t verdicts[LB_VERDICT_COUNT];
    uint64_t inputs, allowed; /* the first are those that were judged */
} lb_console;

lb_console lb_console_start(void);

/* The observers of lb_run_options. */
void lb_console_progress(void *console, const lb_progress *progress);
void lb_console_result(void *console, const lb_result *result);

void lb_console_clear(lb_console *console);
/* In place of lb_console_result, for rows that were judged before. It names those at fault. */
void lb_console_count(lb_console *console, const lb_report *report);
void lb_console_totals(const lb_console *console);
/* Up to `most` rows of each kind, and then the counts. */
void lb_console_changes(const lb_comparison *changes, size_t most);
/* Prints the accuracy table of a survey or of kernels side by side, and any other only `always`. */
bool lb_console_survey(const lb_report *report, bool always, lb_error *error);
void lb_console_outcome(const lb_outcome *outcome, const char *folder);

#endif
