#include "ref/screens/cast_screen.h"

#include <math.h>

#include "ref/screens/small_screen.h"

#define MAGIC 0x1.8p52 /* adding it leaves a whole number in the low bits, as two's complement */

bool lb_cast_serves(const lb_params *params, uint64_t count) {
    (void)count;
    const lb_type_info *from = &lb_types[params->in[0]], *to = &lb_types[params->to];
    bool cut_short = from->kind == LB_INTEGER && from->size == 8;
    return from->kind != LB_COMPLEX && to->kind != LB_COMPLEX &&
           !(cut_short && (to->kind == LB_INTEGER || params->to == LB_F64));
}

LB_INLINE uint64_t integer_bits(double whole) {
    return lb_bits_of(whole + MAGIC) - lb_bits_of(MAGIC);
}

/* Each result comes with its mark in a separate array of the same width. */
LB_INLINE void to_floats(const lb_params *params, lb_mode mode, const double *restrict x,
                         size_t count, uint64_t *restrict bits, uint64_t *restrict marks) {
    const lb_type_info *to = &lb_types[params->to];
    const bool saturates = lb_saturates(params);
    const lb_grid grid = lb_grid_of(to);
    const uint64_t largest = to->largest, minus = lb_with_sign(to, true, 0);
    const uint64_t for_nan = saturates ? 0 : to->nan,
                   for_infinity = saturates ? largest : to->infinity;
    const bool nearest = mode == LB_RINT || mode == LB_ROUND;
    const uint64_t over_positive = nearest || mode == LB_CEIL ? for_infinity : largest;
    const uint64_t over_negative = nearest || mode == LB_FLOOR ? for_infinity : largest;
    const uint64_t over_mark = saturates ? LB_PLAIN : LB_OUT_OF_RANGE;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(x[i]);
        /* An input that is not zero cannot underflow to it: the scale is >= 1 there. */
        double units = fabs(lb_whole_number(x[i] * lb_units_per_one(grid, size), mode));
        uint64_t magnitude = lb_grid_bits(grid, size, integer_bits(units));
        bool negative = (int64_t)lb_bits_of(x[i]) < 0;
        bool over = (size >= grid.huge) | (magnitude > largest), finite = size < INFINITY;
        magnitude = over ? (negative ? over_negative : over_positive) : magnitude;
        magnitude = finite ? magnitude : for_infinity;
        bits[i] = isnan(size) ? for_nan : magnitude | (negative ? minus : 0);
        marks[i] = (over & finite) ? over_mark : LB_PLAIN;
    }
}

LB_INLINE void to_integers(const lb_params *params, lb_mode mode, const double *restrict x,
                           size_t count, uint64_t *restrict bits, uint64_t *restrict marks) {
    const lb_type_info *to = &lb_types[params->to];
    const uint64_t least = lb_unrank(to, 0), most = to->largest;
    const double low = -(double)lb_magnitude(to, least), end = (double)((most >> 1) + 1) * 2;
    for (size_t i = 0; i < count; i++) {
        double whole = lb_whole_number(x[i], mode), upper = floor(whole * 0x1p-32);
        uint64_t exact = (integer_bits(upper) << 32) + integer_bits(whole - upper * 0x1p32);
        bool fits = (whole >= low) & (whole < end);
        bits[i] = fits ? exact : whole >= end ? most : whole < low ? least : 0;
        marks[i] = fits ? LB_PLAIN : LB_OUT_OF_RANGE;
    }
}

#define MODES(X) X(LB_RINT) X(LB_FLOOR) X(LB_CEIL) X(LB_ROUND) X(LB_TRUNC) X(LB_ODD)

LB_VECTORIZED(void, round_doubles, (params, x, count, truth), const lb_params *params,
              const double *x, size_t count, lb_truth *truth) {
    uint64_t bits[LB_BLOCK], marks[LB_BLOCK];
#define CONVERT(constant)                                                                          \
    if (lb_plain_mode(params->mode) == (constant)) {                                               \
        if (lb_types[params->to].kind == LB_FLOAT)                                                 \
            to_floats(params, constant, x, count, bits, marks);                                    \
        else                                                                                       \
            to_integers(params, constant, x, count, bits, marks);                                  \
    }
    MODES(CONVERT)
    lb_array_from_bits(params->to, truth->want, count, bits);
    lb_array_from_bits(LB_U8, truth->mark, count, marks);
}

void lb_round_doubles(const lb_params *params, const double *x, size_t count, lb_truth *truth) {
    round_doubles(params, x, count, truth);
}

