/* What is found of a row that got worse: its new results, and the places. */
#ifndef LB_REPORTS_FINDINGS_WORSENING_H
#define LB_REPORTS_FINDINGS_WORSENING_H

#include <math.h>

#include "reports/findings/profile.h"

/* What the results have become, the gravest first. */
typedef enum {
    LB_NOW_NAN,
    LB_NOW_NUMBER,
    LB_NOW_INFINITE,
    LB_NOW_FINITE,
    LB_NOW_SPECIAL, /* in a way that the tables do not tell */
    LB_NOW_ZERO,
    LB_NOW_WRONG_SIGN,
    LB_NOW_LARGER,
    LB_NOW_ZERO_SIGN,
    LB_NOW_FAILING, /* in any other way */
    LB_NOW_ALLOWED
} lb_turn_for_worse;

typedef struct {
    lb_turn_for_worse how;
    lb_ends x, y;            /* the ends of x are NaN for NaN inputs */
    long double before, now; /* bounds on the errors there; negative if none was measured */
    bool is_reached;         /* a result has the error `now` */
} lb_worse_place;

/* A result that the new report gives, and the baseline does not. */
typedef struct {
    lb_part part;
    size_t line;
    double x, y;
    long double error; /* negative for a special */
    bool is_worse;     /* its error is larger than any that the baseline had there */
} lb_new_result;

typedef struct {
    const lb_report *old, *new;
    const lb_report_row *before, *now;
    lb_arena arena;
    bool is_out_of_memory;
    lb_profile old_profile, new_profile;
    const lb_type_info *type[2]; /* of x and y; null if it is not known, or not real */
    bool has_y;                  /* the places have one */
    bool is_searched;            /* the two runs had other inputs, so only a clear rise counts */
    bool has_others;             /* x is not the whole input */
    lb_new_result *result;
    lb_worse_place *place; /* the gravest first */
    size_t result_count, place_count;
} lb_worsening;

/* Of a kind in ranges.csv. */
lb_turn_for_worse lb_turn_of(const char *kind);
void lb_add_place(lb_worsening *it, lb_worse_place place);

static inline bool lb_place_has(const lb_worsening *it, const lb_worse_place *place,
                                const lb_new_result *result) {
    return isnan(place->x.low) ? isnan(result->x)
                               : lb_ends_meet(place->x, (lb_ends){result->x, result->x}) &&
                                     (!it->has_y || isnan(result->y) ||
                                      lb_ends_meet(place->y, (lb_ends){result->y, result->y}));
}

static inline bool lb_figure_rose(const lb_worsening *it, const char *figure) {
    return lb_report_figure(it->new, it->now, figure) >
           lb_report_figure(it->old, it->before, figure);
}

#endif
