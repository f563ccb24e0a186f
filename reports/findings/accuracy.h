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
    const lb_report_row *failing; /* the first that fails, or null */
    bool measured, misrounded, special;
    long double inputs, allowed, forgiven;
    bool several_files;   /* kernels of one name were made of different files */
    lb_verdict verdict;   /* the worst */
    lb_coverage coverage; /* LB_SWEPT only if one sweep accounts for the whole cell */
    bool broken, searched, has_sample;
    bool has_outputs; /* so that the name of its worst row ends in that of an output */
    long double judged, rounded, within_1ulp; /* the last is NaN if a row does not say */
    uint64_t inputs_id;
    bool has_own_inputs; /* they may not be those of another kernel with that id */
    bool is_best;        /* of its line, whose kernels all had the same inputs */
} lb_accuracy_cell;

enum { LB_MOST_COLUMNS = 6, LB_MOST_ACCURACY_LINES = 2000 };
enum { LB_WIDEST_OP = 28 }; /* a longer one is shown on a line of its own */

/* Lines under one heading. Kernels that share a function and a type are the columns of a block.
 * Any others are in blocks whose columns are types. */
typedef struct {
    bool by_kernel;
    const char *title[LB_MOST_COLUMNS];
    size_t columns;
} lb_accuracy_block;

typedef struct {
    const lb_accuracy_block *block;
    char op[192];    /* with the fields and types that make it another function */
    char aside[128]; /* its type, or its kernels: whichever the columns are not */
    const lb_accuracy_cell *cell[LB_MOST_COLUMNS]; /* null where there is none */
} lb_accuracy_line;

typedef struct {
    lb_accuracy_line *lines; /* in the order of their blocks */
    lb_accuracy_block *blocks;
    lb_accuracy_cell *cells;
    size_t count, left_out; /* of lines: those that it has, and those past the limit */
    size_t block_count, cell_count;
    bool is_survey; /* each cell comes from one case */
} lb_accuracy;

/* Whether its op approximates, as a cast or a layout does not. */
bool lb_row_approximates(const lb_report *report, const lb_report_row *row);

/* Whether it has any result that is neither special nor allowed, so that its max_ulp tells
 * something. */
bool lb_row_has_error(const lb_report *report, const lb_report_row *row);

/* Free the table even if this fails. */
bool lb_accuracy_of(const lb_report *report, lb_accuracy *table, lb_error *error);
void lb_accuracy_free(lb_accuracy *table);

/* How many lines from this one on are in its block. */
size_t lb_lines_of_block(const lb_accuracy *table, const lb_accuracy_line *first);

#endif
