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

typedef struct {
    double head, rest;
} pair;

static pair exact_sum(double a, double b) {
    double sum = a + b, part = sum - a;
    return (pair){sum, (a - (sum - part)) + (b - part)};
}

/* One part of a complex quotient. What the double quotient leaves is found in four roundings, and
 * without the norm's rest, so an exact quotient has no radius. False near a tie, near `want` or
 * near an overflow. */
static bool divide_part(const lb_type_info *type, pair top, pair norm, int part,
                        lb_complex_truth *truth) {
    const lb_grid grid = lb_grid_of(type);
    double z = top.head / norm.head, size = fabs(z), sign = copysign(1, z);
    if (!(size < grid.huge / 2 && norm.head < INFINITY))
        return false;
    double residual = fma(-z, norm.head, top.head), lost = z * norm.rest;
    double terms = (fabs(residual) + fabs(top.rest) + fabs(lost)) / norm.head;
    double scale = lb_units_per_one(grid, size), units = (size * scale + 0x1p52) - 0x1p52;
    double want = units * lb_inverse_power(scale);
    long double outward =
        (size - want) + sign * ((residual + top.rest - lost) / (long double)norm.head);
    double apart = fabs((double)outward);
    double radius = terms == 0 ? 0 : 0x1p-50 * (terms + apart);
    double inside = lb_double_of(lb_bits_of(want) - (outward < 0));
    double unit = lb_inverse_power(lb_units_per_one(grid, inside));
    truth->want.part[part] =
        lb_with_sign(type, sign < 0, lb_grid_bits(grid, size, (uint64_t)units));
    truth->value[part] = sign * want;
    truth->excess[part] = sign * outward;
    truth->radius[part] = radius;
    truth->unit = lb_larger(unit, part ? truth->unit : 0);
    truth->tiny[part] = inside < grid.least_normal;
    return radius == 0 || (radius < apart && apart + radius < unit * (0.5 - 0x1p-40));
}

/* a conj(b) / |b|^2. Up to c64 each product is exact in a double, and so each sum in a pair. */
bool lb_div_complex_screen(const lb_params *params, const lb_value *in, lb_complex_truth *truth) {
    const lb_type_info *type = lb_part_of(params->to);
    double a[2], b[2];
    lb_parts_to_doubles(params->to, in[0], a);
    lb_parts_to_doubles(params->to, in[1], b);
    pair norm = exact_sum(b[0] * b[0], b[1] * b[1]);
    return divide_part(type, exact_sum(a[0] * b[0], a[1] * b[1]), norm, 0, truth) &&
           divide_part(type, exact_sum(a[1] * b[0], -(a[0] * b[1])), norm, 1, truth);
}
