/* A sum of non-negative numbers that comes out the same in whatever order chunks are merged.
 *
 * Within a chunk the order is fixed, and terms add up in `pending`. Merging cuts that into 64-bit
 * digits at fixed binary places, and adds each place as an integer, with no carries. Only the three
 * highest places seen are kept; since places do not affect each other, the order cannot matter. */
#ifndef LB_ENGINE_TALLY_SUM_H
#define LB_ENGINE_TALLY_SUM_H

enum { LB_SUM_PLACES = 3 };

typedef struct {
    long double pending;
    unsigned __int128 place[LB_SUM_PLACES]; /* the highest first */
    int top;                                /* which place that is; 0 while the sum is empty */
} lb_sum;

void lb_sum_merge(lb_sum *into, const lb_sum *from);
long double lb_sum_value(const lb_sum *sum);

#endif
