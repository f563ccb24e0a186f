/* Screens round to nearest. Where they also prove on which side of that result z lies, the answer
 * in a directed mode follows: it is that result, or its neighbour on that side. */
#ifndef LB_REF_SCREENS_DIRECTED_H
#define LB_REF_SCREENS_DIRECTED_H

#include "core/params.h"
#include "ref/exact/oracle.h"

/* Where a finite |z| lies beside the size of its nearest value, by the offset and the radius. */
lb_side lb_side_at(const lb_type_info *type, uint64_t nearest, double offset, double radius);

/* Turns the nearest result into that for params->rounding, in a type that is not small. False if
 * the side is not known. */
bool lb_direct(const lb_params *params, double offset, double radius, uint64_t *want);

#endif
