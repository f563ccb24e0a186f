/* From a column of estimates to a screen's answers. */
#ifndef LB_REF_ESTIMATES_SETTLE_H
#define LB_REF_ESTIMATES_SETTLE_H

#include "ref/estimates/column.h"
#include "ref/exact/answer.h"

/* The estimates rounded to a float type; `offset` and `radius` as in lb_truth. */
typedef struct {
    _Alignas(64) double offset[LB_LANES], radius[LB_LANES];
    uint64_t bits[LB_LANES], mark[LB_LANES]; /* LB_PLAIN, LB_SIDELESS, LB_BLUNT or LB_IN_DOUBT */
} lb_settled;

/* Only the lanes of `need`, which are tidy, get answers. */
void lb_settle_floats(lb_type type, const lb_column *column, lb_lane_set need, lb_settled *out);

/* The nearest whole number, ties to even. False if it is in doubt, or not below 2^126. */
bool lb_settle_whole(lb_estimate a, __int128 *n);

#endif
