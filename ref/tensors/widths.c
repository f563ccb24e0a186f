#include "ref/tensors/widths.h"

#include "ref/screens/small_screen.h"

/* A vector loop takes every lane as ordinary, and the few that are not are then done singly. */

lb_rounding lb_rounding_by(lb_precision precision, double ulps) {
    return (lb_rounding){lb_share_of(precision, ulps), precision.least_normal,
                         .largest = precision.largest};
}

lb_estimate lb_overflowed(lb_estimate band, double largest) {
    lb_bounds ends = band.tail;
    if ((ends.low == ends.high && isinf(ends.low)) || !(ends.low < -largest || ends.high > largest))
        return band;
    return lb_marked((lb_bounds){ends.low < -largest ? -INFINITY : lb_smaller(ends.low, largest),
                                 ends.high > largest ? INFINITY : lb_larger(ends.high, -largest)},
                     lb_marks(band) | LB_MAY_OVERFLOW);
}

lb_estimate lb_hull(lb_estimate a, lb_estimate b) {
    bool has_nan = isnan(a.tail.low) || isnan(b.tail.low);
    return lb_marked((lb_bounds){fmin(a.tail.low, b.tail.low), fmax(a.tail.high, b.tail.high)},
                     lb_marks(a) | lb_marks(b) | (has_nan ? LB_MAY_BE_NAN : 0));
}

/* The values at which a sum, a product or a quotient may be extreme, or NaN. */
static int corners_of(lb_bounds a, double corner[6]) {
    int count = 0;
    corner[count++] = a.low + (a.low == a.high ? -0.0 : 0);
    if (!(a.low < a.high))
        return count;
    corner[count++] = a.high == 0 ? -0.0 : a.high;
    if (isinf(a.low) || isinf(a.high)) {
        corner[count++] = fmax(a.low, -DBL_MAX);
        corner[count++] = fmin(a.high, DBL_MAX);
    }
    if (a.low < 0 && a.high > 0) {
        corner[count++] = 0.0;
        corner[count++] = -0.0;
    }
    return count;
}

static lb_estimate operate_singly(lb_step_kind kind, bool is_square, lb_estimate a, lb_estimate b,
                                  const lb_rounding *by) {
    double x[6], y[6];
    int xs = corners_of(lb_widened(a.tail, by->joins[0], 0), x),
        ys = corners_of(lb_widened(b.tail, by->joins[1], 0), y);
    lb_bounds ends = {INFINITY, -INFINITY};
    uint64_t marks = lb_marks(a) | lb_marks(b);
    for (int i = 0; i < xs; i++) {
        for (int k = is_square ? i : 0; k < (is_square ? i + 1 : ys); k++) {
            double z = kind == LB_STEP_ADD   ? x[i] + y[k]
                       : kind == LB_STEP_MUL ? x[i] * y[k]
                                             : x[i] / y[k];
            bool overflows = isinf(z) && isfinite(x[i]) && isfinite(y[k]) && y[k] != 0;
            if (z == 0 && kind != LB_STEP_ADD && x[i] != 0 && y[k] != 0 && isfinite(y[k]))
                z = copysign(DBL_TRUE_MIN, z);
            double inner = overflows ? copysign(DBL_MAX, z) : z;
            marks |= isnan(z) ? LB_MAY_BE_NAN : 0;
            ends = (lb_bounds){lb_smaller(z, lb_smaller(inner, ends.low)),
                               lb_larger(z, lb_larger(inner, ends.high))};
        }
    }
    if (ends.low > ends.high)
        return lb_marked(lb_exactly(NAN), marks);
    return lb_overflowed(lb_marked(lb_widened(ends, by->share, by->least), marks), by->largest);
}

LB_INLINE lb_bounds sum_of(lb_bounds a, lb_bounds b, const lb_rounding *by) {
    return (lb_bounds){(a.low + b.low) - (by->joins[0] * fabs(a.low) + by->joins[1] * fabs(b.low)),
                       (a.high + b.high) +
                           (by->joins[0] * fabs(a.high) + by->joins[1] * fabs(b.high))};
}

LB_INLINE lb_bounds product_of(lb_bounds a, lb_bounds b, const lb_rounding *by) {
    return (void)by, lb_range_of_product(a, b);
}

LB_INLINE lb_bounds square_of(lb_bounds a, lb_bounds b, const lb_rounding *by) {
    double near = lb_only_if((a.low > 0) | (a.high < 0), lb_larger(a.low, -a.high)),
           far = lb_larger(-a.low, a.high);
    return (void)b, (void)by, (lb_bounds){near * near, far * far};
}

/* NaN if the divisor may be 0. */
LB_INLINE lb_bounds quotient_of(lb_bounds a, lb_bounds b, const lb_rounding *by) {
    double low = lb_pick(b.low > 0, a.low, -a.high), high = lb_pick(b.low > 0, a.high, -a.low);
    double near = lb_larger(b.low, -b.high), far = lb_larger(-b.low, b.high);
    return (void)by, (lb_bounds){low / lb_pick(low >= 0, far, near),
                                 lb_pick(near > 0, high / lb_pick(high >= 0, near, far), NAN)};
}

