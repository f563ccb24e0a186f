#include "reports/pages/first_screen.h"

#include <stdlib.h>

#include "core/plural.h"
#include "engine/results/advice.h"
#include "engine/results/range_words.h"
#include "engine/results/words.h"
#include "reports/findings/accuracy_words.h"
#include "reports/pages/accuracy_table.h"
#include "reports/pages/commands.h"
#include "reports/pages/page_data.h"

enum { MOST_LISTED = 25 };

static void print_rows_on(FILE *out, const char *format, size_t rows) {
    if (rows)
        lb_print_markup(out, format, lb_format_count(rows).text);
}

static void print_coverage(FILE *out, const lb_report *report) {
    size_t rows[LB_SWEPT + 1] = {0}, empty = 0, in_part = 0;
    long double inputs = 0, allowed = 0, forgiven = 0;
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        long double its = lb_report_figure(report, row, "inputs"),
                    left = lb_report_figure(report, row, "allowed");
        lb_coverage coverage = lb_coverage_of(report, row);
        ++*(its == left ? &empty : left && coverage == LB_SWEPT ? &in_part : &rows[coverage]);
        inputs += its, allowed += left, forgiven += lb_report_figure(report, row, "forgiven");
    }
    size_t said = rows[LB_SWEPT] + rows[LB_RANGED] + rows[LB_SAMPLED];
    if (in_part || (said && (empty || (said != rows[LB_SWEPT] && said != rows[LB_RANGED] &&
                                       said != rows[LB_SAMPLED])))) {
        lb_print_markup(out, "Rows judged on <b>all inputs: %s</b>.",
                        lb_format_count(rows[LB_SWEPT]).text);
        print_rows_on(out, " On a sweep, but for what was allowed: %s.", in_part);
        print_rows_on(out, " On <b>" LB_WHOLE_RANGE ": %s</b>.", rows[LB_RANGED]);
        print_rows_on(out, " On <b>a sample: %s</b>.", rows[LB_SAMPLED]);
        print_rows_on(out, " With no value judged: %s.", empty);
    } else if (rows[LB_SWEPT])
        fputs("Each row was judged on <b>all inputs</b>.", out);
    else if (said)
        lb_print_markup(out, "Each row was judged on <b>%s</b>, so other inputs may be worse.",
                        rows[LB_RANGED] ? LB_WHOLE_RANGE : "a sample");
    else if (rows[LB_UNSAID])
        fputs("This report does not say which rows were judged on all inputs.", out);
    if (allowed)
        lb_print_markup(
            out, " Results that the terms allow, and that were <b>not judged: %s (%s)</b>.",
            lb_format_count((uint64_t)allowed).text, lb_format_share(allowed, inputs).text);
    if (forgiven)
        lb_print_markup(out, " Outside a tolerance, and <b>forgiven by its share: %s</b>.",
                        lb_format_count((uint64_t)forgiven).text);
}

