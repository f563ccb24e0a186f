#include "reports/findings/outcome.h"

#include <strings.h>

lb_change_kind lb_change_at(const lb_report *report, size_t row) {
    const char *name = lb_table_cell(&report->part[LB_CHANGES], row, "change");
    int kind = 0;
    while (kind < LB_UNCHANGED && strcasecmp(name, lb_change_cell((lb_change_kind)kind)) != 0)
        kind++;
    return (lb_change_kind)kind;
}

lb_change_kind lb_change_of(const lb_report *report, const lb_report_row *row) {
    return lb_has_part(row, LB_CHANGES) ? lb_change_at(report, row->part[LB_CHANGES].first)
                                        : LB_UNCHANGED;
}

/* It is the row's last change. */
const char *lb_uncompared(const lb_report *report, const lb_report_row *row) {
    size_t last = row->part[LB_CHANGES].end - 1;
    return lb_has_part(row, LB_CHANGES) && lb_is_uncompared(lb_change_at(report, last))
               ? lb_table_cell(&report->part[LB_CHANGES], last, "what")
               : "";
}

static bool verdict_fails_run(const lb_outcome *outcome, const lb_report_row *row) {
    return row->verdict > (outcome->is_survey ? LB_FAIL : LB_SKIP);
}

bool lb_row_fails_run(const lb_report *report, const lb_outcome *outcome,
                      const lb_report_row *row) {
    return verdict_fails_run(outcome, row) || lb_change_of(report, row) == LB_WORSE ||
           (outcome->strict && (row->verdict == LB_SKIP || *lb_uncompared(report, row)));
}

bool lb_row_is_trouble(const lb_report *report, const lb_outcome *outcome,
                       const lb_report_row *row) {
    return row->verdict > LB_SKIP || lb_row_fails_run(report, outcome, row);
}

static void add_cause(lb_outcome *outcome, size_t rows, const char *cause) {
    if (rows)
        lb_append(outcome->reason, sizeof outcome->reason, "%s%zu row%s %s",
                  *outcome->reason ? "; " : "", rows, rows == 1 ? " is" : "s are", cause);
}

static const char *why_broken(const lb_report *report, const lb_outcome *outcome, lb_error *room) {
    size_t rows = report->summary.rows;
    if (!lb_report_is_complete(report))
        return "this run has not finished, and has no verdict. If it has stopped, repeat "
               "its command with --resume";
    if (outcome->verdicts[LB_ERROR])
        return "the run is broken: some of its rows ended in an error";
    if (outcome->verdicts[LB_SKIP] == rows)
        return "nothing was judged: every row was skipped";
    if (report->judged_nothing)
        return "no value was judged: the inputs were empty or refused, or every result was allowed";
    if (outcome->compared && !lb_comparable(rows, outcome->changes, room))
        return room->message;
    return NULL;
}

lb_outcome lb_outcome_of(const lb_report *report) {
    lb_outcome it = {.strict = strcasecmp(lb_report_fact(report, "strict"), "true") == 0,
                     .is_survey = *lb_report_fact(report, "survey"),
                     .compared = report->part[LB_CHANGES].columns > 0};
    size_t at_fault = 0;
    for (size_t i = 0; i < report->summary.rows; i++) {
        it.verdicts[report->rows[i].verdict]++;
        at_fault += verdict_fails_run(&it, &report->rows[i]);
    }
    for (size_t i = 0; i < report->part[LB_CHANGES].rows; i++)
        if (lb_change_at(report, i) != LB_UNCHANGED)
            it.changes[lb_change_at(report, i)]++;
    lb_error room;
    const char *broken = why_broken(report, &it, &room);
    if (broken) {
        it.status = LB_EXIT_BROKEN;
        it.word = lb_report_is_complete(report) ? "BROKEN" : "UNFINISHED";
        lb_append(it.reason, sizeof it.reason, "%s", broken);
        return it;
    }
    add_cause(&it, at_fault, "at fault");
    add_cause(&it, it.changes[LB_WORSE], "worse than the baseline");
    add_cause(&it, it.strict ? it.verdicts[LB_SKIP] : 0, "skipped, under --strict");
    add_cause(&it, it.strict ? it.changes[LB_MISSING] : 0, "missing, under --strict");
    add_cause(&it, it.strict ? lb_count_uncompared(it.changes) : 0,
              "not fully compared, under --strict");
    it.status = *it.reason ? LB_EXIT_KERNEL_AT_FAULT : LB_EXIT_PASS;
    it.word = !at_fault && it.changes[LB_WORSE] ? "WORSE" : "FAIL";
    if (it.status == LB_EXIT_PASS) {
        it.word = it.is_survey ? "SURVEY" : "PASS";
        add_cause(&it, it.verdicts[LB_FAIL], "at fault");
        lb_append(it.reason, sizeof it.reason, "%s%s%s", *it.reason ? "" : "no row is at fault",
                  it.compared ? ", and none is worse than the baseline" : "",
                  lb_count_uncompared(it.changes) ? ", though some could not be fully compared"
                                                  : "");
    }
    if (it.compared && lb_slack_of(report))
        lb_append(it.reason, sizeof it.reason, " (counts and means had a slack of %s%%)",
                  lb_report_fact(report, "baseline_slack"));
    return it;
}
