/* The exact values of one output of an op over rows and matrices, in one call.
 *
 * Results have positions from 0, and those of one row are consecutive. So a position is the index
 * in the output, unless the op works along another axis than the last (lb_indices_at). Asking for
 * them in rising order, in blocks, is fastest. */
#ifndef LB_REF_TENSORS_TENSORS_H
#define LB_REF_TENSORS_TENSORS_H

#include "ref/exact/oracle.h"

typedef struct lb_tensors lb_tensors;

/* For the output that the params name. Null if memory runs out. */
lb_tensors *lb_tensors_new(const lb_params *params);
void lb_tensors_free(lb_tensors *tensors);

/* Turns to a call, whose inputs must last. They are not packed. */
bool lb_tensors_bind(lb_tensors *tensors, const lb_shape shape[LB_MAX_INPUTS],
                     const void *const data[LB_MAX_INPUTS], lb_error *error);
/* Says that the positions to come lie before `end`, so that no work is done for others. */
void lb_tensors_expect(lb_tensors *tensors, uint64_t end);

/* The answers to up to LB_BLOCK results, in which a zero's sign means nothing. A float's may be
 * LB_IN_DOUBT or LB_SIDELESS, and its offset may be blunt: an offset under LB_FINE may have no
 * certain digit and no side. It does not set the truth's `range`. */
bool lb_tensors_truth(lb_tensors *tensors, uint64_t first, size_t count, lb_truth *truth,
                      lb_error *error);

#define LB_FINE 0x1p-24 /* ULP */

/* An oracle that the tensors own. It ignores the inputs that it is asked about, and answers for the
 * position of lb_oracle_aim. A question takes about a microsecond for each unit of the cost, which
 * is far less for a result in the same row as the last. */
lb_oracle *lb_tensors_oracle(lb_tensors *tensors);
uint64_t lb_tensors_cost(const lb_tensors *tensors);

#endif
