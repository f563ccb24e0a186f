/* Screens round to nearest. Where they also prove on which side of that result z lies, the answer
 * in a directed mode follows: it is that result, or its neighbour on that side. */
#ifndef LB_REF_SCREENS_DIRECTED_H
#define LB_REF_SCREENS_DIRECTED_H

#include "core/params.h"
#include "ref/exact/oracle.h"

/* Where a finite |z| lies beside the size of its nearest value, by the offset and the radius. */
lb_side lb_side_at(const lb_type_info *type, uint64_t nearest, double offset, double radius);

static inline bool lb_rounds_outward(lb_mode rounding, bool negative) {
    return rounding == (negative ? LB_FLOOR : LB_CEIL);
}

/* Turns the nearest result into that for params->rounding, in a type that is not small. False if
 * the side is not known. */
bool lb_direct(const lb_params *params, double offset, double radius, uint64_t *want);

/* Copies a block's answers to `nearest`, and does the same in one loop for those that are finite
 * and plainly on one side. It marks them in `done`. */
void lb_direct_most(const lb_params *params, lb_truth *truth, size_t count, uint8_t *done);

#endif
