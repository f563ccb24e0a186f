/* The commands that stand beside rows. */
#ifndef LB_REPORTS_PAGES_COMMANDS_H
#define LB_REPORTS_PAGES_COMMANDS_H

#include "reports/files/report.h"

typedef struct {
    char text[1 << 14];
} lb_command_text;

/* The command that runs a case again, and as little else as it can; if `compared`, against the
 * baseline. */
void lb_print_rerun(FILE *out, const lb_report *report, const char *case_name, bool compared);

/* A command that shows how a row got worse or fails. Where no listed result shows that, as with a
 * crash or a broken call, it runs the case again. */
lb_command_text lb_replay_of(const lb_report *report, const lb_report_row *row);

#endif
