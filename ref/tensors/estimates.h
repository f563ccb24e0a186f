/* The walk that estimates the exact values. */
#ifndef LB_REF_TENSORS_ESTIMATES_H
#define LB_REF_TENSORS_ESTIMATES_H

#include "ref/estimates/lanes.h"
#include "ref/tensors/walk.h"

typedef struct {
    lb_walk walk;
    lb_lanes *lanes;
    lb_column terms;
} lb_estimator;

/* The evaluator has the operands' program. False if memory runs out. End it in any case. */
bool lb_estimator_start(lb_estimator *estimator, lb_operands *operands, lb_evaluator *evaluator);
void lb_estimator_end(lb_estimator *estimator);

#endif