static void print_verdict(FILE *out, const lb_report *report, const lb_outcome *outcome) {
    const char *date = lb_report_fact(report, "baseline_date");
    char counts[200] = "";
    lb_describe_changes(outcome->changes, counts, sizeof counts);
    lb_print_markup(
        out,
        "<header class=\"status-%z%s\">\n<h1>%s</h1>\n<p id=\"reason\">%s.</p>\n<p id=\"counts\">",
        (size_t)outcome->status, outcome->is_survey ? " survey" : "", outcome->word,
        outcome->reason);
    for (int verdict = LB_VERDICT_COUNT - 1; verdict >= 0; verdict--)
        if (outcome->verdicts[verdict])
            lb_print_markup(out, "<span class=\"tag %s\">%s %s</span> ", lb_verdict_names[verdict],
                            lb_format_count(outcome->verdicts[verdict]).text,
                            lb_verdict_names[verdict]);
    fputs("<span class=\"quiet\">A row is one kernel, judged on one case's inputs.</span></p>\n<p "
          "id=\"coverage\">",
          out);
    print_coverage(out, report);
    lb_print_markup(out, outcome->is_survey ? "</p>\n<p id=\"survey\">%s" : "",
                    lb_report_fact(report, "survey"));
    fputs("</p>\n<p id=\"changed\">", out);
    if (outcome->compared)
        lb_print_markup(out, "Compared with the baseline %s%s%s: <b>%s</b>.",
                        lb_report_fact(report, "baseline"), *date ? " of " : "", date, counts);
    else if (report->summary.rows)
        fputs("Not compared with an earlier run, since no baseline was given.", out);
    const char *libraries = lb_report_fact(report, "libraries"),
               *device = lb_report_fact(report, "device");
    lb_print_markup(out, *libraries ? "</p>\n<p id=\"libraries\">With %s." : "", libraries);
    lb_print_markup(out, "</p>\n<p class=\"quiet\">lastbit, <time>%s</time>, on %s",
                    lb_report_fact(report, "date"), lb_report_fact(report, "host"));
    lb_print_markup(out, *device ? " (%s)</p>\n" : "</p>\n", device);
    if (report->summary.rows)
        fputs("<nav aria-label=\"Parts of the page\"><a href=\"#accuracy\">Accuracy</a> "
              "<a href=\"#rows\">All results</a> <a "
              "href=\"#words\">What the words mean</a> "
              "<a href=\"#sign-off\">Sign-off</a></nav>\n",
              out);
    fputs("</header>\n", out);
}

/* `row` is null for one that only the baseline has. */
static void open_item(FILE *out, const lb_table *table, size_t at, const lb_report_row *row,
                      const char *tag) {
    lb_print_markup(out, "<li><span class=\"tag %s\">%s</span> ", tag, tag);
    if (row)
        lb_open_link(out, row);
    lb_print_markup(out, row ? "%s</a> [%s] " : "<a>%s</a> [%s] ", lb_table_cell(table, at, "case"),
                    lb_table_cell(table, at, "kernel"));
}

static void close_item(FILE *out, const char *replay) {
    lb_print_markup(
        out, *replay ? "<div class=\"command\"><code>%s</code></div></li>\n" : "</li>\n", replay);
}

static void print_rest(FILE *out, size_t count, const char *kind, const char *place) {
    if (count > MOST_LISTED)
        lb_print_markup(out, "<li class=\"quiet rest\">and %s more %s, in %s</li>\n",
                        lb_format_count(count - MOST_LISTED).text, kind, place);
}

static void print_changes_of_kind(FILE *out, const lb_report *report, lb_change_kind kind) {
    const lb_table *changes = &report->part[LB_CHANGES];
    size_t count = 0;
    for (size_t i = 0, owner = 0; i < changes->rows; i++) {
        while (owner < report->summary.rows && report->rows[owner].part[LB_CHANGES].end <= i)
            owner++;
        if (lb_change_at(report, i) != kind || count++ >= MOST_LISTED)
            continue;
        const char *where = lb_table_cell(changes, i, "where");
        const lb_report_row *row = owner < report->summary.rows ? &report->rows[owner] : NULL;
        open_item(out, changes, i, row, lb_change_names[kind]);
        lb_print_markup(out, "%s%s%s", lb_table_cell(changes, i, "what"), *where ? "; " : "",
                        where);
        close_item(out, row && kind == LB_WORSE ? lb_replay_of(report, row).text : "");
    }
    print_rest(out, count, lb_change_names[kind], "changes.csv");
}

static size_t count_changes(const lb_outcome *outcome) {
    size_t count = 0;
    for (int kind = 0; kind < LB_UNCHANGED; kind++)
        count += outcome->changes[kind];
    return count;
}

static void print_changes(const lb_page *page) {
    if (!count_changes(&page->outcome))
        return;
    fputs("<section id=\"changes\">\n<h2>What changed</h2>\n<ul>\n", page->out);
    for (int kind = 0; kind < LB_UNCHANGED; kind++)
        print_changes_of_kind(page->out, page->report, (lb_change_kind)kind);
    fputs("</ul>\n</section>\n", page->out);
}

