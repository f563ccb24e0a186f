/* A column: the estimates of one step for a few dozen inputs, each in a lane. */
#ifndef LB_REF_ESTIMATES_COLUMN_H
#define LB_REF_ESTIMATES_COLUMN_H

#include "ref/estimates/estimate.h"

enum { LB_LANES = 64 };

typedef uint64_t lb_lane_set; /* a bit for each */

typedef struct {
    _Alignas(64) double head[LB_LANES];
    double low[LB_LANES], high[LB_LANES];
    bool tails; /* some lane may have one, needed or not */
} lb_column;

LB_INLINE lb_estimate lb_lane(const lb_column *column, size_t i) {
    return (lb_estimate){column->head[i], {column->low[i], column->high[i]}};
}

LB_INLINE void lb_set_lane(lb_column *column, size_t i, lb_estimate value) {
    column->head[i] = value.head;
    column->low[i] = value.tail.low;
    column->high[i] = value.tail.high;
}

#define LB_EACH_LANE(i, set)                                                                       \
    for (lb_lane_set lanes_left = (set), i;                                                        \
         lanes_left && (i = (lb_lane_set)__builtin_ctzll(lanes_left), true);                       \
         lanes_left &= lanes_left - 1)

#define LB_LANE(i) ((lb_lane_set)1 << (i))

static inline lb_lane_set lb_first_lanes(int64_t count) {
    return count < LB_LANES ? LB_LANE(count) - 1 : ~(lb_lane_set)0;
}

/* Each takes tidy lanes, and makes the lanes of `need` tidy in `out`. It returns those of them that
 * are in doubt. Other lanes hold anything. */
typedef lb_lane_set lb_column_function(lb_column *restrict out, const lb_column *a,
                                       const lb_column *b, lb_lane_set need);
lb_column_function lb_column_neg, lb_column_add, lb_column_mul, lb_column_div, lb_column_less,
    lb_column_equal, lb_column_sqrt, lb_column_floor;

/* Tidies the lanes of `need`, and returns those in doubt. */
lb_lane_set lb_column_tidy(lb_column *column, lb_lane_set need);

lb_lane_set lb_column_unknown(const lb_column *column);

/* The lanes whose head is not 0. */
lb_lane_set lb_column_truth(const lb_column *column);

/* Takes the lanes of `first` from a, and the others from b. */
void lb_column_blend(lb_column *restrict out, const lb_column *a, const lb_column *b,
                     lb_lane_set first);

#endif
