/* NumPy's broadcasting, element by element. */
#ifndef LB_REF_OPS_BROADCAST_H
#define LB_REF_OPS_BROADCAST_H

#include "core/tensor.h"

/* False if the shapes do not broadcast. */
bool lb_broadcast_shape(const lb_shape *a, const lb_shape *b, lb_shape *out);

/* Copies to `row` the elements of an operand that meet `count` outputs, starting at `first`. */
void lb_broadcast_gather(lb_type type, const void *operand, const lb_shape *shape,
                         const lb_shape *out, uint64_t first, size_t count, void *row);

#endif
