/* An estimate: a number as an exact double, its head, plus a tail between two bounds.
 *
 * As in ref/formulas/jet.h, the bounds are equal or else hold the tail strictly between them, so a
 * tail in [0, b] is positive. Sums and products of heads leave their rounding in the tail, and the
 * tail's own rounding is relative to the tail. So an exact result or a tie stays exact, and
 * 1 + 2^-300 keeps its digits.
 *
 * An estimate is tidy in one of three forms: a zero, an infinity or NaN, with no tail; a head in
 * range that is far larger than its tail; or a tail alone, which may reach 0 or infinity.
 *
 * No double is small enough to show that an f64 result is 0. So a tail alone may be faint: one
 * bound is 0, and the other is under LB_LEAST_BOUND and holds even when multiplied by LB_FAINT.
 * Only exp makes these, and only products and quotients keep them. All else reads the bound as it
 * stands. */
#ifndef LB_REF_ESTIMATES_ESTIMATE_H
#define LB_REF_ESTIMATES_ESTIMATE_H

#include <float.h>
#include <math.h>

#include "core/array.h"
#include "ref/formulas/number.h"

typedef struct {
    double low, high;
} lb_bounds;

typedef struct {
    double head;
    lb_bounds tail;
} lb_estimate;

#define LB_LEAST_HEAD 0x1p-800 /* and its reciprocal: in between, a head's rounding is a double */
#define LB_LEAST_BOUND 0x1p-900
#define LB_FAINT 0x1p-174
#define LB_LEAST_FAINT 0x1p-990
#define LB_MOST_TAIL 0x1p-30 /* of the head */

/* Compilers vectorize masks where they give up on branches. */
LB_INLINE double lb_only_if(bool condition, double x) {
    return lb_double_of(lb_bits_of(x) & (0 - (uint64_t)condition));
}

/* `first` is 1 or 0. */
LB_INLINE double lb_pick(uint64_t first, double a, double b) {
    return lb_double_of((lb_bits_of(a) & (0 - first)) | (lb_bits_of(b) & (first - 1)));
}

/* Covers one rounding of a lower bound. A bound of 0 is exact, and stays. Any other keeps so far
 * from 0 that no unit of a result makes it underflow. */
LB_INLINE double lb_downward(double low) {
    double moved = low - lb_smaller(fabs(low), DBL_MAX) * 0x1p-51;
    return lb_only_if(!((low > 0) & (low < 2 * LB_LEAST_BOUND)),
                      lb_smaller(moved, low < 0 ? -LB_LEAST_BOUND : 1 / LB_LEAST_BOUND));
}

LB_INLINE lb_bounds lb_outward(double low, double high) {
    return (lb_bounds){lb_downward(low), -lb_downward(-high)};
}

LB_INLINE lb_bounds lb_exactly(double x) {
    return (lb_bounds){x, x};
}

LB_INLINE lb_bounds lb_plus(lb_bounds a, lb_bounds b) {
    return lb_outward(a.low + b.low, a.high + b.high);
}

/* It never underflows to 0, and 0 times an open end at infinity is 0. */
LB_INLINE double lb_bound_times(double a, double b) {
    double product = a * b;
    return lb_only_if((a != 0) & (b != 0),
                      copysign(lb_larger(fabs(product), LB_LEAST_BOUND), product));
}

LB_INLINE lb_bounds lb_times(lb_bounds a, lb_bounds b) {
    double p = lb_bound_times(a.low, b.low), q = lb_bound_times(a.low, b.high);
    double r = lb_bound_times(a.high, b.low), s = lb_bound_times(a.high, b.high);
    return lb_outward(lb_smaller(lb_smaller(p, q), lb_smaller(r, s)),
                      lb_larger(lb_larger(p, q), lb_larger(r, s)));
}

LB_INLINE lb_bounds lb_scaled(double factor, lb_bounds a) {
    double p = lb_bound_times(factor, a.low), q = lb_bound_times(factor, a.high);
    return lb_outward(lb_smaller(p, q), lb_larger(p, q));
}

