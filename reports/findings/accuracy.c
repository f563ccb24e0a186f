#include "reports/findings/accuracy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/results/words.h"
#include "reports/findings/loosened.h"

typedef struct {
    const lb_op *op;
    const char *name, *params, *mixed; /* the last: its inputs' types, if they differ */
    lb_type type;
    const lb_report_row *row;
} entry;

/* In the order of the op table, and then the formulas. */
static int by_function(const entry *x, const entry *y) {
    size_t a = *x->op->name ? (size_t)(x->op - lb_ops) : lb_op_count;
    size_t b = *y->op->name ? (size_t)(y->op - lb_ops) : lb_op_count;
    int order = a != b ? (a > b) - (a < b) : strcmp(x->name, y->name);
    order = order ? order : strverscmp(x->params, y->params);
    return order ? order : strcmp(x->mixed, y->mixed);
}

static int by_line(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return by_function(x, y) ? by_function(x, y) : strverscmp(x->row->kernel, y->row->kernel);
}

static int by_place(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return by_line(a, b) ? by_line(a, b) : (x->row > y->row) - (x->row < y->row);
}

static bool counts(const lb_report *report, const lb_report_row *row) {
    return row->verdict > LB_SKIP || lb_report_figure(report, row, "inputs") > 0;
}

static bool approximates(const lb_report *report, entry *it) {
    lb_params params;
    if (!counts(report, it->row) || !lb_report_params(report, it->row, &it->op, &params))
        return false;
    it->type = params.in[0];
    it->name = lb_report_cell(report, it->row, "op");
    it->params = lb_report_cell(report, it->row, "params");
    it->mixed = lb_report_cell(report, it->row, "type");
    it->mixed = strchr(it->mixed, ',') ? it->mixed : "";
    return lb_op_approximates(it->op, &params);
}

bool lb_row_approximates(const lb_report *report, const lb_report_row *row) {
    return approximates(report, &(entry){.row = row});
}

bool lb_row_has_error(const lb_report *report, const lb_report_row *row) {
    return *lb_report_cell(report, row, "max_ulp") &&
           lb_report_figure(report, row, "inputs") >
               lb_report_figure(report, row, "special") + lb_report_figure(report, row, "allowed");
}

static bool is_worse(const lb_report *report, const lb_report_row *row, const lb_report_row *than) {
    return !than ||
           lb_report_figure(report, row, "max_ulp") > lb_report_figure(report, than, "max_ulp");
}

static void add(const lb_report *report, const entry *it, lb_accuracy_cell *cell) {
    const lb_report_row *row = it->row;
    lb_coverage coverage =
        *lb_report_cell(report, row, "max_ulp") ? lb_coverage_of(report, row) : LB_UNSAID;
    cell->verdict = row->verdict > cell->verdict ? row->verdict : cell->verdict;
    cell->several_files |=
        cell->worst && strcmp(lb_part_cell(report, row, LB_TIMING, "kernel_hash"),
                              lb_part_cell(report, cell->worst, LB_TIMING, "kernel_hash")) != 0;
    if (is_worse(report, row, cell->worst))
        cell->worst = row;
    if (coverage == LB_SWEPT && is_worse(report, row, cell->swept))
        cell->swept = row;
    if (coverage != LB_UNSAID || cell->swept)
        cell->coverage = is_worse(report, cell->worst, cell->swept) || cell->several_files
                             ? LB_SAMPLED
                             : LB_SWEPT;
    if (lb_row_has_band(report, row) && lb_is_held_to_band(report, row) &&
        (!cell->banded || lb_report_figure(report, row, "band_used") >
                              lb_report_figure(report, cell->banded, "band_used")))
        cell->banded = row;
    cell->measured |= lb_row_has_error(report, row);
    cell->misrounded |= lb_report_figure(report, row, "misrounded") > 0 ||
                        lb_report_figure(report, row, "repeat_ulp") > 0 ||
                        strcmp(lb_report_cell(report, row, "broken"), "true") == 0;
    cell->inputs += lb_report_figure(report, row, "inputs");
    cell->allowed += lb_report_figure(report, row, "allowed");
    cell->forgiven += lb_report_figure(report, row, "forgiven");
    cell->special |= lb_report_figure(report, row, "special") > 0;
}

