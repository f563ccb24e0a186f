/* An input is m 2^e, with a whole |m| < 2^24. In quarter turns that is m (2^e 2/pi mod 4), which is
 * cut into a whole number and a rest r. Two polynomials give the sine and the cosine of r quarter
 * turns, and the whole number says how the result follows from them.
 *
 * With u = 2^-53, the relative error is at most the sum of these computed bounds:
 *
 * 1. That of r. The first two parts of the rate have 27 bits, so their products with m are exact,
 *    and so is what is left of those, a multiple of 2^-52 below 1. The third product is under
 *    2^-29, so it is rounded by at most 2^-82, and adding it costs u |r|. An |r| below LEAST_REST
 * is left in doubt. Up to MOST_REST, neither sine nor cosine magnifies a relative error in r.
 * 2. That of each polynomial in s = r^2, whose kth term is rounded at most 3k + 3 times, counting
 *    the roundings in s. The terms alternate and fall, so the first one left out bounds the rest.
 * 3. u for multiplying the sine's polynomial by r, and u for the tangent's division. */
#include "ref/screens/wave_model.h"

#include <math.h>

#define LEAST_REST 0x1p-24
#define MOST_REST 0.51
#define ROUNDER 0x1.8p52 /* adding it rounds to a whole number, which the last bits then hold */
#define U 0x1p-53

enum { PRECISION = 320, PART_BITS = 27 }; /* 2^e 2/pi has up to 104 bits before the point */

/* Returns the bound on the relative error of r. */
static double split_rate(int exponent, double rate[3]) {
    LB_INTERVAL(rest, PRECISION);
    MPFR_DECL_INIT(turns, PRECISION);
    mpfi_const_pi(rest);
    mpfi_inv(rest, rest);
    mpfi_mul_2si(rest, rest, exponent - 1);
    mpfr_floor(turns, &rest->left);
    mpfi_sub_fr(rest, rest, turns);
    mpfi_mul_2si(rest, rest, 2);
    for (int i = 0; i < 3; i++) {
        double part = mpfi_get_d(rest), grain = ldexp(4, -PART_BITS * (i + 1));
        part = i < 2 ? rint(part / grain) * grain : part;
        mpfi_sub_d(rest, rest, part);
        rate[i] = ldexp(part, -exponent);
    }
    return U + (0x1p-82 + 0x1p24 * lb_upper_bound(rest, 0)) / LEAST_REST;
}

/* The terms of cos(r pi/2) for `odd` = 0, or of sin(r pi/2) / r for 1. Returns the bound on their
 * sum's relative error. */
static double take_terms(int odd, double terms[LB_WAVE_TERMS]) {
    LB_INTERVAL(term, PRECISION);
    LB_INTERVAL(square, PRECISION);
    LB_INTERVAL(missed, PRECISION);
    mpfi_const_pi(term);
    mpfi_div_2ui(term, term, 1);
    mpfi_sqr(square, term);
    if (!odd)
        mpfi_set_ui(term, 1);
    double bound = 0, power = 1, most_s = MOST_REST * MOST_REST;
    for (int k = 0; k < LB_WAVE_TERMS; k++) {
        terms[k] = mpfi_get_d(term);
        mpfi_sub_d(missed, term, terms[k]);
        bound += (lb_upper_bound(missed, 0) + (3 * k + 3) * U * fabs(terms[k])) * power;
        power *= most_s;
        mpfi_mul(term, term, square);
        mpfi_div_si(term, term, -(2 * k + 1 + odd) * (2 * k + 2 + odd));
    }
    return (bound + lb_upper_bound(term, 0) * power) / (terms[0] + terms[1] * most_s);
}

void lb_wave_build(lb_wave wave, uint32_t bits, lb_wave_model *model) {
    double of_rest = split_rate(lb_split_magnitude(&lb_types[LB_F32], bits).exponent, model->rate);
    double of_sums = take_terms(0, model->cosine) + take_terms(1, model->sine);
    model->wave = wave;
    /* |z| is under 2^24 units. The last factor covers products of errors, and these roundings. */
    model->radius = (2 * of_rest + of_sums + 2 * U) * 0x1p24 * 1.001;
}

/* In pairs, since Horner's rule would leave the CPU waiting for each step. */
LB_INLINE double polynomial(const double *c, double s) {
    _Static_assert(LB_WAVE_TERMS == 9, "the terms are written out");
    double s2 = s * s, s4 = s2 * s2;
    return ((c[0] + c[1] * s) + s2 * (c[2] + c[3] * s)) +
           s4 * ((c[4] + c[5] * s) + s2 * ((c[6] + c[7] * s) + s2 * c[8]));
}

/* The sine of so many quarter turns more. */
LB_INLINE double turned(double sine, double cosine, uint64_t quarters) {
    uint64_t odd = 0 - (quarters & 1);
    return lb_double_of(((lb_bits_of(cosine) & odd) | (lb_bits_of(sine) & ~odd)) ^
                        quarters >> 1 << 63);
}

LB_INLINE void evaluate_wave(const lb_wave_model *restrict model, lb_wave wave,
                             const uint32_t *restrict bits, size_t count, float *restrict want,
                             double *restrict offset) {
    double rest[LB_BLOCK];
    uint64_t quarters[LB_BLOCK];
    for (size_t i = 0; i < count; i++) {
        float x;
        memcpy(&x, &bits[i], sizeof x);
        double high = x * model->rate[0], middle = x * model->rate[1];
        double rounded = (high + middle) + ROUNDER;
        rest[i] = ((high - (rounded - ROUNDER)) + middle) + x * model->rate[2];
        quarters[i] = lb_bits_of(rounded);
    }
    for (size_t i = 0; i < count; i++) {
        double r = rest[i];
        double sine = r * polynomial(model->sine, r * r), cosine = polynomial(model->cosine, r * r);
        double z = turned(sine, cosine, quarters[i] + (wave == LB_COSINE));
        if (wave == LB_TANGENT)
            z /= turned(sine, cosine, quarters[i] + 1);
        want[i] = (float)z;
        offset[i] = fabs(r) < LEAST_REST ? 0x1p100 : z - want[i];
    }
}

LB_VECTORIZED(void, evaluate, (model, x, count, want, offset), const lb_wave_model *model,
              const uint32_t *x, size_t count, float *want, double *offset) {
    if (model->wave == LB_SINE)
        evaluate_wave(model, LB_SINE, x, count, want, offset);
    else if (model->wave == LB_COSINE)
        evaluate_wave(model, LB_COSINE, x, count, want, offset);
    else
        evaluate_wave(model, LB_TANGENT, x, count, want, offset);
}

void lb_wave_evaluate(const lb_wave_model *model, const uint32_t *x, size_t count, float *want,
                      double *offset) {
    evaluate(model, x, count, want, offset);
}
