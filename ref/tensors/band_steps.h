/* The bands of the steps that work element by element. */
#ifndef LB_REF_TENSORS_BAND_STEPS_H
#define LB_REF_TENSORS_BAND_STEPS_H

#include "ref/tensors/widths.h"

typedef struct lb_band_steps lb_band_steps;

/* Null if memory runs out. */
lb_band_steps *lb_band_steps_new(const lb_operands *operands, lb_arithmetic arithmetic);
void lb_band_steps_free(lb_band_steps *steps);

/* A kept step, from the columns of its leaves. */
const lb_column *lb_band_evaluate(lb_band_steps *steps, int step, const lb_column *leaves,
                                  lb_lane_set need);

#endif
