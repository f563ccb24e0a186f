/* The screens for real division. 64-bit types are divided exactly, in integers. For narrower ones
 * a division of doubles proposes the quotient, and an exact residual confirms it. */
#ifndef LB_REF_SCREENS_DIV_SCREEN_H
#define LB_REF_SCREENS_DIV_SCREEN_H

#include "ref/exact/reference.h"

lb_screen_function lb_div_float_screen, lb_div_integer_screen;

#endif
