/* Sums of doubles that keep what each addition rounds away. */
#ifndef LB_REF_TENSORS_TOTAL_H
#define LB_REF_TENSORS_TOTAL_H

#include "ref/estimates/estimate.h"

/* A zeroed one has no terms. */
typedef struct {
    double head, rest; /* the sum is these two, but for the rounding of `rest` */
    double rests;      /* the sum of the sizes of its terms, */
    double depth;      /* and the most additions that one of those has passed through */
    double size;       /* the sum of the sizes of all terms, good to 2^-22 of itself */
} lb_total;

void lb_add_up(lb_total *total, const double *terms, size_t count);

/* For a finite head. It is exact if no addition was rounded. */
static inline lb_estimate lb_estimate_total(const lb_total *total) {
    double doubt = lb_bound_times(total->depth * 0x1p-52, total->rests);
    return (lb_estimate){total->head, lb_outward(total->rest - doubt, total->rest + doubt)};
}

#endif