/* Takes the entries of one op, and returns how many they are. */
static size_t add_op(const lb_report *report, const entry *first, const entry *end,
                     lb_accuracy *table) {
    const char *kernel_of[LB_TYPE_COUNT] = {NULL};
    const entry *it = first;
    bool apart = false;
    for (; it < end && by_function(it, first) == 0; it++) {
        apart |= kernel_of[it->type] && strcmp(kernel_of[it->type], it->row->kernel) != 0;
        kernel_of[it->type] = it->row->kernel;
    }
    for (end = it, it = first; it < end; it++) {
        bool next_kernel = it == first || by_line(it - 1, it) != 0;
        table->count += it == first || (next_kernel && apart);
        lb_accuracy_line *line = &table->lines[table->count - 1];
        snprintf(line->op, sizeof line->op, "%.60s%s%s%s%s%s", it->name,
                 strlen(it->name) > 60 ? "..." : "", *it->mixed ? " of " : "", it->mixed,
                 *it->params ? " " : "", it->params);
        if (next_kernel)
            lb_append(line->kernels, sizeof line->kernels, "%s%s", *line->kernels ? ", " : "",
                      it->row->kernel);
        table->cells += !line->cell[it->type].worst;
        table->has_type[it->type] = true;
        add(report, it, &line->cell[it->type]);
    }
    return (size_t)(end - first);
}

bool lb_accuracy_of(const lb_report *report, lb_accuracy *table, lb_error *error) {
    size_t count = 0, judged = 0;
    entry *entries = calloc(report->summary.rows + 1, sizeof *entries);
    *table = (lb_accuracy){.lines = calloc(report->summary.rows + 1, sizeof *table->lines)};
    if (!entries || !table->lines) {
        free(entries);
        return lb_out_of_memory(error);
    }
    for (size_t i = 0; i < report->summary.rows; i++) {
        entries[count].row = &report->rows[i];
        judged += counts(report, &report->rows[i]);
        count += approximates(report, &entries[count]);
    }
    qsort(entries, count, sizeof *entries, by_place);
    for (size_t i = 0; i < count;)
        i += add_op(report, entries + i, entries + count, table);
    table->is_survey = count && table->cells == judged;
    free(entries);
    return true;
}

lb_accuracy_text lb_format_accuracy(const lb_report *report, const lb_accuracy_cell *cell) {
    lb_accuracy_text out = {""};
    const char *error = cell->measured ? lb_report_cell(report, cell->worst, "max_ulp")
                        : cell->special || cell->allowed ? "none"
                        : cell->worst                    ? ""
                                                         : "-";
    bool exact = cell->measured && !cell->misrounded && !cell->allowed;
    lb_append(out.text, sizeof out.text, "%.30s%s", error, cell->special ? "!" : exact ? "*" : "");
    if (cell->verdict > LB_SKIP || cell->verdict == LB_KNOWN)
        lb_append(out.text, sizeof out.text, "%s%s", *error ? " " : "",
                  lb_verdict_names[cell->verdict]);
    return out;
}

lb_band_share lb_band_share_of(const lb_report *report, const lb_report_row *row) {
    return isinf(lb_report_figure(report, row, "band_used"))
               ? (lb_band_share){"outside", "the band"}
               : (lb_band_share){lb_report_cell(report, row, "band_used"), "of the band"};
}

lb_accuracy_text lb_format_cover(const lb_report *report, const lb_accuracy_cell *cell,
                                 const char *whole) {
    lb_accuracy_text out = {""};
    const char *const covers[] = {"", "sample", cell->allowed ? "" : whole};
    lb_append(out.text, sizeof out.text, "%s", covers[cell->coverage]);
    if (cell->allowed)
        lb_append(out.text, sizeof out.text, "%s%s allowed", *out.text ? ", " : "",
                  lb_format_share(cell->allowed, cell->inputs).text);
    if (cell->forgiven)
        lb_append(out.text, sizeof out.text, "%s%s forgiven", *out.text ? ", " : "",
                  lb_format_count((uint64_t)cell->forgiven).text);
    if (cell->banded) {
        lb_band_share share = lb_band_share_of(report, cell->banded);
        lb_append(out.text, sizeof out.text, "%s%.20s %s", *out.text ? ", " : "", share.figure,
                  share.words);
    }
    return out;
}