LB_VECTORIZED(void, make_integral, (mode, x, count), lb_mode mode, double *x, size_t count) {
#define INTEGRAL(constant)                                                                         \
    if (mode == (constant))                                                                        \
        for (size_t i = 0; i < count; i++)                                                         \
            x[i] = lb_whole_number(x[i], constant);
    MODES(INTEGRAL)
}

static void load(const lb_params *params, bool integral, const void *in, size_t count, double *x) {
    lb_array_to_doubles(params->in[0], in, count, x);
    if (integral)
        make_integral(params->mode, x, count);
}

static bool goes_singly(lb_type to) {
    return lb_is_small(&lb_types[to]) || lb_is_truth(&lb_types[to]);
}

LB_VECTORIZED(void, keep_doubles, (x, count, truth), const double *restrict x, size_t count,
              lb_truth *restrict truth) {
    const uint64_t nan = lb_types[LB_F64].nan;
    for (size_t i = 0; i < count; i++)
        lb_store_bits(truth->want, sizeof nan, i, isnan(x[i]) ? nan : lb_bits_of(x[i]));
    memset(truth->mark, LB_PLAIN, count);
}

void lb_cast_answers(const lb_params *params, bool integral, const void *in, size_t count,
                     lb_truth *truth) {
    double x[LB_BLOCK];
    load(params, integral, in, count, x);
    if (params->to == LB_F64)
        keep_doubles(x, count, truth);
    else if (!goes_singly(params->to))
        round_doubles(params, x, count, truth);
    for (size_t i = 0; goes_singly(params->to) && i < count; i++) {
        lb_constant answer = lb_small_cast(params, x[i]);
        truth->want[i] = (uint8_t)answer.want;
        truth->mark[i] = (uint8_t)answer.mark;
    }
}

/* For a block whose results are floats of one sign, in the binade of `base`. */
LB_VECTORIZED(void, round_in_binade, (params, x, count, base, want), const lb_params *params,
              const double *restrict x, size_t count, uint64_t base, void *restrict want) {
    const lb_type_info *to = &lb_types[params->to];
    const double scale = ldexp(1, -lb_split_magnitude(to, base).exponent);
    const uint32_t start = (uint32_t)(base - lb_split_magnitude(to, base).significand);
#define IN_BINADE(constant)                                                                        \
    if (lb_plain_mode(params->mode) == (constant))                                                 \
        LB_BY_WIDTH(to->size < 4 ? to->size : 4, element, {                                        \
            for (size_t i = 0; i < count; i++)                                                     \
                ((element *)want)[i] =                                                             \
                    (element)(start +                                                              \
                              (uint32_t)(int32_t)fabs(lb_whole_number(x[i] * scale, constant)));   \
        });
    MODES(IN_BINADE)
}

static void screen(const lb_params *params, bool integral, const void *in, size_t count,
                   lb_truth *truth) {
    const lb_type_info *from = &lb_types[params->in[0]], *to = &lb_types[params->to];
    lb_bit_range range = truth->range;
    uint64_t ends[2];
    if (lb_is_small(from) || goes_singly(params->to) || params->to == LB_F64) {
        lb_cast_answers(params, integral, in, count, truth);
        return;
    }
    lb_array_from_bits(params->in[0], ends, 2, (uint64_t[]){range.least, range.most});
    lb_cast_answers(params, integral, ends, 2, truth);
    uint64_t first = lb_load_bits(truth->want, to->size, 0);
    uint64_t last = lb_load_bits(truth->want, to->size, 1), base = first < last ? first : last;
    bool monotonic = lb_same_sign(from, range.least, range.most) &&
                     lb_is_nan(from, range.least) == lb_is_nan(from, range.most) &&
                     truth->mark[0] == truth->mark[1];
    memset(truth->mark, truth->mark[0], count);
    if (monotonic && first == last) {
        lb_fill(params->to, truth->want, count, lb_real(first));
        return;
    }
    /* Results that lie strictly inside a binade, short of the last, come from inputs in it. */
    uint64_t top = first < last ? last : first;
    bool one_binade = monotonic && to->kind == LB_FLOAT && lb_inside_binade(to, base, top) &&
                      lb_split_magnitude(to, top).exponent < lb_last_place(to, to->emax);
    double x[LB_BLOCK];
    load(params, integral, in, count, x);
    if (one_binade)
        round_in_binade(params, x, count, base, truth->want);
    else
        round_doubles(params, x, count, truth);
}

bool lb_cast_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                    lb_error *error) {
    (void)error;
    screen(&oracle->params, false, in[0], count, truth);
    return true;
}

bool lb_round_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                     lb_error *error) {
    (void)error;
    screen(&oracle->params, true, in[0], count, truth);
    return true;
}
