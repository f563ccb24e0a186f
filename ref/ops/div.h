/* Division: of floats as IEEE 754 says, of integers with the floor, and of complex numbers. */
#ifndef LB_REF_OPS_DIV_H
#define LB_REF_OPS_DIV_H

#include "ref/exact/answer.h"

extern const lb_reference lb_ref_div_float, lb_ref_div_integer, lb_ref_div_complex;

#endif
