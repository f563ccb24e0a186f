#include "reports/pages/junit.h"

#include <stdlib.h>

#include "reports/files/tables.h"
#include "reports/files/text.h"
#include "reports/findings/outcome.h"
#include "reports/pages/commands.h"

typedef enum { PASSED, FAILED, ERRED, SKIPPED, STATES } state;

typedef struct {
    const lb_report *report;
    lb_outcome outcome;
    FILE *out;
} writer;

typedef struct {
    size_t tests, in_state[STATES];
    double seconds;
} totals;

static state state_of(const writer *w, const lb_report_row *row) {
    if (lb_row_fails_run(w->report, &w->outcome, row))
        return row->verdict == LB_ERROR ? ERRED : FAILED;
    return row->verdict == LB_SKIP ? SKIPPED : PASSED;
}

static state state_of_missing(const writer *w) {
    return w->outcome.strict ? FAILED : SKIPPED;
}

static double seconds_of(const writer *w, const lb_report_row *row) {
    return strtod(lb_part_cell(w->report, row, LB_TIMING, "seconds"), NULL);
}

static totals add_rows(const writer *w, totals sum, size_t first, size_t end) {
    for (size_t i = first; i < end; i++, sum.tests++) {
        sum.in_state[state_of(w, &w->report->rows[i])]++;
        sum.seconds += seconds_of(w, &w->report->rows[i]);
    }
    return sum;
}

static void open_group(const writer *w, const char *tag, const char *name, totals sum) {
    lb_print_markup(w->out, "<%s name=\"%s\" tests=\"%z\" failures=\"%z\" errors=\"%z\"", tag, name,
                    sum.tests, sum.in_state[FAILED], sum.in_state[ERRED]);
    fprintf(w->out, " skipped=\"%zu\" time=\"%.3f\">\n", sum.in_state[SKIPPED], sum.seconds);
}

static void open_case(const writer *w, const lb_table *table, size_t row, double seconds) {
    lb_print_markup(w->out, "  <testcase classname=\"%s\" name=\"%s [%s]\"",
                    lb_table_cell(table, row, "suite"), lb_table_cell(table, row, "case"),
                    lb_table_cell(table, row, "kernel"));
    fprintf(w->out, " time=\"%.3f\">", seconds);
}

static const char *const tags[STATES] = {"system-out", "failure", "error", "skipped"};

static void print_details(const writer *w, const lb_report_row *row) {
    for (const lb_column *it = lb_summary_columns; it->name; it++)
        if (it->shown & LB_IN_JUNIT && *lb_report_cell(w->report, row, it->name))
            lb_print_markup(w->out, "%s: %s\n", it->name, lb_report_cell(w->report, row, it->name));
    for (size_t i = row->part[LB_RANGES].first; i < row->part[LB_RANGES].end; i++)
        lb_print_markup(w->out, "range: %s\n",
                        lb_table_cell(&w->report->part[LB_RANGES], i, "words"));
    if (*lb_part_cell(w->report, row, LB_CHANGES, "where"))
        lb_print_markup(w->out, "worse: %s\n", lb_part_cell(w->report, row, LB_CHANGES, "where"));
    if (*lb_uncompared(w->report, row))
        lb_print_markup(w->out, "baseline: %s\n", lb_uncompared(w->report, row));
    lb_print_markup(w->out, "replay: %s\n", lb_replay_of(w->report, row).text);
}

static void print_row(const writer *w, const lb_report_row *row) {
    state is = state_of(w, row);
    const char *note = lb_report_cell(w->report, row, "note");
    bool worse = lb_change_of(w->report, row) == LB_WORSE;
    const char *change =
        worse ? lb_part_cell(w->report, row, LB_CHANGES, "what") : lb_uncompared(w->report, row);
    open_case(w, &w->report->summary, row->index, seconds_of(w, row));
    if (is == SKIPPED) {
        lb_print_markup(w->out, "<skipped message=\"%s\"/>", note);
    } else if (is != PASSED) {
        lb_print_markup(w->out, "<%s type=\"%s\" message=\"%s%s%s%s\">", tags[is],
                        row->verdict >= LB_SKIP ? lb_verdict_names[row->verdict]
                        : worse                 ? "worse"
                                                : "not compared",
                        note, *change && *note ? "; " : "",
                        worse ? "worse than the baseline: " : "", change);
        print_details(w, row);
        fprintf(w->out, "</%s>", tags[is]);
    } else if (*note || *change || *lb_report_cell(w->report, row, "budget") ||
               *lb_report_cell(w->report, row, "weak") ||
               lb_report_figure(w->report, row, "allowed") > 0) {
        fputs("<system-out>", w->out);
        print_details(w, row);
        fputs("</system-out>", w->out);
    }
    fputs("</testcase>\n", w->out);
}

/* A row that is still there, but is skipped, has its testcase already. */
static bool is_gone(const writer *w, size_t change) {
    return lb_change_at(w->report, change) == LB_MISSING &&
           !*lb_table_cell(&w->report->part[LB_CHANGES], change, "new_verdict");
}

static void print_run(const writer *w, totals sum) {
    open_group(w, "testsuite", "lastbit", sum);
    for (size_t i = 0; i < w->report->part[LB_CHANGES].rows; i++) {
        if (!is_gone(w, i))
            continue;
        open_case(w, &w->report->part[LB_CHANGES], i, 0);
        fprintf(w->out, "<%s message=\"missing: it is in the baseline only\"/></testcase>\n",
                tags[state_of_missing(w)]);
    }
    if (sum.in_state[ERRED])
        lb_print_markup(w->out,
                        "  <testcase classname=\"lastbit\" name=\"the run\" time=\"0\">"
                        "<error message=\"%s\"/></testcase>\n",
                        w->outcome.reason);
    fputs("</testsuite>\n", w->out);
}

static void print_all(FILE *out, const lb_report *report, lb_outcome outcome) {
    writer w = {report, outcome, out};
    size_t rows = report->summary.rows;
    totals run = {0};
    for (size_t i = 0; i < report->part[LB_CHANGES].rows; i++)
        run.in_state[state_of_missing(&w)] += is_gone(&w, i);
    run.in_state[ERRED] = w.outcome.status == LB_EXIT_BROKEN && !w.outcome.verdicts[LB_ERROR];
    run.tests = run.in_state[state_of_missing(&w)] + run.in_state[ERRED];

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    open_group(&w, "testsuites", "lastbit", add_rows(&w, run, 0, rows));
    for (size_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && strcmp(report->rows[end].suite, report->rows[first].suite) == 0)
            end++;
        open_group(&w, "testsuite", report->rows[first].suite,
                   add_rows(&w, (totals){0}, first, end));
        for (size_t i = first; i < end; i++)
            print_row(&w, &report->rows[i]);
        fputs("</testsuite>\n", out);
    }
    if (run.tests)
        print_run(&w, run);
    fputs("</testsuites>\n", out);
}

void lb_print_junit(FILE *out, const lb_report *report) {
    print_all(out, report, lb_outcome_of(report));
}

void lb_print_no_verdict(FILE *out) {
    print_all(out, &(lb_report){0},
              (lb_outcome){.status = LB_EXIT_BROKEN,
                           .reason = "the last run into this folder was refused, or has not "
                                     "finished. The other files here are an earlier run's"});
}
