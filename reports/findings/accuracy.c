#include "reports/findings/accuracy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "core/random.h"
#include "reports/findings/loosened.h"

typedef struct {
    const lb_op *op;
    const char *name, *params, *mixed; /* the last: its inputs' types, if they differ */
    size_t length;                     /* of the name */
    lb_type type;
    const lb_report_row *row;
    lb_accuracy_cell *cell;
    const lb_accuracy_block *block;
} entry;

/* In the order of the op table, and then the formulas. */
static int by_function(const entry *x, const entry *y) {
    size_t a = *x->op->name ? (size_t)(x->op - lb_ops) : lb_op_count;
    size_t b = *y->op->name ? (size_t)(y->op - lb_ops) : lb_op_count;
    size_t shorter = x->length < y->length ? x->length : y->length;
    int order = a != b ? (a > b) - (a < b) : strncmp(x->name, y->name, shorter);
    order = order ? order : (x->length > shorter) - (y->length > shorter);
    order = order ? order : strverscmp(x->params, y->params);
    return order ? order : strcmp(x->mixed, y->mixed);
}

static int by_type(const entry *x, const entry *y) {
    return by_function(x, y) ? by_function(x, y) : (int)x->type - (int)y->type;
}

static int by_kernel(const entry *x, const entry *y) {
    return strverscmp(x->row->kernel, y->row->kernel);
}

static bool share_a_cell(const entry *x, const entry *y) {
    return by_type(x, y) == 0 && by_kernel(x, y) == 0;
}

static int by_cell(const void *a, const void *b) {
    const entry *x = a, *y = b;
    int order = by_type(x, y) ? by_type(x, y) : by_kernel(x, y);
    return order ? order : (x->row > y->row) - (x->row < y->row);
}

static int by_line(const entry *x, const entry *y) {
    return x->block != y->block  ? (x->block > y->block) - (x->block < y->block)
           : x->block->by_kernel ? by_type(x, y)
                                 : by_function(x, y);
}

