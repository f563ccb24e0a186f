#include "ref/estimates/settle.h"

#include "ref/estimates/wholes.h"
#include "ref/screens/blunt.h"
#include "ref/screens/small_screen.h"

/* A lane's size, with its sign and the ends of its tail as they add to that size. */
typedef struct {
    double sign, size, low, high;
} magnitude;

LB_INLINE magnitude magnitude_of(lb_estimate a) {
    double sign = copysign(1, a.head - ((0 - a.tail.low) - a.tail.high)); /* keeps that of a zero */
    double p = sign * a.tail.low, q = sign * a.tail.high;
    return (magnitude){sign, fabs(a.head), lb_smaller(p, q), lb_larger(p, q)};
}

/* In units of the result, the head is a whole number and a rest, both exact. The sign of a sum of
 * two doubles is exact too, so the rest and the tail say on which side of `want` the number is.
 * It returns the lanes in which the tail reaches that or a tie, or leaves the binade in which it
 * starts. */
LB_VECTORIZED(lb_lane_set, settle_clear, (type, column, out), const lb_type_info *type,
              const lb_column *restrict column, lb_settled *restrict out) {
    const lb_grid grid = lb_grid_of(type);
    const double least = (double)lb_least_error(type->part) / 2;
    const uint64_t sign = type->sign, nan = type->nan;
    lb_lane_set odd = 0;
    /* Short loops overlap better in the processor than one long one does. */
    _Alignas(64) double size[LB_LANES], start[LB_LANES], low[LB_LANES], high[LB_LANES];
    for (size_t i = 0; i < LB_LANES; i++) {
        magnitude it = magnitude_of(lb_lane(column, i));
        double end = it.size + it.low;
        bool within = end <= (1 + LB_MOST_TAIL) * grid.huge;
        size[i] = within ? it.size : grid.huge;
        /* In the lowest binade, which is that of 0 if the tail reaches past it. */
        start[i] = (within & (it.low < 0)) ? lb_larger(end * (1 - 0x1p-53), 0) : size[i];
        low[i] = lb_only_if(within, it.low);
        high[i] = lb_only_if(within, it.high);
        out->bits[i] = (it.sign < 0 ? sign : 0) | (it.size >= 0 ? 0 : nan);
        out->offset[i] = 0 * it.size;
    }
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double scale = lb_units_per_one(grid, start[i]);
        double units = fma(size[i], scale, 0x1p52), rest = fma(size[i], scale, 0x1p52 - units);
        double near = fma(low[i], scale, rest), far = fma(high[i], scale, rest);
        bool clear = ((near >= 0) & (far < 0.5) & (units < 2 * grid.per_binade + 0x1p52)) |
                     ((far <= 0) & (near > -0.5)) | ((low[i] == 0) & (high[i] == 0));
        out->bits[i] |= lb_grid_bits(grid, start[i], lb_bits_of(units) & UINT32_MAX);
        odd |= (lb_lane_set)!clear << i;
        low[i] = near, high[i] = far, size[i] = least * scale;
    }
    for (size_t i = 0; i < LB_LANES; i++) {
        double middle = (low[i] + high[i]) * 0.5;
        double radius = lb_smaller((high[i] - low[i]) * 0.501, fabs(middle));
        bool sharp = (radius <= LB_SHARP * fabs(middle)) | (fabs(middle) + radius < size[i]);
        out->offset[i] += middle;
        out->radius[i] = radius;
        out->mark[i] = sharp ? LB_PLAIN : LB_BLUNT;
    }
    return odd;
}

/* The same for any ordinary estimate. */
static void settle_close(const lb_type_info *type, lb_estimate a, lb_settled *out, size_t i) {
    const lb_grid grid = lb_grid_of(type);
    const double least = (double)lb_least_error(type->part) / 2;
    magnitude it = magnitude_of(a);
    double scale = lb_units_per_one(grid, it.size), unit = lb_inverse_power(scale);
    double low = it.low * scale, high = it.high * scale;
    double units = rint(it.size * scale), rest = it.size * scale - units;
    double move = ((rest - 0.5) + high > 0) - ((rest + 0.5) + low < 0);
    units += move;
    rest -= move;
    bool shut = low == high;
    bool rounds = ((rest - 0.5) + high < 0 || (rest == 0.5 && high == 0)) &&
                  ((rest + 0.5) + low > 0 || (rest == -0.5 && low == 0));
    double near = rest + low, far = rest + high, middle = rest + (low + high) / 2;
    double want = lb_smaller(units * unit, grid.huge);
    bool has_side = shut || near >= 0 || far <= 0, beyond = units * unit > grid.huge;
    double change =
        lb_units_per_one(grid, lb_double_of(lb_bits_of(want) - (uint64_t)(middle < 0))) * unit;
    double offset = beyond ? 0 : middle * change;
    double radius =
        ((high - low) + (shut ? 0 : 0x1p-50 * (fabs(low) + fabs(high)))) * 0.501 * change;
    radius = has_side ? lb_smaller(radius, fabs(offset)) : radius;
    bool sharp =
        radius <= LB_SHARP * fabs(offset) || (fabs(offset) + radius) * unit < least || beyond;
    out->bits[i] = lb_grid_bits(grid, want, (uint64_t)(want * lb_units_per_one(grid, want))) |
                   (a.head < 0 ? type->sign : 0);
    bool known = rounds && (has_side || want != lb_binade(want));
    bool sideless = rounds && !known && want != 0 && (far - near) * unit < least;
    out->offset[i] = sideless ? 0 : offset;
    out->radius[i] = sideless ? 2 * (far - near) : radius;
    out->mark[i] = sideless ? LB_SIDELESS : !known ? LB_IN_DOUBT : sharp ? LB_PLAIN : LB_BLUNT;
}

