#include "ref/screens/div_screen.h"

#include <math.h>

#include "ref/screens/cast_screen.h"

/* Up to f32. With w the proposed result, |a| - w |b| is exact in a double: w |b| has 48 bits, and
 * is 0 or within a factor of two of |a|. That residual over |b| is z - w. A tie is exact in the
 * double quotient, so it was rounded to even. Zeros, infinities and NaNs follow IEEE 754. */
LB_VECTORIZED(void, narrow_floats, (params, in, count, truth), const lb_params *params,
              const void *const *in, size_t count, lb_truth *restrict truth) {
    const lb_grid grid = lb_grid_of(&lb_types[params->to]);
    double a[LB_BLOCK], b[LB_BLOCK], want[LB_BLOCK];
    lb_array_to_doubles(params->in[0], in[0], count, a);
    lb_array_to_doubles(params->in[1], in[1], count, b);
    for (size_t i = 0; i < count; i++)
        want[i] = a[i] / b[i];
    lb_round_doubles(&(lb_params){.to = params->to, .mode = LB_RINT}, want, count, truth);
    lb_array_to_doubles(params->to, truth->want, count, want);
    for (size_t i = 0; i < count; i++) {
        double top = fabs(a[i]), bottom = fabs(b[i]);
        double size = fabs(want[i]) < grid.huge ? fabs(want[i]) : grid.huge;
        double excess = bottom == INFINITY ? 0 : (top - size * bottom) / bottom;
        double offset =
            excess * lb_units_per_one(grid, lb_double_of(lb_bits_of(size) - (excess < 0)));
        bool finite = (top < INFINITY) & (bottom > 0);
        truth->offset[i] = finite ? offset : NAN;
        truth->radius[i] = 0;
        bool wrong = finite & ((offset < -0.5) | ((offset > 0.5) & (size < grid.huge)));
        truth->mark[i] = wrong ? LB_IN_DOUBT : LB_PLAIN;
    }
}

/* f64, by long division of the significands, which is exact. */
static void divide_f64(uint64_t a, uint64_t b, lb_truth *truth, size_t i) {
    const lb_type_info *type = &lb_types[LB_F64];
    lb_split top = lb_split_magnitude(type, a), bottom = lb_split_magnitude(type, b);
    truth->mark[i] = LB_IN_DOUBT;
    if (!lb_is_finite(type, a) || !lb_is_finite(type, b) || !top.significand || !bottom.significand)
        return;
    int top_shift = __builtin_clzll(top.significand) - 11;
    int bottom_shift = __builtin_clzll(bottom.significand) - 11;
    uint64_t x = top.significand << top_shift, y = bottom.significand << bottom_shift;
    int binade = top.exponent - top_shift - bottom.exponent + bottom_shift - (x < y);
    int lost = binade < type->emin ? type->emin - binade : 0; /* bits, in a subnormal */

    uint64_t magnitude = type->infinity;
    double offset = 0, radius = 0;
    if (lost > 60) {
        magnitude = 0;
        offset = ldexp((double)x / (double)y, 52 + (x < y) - lost);
        radius = 0x1p-1074;
    } else if (binade <= type->emax) {
        unsigned __int128 dividend = (unsigned __int128)x << (52 + (x < y));
        unsigned __int128 divisor = (unsigned __int128)y << lost, rest = dividend % divisor;
        uint64_t units = (uint64_t)(dividend / divisor);
        bool up = 2 * rest + units % 2 > divisor;
        magnitude = lb_join_magnitude(type, (lb_split){units + up, lb_last_place(type, binade)});
        offset = (up ? -(double)(divisor - rest) : (double)rest) / (double)divisor;
    }
    lb_store_bits(truth->want, 8, i, lb_with_sign(type, !lb_same_sign(type, a, b), magnitude));
    truth->offset[i] = offset;
    truth->radius[i] = radius;
    truth->mark[i] = LB_PLAIN;
}

bool lb_div_float_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                         lb_error *error) {
    (void)error;
    if (oracle->params.in[0] != LB_F64)
        narrow_floats(&oracle->params, in, count, truth);
    else
        for (size_t i = 0; i < count; i++)
            divide_f64(lb_load_bits(in[0], 8, i), lb_load_bits(in[1], 8, i), truth, i);
    return true;
}

/* Up to 32 bits. q is the floor if a - q b, which is exact, is 0 or has b's sign and a smaller
 * size. */
LB_VECTORIZED(void, narrow_integers, (type, in, count, truth), lb_type type, const void *const *in,
              size_t count, lb_truth *restrict truth) {
    const double most = (double)lb_types[type].largest;
    double a[LB_BLOCK], b[LB_BLOCK];
    uint64_t bits[LB_BLOCK], marks[LB_BLOCK];
    lb_array_to_doubles(type, in[0], count, a);
    lb_array_to_doubles(type, in[1], count, b);
    for (size_t i = 0; i < count; i++) {
        double quotient = floor(a[i] / b[i]), rest = (a[i] - quotient * b[i]) * copysign(1, b[i]);
        bool refused = (b[i] == 0) | (quotient > most);
        bool confirmed = (rest >= 0) & (rest < fabs(b[i]));
        bits[i] = refused ? 0 : lb_bits_of(quotient + 0x1.8p52);
        marks[i] = refused ? LB_REFUSED : confirmed ? LB_PLAIN : LB_IN_DOUBT;
    }
    lb_array_from_bits(type, truth->want, count, bits);
    lb_array_from_bits(LB_U8, truth->mark, count, marks);
}

/* On magnitudes: a negative quotient that leaves a remainder is one further from zero. */
static void divide_64_bits(const lb_type_info *type, uint64_t a, uint64_t b, lb_truth *truth,
                           size_t i) {
    uint64_t top = lb_magnitude(type, a), bottom = lb_magnitude(type, b), quotient = 0;
    bool refused = b == 0 || (type->sign && a == type->sign && b == type->all_ones);
    if (!refused)
        quotient = !lb_same_sign(type, a, b) ? -(top / bottom + (top % bottom != 0)) : top / bottom;
    lb_store_bits(truth->want, 8, i, quotient);
    truth->mark[i] = refused ? LB_REFUSED : LB_PLAIN;
}

bool lb_div_integer_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                           lb_error *error) {
    (void)error;
    const lb_type_info *type = &lb_types[oracle->params.in[0]];
    if (type->size < 8)
        narrow_integers(oracle->params.in[0], in, count, truth);
    else
        for (size_t i = 0; i < count; i++)
            divide_64_bits(type, lb_load_bits(in[0], 8, i), lb_load_bits(in[1], 8, i), truth, i);
    return true;
}