static int by_place(const void *a, const void *b) {
    return by_line(a, b) ? by_line(a, b) : by_kernel(a, b);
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
    it->length = strlen(it->name);
    const char *type = strrchr(it->row->name, '/');
    if (!*it->op->name && type && *lb_report_fact(report, "survey")) { /* as gradient/gelu/f16 */
        it->name = it->row->name;
        it->length = (size_t)(type - it->name);
    }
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

/* Whether two rows are two outputs of one case. A report does not say how many a formula has. */
static bool are_outputs(const lb_report *report, const lb_report_row *a, const lb_report_row *b) {
    const char *x = strrchr(a->name, ':'), *y = strrchr(b->name, ':');
    return x && y && x - a->name == y - b->name &&
           strncmp(a->name, b->name, (size_t)(x - a->name)) == 0 &&
           strcmp(a->suite, b->suite) == 0 &&
           strcmp(lb_report_cell(report, a, "inputs_id"), lb_report_cell(report, b, "inputs_id")) ==
               0;
}

/* Of a row that has figures. A search finds other inputs for each kernel. */
static void add_counts(const lb_report *report, const lb_report_row *row, lb_accuracy_cell *cell) {
    const char *searched = lb_report_cell(report, row, "searched");
    long double judged =
        lb_report_figure(report, row, "inputs") - lb_report_figure(report, row, "allowed");
    cell->judged += judged;
    cell->rounded += judged - lb_report_figure(report, row, "misrounded");
    cell->within_1ulp += *lb_report_cell(report, row, "within_1ulp")
                             ? lb_report_figure(report, row, "within_1ulp")
                             : NAN;
    cell->inputs_id += lb_hash_text(0, lb_report_cell(report, row, "inputs_id"));
    cell->searched |= strcasecmp(searched, "true") == 0;
    cell->has_own_inputs |=
        strcasecmp(searched, "false") != 0 && lb_coverage_of(report, row) != LB_SWEPT;
}

static void add(const lb_report *report, const entry *it, lb_accuracy_cell *cell) {
    const lb_report_row *row = it->row;
    lb_coverage coverage =
        *lb_report_cell(report, row, "max_ulp") ? lb_coverage_of(report, row) : LB_UNSAID;
    cell->verdict = row->verdict > cell->verdict ? row->verdict : cell->verdict;
    if (row->verdict == LB_FAIL && !cell->failing)
        cell->failing = row;
    cell->several_files |=
        cell->worst && strcmp(lb_part_cell(report, row, LB_TIMING, "kernel_hash"),
                              lb_part_cell(report, cell->worst, LB_TIMING, "kernel_hash")) != 0;
    if (is_worse(report, row, cell->worst))
        cell->worst = row;
    if (coverage == LB_SWEPT && is_worse(report, row, cell->swept))
        cell->swept = row;
    cell->has_sample |= coverage == LB_SAMPLED;
    if (coverage != LB_UNSAID || cell->swept)
        cell->coverage = !is_worse(report, cell->worst, cell->swept) && !cell->several_files
                             ? LB_SWEPT
                         : cell->has_sample || cell->swept ? LB_SAMPLED
                                                           : LB_RANGED;
    if (lb_row_has_band(report, row) && lb_is_held_to_band(report, row) &&
        (!cell->banded || lb_report_figure(report, row, "band_used") >
                              lb_report_figure(report, cell->banded, "band_used")))
        cell->banded = row;
    cell->measured |= lb_row_has_error(report, row);
    cell->broken |=
        strcasecmp(lb_report_cell(report, row, "broken"), "true") == 0 || row->verdict > LB_FAIL;
    cell->misrounded |= lb_report_figure(report, row, "misrounded") > 0 ||
                        lb_report_figure(report, row, "repeat_ulp") > 0 || cell->broken;
    cell->inputs += lb_report_figure(report, row, "inputs");
    cell->allowed += lb_report_figure(report, row, "allowed");
    cell->forgiven += lb_report_figure(report, row, "forgiven");
    cell->special |= lb_report_figure(report, row, "special") > 0;
    if (*lb_report_cell(report, row, "max_ulp"))
        add_counts(report, row, cell);
}

/* Sums the entries up in cells, and keeps one entry for each cell. */
static void fill_cells(const lb_report *report, entry *entries, size_t count, lb_accuracy *table) {
    table->is_survey = count > 0;
    for (size_t i = 0; i < count; i++) {
        entry *first = &entries[table->cell_count - (i > 0)], it = entries[i];
        if (!i || !share_a_cell(first, &it)) {
            it.cell = &table->cells[table->cell_count];
            it.cell->has_outputs = it.op->outputs > 1 && strchr(it.row->name, ':');
            *(first = &entries[table->cell_count++]) = it;
        } else if (are_outputs(report, first->row, it.row)) {
            first->cell->has_outputs |= !*it.op->name;
        } else {
            table->is_survey = false;
        }
        add(report, &it, first->cell);
    }
}

/* Lower is better. No error is as bad as a special result or a broken call. */
static long double rank_of(const lb_report *report, const lb_accuracy_cell *cell) {
    return cell->special || cell->broken || !cell->measured ? INFINITY
           : cell->banded ? lb_report_figure(report, cell->banded, "band_used")
                          : lb_report_figure(report, cell->worst, "max_ulp");
}

static bool can_compare(const lb_report *report, const lb_accuracy_cell *a,
                        const lb_accuracy_cell *b) {
    return !a->has_own_inputs && !b->has_own_inputs && a->inputs_id == b->inputs_id &&
           strcmp(a->banded ? lb_report_cell(report, a->banded, "budget") : "",
                  b->banded ? lb_report_cell(report, b->banded, "budget") : "") == 0;
}

/* The best is behind none and ahead of some. It is not one that had more results excused than a
 * sound rival, since its figure leaves those out. */
static void mark_best(const lb_report *report, lb_accuracy_cell *cells, size_t count) {
    for (lb_accuracy_cell *it = cells; it < cells + count; it++) {
        bool ahead = false, behind = false;
        for (const lb_accuracy_cell *rival = cells; !behind && rival < cells + count; rival++) {
            if (!rival->judged)
                continue;
            long double ours = rank_of(report, it), theirs = rank_of(report, rival);
            ahead |= ours < theirs;
            behind = !can_compare(report, it, rival) || theirs < ours ||
                     (!it->banded && isfinite(theirs) && rival->allowed < it->allowed);
        }
        it->is_best = ahead && !behind;
    }
}

/* `columns` if the block lacks it. */
static size_t column_of(const lb_accuracy_block *block, const char *title) {
    size_t column = 0;
    while (column < block->columns && strcmp(block->title[column], title) != 0)
        column++;
    return column;
}

/* Adds the kernels as columns, in the order of their names. False if they do not fit. */
static bool widen(lb_accuracy_block *block, const entry *first, size_t count) {
    for (const entry *it = first; it < first + count; it++) {
        size_t at = column_of(block, it->row->kernel);
        if (at < block->columns)
            continue;
        if (at == LB_MOST_COLUMNS)
            return false;
        for (block->columns++; at && strverscmp(block->title[at - 1], it->row->kernel) > 0; at--)
            block->title[at] = block->title[at - 1];
        block->title[at] = it->row->kernel;
    }
    return true;
}

/* Puts the cells of a line in a recent block that has room, and one of their kernels unless `any`
 * will do. Several that find none start a block. */
static void place(lb_accuracy *table, entry *first, size_t count, bool any) {
    enum { RECENT = 32 };
    lb_accuracy_block *end = table->blocks + table->block_count, wider;
    lb_accuracy_block *block = table->block_count > RECENT ? end - RECENT : table->blocks;
    for (; block < end; block++) {
        wider = *block;
        if (widen(&wider, first, count) && (any || wider.columns < block->columns + count))
            break;
    }
    if (block == end && count == 1)
        return;
    table->block_count += block == end;
    block->by_kernel = widen(block, first, count);
    for (entry *it = first; it < first + count; it++)
        it->block = block;
}

/* With few kernels in all, one block has every comparison. Too many for a line are shared out
 * evenly. */
static void place_by_kernel(const lb_report *report, entry *entries, lb_accuracy *table) {
    enum { FEW = 4 };
    entry *end = entries + table->cell_count;
    lb_accuracy_block all = {0};
    bool few = widen(&all, entries, table->cell_count) && all.columns <= FEW;
    for (entry *first = entries, *next = first; first < end; first = next) {
        while (next < end && by_type(first, next) == 0)
            next++;
        size_t count = (size_t)(next - first), parts = (count - 1) / LB_MOST_COLUMNS + 1;
        mark_best(report, first->cell, count);
        for (size_t k = 0; count > 1 && k < parts; k++)
            place(table, first + k * count / parts, (k + 1) * count / parts - k * count / parts,
                  few);
    }
    for (entry *it = entries; it < end; it++)
        if (!it->block)
            place(table, it, 1, false);
}

static void place_by_type(entry *entries, lb_accuracy *table) {
    lb_accuracy_block *block = NULL;
    for (int type = 0; type < LB_TYPE_COUNT; type++) {
        for (entry *it = entries; it < entries + table->cell_count; it++) {
            if (it->block || (int)it->type != type)
                continue;
            bool is_new = !block || column_of(block, lb_types[type].name) == block->columns;
            if (is_new && (!block || block->columns == LB_MOST_COLUMNS))
                block = &table->blocks[table->block_count++];
            if (is_new)
                block->title[block->columns++] = lb_types[type].name;
            it->block = block;
        }
    }
}

static void fill_lines(const entry *entries, lb_accuracy *table) {
    for (const entry *it = entries; it < entries + table->cell_count; it++) {
        bool starts = it == entries || by_line(it - 1, it) != 0;
        if (starts)
            ++*(table->count < LB_MOST_ACCURACY_LINES ? &table->count : &table->left_out);
        if (table->left_out)
            continue;
        lb_accuracy_line *line = &table->lines[table->count - 1];
        const char *type = lb_types[it->type].name, *kernel = it->row->kernel;
        line->block = it->block;
        line->cell[column_of(it->block, it->block->by_kernel ? kernel : type)] = it->cell;
        if (starts)
            lb_append(line->op, sizeof line->op, "%.*s%s%s%s%s%s",
                      it->length > 60 ? 60 : (int)it->length, it->name,
                      it->length > 60 ? "..." : "", *it->mixed ? " of " : "", it->mixed,
                      *it->params ? " " : "", it->params);
        if (starts || (!it->block->by_kernel && by_kernel(it - 1, it) != 0))
            lb_append(line->aside, sizeof line->aside, "%s%s", starts ? "" : ", ",
                      it->block->by_kernel ? type : kernel);
    }
}

bool lb_accuracy_of(const lb_report *report, lb_accuracy *table, lb_error *error) {
    size_t count = 0, most = 1; /* cells, or blocks */
    entry *entries = calloc(report->summary.rows + 1, sizeof *entries);
    *table = (lb_accuracy){0};
    if (!entries)
        return lb_out_of_memory(error);
    for (size_t i = 0; i < report->summary.rows; i++) {
        entries[count].row = &report->rows[i];
        count += approximates(report, &entries[count]);
    }
    qsort(entries, count, sizeof *entries, by_cell);
    for (size_t i = 1; i < count; i++)
        most += !share_a_cell(&entries[i - 1], &entries[i]);
    *table = (lb_accuracy){.lines = calloc(LB_MOST_ACCURACY_LINES, sizeof *table->lines),
                           .blocks = calloc(most, sizeof *table->blocks),
                           .cells = calloc(most, sizeof *table->cells)};
    if (!table->lines || !table->blocks || !table->cells) {
        free(entries);
        return lb_out_of_memory(error);
    }
    fill_cells(report, entries, count, table);
    place_by_kernel(report, entries, table);
    place_by_type(entries, table);
    qsort(entries, table->cell_count, sizeof *entries, by_place);
    fill_lines(entries, table);
    free(entries);
    return true;
}

void lb_accuracy_free(lb_accuracy *table) {
    free(table->lines);
    free(table->blocks);
    free(table->cells);
}

size_t lb_lines_of_block(const lb_accuracy *table, const lb_accuracy_line *first) {
    size_t count = 1;
    while (first + count < table->lines + table->count && first[count].block == first->block)
        count++;
    return count;
}
