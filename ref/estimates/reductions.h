/* exp and log repeat themselves in every binade of the result or the argument, so they need not be
 * expanded in each. */
#ifndef LB_REF_ESTIMATES_REDUCTIONS_H
#define LB_REF_ESTIMATES_REDUCTIONS_H

#include "ref/estimates/column.h"

/* To about 2^-85. It returns the lanes that it leaves out: those with a wide tail, or only a tail.
 */
lb_lane_set lb_column_exp(lb_column *restrict out, const lb_column *a);

/* Of 2^power, for a whole number. */
lb_estimate lb_log_of_power(double power);

/* log(a) is log(near_one) + rest. */
void lb_split_for_log(lb_column *restrict near_one, lb_column *restrict rest, const lb_column *a);

#endif
