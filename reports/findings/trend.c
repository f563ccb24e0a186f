#include "reports/findings/trend.h"

#include <stdlib.h>
#include <unistd.h>

#include "reports/files/text.h"
#include "reports/findings/compare.h"

typedef struct {
    const char *folder;
    char date[32];
    size_t given;
} night;

static int by_date(const void *a, const void *b) {
    const night *x = a, *y = b;
    int order = strcmp(x->date, y->date);
    return order ? order : (x->given > y->given) - (x->given < y->given);
}

static bool add_night(night *nights, size_t *count, const char *folder, bool alone,
                      lb_error *error) {
    lb_report report = {0};
    night it = {.folder = folder, .given = *count};
    if (access(folder, F_OK) != 0)
        return lb_fail_on_file(error, "read", folder);
    bool begun = lb_file_exists(folder, "run.csv") || lb_file_exists(folder, "summary.csv");
    bool ok = (!begun && !alone) || lb_report_read(&report, folder, LB_READ_FACTS, error);
    bool wanted = ok && (alone || (begun && lb_report_is_complete(&report)));
    if (ok && !wanted) {
        lb_print_text(stderr, folder);
        fputs(" holds no finished report, and is left out\n", stderr);
    }
    lb_append(it.date, sizeof it.date, "%s", lb_report_fact(&report, "date"));
    lb_report_free(&report);
    for (size_t i = 0; i < *count; i++)
        wanted &= !lb_same_file(nights[i].folder, folder);
    if (wanted)
        nights[(*count)++] = it;
    return ok;
}

bool lb_order_reports(const char **folders, size_t *count, lb_error *error) {
    size_t kept = 0;
    night *nights = calloc(*count, sizeof *nights);
    if (!nights)
        return lb_out_of_memory(error);
    bool ok = true;
    for (size_t i = 0; ok && i < *count; i++)
        ok = add_night(nights, &kept, folders[i], *count == 1, error);
    qsort(nights, kept, sizeof *nights, by_date);
    for (*count = 0; *count < kept; ++*count)
        folders[*count] = nights[*count].folder;
    free(nights);
    return ok && (kept || lb_fail(error, "none of these reports is finished"));
}

typedef struct {
    lb_report newest;
    bool *followed; /* by its rows: those that are not exact and passing on every night */
    size_t related; /* the reports that have one of its rows */
    lb_csv_writer csv;
} trend;

/* `before` is null for the first night. */
typedef bool night_function(trend *t, size_t number, const lb_report *before, const lb_report *now,
                            lb_error *error);

static bool write_night(trend *t, size_t number, const lb_report *before, const lb_report *now,
                        lb_error *error) {
    size_t verdicts[LB_VERDICT_COUNT] = {0};
    lb_comparison changes = {0};
    bool related = false, ok = !before || lb_compare(&changes, before, now, error);
    lb_arena_free(&changes.arena);
    for (const lb_report_row *row = now->rows; row < now->rows + now->summary.rows; row++) {
        const lb_report_row *newest = lb_report_find(&t->newest, row);
        verdicts[row->verdict]++;
        related |= newest != NULL;
        if (newest)
            t->followed[newest->index] |=
                row->verdict > LB_SKIP || lb_report_figure(now, row, "misrounded") > 0;
    }
    t->related += related;
    if (!related) {
        lb_print_text(stderr, now->folder);
        fputs(" has no row in common with the newest report\n", stderr);
    }
    lb_csv_number(&t->csv, "%zu", number);
    lb_csv_text(&t->csv, lb_report_fact(now, "date"));
    lb_csv_text(&t->csv, now->folder);
    for (int verdict = 0; verdict < LB_VERDICT_COUNT; verdict++)
        lb_csv_number(&t->csv, "%zu", verdicts[verdict]);
    lb_csv_number(&t->csv, "%zu", changes.of_kind[LB_WORSE]);
    lb_csv_number(&t->csv, "%zu", changes.of_kind[LB_BETTER] + changes.of_kind[LB_MENDED]);
    lb_csv_end_row(&t->csv);
    return ok;
}

static bool write_rows(trend *t, size_t number, const lb_report *before, const lb_report *now,
                       lb_error *error) {
    (void)before, (void)error;
    for (const lb_report_row *row = now->rows; row < now->rows + now->summary.rows; row++) {
        const lb_report_row *newest = lb_report_find(&t->newest, row);
        if (!newest || !t->followed[newest->index])
            continue;
        const char *texts[] = {row->suite, row->name, row->kernel, lb_verdict_names[row->verdict],
                               lb_report_cell(now, row, "inputs_id")};
        lb_csv_number(&t->csv, "%zu", number);
        lb_csv_texts(&t->csv, texts, LB_COUNT(texts));
        for (size_t i = 0; i < LB_FIGURES; i++)
            lb_csv_number(&t->csv, "%s", lb_report_cell(now, row, lb_figure_names[i]));
        lb_csv_end_row(&t->csv);
    }
    return true;
}

/* Holds two nights at a time, however many there are. */
static bool write_file(trend *t, const char *const *folders, size_t count, night_function *write,
                       lb_error *error) {
    lb_report before = {0}, now;
    lb_error later;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = lb_report_read(&now, folders[i], LB_READ_SUMMARY, error) &&
             write(t, i + 1, i ? &before : NULL, &now, error);
        lb_report_free(&before);
        before = now;
    }
    lb_report_free(&before);
    return lb_csv_close(&t->csv, ok ? error : &later) && ok;
}

bool lb_write_trend(const char *const *folders, size_t count, const char *into, lb_error *error) {
    trend t = {0};
    bool ok = lb_report_read(&t.newest, folders[count - 1], LB_READ_SUMMARY, error) &&
              ((t.followed = calloc(t.newest.summary.rows + 1, sizeof(bool))) ||
               lb_out_of_memory(error)) &&
              lb_csv_create(&t.csv, into, "nights.csv",
                            "night,date,report,pass,known,skip,fixed,fail,timeout,crash,error,"
                            "worse,better",
                            error) &&
              write_file(&t, folders, count, write_night, error) &&
              (t.related > 1 || lb_fail(error,
                                        "there is no trend to draw: report follows the rows of the "
                                        "newest report, %s, and does not join reports",
                                        t.newest.folder)) &&
              lb_csv_create(&t.csv, into, "trend.csv",
                            "night,suite,case,kernel,verdict,inputs_id,max_ulp,special,misrounded",
                            error) &&
              write_file(&t, folders, count, write_rows, error);
    free(t.followed);
    lb_report_free(&t.newest);
    return ok;
}
