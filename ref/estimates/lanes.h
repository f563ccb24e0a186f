/* Works a program out in columns. A lane takes only the steps that its result needs. */
#ifndef LB_REF_ESTIMATES_LANES_H
#define LB_REF_ESTIMATES_LANES_H

#include "ref/estimates/powers.h"
#include "ref/formulas/evaluator.h"

typedef struct lb_lanes lb_lanes;

/* The evaluator gives the constants, and `fine` is for lb_expansions_new. Null if memory runs out.
 */
lb_lanes *lb_lanes_new(lb_evaluator *evaluator, bool fine);
void lb_lanes_free(lb_lanes *lanes);

/* Lets the steps have powers, before any input is loaded. It returns those of the result, which go
 * with each lb_lanes_evaluate. Null if memory runs out. */
const lb_powers *lb_lanes_widen(lb_lanes *lanes);

/* Gives an input up to LB_LANES elements. Steps keep their values while their inputs stay. */
void lb_lanes_load(lb_lanes *lanes, int input, lb_type type, const void *array, size_t count);

/* Takes from `need` the lanes that are in doubt. */
const lb_column *lb_lanes_evaluate(lb_lanes *lanes, lb_lane_set *need);

/* The same for any step. */
const lb_column *lb_lanes_evaluate_step(lb_lanes *lanes, int step, lb_lane_set *need);

/* The same, from the values of some earlier ones, whose list ends with -1. Those are
 * tidy or unknown, and stand in for the inputs. */
const lb_column *lb_lanes_evaluate_from(lb_lanes *lanes, int step, const int *given,
                                        const lb_column *values, lb_lane_set *need);

#endif
