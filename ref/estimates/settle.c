#include "ref/estimates/settle.h"

#include "ref/estimates/wholes.h"
#include "ref/screens/blunt.h"
#include "ref/screens/small_screen.h"

/* In units of the result, the head is a whole number and a rest, both exact. The sign of a sum of
 * two doubles is exact too, so the rest and the tail say on which side of a tie the number is. */
LB_VECTORIZED(lb_lane_set, settle_ordinary, (type, column, out), const lb_type_info *type,
              const lb_column *restrict column, lb_settled *restrict out) {
    const lb_grid grid = lb_grid_of(type);
    const double least = (double)lb_least_error(type->part) / 2;
    const uint64_t sign = type->sign;
    lb_lane_set odd = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double head = column->head[i], size = lb_smaller(fabs(head), 1.5 * grid.huge);
        double scale = lb_units_per_one(grid, size), unit = lb_inverse_power(scale);
        double keep = size < 1.5 * grid.huge ? copysign(scale, head) : 0;
        double a = column->low[i] * keep, b = column->high[i] * keep;
        double low = lb_smaller(a, b), high = lb_larger(a, b);
        double units = rint(size * scale), rest = size * scale - units;
        double move =
            lb_only_if((rest - 0.5) + high > 0, 1) - lb_only_if((rest + 0.5) + low < 0, 1);
        units += move;
        rest -= move;
        bool shut = low == high;
        bool rounds = (((rest - 0.5) + high < 0) | ((rest == 0.5) & (high == 0))) &
                      (((rest + 0.5) + low > 0) | ((rest == -0.5) & (low == 0)));
        double near = rest + low, far = rest + high, middle = rest + (low + high) / 2;
        double want = lb_smaller(units * unit, grid.huge);
        bool has_side = shut | (near >= 0) | (far <= 0);
        double change =
            lb_units_per_one(grid, lb_double_of(lb_bits_of(want) - (uint64_t)(middle < 0))) * unit;
        double offset = size >= 1.5 * grid.huge || units * unit > grid.huge ? 0 : middle * change;
        double radius =
            ((high - low) + (shut ? 0 : 0x1p-50 * (fabs(low) + fabs(high)))) * 0.501 * change;
        radius = has_side ? lb_smaller(radius, fabs(offset)) : radius;
        bool sharp = (radius <= LB_SHARP * fabs(offset)) |
                     ((fabs(offset) + radius) * unit < least) | (units * unit > grid.huge);
        double scaled = want * lb_units_per_one(grid, want);
        out->bits[i] = lb_grid_bits(grid, want, lb_bits_of(scaled + 0x1p52) & UINT32_MAX) |
                       (head < 0 ? sign : 0);
        bool known = rounds & (has_side | (want != lb_binade(want)));
        bool sideless = rounds & !has_side & (want != 0) & ((far - near) * unit < least) &
                        (want == lb_binade(want));
        out->offset[i] = sideless ? 0 : offset;
        out->radius[i] = sideless ? 2 * (far - near) : radius;
        out->mark[i] = sideless ? LB_SIDELESS : !known ? LB_IN_DOUBT : sharp ? LB_PLAIN : LB_BLUNT;
        odd |= (lb_lane_set) !((fabs(head) > 0) & (fabs(head) < INFINITY)) << i;
    }
    return odd;
}

/* The same with no tails, for zeros and NaN too: the commonest case of arithmetic. */
LB_VECTORIZED(lb_lane_set, settle_exact, (type, column, out), const lb_type_info *type,
              const lb_column *restrict column, lb_settled *restrict out) {
    const lb_grid grid = lb_grid_of(type);
    const uint64_t sign = type->sign, nan = type->nan;
    lb_lane_set odd = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double head = column->head[i], size = lb_smaller(fabs(head), grid.huge);
        double scaled = size * lb_units_per_one(grid, size), units = scaled + 0x1p52;
        out->offset[i] = scaled - (units - 0x1p52);
        out->radius[i] = 0;
        out->bits[i] = lb_grid_bits(grid, size, lb_bits_of(units) & UINT32_MAX) |
                       (sign & (0 - (lb_bits_of(head) >> 63))) |
                       (nan & (0 - (uint64_t) !(fabs(head) >= 0)));
        out->mark[i] = LB_PLAIN;
        odd |= (lb_lane_set)(fabs(head) == INFINITY) << i;
    }
    return odd;
}

