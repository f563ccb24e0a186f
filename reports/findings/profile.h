/* A row's lines of profile.csv as numbers: how large its errors are, and where. */
#ifndef LB_REPORTS_FINDINGS_PROFILE_H
#define LB_REPORTS_FINDINGS_PROFILE_H

#include "reports/files/report.h"

/* Both belong to it. */
typedef struct {
    double low, high;
} lb_ends;

static inline bool lb_ends_meet(lb_ends a, lb_ends b) {
    return a.low <= b.high && b.low <= a.high;
}

/* The edges of a stretch or of a cell of the heat map. The one further from zero belongs to the
 * next, and the second function leaves it out. */
lb_ends lb_read_edges(const lb_table *table, size_t line, const char *low, const char *high);
lb_ends lb_close_ends(lb_ends edges);

typedef struct {
    lb_ends x;
    size_t line; /* in the table */
    double inputs, misrounded, worst_value;
    long double max_ulp;
    int slices, shift; /* one slice, if the line gives none */
    uint8_t grade[LB_SLICES];
} lb_profile_line;

typedef struct {
    const lb_profile_line *line; /* from the least input up */
    size_t count;
    bool is_summary; /* the row has no lines, so one stands for all its inputs */
} lb_profile;

/* `part` is LB_PROFILE or LB_Y_SLICES. False if memory runs out. */
bool lb_read_profile(const lb_report *report, const lb_report_row *row, lb_part part,
                     lb_arena *arena, lb_profile *out);

lb_ends lb_slice_ends(const lb_profile_line *line, int slice);

/* No error at these inputs is larger. Negative if none was measured in their stretches. */
long double lb_error_bound(const lb_profile *profile, lb_ends x);

#endif