/* The processor rounds a sum of two doubles once, and a number between two that round alike does so
 * too. An offset may be too small for its digits, as the oracle's may: see lb_oracle_locate. */
LB_VECTORIZED(void, settle_doubles, (column, out), const lb_column *restrict column,
              lb_settled *restrict out) {
    const double least_offset = 0x1p-1000, negligible = 0x1p-60;
    const double per_faint = LB_FAINT / 0x1p-1074;
    _Alignas(64) double low[LB_LANES], high[LB_LANES], scale[LB_LANES], mark[LB_LANES];
    for (size_t i = 0; i < LB_LANES; i++) {
        magnitude it = magnitude_of(lb_lane(column, i));
        bool alone = it.size == 0, finite = it.size < INFINITY;
        double want = it.size + it.low, moved = lb_only_if(finite, it.size - want);
        low[i] = moved + it.low;
        high[i] = moved + it.high;
        double binade = lb_binade(lb_double_of(lb_bits_of(want) - (uint64_t)(low[i] < 0)));
        scale[i] = alone ? per_faint : lb_inverse_power(binade) * 0x1p52;
        bool faint = (it.low == 0) & (it.high < 0.5 / per_faint);
        bool one_unit = (binade == lb_binade(want)) | (high[i] <= 0);
        bool rounds = (want == it.size + it.high) & one_unit;
        bool known = (alone & faint) | (!alone & rounds) | (!finite);
        mark[i] = lb_only_if(!known, LB_IN_DOUBT);
        out->bits[i] = lb_bits_of(it.size >= 0 ? it.sign * want : NAN);
        out->offset[i] = 0 * it.size;
    }
    for (size_t i = 0; i < LB_LANES; i++) {
        double middle = (low[i] + high[i]) * 0.5;
        double size = lb_only_if(middle != 0, lb_larger(fabs(middle) * scale[i], least_offset));
        double radius =
            fma((high[i] - low[i]) * 0.501, scale[i],
                lb_only_if((low[i] != high[i]) | (size == least_offset), 2 * least_offset));
        radius = ((low[i] >= 0) | (high[i] <= 0)) ? lb_smaller(radius, size) : radius;
        bool blunt = (radius > lb_larger(LB_SHARP * size, negligible)) & (mark[i] == 0);
        out->offset[i] += copysign(size, middle);
        out->radius[i] = radius;
        out->mark[i] = lb_bits_of((blunt ? LB_BLUNT : mark[i]) + 0x1p52) & UINT8_MAX;
    }
}

/* With no tails: the commonest case of arithmetic. */
LB_VECTORIZED(void, settle_exact, (type, column, out), const lb_type_info *type,
              const lb_column *restrict column, lb_settled *restrict out) {
    const lb_grid grid = lb_grid_of(type);
    const uint64_t sign = type->sign, nan = type->nan;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double head = column->head[i], size = lb_smaller(fabs(head), grid.huge);
        double scaled = size * lb_units_per_one(grid, size), units = scaled + 0x1p52;
        out->offset[i] = scaled - (units - 0x1p52) + 0 * head;
        out->radius[i] = 0;
        out->bits[i] = lb_grid_bits(grid, size, lb_bits_of(units) & UINT32_MAX) |
                       (sign & (0 - (lb_bits_of(head) >> 63))) |
                       (nan & (0 - (uint64_t) !(fabs(head) >= 0)));
        out->mark[i] = LB_PLAIN;
    }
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
    uint64_t rank = lb_magnitude(type, low.want);
    double sign = lb_is_negative(type, low.want) ? -1 : 1, size = (double)lb_size_of(type, rank);
    lb_estimate rest = lb_sum_of(sign > 0 ? a : lb_negated(a), (lb_estimate){.head = -size});
    lb_bounds excess = lb_has_tail(rest) ? lb_value_of(rest) : lb_exactly(rest.head);
    bool below = excess.low < 0, past = rank == type->infinity && !below;
    double unit = ldexp(1, lb_split_of(type, rank - (below && rank)).exponent);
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
    if (type == LB_F64) {
        settle_doubles(column, out);
    } else if (!column->tails) {
        settle_exact(&lb_types[type], column, out);
    } else {
        LB_EACH_LANE(i, settle_clear(&lb_types[type], column, out) & need) {
            out->mark[i] = LB_IN_DOUBT;
            if (column->head[i] != 0)
                settle_close(&lb_types[type], lb_lane(column, i), out, i);
        }
    }
}

bool lb_settle_whole(lb_estimate a, __int128 *n) {
    if (lb_estimate_whole(a, n))
        return true;
    double whole = rint(a.head), rest = a.head - whole;
    *n = fabs(whole) < 0x1p52 ? (int64_t)whole : 0;
    return fabs(whole) < 0x1p52 &&
           (!lb_has_tail(a) || ((rest - 0.5) + a.tail.high < 0 && (rest + 0.5) + a.tail.low > 0));
}
