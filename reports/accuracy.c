#include "reports/accuracy.h"

#include <stdlib.h>

#include "core/names.h"

typedef struct {
    const lb_op *op;
    lb_type type;
    const lb_report_row *row;
} entry;

static int by_line(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return x->op != y->op ? (x->op > y->op) - (x->op < y->op)
                          : strverscmp(x->row->kernel, y->row->kernel);
}

static int by_place(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return by_line(a, b) ? by_line(a, b) : (x->row > y->row) - (x->row < y->row);
}

static long double figure(const lb_report *report, const lb_report_row *row, const char *column) {
    return strtold(lb_report_cell(report, row, column), NULL);
}

static bool approximates(const lb_report *report, entry *it) {
    lb_error ignored;
    return figure(report, it->row, "inputs") > 0 &&
           lb_op_find(lb_report_cell(report, it->row, "op"), &it->op, &ignored) &&
           lb_type_find(lb_report_cell(report, it->row, "type"), &it->type, &ignored) &&
           !lb_is_rule(lb_op_reference(it->op, it->type));
}

static void add(const lb_report *report, const lb_report_row *row, lb_accuracy_cell *cell) {
    if (!cell->rows++ || figure(report, row, "max_ulp") > figure(report, cell->worst, "max_ulp"))
        cell->worst = row;
    cell->misrounded |= figure(report, row, "misrounded") > 0;
    cell->special |= figure(report, row, "special") > 0;
}

bool lb_accuracy_of(const lb_report *report, lb_accuracy *table, lb_error *error) {
    size_t count = 0;
    entry *entries = calloc(report->summary.rows + 1, sizeof *entries);
    *table = (lb_accuracy){.lines = calloc(report->summary.rows + 1, sizeof *table->lines)};
    if (!entries || !table->lines) {
        free(entries);
        return lb_out_of_memory(error);
    }
    for (size_t i = 0; i < report->summary.rows; i++) {
        entries[count].row = &report->rows[i];
        count += approximates(report, &entries[count]);
    }
    qsort(entries, count, sizeof *entries, by_place);
    for (const entry *it = entries; it < entries + count; it++) {
        if (it == entries || by_line(it - 1, it) != 0)
            table->lines[table->count++] =
                (lb_accuracy_line){.op = it->op->name, .kernel = it->row->kernel};
        add(report, it->row, &table->lines[table->count - 1].cell[it->type]);
        table->has_type[it->type] = true;
    }
    free(entries);
    return true;
}

lb_accuracy_text lb_format_accuracy(const lb_report *report, const lb_accuracy_cell *cell) {
    lb_accuracy_text out = {""};
    lb_append(out.text, sizeof out.text, "%.40s%s",
              cell->worst ? lb_report_cell(report, cell->worst, "max_ulp") : "-",
              cell->special                      ? "!"
              : cell->worst && !cell->misrounded ? "*"
                                                 : "");
    return out;
}
