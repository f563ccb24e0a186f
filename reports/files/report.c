#include "reports/files/report.h"

#include <ctype.h>
#include <strings.h>

#include "core/names.h"

const char *const lb_figure_names[LB_FIGURES] = {"max_ulp", "special", "misrounded"};

const char *lb_report_fact(const lb_report *report, const char *key) {
    for (size_t i = 0; i < report->run.rows; i++)
        if (strcasecmp(lb_table_cell(&report->run, i, "key"), key) == 0)
            return lb_table_cell(&report->run, i, "value");
    return "";
}

const char *lb_part_cell(const lb_report *report, const lb_report_row *row, lb_part part,
                         const char *column) {
    return lb_has_part(row, part)
               ? lb_table_cell(&report->part[part], row->part[part].first, column)
               : "";
}

/* A spreadsheet cuts a large number short and writes it with a capital E, which lastbit never does.
 * Such a one is compared at the digits that it has, and at three if it has fewer. */
static int digits_kept(const char *number) {
    int digits = 0;
    for (const char *at = number; *at && *at != 'E'; at++)
        digits += isdigit((unsigned char)*at) != 0;
    return !strchr(number, 'E') ? 21 : digits < 3 ? 3 : digits;
}

int lb_rise(const char *before, const char *now) {
    const char *numbers[] = {before, now};
    int digits = digits_kept(before) < digits_kept(now) ? digits_kept(before) : digits_kept(now);
    long double value[2];
    for (int i = 0; i < 2; i++) {
        char text[128];
        snprintf(text, sizeof text, "%.*Le", digits - 1, strtold(numbers[i], NULL));
        value[i] = strtold(text, NULL);
    }
    return (value[1] > value[0]) - (value[1] < value[0]);
}

const char *const lb_coverage_names[] = {"", "sample", "range", "all", NULL};

lb_coverage lb_coverage_of(const lb_report *report, const lb_report_row *row) {
    int index = lb_name_index_any_case(lb_report_cell(report, row, "coverage"), lb_coverage_names);
    return index < 0 ? LB_SAMPLED : (lb_coverage)index;
}

lb_phrase lb_over(const lb_report *report, const lb_report_row *row) {
    lb_coverage coverage = lb_coverage_of(report, row);
    lb_phrase out = {""};
    if (coverage != LB_UNSAID)
        lb_append(out.text, sizeof out.text, " over %s",
                  lb_describe_cover(coverage == LB_SWEPT,
                                    coverage == LB_RANGED ? LB_WHOLE_RANGE : "a sample",
                                    (uint64_t)lb_report_figure(report, row, "inputs"),
                                    (uint64_t)lb_report_figure(report, row, "allowed"))
                      .text);
    uint64_t forgiven = (uint64_t)lb_report_figure(report, row, "forgiven");
    if (forgiven)
        lb_append(out.text, sizeof out.text, ", with %s forgiven", lb_format_count(forgiven).text);
    return out;
}

bool lb_report_params(const lb_report *report, const lb_report_row *row, const lb_op **op,
                      lb_params *params) {
    lb_error ignored;
    static const lb_op other = {.name = "", .formula = "x"}; /* with any number of operands */
    *op = lb_op_named(lb_report_cell(report, row, "op"));
    *op = *op ? *op : &other;
    return lb_glean_params(*op, lb_report_cell(report, row, "type"),
                           lb_report_cell(report, row, "params"), params, &ignored);
}

/* A call that is at fault comes first, and then specials other than signed zeros. With a band,
 * it is the failure that the note names. */
const char *lb_failing_replay(const lb_report *report, const lb_report_row *row) {
    const lb_table *worst = &report->part[LB_WORST];
    for (size_t i = row->part[LB_WORST].first;
         i < row->part[LB_WORST].end && !lb_row_is_over_tensors(report, row); i++)
        if (*lb_table_cell(worst, i, "call") ||
            (strcmp(lb_table_cell(worst, i, "kind"), "special") == 0 &&
             strcmp(lb_table_cell(worst, i, "fault"), "zero_sign") != 0))
            return lb_table_cell(worst, i, "replay");
    return strcasecmp(lb_part_cell(report, row, LB_WORST, "fails"), "false") == 0
               ? ""
               : lb_part_cell(report, row, LB_WORST, "replay");
}

/* A summary alone will do as a baseline, since an unfinished run never writes one. */
bool lb_report_is_complete(const lb_report *report) {
    return !report->run.columns || strcasecmp(lb_report_fact(report, "complete"), "true") == 0;
}

int lb_by_row_key(const void *a, const void *b) {
    const lb_report_row *x = *(const lb_report_row *const *)a,
                        *y = *(const lb_report_row *const *)b;
    int order = strcmp(x->name, y->name);
    order = order ? order : strcmp(x->kernel, y->kernel);
    return order ? order : strcmp(x->suite, y->suite);
}

const lb_report_row *lb_report_find(const lb_report *report, const lb_report_row *like) {
    const lb_report_row **found =
        bsearch(&like, report->by_key, report->summary.rows, sizeof(void *), lb_by_row_key);
    return found ? *found : NULL;
}
