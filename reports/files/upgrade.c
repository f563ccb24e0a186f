/* Both earlier releases wrote format 1, so their rows are told by what they lack. That goes by the
 * cells where it can, since accepted-summary.csv has rows of several runs under today's header.
 *
 *   1a4d1cf  has no `contract`, `status`, `broken`, `failed`, `coverage` or `flags`.
 *   6c6607b  has no `forgiven` or `free`, and no counts but `inputs` and `failed` in regions.csv.
 *   Neither  has `within_1ulp`, or a `rank` in ranges.csv.
 *
 * Format 1 wrote `sample` for a sweep of a range too. Nothing in it tells the two apart, so the
 * cell stays, as the weaker claim. No comparison reads it.
 *
 * A cell that cannot be worked out stays empty, and an empty cell claims nothing. */
#include "reports/files/upgrade.h"

#include <inttypes.h>

/* Gives the cell of one of a row's lines, or null if memory runs out. */
typedef const char *cell_maker(lb_report *report, const lb_report_row *row, size_t line);

/* Unless the table has it, or was not read. It is the summary or one of the parts. */
static bool add_column(lb_report *report, lb_table *table, const char *name, cell_maker *make,
                       lb_error *error) {
    if (!table->columns || lb_table_column(table, name) >= 0)
        return true;
    for (size_t i = 0; i <= table->rows; i++) {
        const char **cells = lb_arena_alloc(&table->arena, table->columns + 1, sizeof *cells);
        if (!cells)
            return lb_out_of_memory(error);
        memcpy(cells, table->lines[i].cells, table->columns * sizeof *cells);
        cells[table->columns] = i ? "" : name;
        table->lines[i].cells = cells;
    }
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        lb_lines lines = table == &report->summary ? (lb_lines){row->index, row->index + 1}
                                                   : row->part[table - report->part];
        for (size_t i = lines.first; i < lines.end; i++)
            if (!(table->lines[i + 1].cells[table->columns] = make(report, row, i)))
                return lb_out_of_memory(error);
    }
    table->columns++;
    return true;
}

/* For the terms, where an empty cell would claim that there were none. */
static const char *unrecorded(lb_report *report, const lb_report_row *row, size_t line) {
    (void)report, (void)row, (void)line;
    return LB_UNRECORDED;
}

/* Without their errors, the ranges with the most failures come first. */
static const char *rank(lb_report *report, const lb_report_row *row, size_t line) {
    lb_table *ranges = &report->part[LB_RANGES];
    size_t ahead = 0;
    for (size_t k = row->part[LB_RANGES].first; k < row->part[LB_RANGES].end; k++)
        ahead += lb_cell_number(ranges, k, "failed") + (k < line) >
                 lb_cell_number(ranges, line, "failed");
    return lb_arena_print(&ranges->arena, "%zu", ahead + 1);
}

/* False for a count that is absent, or that a spreadsheet has cut short. */
static bool take_away(uint64_t *count, const char *cell) {
    uint64_t part = strtoull(cell, NULL, 10);
    bool is_sound = *cell && !cell[strspn(cell, "0123456789")] && part <= *count;
    *count -= part;
    return is_sound;
}

static const char *within_1ulp(lb_report *report, const lb_report_row *row, size_t line) {
    (void)line;
    const lb_table *bins = &report->part[LB_HISTOGRAM];
    uint64_t inputs = strtoull(lb_report_cell(report, row, "inputs"), NULL, 10), within = inputs;
    bool is_exact = take_away(&inputs, lb_report_cell(report, row, "inputs")) &&
                    take_away(&within, lb_report_cell(report, row, "allowed")) &&
                    take_away(&within, lb_report_cell(report, row, "special"));
    bool has_larger = false;
    for (size_t i = row->part[LB_HISTOGRAM].first; i < row->part[LB_HISTOGRAM].end; i++) {
        if (lb_cell_number(bins, i, "low") >= -1 && lb_cell_number(bins, i, "high") <= 1)
            continue;
        is_exact &= take_away(&within, lb_table_cell(bins, i, "count"));
        has_larger = true;
    }
    return is_exact && has_larger == (lb_report_figure(report, row, "max_ulp") > 1)
               ? lb_arena_print(&report->summary.arena, "%" PRIu64, within)
               : "";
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
    return add_column(report, &report->summary, "budget", unrecorded, error) &&
           add_column(report, &report->summary, "contract", unrecorded, error) &&
           add_column(report, &report->summary, "within_1ulp", within_1ulp, error) &&
           add_column(report, &report->part[LB_RANGES], "rank", rank, error);
}
