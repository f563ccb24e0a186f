#include "ref/estimates/reductions.h"

#include "ref/exact/interval.h"

enum { STEP_BITS = 10, STEPS = 1 << STEP_BITS }; /* of exp, in a binade */

#define LOG_2 0x1.62e42fefa39efp-1
#define LOG_2_REST 0x1.abc9e3b39803fp-56 /* and less than 2^-110 more */
#define ROUNDER 0x1.8p52                 /* a sum with it has a whole number in its low bits */
#define MOST_POWER 795                   /* of an ordinary result */

typedef struct {
    double head, rest;
} pair;

/* 2^(j / STEPS), to 2^-106. */
static const pair *steps_of_two(void) {
    static pair steps[STEPS];
    if (steps[0].head)
        return steps;
    LB_REAL(step, 192);
    LB_REAL(power, 192);
    LB_REAL(rest, 192);
    mpfr_set_d(step, 1.0 / STEPS, MPFR_RNDN);
    mpfr_exp2(step, step, MPFR_RNDN);
    mpfr_set_ui(power, 1, MPFR_RNDN);
    for (int j = 0; j < STEPS; j++) {
        steps[j].head = mpfr_get_d(power, MPFR_RNDN);
        mpfr_sub_d(rest, power, steps[j].head, MPFR_RNDN);
        steps[j].rest = mpfr_get_d(rest, MPFR_RNDN);
        mpfr_mul(power, power, step, MPFR_RNDN);
    }
    return steps;
}

/* Exact, if a is the larger. */
LB_INLINE pair ordered_sum(double a, double b) {
    return (pair){a + b, (a - (a + b)) + b};
}

/* For a whole number from -1022 to 1023. */
LB_INLINE double two_to(double power) {
    return lb_double_of(lb_bits_of(power + (ROUNDER + 1023)) << 52);
}

/* x is n log(2) / STEPS + r, with |r| < 2^-11.5. The first FMA that finds r is exact. This is
 * exp(r) by its series, times a step of two.
 *
 * Relative to the result, the error has these parts:
 * - From r^3 / 6 on, the series is in doubles. Nine roundings and the terms left out stay under
 *   2^-51 |r|^3.
 * - The rests of the pairs are under 2^-52, and under |x|. Their roundings, and the step's own
 *   error, stay under 2^-50 of the less.
 * - The rest of r errs by 2^-104 |x|, and by one rounding of the tail. */
LB_INLINE lb_estimate exp_in_binade(lb_estimate x, double n, pair step) {
    lb_estimate reduced =
        lb_sum_of_heads((lb_estimate){.head = fma(n, -LOG_2 / STEPS, x.head)},
                        (lb_estimate){.head = fma(n, -LOG_2_REST / STEPS, x.tail.low)});
    double r = reduced.head, square = r * r, cube = square * r;
    double series = fma(fma(fma(1.0 / 720, r, 1.0 / 120), r, 1.0 / 24), r, 1.0 / 6);
    pair rise = ordered_sum(r, 0.5 * square);
    double rests = fma(0.5, fma(r, r, -square), rise.rest) +
                   fma(reduced.tail.low, rise.head, reduced.tail.low);
    double product = step.head * rise.head;
    pair it = ordered_sum(step.head, product);
    double others = fma(step.head, rise.head, -product) + fma(step.rest, rise.head, step.rest);
    it = ordered_sum(it.head, fma(step.head, fma(cube, series, rests), others + it.rest));
    double size = fabs(x.head);
    double error = fma(fma(2, fabs(x.tail.low), fabs(cube)) + lb_smaller(2 * size, 0x1p-49),
                       0x1p-51, size * 0x1p-104);
    double above = fma(x.tail.high - x.tail.low, 1 + 0x1p-30, error);
    return (lb_estimate){it.head, {fma(-it.head, error, it.rest), fma(it.head, above, it.rest)}};
}

LB_INLINE double steps_in(double x) {
    return x * (STEPS / LOG_2) + ROUNDER;
}

