/* A report in memory, and what can be asked of it. reading.h makes one. */
#ifndef LB_REPORTS_FILES_REPORT_H
#define LB_REPORTS_FILES_REPORT_H

#include <stdlib.h>

#include "engine/results/words.h"
#include "io/csv.h"

/* The columns by which a row is worse or better; max_ulp is the first. */
enum { LB_FIGURES = 3 };
extern const char *const lb_figure_names[LB_FIGURES];

/* The tables whose rows belong to rows of the summary. */
typedef enum {
    LB_WORST,
    LB_PROFILE,
    LB_HISTOGRAM,
    LB_TIMING,
    LB_CHANGES,
    LB_TREND,
    LB_REGIONS,
    LB_RANGES,
    LB_HEAT,
    LB_Y_SLICES,
    LB_MAP_LINES,
    LB_BASELINE,
    LB_PARTS
} lb_part;

typedef struct {
    size_t first, end;
} lb_lines;

typedef struct {
    const char *suite, *name, *kernel;
    size_t index; /* in the summary */
    lb_verdict verdict;
    bool judged_nothing; /* although its verdict is not `skip` */
    int standards_age;   /* of the tables that its `standard` came from; 0 for those shipped now */
    lb_lines part[LB_PARTS];
} lb_report_row;

/* A table that was not read, or is not there, has no lines. */
typedef struct {
    const char *folder, *prefix; /* the names of its tables start with that */
    lb_table run, summary, layouts, nights, part[LB_PARTS];
    lb_report_row *rows;
    const lb_report_row **by_key;
    bool is_file;        /* `folder` is a lone summary */
    bool judged_nothing; /* so that the run was broken, whatever its rows' verdicts */
} lb_report;

/* The cell of a term that a report does not give. */
#define LB_UNRECORDED "not recorded"

static inline bool lb_is_recorded(const char *cell) {
    return strcmp(cell, LB_UNRECORDED) != 0;
}

/* A value of run.csv; "" if it has none. */
const char *lb_report_fact(const lb_report *report, const char *key);
bool lb_report_is_complete(const lb_report *report);

/* The order of `by_key`, for qsort. */
int lb_by_row_key(const void *a, const void *b);
/* The row with the same suite, case and kernel as one of another report; null if there is none. */
const lb_report_row *lb_report_find(const lb_report *report, const lb_report_row *like);

static inline bool lb_same_case(const lb_report_row *a, const lb_report_row *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->suite, b->suite) == 0;
}

static inline const char *lb_report_cell(const lb_report *report, const lb_report_row *row,
                                         const char *column) {
    return lb_table_cell(&report->summary, row->index, column);
}

/* 0 for an empty cell. An error in f64 can be too large for a double. */
static inline long double lb_report_figure(const lb_report *report, const lb_report_row *row,
                                           const char *column) {
    return strtold(lb_report_cell(report, row, column), NULL);
}

/* Of a row with figures: whether its op has a band. */
static inline bool lb_row_has_band(const lb_report *report, const lb_report_row *row) {
    return *lb_report_cell(report, row, "band_used");
}

/* Whether it has a band, or is a quantizer's. Its profile is then over the right results. */
static inline bool lb_row_is_over_tensors(const lb_report *report, const lb_report_row *row) {
    const lb_op *op = lb_op_named(lb_report_cell(report, row, "op"));
    return op ? lb_op_is_over_tensors(op) : lb_row_has_band(report, row);
}

static inline bool lb_has_part(const lb_report_row *row, lb_part part) {
    return row->part[part].first < row->part[part].end;
}

/* The first cell that a row has in another table; "" if it has none. */
const char *lb_part_cell(const lb_report *report, const lb_report_row *row, lb_part part,
                         const char *column);

static inline double lb_cell_number(const lb_table *table, size_t line, const char *column) {
    return strtod(lb_table_cell(table, line, column), NULL);
}

/* Of two cells with numbers: positive if the second is the larger. */
int lb_rise(const char *before, const char *now);

/* What a row's figures are over. An empty cell does not say. */
typedef enum { LB_UNSAID, LB_SAMPLED, LB_RANGED, LB_SWEPT } lb_coverage;
extern const char *const lb_coverage_names[]; /* ends with a null */
lb_coverage lb_coverage_of(const lb_report *report, const lb_report_row *row);
/* " over all inputs", " over a sample" and the like, or "". */
lb_phrase lb_over(const lb_report *report, const lb_report_row *row);

/* False for a row whose op or fields this lastbit does not have. */
bool lb_report_params(const lb_report *report, const lb_report_row *row, const lb_op **op,
                      lb_params *params);

/* The command that replays one of a row's failing results; "" if it lists none. */
const char *lb_failing_replay(const lb_report *report, const lb_report_row *row);

#endif
