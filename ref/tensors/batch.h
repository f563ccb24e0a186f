/* The axes along which the results of an op over rows do not depend on each other: the leading
 * ones, and the rows of the first matrix, unless the formula works along those or reads their
 * numbers. */
#ifndef LB_REF_TENSORS_BATCH_H
#define LB_REF_TENSORS_BATCH_H

#include "core/error.h"
#include "core/params.h"

typedef struct {
    lb_shape shape;
    bool has_rows; /* one index of them all is a row, and not a leading item of matrices */
    int axis[LB_OPERANDS][LB_MAX_RANK]; /* that each is in an operand; -1 if it lacks it */
} lb_batch;

/* The shapes must be those that lb_tensor_shapes gave. */
bool lb_find_batch(const lb_params *params, const lb_shape shape[LB_OPERANDS], lb_batch *batch,
                   lb_error *error);

#endif
