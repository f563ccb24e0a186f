/* The screens. Each file argues its own bound. */
#ifndef LB_REF_SCREENS_H
#define LB_REF_SCREENS_H

#include <math.h>

#include "core/array.h"
#include "ref/reference.h"

typedef void lb_screen_function(lb_oracle *oracle, const void *const *in, size_t count,
                                lb_truth *truth);
typedef bool lb_serves_function(const lb_params *params, uint64_t count);

lb_screen_function lb_taylor_screen, lb_cast_screen, lb_round_screen, lb_div_float_screen,
    lb_div_integer_screen;
lb_serves_function lb_taylor_serves, lb_cast_serves;

/* The fields of a reference that make it a function with the Taylor screen. */
#define LB_TAYLOR_SCREENED(its_series)                                                             \
    .inputs = 1, .screen_serves = lb_taylor_serves, .screen = lb_taylor_screen,                    \
    .series = (its_series)

void lb_cells_free(lb_cell *cells);

/* Rounds doubles into a type of up to 32 bits, or a 64-bit integer, as the cast with these
 * parameters does. Sets `want` and `mark`. */
void lb_round_doubles(const lb_params *params, const double *x, size_t count, lb_truth *truth);

/* 1 / unit for a z beside the finite `magnitude`, which is not 0 if z is below it. */
LB_INLINE double lb_units_per_one(double magnitude, bool z_is_below, double least_normal,
                                  double per_binade) {
    double binade = lb_binade(lb_double_of(lb_bits_of(magnitude) - z_is_below));
    return lb_inverse_power(lb_larger(binade, least_normal)) * per_binade;
}

#endif
