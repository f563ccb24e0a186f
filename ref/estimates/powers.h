/* Results in f64 reach past the range of heads. So a column may come with powers of two, by which
 * its far lanes are multiplied. A step then works on lanes that are in range, and the powers are
 * worked out beside it. */
#ifndef LB_REF_ESTIMATES_POWERS_H
#define LB_REF_ESTIMATES_POWERS_H

#include "ref/estimates/settle.h"
#include "ref/formulas/program.h"

typedef struct {
    lb_lane_set far; /* the others have no power */
    int exponent[LB_LANES];
} lb_powers;

typedef struct {
    const lb_column *column;
    const lb_powers *powers;
} lb_far_column;

/* Gives these lanes the powers that they have in `from`. */
void lb_copy_powers(lb_powers *to, const lb_powers *from, lb_lane_set lanes);

/* Gives a power to just those lanes that need one, so that any product of two stays in range. A
 * head with no tail may be any double. It returns the lanes that are too far even for a power. */
lb_lane_set lb_rescale(lb_column *column, lb_powers *powers, lb_lane_set need);

/* Before a step: sets operands that have no powers, and the powers of their result. It returns
 * false, and leaves `plain` unset, if the operands serve as they are. */
bool lb_take_powers(lb_step_kind kind, lb_far_column a, lb_far_column b, lb_lane_set need,
                    lb_column plain[2], lb_powers *powers);

/* After it: what a function of `a` must still do with a's powers. `slope` is null, or that of
 * lb_slope_at_zero. It returns the lanes that are in doubt. */
lb_lane_set lb_give_powers(lb_step_kind kind, lb_far_column a, const lb_estimate *slope,
                           lb_lane_set need, lb_column *out, lb_powers *powers);

/* As lb_settle_floats, for f64. */
void lb_settle_far(lb_far_column a, lb_lane_set need, lb_settled *out);

#endif
