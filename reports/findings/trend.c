#include "reports/findings/trend.h"

#include <stdlib.h>
#include <unistd.h>

#include "reports/files/reading.h"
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

#define NIGHTS(COLUMN)                                                                             \
    COLUMN("night", COUNT, number, 0)                                                              \
    COLUMN("date", TEXT, lb_report_fact(now, "date"), 0)                                           \
    COLUMN("report", TEXT, now->folder, 0)                                                         \
    COLUMN("pass", COUNT, verdicts[LB_PASS], 0)                                                    \
    COLUMN("known", COUNT, verdicts[LB_KNOWN], 0)                                                  \
    COLUMN("skip", COUNT, verdicts[LB_SKIP], 0)                                                    \
    COLUMN("fixed", COUNT, verdicts[LB_FIXED], 0)                                                  \
    COLUMN("fail", COUNT, verdicts[LB_FAIL], 0)                                                    \
    COLUMN("timeout", COUNT, verdicts[LB_TIMEOUT], 0)                                              \
    COLUMN("crash", COUNT, verdicts[LB_CRASH], 0)                                                  \
    COLUMN("error", COUNT, verdicts[LB_ERROR], 0)                                                  \
    COLUMN("worse", COUNT, changes.of_kind[LB_WORSE], 0)                                           \
    COLUMN("better", COUNT, changes.of_kind[LB_BETTER] + changes.of_kind[LB_MENDED], 0)
static const lb_column nights_columns[] = LB_COLUMNS(NIGHTS);

static bool write_night(trend *t, size_t number, const lb_report *before, const lb_report *now,
                        lb_error *error) {
    size_t verdicts[LB_VERDICT_COUNT] = {0};
    lb_comparison changes = {0};
    bool related = false,
         ok = !before || lb_compare(&changes, before, now, lb_slack_of(now), error);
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
    LB_WRITE_LINE(&t->csv, NIGHTS);
    return ok;
}

#define TREND(COLUMN)                                                                              \
    COLUMN("night", COUNT, number, 0)                                                              \
    COLUMN("suite", TEXT, row->suite, 0)                                                           \
    COLUMN("case", TEXT, row->name, 0)                                                             \
    COLUMN("kernel", TEXT, row->kernel, 0)                                                         \
    COLUMN("verdict", TEXT, lb_verdict_names[row->verdict], 0)                                     \
    COLUMN("inputs_id", VALUES, lb_report_cell(now, row, "inputs_id"), 0)                          \
    COLUMN("max_ulp", ERROR, lb_report_cell(now, row, "max_ulp"), 0)                               \
    COLUMN("special", COUNT, lb_report_cell(now, row, "special"), 0)                               \
    COLUMN("misrounded", COUNT, lb_report_cell(now, row, "misrounded"), 0)
static const lb_column trend_columns[] = LB_COLUMNS(TREND);

static bool write_rows(trend *t, size_t number, const lb_report *before, const lb_report *now,
                       lb_error *error) {
    (void)before, (void)error;
    for (const lb_report_row *row = now->rows; row < now->rows + now->summary.rows; row++) {
        const lb_report_row *newest = lb_report_find(&t->newest, row);
        if (newest && t->followed[newest->index])
            LB_WRITE_LINE(&t->csv, TREND);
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
              lb_create_table(&t.csv, into, "nights.csv", nights_columns, error) &&
              write_file(&t, folders, count, write_night, error) &&
              (t.related > 1 || lb_fail(error,
                                        "there is no trend to draw: report follows the rows of the "
                                        "newest report, %s; lastbit join is for other rows",
                                        t.newest.folder)) &&
              lb_create_table(&t.csv, into, "trend.csv", trend_columns, error) &&
              write_file(&t, folders, count, write_rows, error);
    free(t.followed);
    lb_report_free(&t.newest);
    return ok;
}
