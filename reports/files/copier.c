#include "reports/files/copier.h"

#include <strings.h>

#include "reports/files/tables.h"

void lb_copier_add(lb_copier *it, const char *name) {
    size_t i = 0;
    while (i < it->count && i < LB_MOST_COPIED && strcasecmp(it->column[i].name, name) != 0)
        i++;
    if (*name && i == it->count && it->count++ < LB_MOST_COPIED)
        it->column[i] = (lb_column){name, lb_type_of_column(name), 0};
}

void lb_copier_add_all(lb_copier *it, const lb_table *table) {
    for (size_t i = 0; i < table->columns; i++)
        lb_copier_add(it, table->lines[0].cells[i]);
}

bool lb_copier_open(lb_copier *it, const char *folder, const char *name, lb_error *error) {
    if (it->count > LB_MOST_COPIED)
        return lb_fail(error, "%s would have over %d columns", name, LB_MOST_COPIED);
    if (!lb_csv_create(&it->csv, folder, name, NULL, error))
        return false;
    for (size_t i = 0; i < it->count; i++)
        lb_csv_text(&it->csv, it->column[i].name);
    lb_csv_end_line(&it->csv);
    return true;
}

/* A cell that was read may hold anything, so only what looks like numbers is written as such. */
void lb_copy_line(lb_copier *it, const lb_table *table, size_t line, const char *const *changed) {
    for (size_t i = 0; i < it->count; i++) {
        const char *name = it->column[i].name;
        const char *cell = i < table->columns && strcmp(table->lines[0].cells[i], name) == 0
                               ? table->lines[line + 1].cells[i]
                               : lb_table_cell(table, line, name);
        for (const char *const *pair = changed; pair && *pair; pair += 2)
            cell = strcasecmp(pair[0], name) == 0 ? pair[1] : cell;
        bool is_plain = !cell[strspn(cell, "0123456789abcdefinx+-. ")];
        lb_put_text(&it->csv, is_plain ? it->column[i].type : LB_CELL_TEXT, cell);
    }
    lb_csv_end_line(&it->csv);
}

const lb_table *lb_table_of(const lb_report *report, lb_part part) {
    return part == LB_PARTS ? &report->summary : &report->part[part];
}

void lb_copy_row(lb_copier *it, const lb_report *report, const lb_report_row *row, lb_part part,
                 const char *const *changed) {
    lb_lines lines = part == LB_PARTS ? (lb_lines){row->index, row->index + 1} : row->part[part];
    for (size_t i = lines.first; i < lines.end; i++)
        lb_copy_line(it, lb_table_of(report, part), i, changed);
}
