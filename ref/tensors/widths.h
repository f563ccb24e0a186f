/* The arithmetic of bands. A band is kept as an estimate is: its tail has the ends, which are among
 * its values, and its head has the bits of its marks. Both ends are NaN if the value must be.
 *
 * Each step finds its range, and widens each end by a share of that end's own size. */
#ifndef LB_REF_TENSORS_WIDTHS_H
#define LB_REF_TENSORS_WIDTHS_H

#include "ref/tensors/arithmetic.h"
#include "ref/tensors/walk.h"

/* A step has the marks of its operands. */
enum {
    LB_MAY_BE_NAN = 1,
    LB_MAY_OVERFLOW = 2, /* here or before */
    LB_MASKED = 4        /* it comes of a row whose logits are all -infinity */
};

LB_INLINE uint64_t lb_marks(lb_estimate band) {
    return lb_bits_of(band.head);
}

LB_INLINE lb_estimate lb_marked(lb_bounds ends, uint64_t marks) {
    return (lb_estimate){lb_double_of(marks), ends};
}

#define LB_ANY_VALUE lb_marked((lb_bounds){-INFINITY, INFINITY}, LB_MAY_BE_NAN | LB_MAY_OVERFLOW)

/* So many ULP, as a share, with room for the rounding of this arithmetic. A double needs none: a
 * kernel's rounding is monotonic, and so it is no further out than ours and one more ULP. */
static inline double lb_share_of(lb_precision precision, double ulps) {
    return ulps * ldexp(1, 1 - precision.bits) + (ulps > 0 && precision.bits < 53 ? 0x1p-51 : 0);
}

/* For a step that a kernel may do in either precision. */
static inline lb_precision lb_coarser(const lb_arithmetic *by) {
    const lb_precision *a = &by->accumulate, *b = &by->compute;
    return (lb_precision){a->bits < b->bits ? a->bits : b->bits,
                          fmax(a->least_normal, b->least_normal), fmin(a->largest, b->largest)};
}

/* Arithmetic on whole numbers under this size is exact. */
static inline double lb_whole_limit(lb_precision precision) {
    return ldexp(1, precision.bits - 1);
}

LB_INLINE bool lb_is_whole(lb_bounds a) {
    return (a.low == a.high) & (a.low == rint(a.low));
}

/* `least` is for a step that flushes. No rounding takes a value past 0. */
LB_INLINE lb_bounds lb_widened(lb_bounds a, double share, double least) {
    double low = a.low - (share * lb_smaller(fabs(a.low), DBL_MAX) + least);
    double high = a.high + (share * lb_smaller(fabs(a.high), DBL_MAX) + least);
    return (lb_bounds){lb_only_if(!((a.low >= 0) & (low < 0)), low),
                       lb_only_if(!((a.high <= 0) & (high > 0)), high)};
}

/* For finite ends. */
LB_INLINE lb_bounds lb_range_of_product(lb_bounds a, lb_bounds b) {
    double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (lb_bounds){lb_smaller(lb_smaller(p, q), lb_smaller(r, s)),
                       lb_larger(lb_larger(p, q), lb_larger(r, s))};
}

/* Past the largest value, a kernel has an infinity, unless it computes in a wider type. */
lb_estimate lb_overflowed(lb_estimate band, double largest);

/* The least band that holds both. */
lb_estimate lb_hull(lb_estimate a, lb_estimate b);

typedef struct {
    double share, least, largest;
    double whole_limit; /* 0 if no result counts as exact */
    double joins[2];    /* a further share of each operand of a sum */
} lb_rounding;

lb_rounding lb_rounding_by(lb_precision precision, double ulps);

/* Each gives the lanes of `need`, and anything in the others. A square has one column twice. */
void lb_band_operate(lb_step_kind kind, lb_column *restrict out, const lb_column *a,
                     const lb_column *b, const lb_rounding *rounding, lb_lane_set need);
void lb_band_widen(lb_column *column, const lb_rounding *rounding, lb_lane_set need);

/* To nearest. An end that is past the type's range, where it has only NaN for that, is infinite. */
lb_estimate lb_band_round(const lb_type_info *type, lb_estimate band);

#endif
