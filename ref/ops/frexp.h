/* The two outputs of frexp, which a formula would find slowly. The exponent is an i32. */
#ifndef LB_REF_OPS_FREXP_H
#define LB_REF_OPS_FREXP_H

#include "ref/exact/reference.h"

extern const lb_reference lb_ref_frexp_fraction, lb_ref_frexp_exponent;

#endif
