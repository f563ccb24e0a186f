/* Casts, and rounding to an integral value. Both round the input itself, once. */
#ifndef LB_REF_OPS_CAST_H
#define LB_REF_OPS_CAST_H

#include "ref/exact/answer.h"

extern const lb_reference lb_ref_cast, lb_ref_round;

#endif