/* Returns the lanes whose tail is too wide, or whose result is not ordinary. */
LB_VECTORIZED(lb_lane_set, exp_in_range, (out, a, steps), lb_column *restrict out,
              const lb_column *a, const pair *steps) {
    _Alignas(64) uint64_t place[LB_LANES];
    _Alignas(64) pair step[LB_LANES];
    lb_lane_set odd = 0;
    for (size_t i = 0; i < LB_LANES; i++)
        place[i] = lb_bits_of(steps_in(a->head[i])) % STEPS;
    for (size_t i = 0; i < LB_LANES; i++)
        step[i] = steps[place[i]];
    for (uint64_t i = 0; i < LB_LANES; i++) {
        lb_estimate x = lb_lane(a, i);
        double n = steps_in(x.head), size = fabs(x.head);
        lb_estimate it = exp_in_binade(x, n - ROUNDER, step[i]);
        double scale = lb_double_of(((lb_bits_of(n) >> STEP_BITS) + 1023) << 52);
        lb_set_lane(out, i,
                    (lb_estimate){it.head * scale, {it.tail.low * scale, it.tail.high * scale}});
        bool good = (size <= MOST_POWER * LOG_2) & (x.tail.high - x.tail.low <= 0x1p-32) &
                    (fabs(x.tail.low) + fabs(x.tail.high) <= size);
        odd |= (lb_lane_set)!good << i;
    }
    return odd;
}

/* Past the range of heads, the result is a tail alone, known within a factor of two. It returns the
 * lanes that it has set. */
LB_VECTORIZED(lb_lane_set, exp_out_of_range, (out, a), lb_column *restrict out,
              const lb_column *a) {
    const double faint = ilogb(LB_FAINT), least_faint = ilogb(LB_LEAST_FAINT),
                 least_bound = ilogb(LB_LEAST_BOUND);
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double x = a->head[i], power = x * (1 / LOG_2);
        bool far_out = !(fabs(x) <= MOST_POWER * LOG_2), finite = fabs(x) < INFINITY;
        double above = ceil(power + 0.001), as_faint = above - faint;
        double most = two_to(as_faint < least_bound ? lb_larger(as_faint, least_faint)
                                                    : lb_larger(above, least_bound));
        double least = two_to(lb_smaller(floor(power - 0.001), -least_bound));
        lb_estimate it = {
            lb_only_if(!finite & (x != -INFINITY), x),
            {lb_only_if(finite & (x > 0), least), lb_only_if(finite, x > 0 ? INFINITY : most)}};
        lb_set_lane(out, i,
                    (lb_estimate){lb_pick(far_out, it.head, out->head[i]),
                                  {lb_pick(far_out, it.tail.low, out->low[i]),
                                   lb_pick(far_out, it.tail.high, out->high[i])}});
        set |= (lb_lane_set)far_out << i;
    }
    return set;
}

lb_lane_set lb_column_exp(lb_column *restrict out, const lb_column *a) {
    lb_lane_set odd = exp_in_range(out, a, steps_of_two());
    out->tails = true;
    return odd ? odd & ~exp_out_of_range(out, a) : 0;
}

LB_INLINE lb_estimate log_of_power(double power) {
    double head = power * LOG_2, tail = fma(power, LOG_2_REST, fma(power, LOG_2, -head));
    double error = fabs(power) * 0x1p-103;
    return (lb_estimate){head, {tail - error, tail + error}};
}

lb_estimate lb_log_of_power(double power) {
    return log_of_power(power);
}

LB_VECTORIZED(void, split, (near_one, rest, a), lb_column *restrict near_one,
              lb_column *restrict rest, const lb_column *a) {
    for (size_t i = 0; i < LB_LANES; i++) {
        lb_estimate x = lb_lane(a, i);
        double binade = ((x.head > 0) & (x.head < INFINITY)) ? lb_binade(x.head * 1.5) : 1;
        double scale = lb_inverse_power(binade);
        double power =
            lb_double_of(lb_bits_of(binade) >> 52 | lb_bits_of(0x1p52)) - (0x1p52 + 1023);
        lb_set_lane(near_one, i, (lb_estimate){x.head * scale, lb_scaled(scale, x.tail)});
        lb_set_lane(rest, i, log_of_power(power));
    }
}

void lb_split_for_log(lb_column *restrict near_one, lb_column *restrict rest, const lb_column *a) {
    split(near_one, rest, a);
    near_one->tails = a->tails;
    rest->tails = true;
}