/* A tail alone is settled only if it is past the type's range, or too small to be an error. */
static void settle_odd(const lb_type_info *type, lb_estimate a, lb_settled *out, size_t i) {
    double side = lb_side_of(a.tail), near = lb_smaller(fabs(a.tail.low), fabs(a.tail.high));
    double far = lb_larger(-a.tail.low, a.tail.high), scale = lb_units_per_one(lb_grid_of(type), 0);
    bool huge = side != 0 && near >= lb_grid_of(type).huge,
         tiny = side != 0 && far < (double)lb_least_error(type->part) / 2;
    double want = huge ? side * INFINITY : tiny ? side * 0.0 : a.head;
    out->bits[i] =
        isnan(want) ? type->nan : lb_with_sign(type, signbit(want), want == 0 ? 0 : type->infinity);
    out->offset[i] = !isfinite(a.head) ? NAN : tiny ? far * scale / 2 : 0;
    out->radius[i] = tiny ? far * scale / 2 : 0;
    out->mark[i] = huge || tiny || lb_is_special(a) ? LB_PLAIN : LB_IN_DOUBT;
}

/* With no tail, the head is the number. Else the two ends must agree, and be on one side of `want`.
 */
static void settle_small(lb_type to, lb_estimate a, lb_settled *out, size_t i) {
    const lb_type_info *type = &lb_types[to];
    const lb_params params = {.to = to};
    lb_bounds z = lb_has_tail(a) ? lb_value_of(a) : lb_exactly(a.head);
    double side = lb_has_tail(a) ? lb_side_of(z) : 0;
    if (side != 0) /* an end at 0 or at infinity is open */
        z = (lb_bounds){z.low == 0 ? DBL_MIN : fmax(z.low, -DBL_MAX),
                        z.high == 0 ? -DBL_MIN : fmin(z.high, DBL_MAX)};
    lb_constant low = lb_small_cast(&params, z.low), high = lb_small_cast(&params, z.high);
    bool infinities = type->traits & LB_HAS_INFINITY;
    out->bits[i] = low.want;
    out->mark[i] = infinities ? LB_PLAIN : low.mark;
    out->offset[i] = NAN;
    out->radius[i] = 0;
    double least = (double)lb_size_of(type, type->traits & LB_POSITIVE ? 1 : 0);
    if (low.want != high.want || low.mark != high.mark || (lb_has_tail(a) && side == 0) ||
        (least > 0 && z.low <= least && z.high >= least)) {
        out->mark[i] = LB_IN_DOUBT;
        return;
    }
    if (!isfinite(a.head) || lb_is_nan(type, low.want) || out->mark[i] != LB_PLAIN ||
        fabs(z.low) < least)
        return;
    uint64_t magnitude = lb_magnitude(type, low.want);
    double sign = lb_is_negative(type, low.want) ? -1 : 1,
           size = (double)lb_size_of(type, magnitude);
    lb_estimate rest = lb_sum_of(sign > 0 ? a : lb_negated(a), (lb_estimate){.head = -size});
    lb_bounds excess = lb_has_tail(rest) ? lb_value_of(rest) : lb_exactly(rest.head);
    bool below = excess.low < 0, past = magnitude == type->infinity && !below;
    double unit = ldexp(1, lb_split_of(type, magnitude - (below && magnitude)).exponent);
    out->offset[i] = past ? 0 : (excess.low + excess.high) / 2 / unit;
    out->radius[i] = past ? 0 : (excess.high - excess.low) * 0.501 / unit;
    bool sharp = out->radius[i] <= LB_SHARP * fabs(out->offset[i]) ||
                 fmax(-excess.low, excess.high) < (double)lb_least_error(to) / 2;
    out->mark[i] = (below && excess.high > 0) || !sharp ? LB_IN_DOUBT : LB_PLAIN;
}

void lb_settle_floats(lb_type type, const lb_column *column, lb_lane_set need, lb_settled *out) {
    if (lb_is_small(&lb_types[type])) {
        LB_EACH_LANE(i, need)
        settle_small(type, lb_lane(column, i), out, i);
        return;
    }
    lb_lane_set odd = column->tails ? settle_ordinary(&lb_types[type], column, out)
                                    : settle_exact(&lb_types[type], column, out);
    LB_EACH_LANE(i, odd & need)
    settle_odd(&lb_types[type], lb_lane(column, i), out, i);
}

bool lb_settle_whole(lb_estimate a, __int128 *n) {
    if (lb_estimate_whole(a, n))
        return true;
    double whole = rint(a.head), rest = a.head - whole;
    *n = fabs(whole) < 0x1p52 ? (int64_t)whole : 0;
    return fabs(whole) < 0x1p52 &&
           (!lb_has_tail(a) || ((rest - 0.5) + a.tail.high < 0 && (rest + 0.5) + a.tail.low > 0));
}