/* Each returns the lanes that it could not do. `exact` is the result if both operands are points.
 */
#define LANE_LOOP(name, range, exact)                                                              \
    LB_VECTORIZED(lb_lane_set, name, (out, left, right, rounding), lb_column *restrict out,        \
                  const lb_column *left, const lb_column *right, const lb_rounding *rounding) {    \
        const lb_rounding by = *rounding;                                                          \
        lb_lane_set odd = 0;                                                                       \
        for (uint64_t i = 0; i < LB_LANES; i++) {                                                  \
            lb_bounds a = lb_lane(left, i).tail, b = lb_lane(right, i).tail;                       \
            lb_bounds it = lb_widened(range(a, b, &by), by.share, by.least);                       \
            double whole = (exact);                                                                \
            bool is_exact = (int)lb_is_whole(a) & lb_is_whole(b) & (fabs(whole) < by.whole_limit); \
            lb_set_lane(                                                                           \
                out, i,                                                                            \
                lb_marked((lb_bounds){is_exact ? whole : it.low, is_exact ? whole : it.high},      \
                          lb_marks(lb_lane(left, i)) | lb_marks(lb_lane(right, i))));              \
            bool is_ordinary = ((a.high - a.low) + (b.high - b.low) < INFINITY) &                  \
                               (it.low >= -by.largest) & (it.high <= by.largest);                  \
            odd |= (lb_lane_set)!is_ordinary << i;                                                 \
        }                                                                                          \
        return odd;                                                                                \
    }

LANE_LOOP(add, sum_of, a.low + b.low)
LANE_LOOP(multiply, product_of, a.low *b.low)
LANE_LOOP(square, square_of, a.low *b.low)
LANE_LOOP(divide, quotient_of, INFINITY)

/* The lanes of a product or a quotient in which these doubles may have underflowed to 0. */
LB_VECTORIZED(lb_lane_set, vanished, (out, a, b), const lb_column *out, const lb_column *a,
              const lb_column *b) {
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        bool first = lb_has_tail(lb_lane(a, i)), second = lb_has_tail(lb_lane(b, i));
        set |= (lb_lane_set)(((out->low[i] == 0) | (out->high[i] == 0)) & first & second) << i;
    }
    return set;
}

void lb_band_operate(lb_step_kind kind, lb_column *restrict out, const lb_column *a,
                     const lb_column *b, const lb_rounding *rounding, lb_lane_set need) {
    bool is_square = kind == LB_STEP_MUL && a == b;
    lb_lane_set odd = (is_square             ? square
                       : kind == LB_STEP_ADD ? add
                       : kind == LB_STEP_MUL ? multiply
                                             : divide)(out, a, b, rounding);
    if (kind != LB_STEP_ADD && rounding->least == DBL_MIN)
        odd |= vanished(out, a, b);
    LB_EACH_LANE(i, odd & need) {
        lb_set_lane(out, i,
                    operate_singly(kind, is_square, lb_lane(a, i), lb_lane(b, i), rounding));
    }
}

LB_VECTORIZED(lb_lane_set, widen, (column, rounding), lb_column *restrict column,
              const lb_rounding *rounding) {
    const lb_rounding by = *rounding;
    lb_lane_set odd = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        lb_bounds it = lb_widened(lb_lane(column, i).tail, by.share, by.least);
        column->low[i] = it.low;
        column->high[i] = it.high;
        odd |= (lb_lane_set)(((it.low < -by.largest) | (it.high > by.largest)) & (it.low < it.high))
               << i;
    }
    return odd;
}

void lb_band_widen(lb_column *column, const lb_rounding *rounding, lb_lane_set need) {
    LB_EACH_LANE(i, widen(column, rounding) & need) {
        lb_set_lane(column, i, lb_overflowed(lb_lane(column, i), rounding->largest));
    }
}

static double rounded(const lb_type_info *type, double x) {
    if (type->kind == LB_INTEGER)
        return lb_smaller((double)type->largest, lb_larger(-(double)type->sign, rint(x)));
    if (type->size == sizeof(double) || isnan(x))
        return x;
    return (double)lb_to_real(type, lb_is_small(type)
                                        ? lb_small_cast(&(lb_params){.to = type->part}, x).want
                                        : lb_nearest_float(type, x));
}

lb_estimate lb_band_round(const lb_type_info *type, lb_estimate band) {
    lb_bounds given = band.tail, ends = {rounded(type, given.low), rounded(type, given.high)};
    if (lb_is_truth(type))
        ends = (lb_bounds){!(given.low <= 0 && given.high >= 0), given.low != 0 || given.high != 0};
    uint64_t marks = lb_marks(band) | (isnan(ends.low) || isnan(ends.high) ? LB_MAY_BE_NAN : 0);
    if (isnan(ends.low) && !isnan(given.low))
        ends.low = given.low > 1 ? INFINITY : -INFINITY;
    if (isnan(ends.high) && !isnan(given.high))
        ends.high = given.high > 1 ? INFINITY : -INFINITY;
    return lb_marked(ends, marks);
}
