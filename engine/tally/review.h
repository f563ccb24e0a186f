/* What a tally keeps so that a report can say what else would have passed: other clauses, other
 * bounds, or a kernel that does no work. It decides no verdict, and merges in any order. */
#ifndef LB_ENGINE_TALLY_REVIEW_H
#define LB_ENGINE_TALLY_REVIEW_H

#include "engine/tally/method.h"
#include "ref/exact/figures.h"

/* Of some values of an input. A zeroed one is empty. */
typedef struct {
    double low, high;
    bool has_numbers, has_nan;
} lb_reach;

static inline void lb_reach_to(lb_reach *reach, double x) {
    if (x != x) {
        reach->has_nan = true;
        return;
    }
    x += 0.0; /* the zeros are equal, so the order would choose between them */
    reach->low = reach->has_numbers && reach->low < x ? reach->low : x;
    reach->high = reach->has_numbers && reach->high > x ? reach->high : x;
    reach->has_numbers = true;
}

void lb_reach_merge(lb_reach *into, const lb_reach *from);

/* The first result with the largest error among some. */
typedef struct {
    bool is_there;
    bool may_be_excused; /* no clause was tried on it, since it passes, and one might allow it */
    lb_ulps error;
    uint64_t position;
    double x, size; /* its first input, and the size of its right result */
} lb_peak;

static inline bool lb_tops_peak(const lb_peak *peak, lb_ulps error, uint64_t position) {
    return !peak->is_there ||
           (error != peak->error ? error > peak->error : position < peak->position);
}

static inline void lb_offer_peak(lb_peak *kept, const lb_peak *peak) {
    if (peak->is_there && lb_tops_peak(kept, peak->error, peak->position))
        *kept = *peak;
}

/* Of a stretch of the first input. */
typedef struct {
    lb_peak rest;       /* of its measured results but the excusable ones */
    uint64_t excusable; /* of its measured results */
    double max_abs;     /* of all those, or a little more */
    lb_reach specials;  /* that no clause excuses */
} lb_stretch_review;

void lb_stretch_review_merge(lb_stretch_review *into, const lb_stretch_review *from);

enum { LB_MOST_OFFERS = 24, LB_MOST_KINDS = 24 };

/* Which of a row's offered clauses allow a result. They are numbered from the lowest bit up. */
typedef struct {
    uint32_t with[LB_MOST_OFFERS]; /* bit k of the ith: clauses i and k do. They may be one. */
    uint32_t free;                 /* those that would allow any result there */
    uint32_t leaning;              /* those that allow it only while another result keeps a bound */
} lb_excuses;

/* An error that no bound describes. */
#define LB_UNBOUNDED INT64_MAX

/* The results that the same clauses would excuse. */
typedef struct {
    lb_excuses by;
    uint64_t results, failed, special, flagged;
    lb_peak worst;
    lb_ulps leans; /* as in lb_finding */
    lb_reach x;
} lb_excusable;

typedef struct {
    int count;
    lb_excusable kind[LB_MOST_KINDS];
    bool is_rough;  /* some results were not tried, and count as if no clause excused them */
    bool is_lost;   /* there were too many kinds, so these say nothing */
    bool has_zeros; /* that are wrong, and measured */
    lb_ulps leans;  /* of the results that the row's own clauses allow */
    lb_reach specials[LB_MAX_INPUTS]; /* of each input, at the specials that no clause excuses */
    uint64_t seen;   /* the failures plus the specials, which the tally's counts must match */
    unsigned effort; /* in one chunk */
} lb_review_tally;

/* Its index, which may be new; -1 if there is no room. */
int lb_find_kind(lb_review_tally *tally, const lb_excuses *by);
void lb_review_merge(lb_review_tally *into, const lb_review_tally *from);

#endif
