/* Both earlier releases wrote format 1, so their rows are told by what they lack. That goes by the
 * cells where it can, since accepted-summary.csv has rows of several runs under today's header.
 *
 *   1a4d1cf  has no `contract`, `status`, `broken`, `failed`, `coverage` or `flags`.
 *   6c6607b  has no `forgiven` or `free`, and no counts but `inputs` and `failed` in regions.csv.
 *
 * A cell that cannot be worked out stays empty, and an empty cell claims nothing. */
#include "reports/files/upgrade.h"

/* For the terms, where an empty cell would claim that there were none. */
static bool mark_unrecorded(lb_table *table, const char *name, lb_error *error) {
    if (lb_table_column(table, name) >= 0)
        return true;
    for (size_t i = 0; i <= table->rows; i++) {
        const char **cells = lb_arena_alloc(&table->arena, table->columns + 1, sizeof *cells);
        if (!cells)
            return lb_out_of_memory(error);
        memcpy(cells, table->lines[i].cells, table->columns * sizeof *cells);
        cells[table->columns] = i ? LB_UNRECORDED : name;
        table->lines[i].cells = cells;
    }
    table->columns++;
    return true;
}

static bool is_of_6c6607b_or_before(const lb_report *report, const lb_report_row *row) {
    return !*lb_report_cell(report, row, "free");
}

/* Today such a row is a skip. It keeps the verdict that it was given. */
static bool is_idle(const lb_report *report, const lb_report_row *row) {
    const char *inputs = lb_report_cell(report, row, "inputs");
    return is_of_6c6607b_or_before(report, row) && row->verdict <= LB_FIXED && *inputs &&
           !*lb_report_cell(report, row, "status") &&
           lb_rise(inputs, lb_report_cell(report, row, "allowed")) == 0;
}

bool lb_upgrade_report(lb_report *report, lb_error *error) {
    /* 6c6607b called a run broken if all its rows were idle, and 1a4d1cf let it pass. */
    report->judged_nothing = lb_table_column(&report->summary, "status") >= 0;
    for (lb_report_row *row = report->rows; row < report->rows + report->summary.rows; row++) {
        bool idle = is_idle(report, row);
        report->judged_nothing &= idle || row->verdict == LB_SKIP;
        row->judged_nothing = idle && row->verdict != LB_KNOWN;
        row->standards_age = is_of_6c6607b_or_before(report, row) &&
                             !*lb_part_cell(report, row, LB_REGIONS, "allowed");
    }
    return mark_unrecorded(&report->summary, "budget", error) &&
           mark_unrecorded(&report->summary, "contract", error);
}
