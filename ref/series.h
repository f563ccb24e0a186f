/* Taylor coefficients in interval arithmetic, from a function's differential equation.
 *
 * `c` has LB_MAX_TERMS intervals of one precision. A function sets c[0] and c[1], its value and
 * its slope, and one of the first two helpers gives the rest. */
#ifndef LB_REF_SERIES_H
#define LB_REF_SERIES_H

#include "ref/reference.h"

/* (p[0] + p[1] x + p[2] x^2) f'' = (q[0] + q[1] x) f' + r f */
typedef struct {
    long p[3], q[2], r;
} lb_equation;

void lb_series_linear(mpfi_t *c, mpfi_srcptr x, lb_equation equation);

/* f'' = factor f (f')^power, for a power of 1 or 2. */
void lb_series_nonlinear(mpfi_t *c, long factor, int power);

/* Turns the series of f at `rate` x into that of `factor` f(`rate` x) at x. A null is 1. */
void lb_series_scale(mpfi_t *c, mpfi_srcptr factor, mpfi_srcptr rate);

/* For a function that MPFI lacks: its value at a point, and its range where it is monotonic. */
void lb_enclose_at(mpfi_ptr value, lb_mpfr_function *f, mpfr_srcptr x);
void lb_monotonic_range(mpfi_ptr range, lb_mpfr_function *f, mpfi_srcptr x);

void lb_half_root_pi(mpfi_ptr out);

/* At least |x| 2^power, for all of x. Infinite if x is NaN. */
double lb_upper_bound(mpfi_srcptr x, long power);

/* Declares an interval, which is cleared when it goes out of scope. */
#define LB_INTERVAL(name, precision)                                                               \
    __attribute__((cleanup(lb_interval_clear))) mpfi_t name;                                       \
    mpfi_init2(name, precision)

static inline void lb_interval_clear(mpfi_t *interval) {
    mpfi_clear(*interval);
}

#endif
