/* Sums of doubles that keep what each addition rounds away. */
#ifndef LB_REF_TENSORS_TOTAL_H
#define LB_REF_TENSORS_TOTAL_H

#include "ref/estimates/estimate.h"

/* A zeroed one has no terms. */
typedef struct {
    double head, rest; /* the sum is these two, but for the roundings of `rest`, */
    double lost;       /* whose sizes add up to this */
    double size;       /* and the terms' sizes to this */
} lb_total;

enum { LB_WAYS = 8 }; /* in which a vector loop adds up side by side */

/* Returns what it rounds away. */
LB_INLINE double lb_add_to(double *sum, double term) {
    lb_estimate it = lb_sum_of_heads((lb_estimate){.head = *sum}, (lb_estimate){.head = term});
    *sum = it.head;
    return it.tail.low;
}

#define LB_SIZE_SLACK (1 + 0x1p-20) /* for the rounding of those two, over 2^30 terms */

void lb_add_up(lb_total *total, const double *terms, size_t count);

/* For a finite head. */
static inline lb_estimate lb_estimate_total(const lb_total *total) {
    double doubt = lb_bound_times(LB_SIZE_SLACK, total->lost);
    return (lb_estimate){total->head, doubt == 0
                                          ? lb_exactly(total->rest)
                                          : lb_outward(total->rest - doubt, total->rest + doubt)};
}

#endif
