/* What is drawn from a report's CSV files alone: its charts, index.html and junit.xml. */
#ifndef LB_REPORTS_PAGES_H
#define LB_REPORTS_PAGES_H

#include "reports/outcome.h"

/* Into the report's own folder. Trouble with gnuplot is only a warning on standard error. */
bool lb_draw_report(const lb_report *report, bool with_charts, lb_error *error);

/* The parts of that. */

bool lb_print_page(FILE *out, const lb_report *report, lb_error *error);
void lb_print_junit(FILE *out, const lb_report *report);

typedef struct {
    char text[1 << 14];
} lb_command_text;

/* The command that runs a case again, and as little else as it can. */
void lb_print_rerun(FILE *out, const lb_report *report, const char *case_name);

/* A command that shows how a row got worse or fails. Where no listed result shows that, as with a
 * crash or a broken call, it runs the case again. */
lb_command_text lb_replay_of(const lb_report *report, const lb_report_row *row);

#endif
