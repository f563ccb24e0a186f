/* changes.csv, and the baseline's errors beside it. */
#include "reports/findings/compare.h"

#define BASELINE(COLUMN)                                                                           \
    COLUMN("suite", TEXT, row->suite, 0)                                                           \
    COLUMN("case", TEXT, row->name, 0)                                                             \
    COLUMN("kernel", TEXT, row->kernel, 0)                                                         \
    COLUMN("max_ulp", ERROR, lb_table_cell(profile, i, "max_ulp"), 0)                              \
    COLUMN("worst_value", NUMBER, lb_full_numeral(lb_cell_number(profile, i, "worst_value")).text, \
           0)
static const lb_column baseline_columns[] = LB_COLUMNS(BASELINE);

/* The baseline's errors, so that the page can draw them after the baseline is gone. */
static bool write_baseline(const lb_comparison *all, const char *folder, lb_error *error) {
    const lb_table *profile = &all->before->part[LB_PROFILE];
    lb_csv_writer csv;
    if (!lb_create_table(&csv, folder, "baseline.csv", baseline_columns, error))
        return false;
    for (const lb_report_row *row = all->now->rows; row < all->now->rows + all->now->summary.rows;
         row++) {
        const lb_report_row *before = lb_report_find(all->before, row);
        lb_lines lines = before ? before->part[LB_PROFILE] : (lb_lines){0};
        for (size_t i = lines.first; i < lines.end; i++)
            LB_WRITE_LINE(&csv, BASELINE);
    }
    return lb_csv_close(&csv, error);
}

#define CHANGES(COLUMN)                                                                            \
    COLUMN("suite", TEXT, row->suite, 0)                                                           \
    COLUMN("case", TEXT, row->name, 0)                                                             \
    COLUMN("kernel", TEXT, row->kernel, 0)                                                         \
    COLUMN("change", TEXT, lb_change_cell(it->kind), 0)                                            \
    COLUMN("old_verdict", TEXT, it->before ? lb_verdict_names[it->before->verdict] : "", 0)        \
    COLUMN("new_verdict", TEXT, it->now ? lb_verdict_names[it->now->verdict] : "", 0)              \
    COLUMN("what", TEXT, it->what, LB_ON_PAGE)                                                     \
    COLUMN("where", TEXT, it->where, LB_ON_PAGE)                                                   \
    COLUMN("replay", TEXT, it->replay, 0)
const lb_column lb_changes_columns[] = LB_COLUMNS(CHANGES);

static void write_change(lb_csv_writer *csv, const lb_change *it) {
    const lb_report_row *row = it->now ? it->now : it->before;
    LB_WRITE_LINE(csv, CHANGES);
}

bool lb_write_changes(const lb_comparison *all, const char *folder, lb_error *error) {
    lb_csv_writer csv;
    if (!lb_create_table(&csv, folder, "changes.csv", lb_changes_columns, error))
        return false;
    for (size_t i = 0; i < all->count; i++)
        write_change(&csv, &all->item[i]);
    return lb_csv_close(&csv, error) && write_baseline(all, folder, error);
}
