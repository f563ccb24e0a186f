/* Pieces of casts and of roundings to an integral value.
 *
 * Rounding is monotonic, so inputs of one sign whose ends have one answer make a constant. Inputs
 * in one binade whose results share a unit make stairs: the significand counts, and loses the same
 * bits throughout. The cast screen gives the answers at both ends, and the stairs must meet them.
 */
#ifndef LB_REF_SCREENS_CAST_PIECE_H
#define LB_REF_SCREENS_CAST_PIECE_H

#include "ref/exact/reference.h"

lb_piece_function lb_describe_cast, lb_describe_rounding;

#endif
