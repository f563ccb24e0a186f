#include "reports/findings/accepted.h"

#include "reports/files/folder.h"
#include "reports/files/reading.h"

static bool keeps_baseline(lb_change_kind kind) {
    return kind == LB_WORSE || kind == LB_MISSING || lb_is_uncompared(kind);
}

bool lb_awaits_acceptance(const size_t of_kind[LB_UNCHANGED]) {
    for (int kind = 0; kind < LB_UNCHANGED; kind++)
        if (of_kind[kind] && keeps_baseline((lb_change_kind)kind))
            return true;
    return false;
}

/* LB_PARTS stands for the summary. */
static const lb_table *table_of(const lb_report *report, lb_part part) {
    return part == LB_PARTS ? &report->summary : &report->part[part];
}

static void copy_row(lb_csv_writer *csv, const lb_table *columns, const lb_report *report,
                     const lb_report_row *row, lb_part part) {
    lb_lines lines = part == LB_PARTS ? (lb_lines){row->index, row->index + 1} : row->part[part];
    for (size_t i = lines.first; i < lines.end; i++) {
        for (size_t k = 0; k < columns->columns; k++)
            lb_csv_text(csv, lb_table_cell(table_of(report, part), i, columns->lines[0].cells[k]));
        lb_csv_end_line(csv);
    }
}

/* `kept` is by the baseline's rows. */
static bool write_table(const lb_comparison *all, const bool *kept, lb_part part,
                        const char *folder, lb_error *error) {
    const lb_table *columns = table_of(all->now, part);
    char name[64] = LB_ACCEPTED_PREFIX, header[2000] = "";
    lb_csv_writer csv;
    lb_append(name, sizeof name, "%s", part == LB_PARTS ? "summary.csv" : lb_part_file(part));
    for (size_t k = 0; k < columns->columns; k++)
        lb_append(header, sizeof header, "%s%s", k ? "," : "", columns->lines[0].cells[k]);
    if (!lb_csv_create(&csv, folder, name, header, error))
        return false;
    for (size_t i = 0; i < all->now->summary.rows; i++) {
        const lb_report_row *before = lb_report_find(all->before, &all->now->rows[i]);
        if (!before || !kept[before->index])
            copy_row(&csv, columns, all->now, &all->now->rows[i], part);
    }
    for (size_t i = 0; i < all->before->summary.rows; i++)
        if (kept[i])
            copy_row(&csv, columns, all->before, &all->before->rows[i], part);
    return lb_csv_close(&csv, error);
}

bool lb_write_accepted(const lb_comparison *all, const char *folder, lb_error *error) {
    if (!lb_awaits_acceptance(all->of_kind))
        return true;
    bool *kept = calloc(all->before->summary.rows, sizeof *kept);
    if (!kept)
        return lb_out_of_memory(error);
    for (const lb_change *it = all->item; it < all->item + all->count; it++)
        if (keeps_baseline(it->kind))
            kept[it->before->index] = true;
    bool ok = true;
    for (int part = 0; ok && part <= LB_PARTS; part++)
        ok = !table_of(all->now, (lb_part)part)->columns ||
             write_table(all, kept, (lb_part)part, folder, error);
    free(kept);
    return ok;
}