static void print_ranges(FILE *out, const lb_report *report, const lb_report_row *row) {
    const lb_table *ranges = &report->part[LB_RANGES];
    lb_lines lines = row->part[LB_RANGES];
    size_t rest = lines.end - lines.first;
    for (size_t i = lines.first; i < lines.end; i++) {
        if (lb_cell_number(ranges, i, "rank") > LB_RANGES_SHOWN)
            continue;
        lb_print_markup(out, "<p class=\"range\">%s</p>", lb_table_cell(ranges, i, "words"));
        rest--;
    }
    if (rest)
        lb_print_markup(
            out, "<p class=\"quiet\">and %z more range%s, in ranges.csv and under the case</p>",
            rest, lb_plural(rest));
}

/* That of a row with a map has many parts, so each gets a line. */
static void print_note(FILE *out, const lb_report *report, const lb_report_row *row) {
    const char *note = lb_report_cell(report, row, "note");
    for (const char *end; lb_has_part(row, LB_MAP_LINES) && (end = strstr(note, "; "));
         note = end + 2) {
        lb_field_text part = {""};
        lb_append(part.text, sizeof part.text, "%.*s", (int)(end - note), note);
        lb_print_markup(out, "%s; <br>", part.text);
    }
    lb_print_markup(out, "%s", note);
}

static void print_advice(FILE *out, const char *advice) {
    for (size_t length; *advice; advice += length + strspn(advice + length, "; ")) {
        lb_field_text part = {""};
        lb_append(part.text, sizeof part.text, "%.*s", (int)(length = strcspn(advice, ";")),
                  advice);
        lb_print_markup(out, "<p class=\"advice\">%s</p>", part.text);
    }
}

static void print_weak_cases(const lb_page *page) {
    const lb_report *report = page->report;
    size_t count = 0;
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        lb_phrase weakness = lb_describe_weakness(lb_report_cell(report, row, "weak"));
        if (!*weakness.text || count++ >= MOST_LISTED)
            continue;
        fputs(count == 1 ? "<section id=\"weak\">\n<h2>Passes that show little</h2>\n<ul>\n" : "",
              page->out);
        open_item(page->out, &report->summary, row->index, row, lb_verdict_names[row->verdict]);
        lb_print_markup(page->out, "%s</li>\n", weakness.text);
    }
    print_rest(page->out, count, "rows", "summary.csv");
    fputs(count ? "</ul>\n</section>\n" : "", page->out);
}

/* The rows whose verdicts are from `worst` down to `best`. */
static void print_rows(const lb_page *page, int worst, int best, const char *id,
                       const char *title) {
    const lb_report *report = page->report;
    size_t count = 0;
    for (int verdict = worst; verdict >= best; verdict--) {
        for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
             row++) {
            if ((int)row->verdict != verdict || count++ >= MOST_LISTED)
                continue;
            lb_print_markup(page->out, count == 1 ? "<section id=\"%s\">\n<h2>%s</h2>\n<ul>\n" : "",
                            id, title);
            open_item(page->out, &report->summary, row->index, row, lb_verdict_names[verdict]);
            print_note(page->out, report, row);
            if (verdict != LB_KNOWN)
                print_ranges(page->out, report, row);
            print_advice(page->out, lb_report_cell(report, row, "advice"));
            close_item(page->out, verdict != LB_KNOWN ? lb_replay_of(report, row).text : "");
        }
    }
    print_rest(page->out, count, count == MOST_LISTED + 1 ? "row" : "rows",
               "summary.csv and under All results");
    fputs(count ? "</ul>\n</section>\n" : "", page->out);
}

static long double failing_share(const lb_report *report, const lb_report_row *row) {
    return row && row->verdict == LB_FAIL && !lb_narrow_words(report, row)
               ? lb_report_figure(report, row, "failed") / lb_report_figure(report, row, "inputs")
               : 0;
}

