#include "reports/pages/commands.h"

#include <strings.h>

#include "io/shell.h"
#include "reports/findings/outcome.h"

/* Shards may have reached their suites by different paths, and any of those will do. */
static void print_rerun(FILE *out, const lb_report *report, const char *rerun,
                        const char *case_name, bool compared) {
    static const char run[] = "lastbit run ";
    const char *other = strstr(rerun, "; lastbit ");
    int length = other ? (int)(other - rerun) : (int)strlen(rerun), head = (int)strlen("lastbit ");
    if (strncmp(rerun, run, (size_t)head) != 0) { /* there is none, or it is Python */
        fputs(rerun, out);
        return;
    }
    head += (int)strcspn(rerun + head, " ;");
    fprintf(out, "%.*s --out lastbit-replay", head, rerun);
    if (strncmp(rerun, run, (size_t)head) == 0) { /* the only command with --filter */
        fputs(" --filter ", out);
        lb_print_shell_word(out, case_name);
    }
    if (compared) {
        fputs(" --baseline ", out);
        lb_print_shell_word(out, lb_report_fact(report, "baseline"));
        if (lb_slack_of(report))
            fprintf(out, " --slack %.15g", lb_slack_of(report));
    }
    fprintf(out, "%.*s", length - head, rerun + head);
}

void lb_print_rerun(FILE *out, const lb_report *report, const char *case_name, bool compared) {
    print_rerun(out, report, lb_report_fact(report, "rerun"), case_name, compared);
}

static const char *explain_command(const lb_report *report, const lb_report_row *row) {
    const char *worse = lb_part_cell(report, row, LB_CHANGES, "replay");
    if (*worse || lb_change_of(report, row) == LB_WORSE)
        return worse;
    return row->verdict == LB_PASS ? lb_part_cell(report, row, LB_WORST, "replay")
                                   : lb_failing_replay(report, row);
}

/* One input shows a failure only if no call was broken, or if its line names that call. */
lb_command_text lb_replay_of(const lb_report *report, const lb_report_row *row) {
    lb_command_text command = {""};
    if (row->verdict != LB_FAIL ||
        strcasecmp(lb_report_cell(report, row, "broken"), "false") == 0 ||
        *lb_part_cell(report, row, LB_WORST, "call"))
        lb_append(command.text, sizeof command.text, "%s", explain_command(report, row));
    FILE *out = *command.text ? NULL : fmemopen(command.text, sizeof command.text - 1, "w");
    if (out) {
        const char *own = lb_part_cell(report, row, LB_TIMING, "rerun");
        print_rerun(out, report, *own ? own : lb_report_fact(report, "rerun"), row->name,
                    lb_change_of(report, row) == LB_WORSE);
        fclose(out);
    }
    return command;
}
