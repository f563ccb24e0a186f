#include "reports/pages.h"

#include "engine/show.h"
#include "reports/charts.h"

/* Specials fail any budget, so they come before the largest error. */
static const char *explain_command(const lb_report *report, const lb_report_row *row) {
    const lb_table *worst = &report->part[LB_WORST];
    const char *replay = lb_part_cell(report, row, LB_CHANGES, "replay");
    for (size_t i = row->part[LB_WORST].first; i < row->part[LB_WORST].end && !*replay; i++)
        if (strcmp(lb_table_cell(worst, i, "kind"), "special") == 0)
            replay = lb_table_cell(worst, i, "replay");
    return *replay ? replay : lb_part_cell(report, row, LB_WORST, "replay");
}

/* Shards may have reached their suites by different paths, and any of those will do. */
static void print_rerun(FILE *out, const lb_report *report, const lb_report_row *row) {
    static const char run[] = "lastbit run";
    const char *rerun = lb_report_fact(report, "rerun"), *other = strstr(rerun, "; lastbit ");
    int length = other ? (int)(other - rerun) : (int)strlen(rerun);
    if (strncmp(rerun, run, strlen(run)) != 0) {
        fprintf(out, "%.*s%s", length, rerun, length ? " --out lastbit-replay" : "");
        return;
    }
    fprintf(out, "%s --out lastbit-replay --filter ", run);
    lb_print_shell_word(out, row->name);
    fprintf(out, "%.*s", length - (int)strlen(run), rerun + strlen(run));
}

lb_command_text lb_replay_of(const lb_report *report, const lb_report_row *row) {
    lb_command_text command = {""};
    if (strncmp(lb_report_cell(report, row, "note"), LB_BROKEN_CALL, strlen(LB_BROKEN_CALL)) != 0)
        lb_append(command.text, sizeof command.text, "%s", explain_command(report, row));
    FILE *out = *command.text ? NULL : fmemopen(command.text, sizeof command.text - 1, "w");
    if (out) {
        print_rerun(out, report, row);
        fclose(out);
    }
    return command;
}

static bool write_page(const lb_report *report, bool junit, lb_error *error) {
    lb_path path;
    lb_error later;
    FILE *out;
    if (!lb_path_join(&path, report->folder, junit ? "junit.xml" : "index.html", error) ||
        !(out = lb_file_create(path.text, error)))
        return false;
    if (junit)
        lb_print_junit(out, report);
    bool ok = junit || lb_print_page(out, report, error);
    return lb_file_close(out, path.text, ok ? error : &later) && ok;
}

bool lb_draw_report(const lb_report *report, bool with_charts, lb_error *error) {
    lb_error warning = {""};
    bool ok = !with_charts || lb_draw_charts(report, &warning, error);
    if (ok && *warning.message)
        fprintf(stderr, "warning: %s\n", warning.message);
    return ok && write_page(report, false, error) && write_page(report, true, error);
}