/* A survey's rows with the largest share of failing results, but each op and kernel only once. */
static void print_widest_faults(const lb_page *page) {
    enum { MOST = 10 };
    const lb_report *report = page->report;
    const lb_report_row *shown[MOST];
    size_t count = 0;
    for (; count < MOST; count++) {
        const lb_report_row *widest = NULL;
        for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
             row++) {
            bool leads = failing_share(report, row) > failing_share(report, widest);
            for (size_t k = 0; leads && k < count; k++)
                leads = strcmp(row->kernel, shown[k]->kernel) != 0 ||
                        strcmp(lb_report_cell(report, row, "op"),
                               lb_report_cell(report, shown[k], "op")) != 0;
            widest = leads ? row : widest;
        }
        if (!widest)
            break;
        shown[count] = widest;
        fputs(count ? ""
                    : "<section id=\"widest\">\n<h2>The faults that spoil most results</h2>\n<p "
                      "class=\"quiet\">One for each function and library. Sums and norms that only "
                      "work in a narrow type are left to the table.</p>\n<ul>\n",
              page->out);
        open_item(page->out, &report->summary, widest->index, widest, "fail");
        lb_print_markup(page->out, "<b>%s</b> of its results: %s</li>\n",
                        lb_format_share(lb_report_figure(report, widest, "failed"),
                                        lb_report_figure(report, widest, "inputs"))
                            .text,
                        lb_fault_in_short(report, widest).text);
    }
    fputs(count ? "</ul>\n</section>\n" : "", page->out);
}

/* With no case to show, the overview stands in. */
static bool print_featured(lb_page *page, const lb_report_row *featured, lb_error *error) {
    if (!featured)
        return lb_page_print_overview(page, "overview", "Verdicts by function and kernel", error);
    fprintf(page->out, "<section id=\"featured\" data-case=\"%zu\">\n<h2>Where the error is: ",
            featured->index);
    lb_open_link(page->out, featured);
    lb_print_markup(page->out, "%s</a></h2>\n</section>\n", featured->name);
    return true;
}

/* Trouble comes first, with the chart beside it. With none, that place is the accuracy table's, if
 * it is narrow enough. */
bool lb_print_first_screen(lb_page *page, const lb_report_row *featured, lb_error *error) {
    enum { MOST_BESIDE = 3 }; /* columns of figures */
    int best_fault = page->outcome.strict ? LB_SKIP : LB_FIXED;
    const size_t *changes = page->outcome.changes;
    size_t trouble =
        changes[LB_WORSE] +
        (page->outcome.strict ? changes[LB_MISSING] + lb_count_uncompared(changes) : 0);
    bool is_survey = page->outcome.is_survey; /* its table shows its faults */
    for (int verdict = is_survey ? LB_FAIL + 1 : best_fault; verdict < LB_VERDICT_COUNT; verdict++)
        trouble += page->outcome.verdicts[verdict];
    print_verdict(page->out, page->report, &page->outcome);
    if (!page->report->summary.rows)
        return true;
    lb_accuracy table;
    bool ok = lb_accuracy_of(page->report, &table, error), wide = false;
    for (size_t i = 0; i < table.block_count; i++)
        wide |= table.blocks[i].columns > MOST_BESIDE;
    fprintf(page->out, "<div id=\"first\"%s>\n<div>\n",
            (wide || is_survey) && !trouble ? " class=\"stacked\"" : "");
    if (trouble) {
        print_rows(page, LB_ERROR, is_survey ? LB_FAIL + 1 : best_fault, "failures", "What failed");
        print_changes(page);
    } else {
        if (is_survey)
            print_widest_faults(page);
        lb_page_print_accuracy(page, &table);
    }
    fputs("</div>\n<div>\n", page->out);
    ok = ok && print_featured(page, featured, error);
    fputs("</div>\n</div>\n", page->out);
    if (trouble)
        lb_page_print_accuracy(page, &table);
    else
        print_changes(page);
    lb_accuracy_free(&table);
    print_rows(page, LB_KNOWN, LB_KNOWN, "known", "Known faults, and their reasons");
    print_weak_cases(page);
    return ok;
}
