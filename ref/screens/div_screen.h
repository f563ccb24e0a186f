/* The screens for division. 64-bit types are divided exactly, in integers. For narrower ones
 * a division of doubles proposes the quotient, and an exact residual confirms it. */
#ifndef LB_REF_SCREENS_DIV_SCREEN_H
#define LB_REF_SCREENS_DIV_SCREEN_H

#include "ref/exact/reference.h"

lb_screen_function lb_div_float_screen, lb_div_integer_screen;

bool lb_div_complex_screen(const lb_params *params, const lb_value *in, lb_complex_truth *truth);

#endif