/* 1 or -1; 0 if the bounds are on both sides of 0, or both are 0. */
LB_INLINE double lb_side_of(lb_bounds a) {
    return lb_only_if(a.high > 0, 1) - lb_only_if(a.low < 0, 1);
}

/* For bounds on one side of 0. */
LB_INLINE lb_bounds lb_one_over(lb_bounds a) {
    double side = lb_side_of(a);
    return lb_outward(side / fabs(a.high), side / fabs(a.low));
}

LB_INLINE bool lb_has_tail(lb_estimate a) {
    return (a.tail.low != 0) | (a.tail.high != 0);
}

LB_INLINE lb_bounds lb_value_of(lb_estimate a) {
    return lb_plus(lb_exactly(a.head), a.tail);
}

LB_INLINE lb_estimate lb_negated(lb_estimate a) {
    return (lb_estimate){-a.head, {-a.tail.high, -a.tail.low}};
}

#define LB_NO_ESTIMATE ((lb_estimate){0, {-INFINITY, INFINITY}})

/* It may even be NaN. */
LB_INLINE bool lb_is_unknown(lb_estimate a) {
    return (a.tail.low == -INFINITY) & (a.tail.high == INFINITY);
}

/* The second form. */
LB_INLINE bool lb_is_ordinary(lb_estimate a) {
    double size = fabs(a.head);
    return (size >= LB_LEAST_HEAD) & (size <= 1 / LB_LEAST_HEAD) &
           (lb_larger(-a.tail.low, a.tail.high) <= LB_MOST_TAIL * size);
}

/* The first form. */
LB_INLINE bool lb_is_special(lb_estimate a) {
    return !isfinite(a.head) || (a.head == 0 && !lb_has_tail(a));
}

/* The results below are right for finite operands, unless a product of heads leaves the range. They
 * may not be tidy. An explicit FMA gives the same bits on every CPU. */
LB_INLINE lb_estimate lb_sum_of_heads(lb_estimate a, lb_estimate b) {
    double sum = a.head + b.head, part = sum - a.head;
    return (lb_estimate){sum, lb_exactly((a.head - (sum - part)) + (b.head - part))};
}

LB_INLINE lb_estimate lb_product_of_heads(lb_estimate a, lb_estimate b) {
    double product = a.head * b.head;
    return (lb_estimate){product, lb_exactly(fma(a.head, b.head, -product))};
}

LB_INLINE lb_estimate lb_sum_of(lb_estimate a, lb_estimate b) {
    lb_estimate sum = lb_sum_of_heads(a, b);
    return (lb_estimate){sum.head, lb_plus(sum.tail, lb_plus(a.tail, b.tail))};
}

LB_INLINE lb_estimate lb_product_of(lb_estimate a, lb_estimate b) {
    lb_estimate product = lb_product_of_heads(a, b);
    lb_bounds rest = lb_plus(lb_scaled(a.head, b.tail), lb_times(a.tail, lb_value_of(b)));
    return (lb_estimate){product.head, lb_plus(product.tail, rest)};
}

LB_INLINE lb_estimate lb_quotient_of(lb_estimate a, lb_estimate b) {
    double quotient = lb_only_if(b.head != 0, a.head / b.head);
    lb_bounds rest = lb_plus(lb_exactly(fma(-quotient, b.head, a.head)),
                             lb_plus(a.tail, lb_scaled(-quotient, b.tail)));
    return (lb_estimate){quotient, lb_times(rest, lb_one_over(lb_value_of(b)))};
}

/* For ordinary operands with no tails. */
LB_INLINE lb_estimate lb_quotient_of_heads(lb_estimate a, lb_estimate b) {
    double quotient = a.head / b.head, rest = fma(-quotient, b.head, a.head) / b.head;
    return (lb_estimate){quotient, lb_outward(rest, rest)};
}

/* For a finite head. False if it has no tidy form that says anything. */
bool lb_tidy(lb_estimate *a);

/* The nearest estimate that holds head + tail; `head` may be null. */
lb_estimate lb_estimate_from(mpq_srcptr head, mpfi_srcptr tail);

/* The same for a constant with no scale. An unknown one has a tail with no bounds. */
lb_estimate lb_estimate_number(const lb_number *number);

#endif
