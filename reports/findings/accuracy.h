/* The accuracy table: the worst error of each op that approximates, by kernel and type. */
#ifndef LB_REPORTS_FINDINGS_ACCURACY_H
#define LB_REPORTS_FINDINGS_ACCURACY_H

#include "reports/files/report.h"

/* Sums up the rows that have figures, or are at fault. */
typedef struct {
    const lb_report_row *worst; /* null if there are none */
    const lb_report_row *swept; /* the worst of those over all inputs, or null */
    const lb_report_row
        *banded; /* of those whose terms are the band, the one that used most; or null */
    bool measured, misrounded, special;
    long double inputs, allowed, forgiven;
    bool several_files;   /* kernels of one name were made of different files */
    lb_verdict verdict;   /* the worst */
    lb_coverage coverage; /* LB_SWEPT only if one sweep accounts for the whole cell */
} lb_accuracy_cell;

/* Where no two kernels of an op share a type, as with expf and exp, they share a line. */
typedef struct {
    char op[128]; /* with the fields and types that make it another function */
    char kernels[128];
    lb_accuracy_cell cell[LB_TYPE_COUNT];
} lb_accuracy_line;

typedef struct {
    lb_accuracy_line *lines; /* free() them */
    size_t count, cells;
    bool is_survey; /* each such row is a cell of its own */
    bool has_type[LB_TYPE_COUNT];
} lb_accuracy;

/* Whether its op approximates, as a cast or a layout does not. */
bool lb_row_approximates(const lb_report *report, const lb_report_row *row);

/* Whether it has any result that is neither special nor allowed, so that its max_ulp tells
 * something. */
bool lb_row_has_error(const lb_report *report, const lb_report_row *row);

bool lb_accuracy_of(const lb_report *report, lb_accuracy *table, lb_error *error);

typedef struct {
    char text[128];
} lb_accuracy_text;

/* With * if none is misrounded or allowed, ! if some are special, and the verdict of a fault; "-"
 * if it is empty. */
lb_accuracy_text lb_format_accuracy(const lb_report *report, const lb_accuracy_cell *cell);

/* "0.25" "of the band"; or "outside" "the band", where no multiple of it would hold a result. */
typedef struct {
    const char *figure, *words;
} lb_band_share;
lb_band_share lb_band_share_of(const lb_report *report, const lb_report_row *row);

/* What that is over: `whole`, "sample" or "", and any share that was allowed, results that were
 * forgiven, or share of the band that was used. */
lb_accuracy_text lb_format_cover(const lb_report *report, const lb_accuracy_cell *cell,
                                 const char *whole);

enum { LB_MOST_ACCURACY_LINES = 200 }; /* a longer table is not shown */

#endif
