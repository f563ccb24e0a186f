/* What changed from one report to another. docs/nightly.md gives the rules. */
#ifndef LB_REPORTS_FINDINGS_COMPARE_H
#define LB_REPORTS_FINDINGS_COMPARE_H

#include "reports/files/columns.h"
#include "reports/files/report.h"

/* In the order in which they are shown. */
typedef enum {
    LB_WORSE,
    LB_MISSING,
    LB_LOOSENED, /* in its budget or its contract */
    LB_NEW,
    LB_MENDED,
    LB_BETTER,
    LB_DRIFTED,      /* only in its mean error */
    LB_SLOWER,       /* this may come beside any of those, */
    LB_OTHER_INPUTS, /* and these two beside one from `loosened` on */
    LB_OTHER_REGIONS,
    LB_UNCHANGED
} lb_change_kind;

extern const char *const lb_change_names[]; /* ends with a null, at LB_UNCHANGED */
/* As changes.csv has it. */
const char *lb_change_cell(lb_change_kind kind);

/* Whether some of the baseline's figures for the row could not be compared. */
static inline bool lb_is_uncompared(lb_change_kind kind) {
    return kind == LB_OTHER_INPUTS || kind == LB_OTHER_REGIONS;
}

static inline size_t lb_count_uncompared(const size_t of_kind[LB_UNCHANGED]) {
    return of_kind[LB_OTHER_INPUTS] + of_kind[LB_OTHER_REGIONS];
}

typedef struct {
    lb_change_kind kind;
    const lb_report_row *before, *now; /* one of them may be null */
    const char *what;
    const char *where, *replay; /* "" unless the row is worse */
} lb_change;

/* A cell of the new report that only the slack let move, and its text in the baseline. */
typedef struct {
    const char **cell, *before;
} lb_slack_cell;

typedef struct {
    const lb_report *before, *now;
    double slack;       /* in percent */
    double slower_from; /* a ratio of times */
    lb_arena arena;
    lb_slack_cell *moved;
    size_t moved_count;
    bool is_out_of_memory;
    lb_change *item; /* the rows that are not unchanged */
    size_t count, of_kind[LB_UNCHANGED + 1];
} lb_comparison;

/* That with which a report was compared; 0 if it had none. */
static inline double lb_slack_of(const lb_report *report) {
    return strtod(lb_report_fact(report, "baseline_slack"), NULL);
}

/* The caller frees its arena even on failure. */
bool lb_compare(lb_comparison *comparison, const lb_report *before, const lb_report *now,
                double slack, lb_error *error);

/* Whether the comparison says anything about any row. If not, the error says why. */
bool lb_comparable(size_t rows_now, const size_t of_kind[LB_UNCHANGED], lb_error *error);

/* "1 worse, 2 new", or "no change". Adds to the text. */
void lb_describe_changes(const size_t of_kind[LB_UNCHANGED], char *text, size_t size);

extern const lb_column lb_changes_columns[];
bool lb_write_changes(const lb_comparison *comparison, const char *folder, lb_error *error);

#endif
