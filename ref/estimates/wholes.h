/* The steps of a formula that are done in integers, lane by lane. */
#ifndef LB_REF_ESTIMATES_WHOLES_H
#define LB_REF_ESTIMATES_WHOLES_H

#include "ref/estimates/column.h"
#include "ref/formulas/program.h"

/* False unless the estimate is exactly a whole number below 2^126. */
bool lb_estimate_whole(lb_estimate a, __int128 *n);

/* As an lb_column_function. */
lb_lane_set lb_column_whole(lb_whole_function *f, lb_column *restrict out, const lb_column *a,
                            const lb_column *b, lb_lane_set need);

/* C's fmod of exact doubles. It returns the lanes that it leaves out. */
lb_column_function lb_column_remainder;

/* Takes whole turns from a large angle. A head with no tail may be any double. */
lb_column_function lb_column_turn;

#endif
