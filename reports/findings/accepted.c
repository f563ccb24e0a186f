#include "reports/findings/accepted.h"

#include "reports/files/copier.h"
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

/* `kept` is by the baseline's rows. */
static bool write_table(const lb_comparison *all, const bool *kept, lb_part part,
                        const char *prefix, const char *folder, lb_error *error) {
    char name[64] = "";
    lb_copier to = {0};
    lb_append(name, sizeof name, "%s%s", prefix, lb_part_file(part));
    lb_copier_add_all(&to, lb_table_of(all->now, part));
    if (!lb_copier_open(&to, folder, name, error))
        return false;
    for (size_t i = 0; i < all->now->summary.rows; i++) {
        const lb_report_row *before = lb_report_find(all->before, &all->now->rows[i]);
        if (!before || !kept[before->index])
            lb_copy_row(&to, all->now, &all->now->rows[i], part, NULL);
    }
    for (size_t i = 0; i < all->before->summary.rows; i++)
        if (kept[i])
            lb_copy_row(&to, all->before, &all->before->rows[i], part, NULL);
    return lb_csv_close(&to.csv, error);
}

bool lb_write_accepted(const lb_comparison *all, bool replaces_baseline, const char *folder,
                       lb_error *error) {
    const char *prefix = replaces_baseline ? LB_ACCEPTED_PREFIX : LB_SLACK_PREFIX;
    if (!(replaces_baseline && lb_awaits_acceptance(all->of_kind)) && !all->moved_count)
        return true;
    for (const lb_slack_cell *it = all->moved; it < all->moved + all->moved_count; it++)
        *it->cell = it->before;
    bool *kept = calloc(all->before->summary.rows, sizeof *kept);
    if (!kept)
        return lb_out_of_memory(error);
    for (const lb_change *it = all->item; it < all->item + all->count; it++)
        if (replaces_baseline && keeps_baseline(it->kind))
            kept[it->before->index] = true;
    bool ok = true;
    for (int part = 0; ok && part <= LB_PARTS; part++)
        ok = !lb_table_of(all->now, (lb_part)part)->columns ||
             (!replaces_baseline && part != LB_PARTS && part != LB_REGIONS) ||
             write_table(all, kept, (lb_part)part, prefix, folder, error);
    free(kept);
    return ok;
}
