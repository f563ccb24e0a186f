#include "ref/ops/special.h"

#include <math.h>
#include <stdlib.h>

#include "ref/screens/series.h"

/* Every Taylor coefficient of these functions is monotonic, but for lgamma's value. So the series
 * at the two ends of an interval enclose those between them. */
typedef void point_series(mpfi_t *c, int terms, mpfr_srcptr x);

enum { MOST_EXPONENT = 1100, GUARD_BITS = 24, MOST_TERMS = LB_MAX_TERMS + LB_MOST_ORDER };

/* Where a recurrence cancels, each term loses up to twice as many bits as x is binades from 1. */
static void by_ends(point_series *at, bool cancels, mpfi_t *c, int terms, mpfi_srcptr x) {
    for (int end = 0; end < 2 - lb_is_one_point(x); end++) {
        mpfr_srcptr point = end ? &x->right : &x->left;
        long binades = mpfr_regular_p(point) ? labs(mpfr_get_exp(point)) : 0;
        int known = binades > MOST_EXPONENT || mpfr_inf_p(point) ? 1 : terms;
        mpfi_t own[MOST_TERMS];
        for (int k = 0; k < terms; k++)
            mpfi_init2(own[k], mpfi_get_prec(c[0]) + GUARD_BITS +
                                   (2 * binades + 4) * (known - 1) * cancels);
        at(own, known, point);
        for (int k = 0; k < terms; k++) {
            if (end)
                mpfi_union(c[k], c[k], own[k]);
            else
                mpfi_set(c[k], own[k]);
            mpfi_clear(own[k]);
        }
    }
}

static void add_doubt(mpfi_ptr sum, mpfi_srcptr most) {
    MPFR_DECL_INIT(size, 64);
    mpfi_mag(size, most);
    mpfi_increase(sum, size);
}

/* The kth Taylor coefficient of erfcx is the sum over m of (-1)^(k+m) (k + 2m)! / (k! m! (2x)^2m),
 * over x^(k+1) sqrt(pi). That comes of expanding exp(-t^2) in the integral of exp(-t^2 - 2xt), so
 * the first term left out bounds the rest. For k = 0, the terms fall to about exp(-x^2). */
static void erfcx_far_out(mpfi_ptr sum, long k, mpfr_srcptr x) {
    mpfr_prec_t precision = mpfi_get_prec(sum);
    LB_INTERVAL(term, precision);
    LB_INTERVAL(ratio, precision);
    mpfi_set_fr(ratio, x);
    mpfi_sqr(ratio, ratio);
    mpfi_si_div(ratio, -1, ratio);
    mpfi_div_2ui(ratio, ratio, 1);
    mpfi_set_ui(sum, 0);
    mpfi_set_si(term, k % 2 ? -1 : 1);
    for (long m = 0; !lb_is_below(term, -precision); m++) {
        mpfi_add(sum, sum, term);
        mpfi_mul(term, term, ratio);
        mpfi_mul_si(term, term, (k + 2 * m + 1) * (k + 2 * m + 2));
        mpfi_div_si(term, term, 2 * (m + 1));
    }
    add_doubt(sum, term);
    lb_half_root_pi(term);
    mpfi_div(sum, sum, term);
    mpfi_div_2ui(sum, sum, 1);
    mpfr_pow_si(&term->left, x, -k - 1, MPFR_RNDD);
    mpfr_pow_si(&term->right, x, -k - 1, MPFR_RNDU);
    mpfi_mul(sum, sum, term);
}

/* There, each coefficient has a short sum of its own, and nothing cancels. */
static bool is_far_out(mpfr_srcptr x, mpfr_prec_t precision) {
    return mpfr_cmp_si(x, precision) > 0;
}

static void erfcx_at(mpfi_t *c, int terms, mpfr_srcptr x) {
    LB_INTERVAL(point, mpfr_get_prec(x));
    LB_INTERVAL(part, mpfi_get_prec(c[0]));
    mpfi_set_fr(point, x);
    if (mpfr_inf_p(x)) {
        mpfi_set_ui(c[0], 0);
    } else if (is_far_out(x, mpfi_get_prec(part))) {
        for (int k = 0; k < terms; k++)
            erfcx_far_out(c[k], k, x);
        return;
    } else if (mpfr_cmp_d(x, sqrt((double)mpfi_get_prec(part))) > 0) {
        erfcx_far_out(c[0], 0, x);
    } else {
        lb_enclose_at(c[0], lb_erfc, x);
        mpfi_sqr(part, point);
        mpfi_exp(part, part);
        mpfi_mul(c[0], c[0], part);
    }
    if (terms < 2)
        return;
    lb_half_root_pi(part);
    mpfi_inv(part, part);
    mpfi_mul(c[1], c[0], point);
    mpfi_mul_2ui(c[1], c[1], 1);
    mpfi_sub(c[1], c[1], part);
    lb_series_linear(c, terms, point, (lb_equation){.p = {1}, .q = {0, 2}, .r = 2});
}

/* exp(-x) I(x), for the modified Bessel function I of order 0 or 1.
 *
 * Up to x = the precision it sums the power series, until each term is under half the last. Beyond,
 * the asymptotic series errs by less than 8 (k + 1) times its kth term, and exp(-x) covers the part
 * that falls exponentially (DLMF 10.40.5 and 10.40.11). */
static void scaled_bessel(mpfi_ptr sum, long order, mpfi_srcptr x) {
    mpfr_prec_t precision = mpfi_get_prec(sum);
    double size = mpfi_get_d(x);
    bool far_out = size > (double)precision;
    LB_INTERVAL(term, precision);
    LB_INTERVAL(ratio, precision);
    LB_INTERVAL(fall, precision);
    mpfi_neg(fall, x);
    mpfi_exp(fall, fall);
    mpfi_div_2ui(ratio, x, 1);
    mpfi_set_ui(sum, 0);
    mpfi_set_ui(term, 1);
    if (!far_out && order)
        mpfi_set(term, ratio);
    mpfi_sqr(ratio, ratio);
    for (long k = 1;; k++) {
        mpfi_add(sum, sum, term);
        if (far_out) {
            mpfi_mul_si(term, term, (2 * k - 1) * (2 * k - 1) - 4 * order);
            mpfi_div(term, term, x);
        } else {
            mpfi_mul(term, term, ratio);
        }
        mpfi_div_si(term, term, far_out ? 8 * k : k * (k + order));
        if (!mpfr_regular_p(&sum->right) ||
            ((far_out || (double)k > size) &&
             lb_is_below(term, mpfr_get_exp(&sum->right) - precision))) {
            mpfi_mul_si(term, term, 8 * (k + 1));
            break;
        }
    }
    add_doubt(sum, term);
    if (!far_out) {
        mpfi_mul(sum, sum, fall);
        return;
    }
    add_doubt(sum, fall);
    mpfi_const_pi(term);
    mpfi_mul(term, term, x);
    mpfi_mul_2ui(term, term, 1);
    mpfi_sqrt(term, term);
    mpfi_div(sum, sum, term);
}

static void i0e_at(mpfi_t *c, int terms, mpfr_srcptr x) {
    LB_INTERVAL(point, mpfr_get_prec(x));
    mpfi_set_fr(point, x);
    if (mpfr_inf_p(x))
        mpfi_set_ui(c[0], 0);
    else
        scaled_bessel(c[0], 0, point);
    if (terms < 2)
        return;
    scaled_bessel(c[1], 1, point);
    mpfi_sub(c[1], c[1], c[0]);
    lb_series_linear(c, terms, point, (lb_equation){.p = {0, 1}, .q = {-1, -2}, .r = -1});
}

/* The kth coefficient is the sum over n of x^n / (n! (n + k)! k!). Once each term is under half the
 * last, one of them bounds all that follow. */
static void i0_of_square_at(mpfi_t *c, int terms, mpfr_srcptr x) {
    LB_INTERVAL(first, mpfi_get_prec(c[0]));
    LB_INTERVAL(term, mpfi_get_prec(c[0]));
    mpfi_set_ui(first, 1);
    for (long k = 0; k < terms; k++) {
        mpfi_set(c[k], first);
        mpfi_set(term, first);
        for (long n = 1; mpfr_cmpabs_ui(x, (unsigned long)((n - 1) * (n - 1) / 2)) > 0 ||
                         !lb_is_below(term, mpfr_get_exp(&first->left) - mpfi_get_prec(term));
             n++) {
            mpfi_mul_fr(term, term, x);
            mpfi_div_si(term, term, n * (n + k));
            mpfi_add(c[k], c[k], term);
        }
        add_doubt(c[k], term);
        mpfi_div_si(first, first, (k + 1) * (k + 1));
    }
}

/* The Bernoulli number B(2j), over (2j)!. That is -2 zeta(2j) / (-4 pi^2)^j. */
static void bernoulli_factor(mpfi_ptr out, int j) {
    static const long fractions[][2] = {{1, 6},       {-1, 30}, {1, 42},      {-1, 30},    {5, 66},
                                        {-691, 2730}, {7, 6},   {-3617, 510}, {43867, 798}};
    if (j > (int)LB_COUNT(fractions)) {
        LB_INTERVAL(turn, mpfi_get_prec(out));
        mpfi_const_pi(turn);
        mpfr_pow_ui(&turn->left, &turn->left, 2UL * j, MPFR_RNDD);
        mpfr_pow_ui(&turn->right, &turn->right, 2UL * j, MPFR_RNDU);
        mpfr_zeta_ui(&out->left, 2UL * j, MPFR_RNDD);
        mpfr_zeta_ui(&out->right, 2UL * j, MPFR_RNDU);
        mpfi_div(out, out, turn);
        mpfi_mul_si(out, out, j % 2 ? 2 : -2);
        mpfi_div_2ui(out, out, 2UL * j);
        return;
    }
    mpfi_set_si(out, fractions[j - 1][0]);
    mpfi_div_si(out, out, fractions[j - 1][1]);
    for (long i = 1; i <= j; i++)
        mpfi_div_si(out, out, 2 * i * (2 * i - 1));
}

/* c[k] = (-1)^(k+1) times the sum over n of (x + n)^-(k+1), for k > 0. From x + n = 64 on, the
 * Euler-Maclaurin formula gives the rest to 70 bits or more, and its last term bounds its error.
 * The last coefficient also gets as many bits as are asked for. */
static void polygammas(mpfi_t *c, int terms, mpfr_srcptr x, long bits) {
    enum { CORRECTIONS = 9 };
    mpfr_prec_t precision = bits + LB_FIRST_PRECISION;
    long summed = 64 + bits;
    LB_INTERVAL(start, precision);
    LB_INTERVAL(power, precision);
    LB_INTERVAL(term, precision);
    LB_INTERVAL(rising, precision);
    mpfi_set_fr(start, x);
    for (int k = 1; k < terms; k++)
        mpfi_set_ui(c[k], 0);
    for (; terms > 1 && mpfr_cmp_si(&start->left, summed) < 0; mpfi_add_ui(start, start, 1)) {
        mpfi_inv(power, start);
        for (int k = 1; k < terms; k++) {
            mpfi_div(power, power, start);
            mpfi_add(c[k], c[k], power);
        }
    }
    mpfi_set_ui(power, 1);
    for (long k = 1; k < terms; k++) {
        mpfi_div(power, power, start);
        mpfi_div_si(term, power, k);
        mpfi_add(c[k], c[k], term);
        mpfi_div(rising, power, start);
        mpfi_div_2ui(term, rising, 1);
        mpfi_add(c[k], c[k], term);
        for (long j = 1;
             j <= CORRECTIONS || (bits && k == terms - 1 && mpfr_regular_p(&c[k]->left) &&
                                  !lb_is_below(term, mpfr_get_exp(&c[k]->left) - bits));
             j++) {
            mpfi_mul_si(rising, rising, j == 1 ? k + 1 : (k + 2 * j - 2) * (k + 2 * j - 1));
            for (int i = j == 1; i < 2; i++)
                mpfi_div(rising, rising, start);
            bernoulli_factor(term, (int)j);
            mpfi_mul(term, term, rising);
            mpfi_add(c[k], c[k], term);
        }
        add_doubt(c[k], term);
        if (k % 2 == 0)
            mpfi_neg(c[k], c[k]);
    }
}

static void digamma_at(mpfi_t *c, int terms, mpfr_srcptr x) {
    lb_enclose_at(c[0], mpfr_digamma, x);
    polygammas(c, terms, x, 0);
}

static void polygamma_at(mpfi_t *c, int terms, mpfr_srcptr x) {
    polygammas(c, terms, x, terms > LB_MAX_TERMS ? 0 : mpfi_get_prec(c[0]) - 2 * GUARD_BITS);
}

#define BY_ENDS(name, cancels)                                                                     \
    static void name##_series(const lb_reference *reference, mpfi_t *c, int terms,                 \
                              mpfi_srcptr x) {                                                     \
        (void)reference;                                                                           \
        by_ends(name##_at, cancels, c, terms, x);                                                  \
    }
BY_ENDS(erfcx, !is_far_out(&x->left, mpfi_get_prec(c[0]) + GUARD_BITS))
BY_ENDS(i0e, true)
BY_ENDS(i0_of_square, false)
BY_ENDS(digamma, false)
BY_ENDS(polygamma, false)

/* It falls to its least value between 1.46 and 1.47, and there the slope gives its range. */
static void lgamma_series(const lb_reference *reference, mpfi_t *c, int terms, mpfi_srcptr x) {
    bool turns = mpfr_cmp_d(&x->left, 1.47) < 0 && mpfr_cmp_d(&x->right, 1.46) > 0;
    if (terms > 1 || turns)
        digamma_series(reference, c + 1, terms > 1 ? terms - 1 : 1, x);
    for (int k = 2; k < terms; k++)
        mpfi_div_si(c[k], c[k], k);
    if (!turns) {
        lb_monotonic_range(c[0], mpfr_lngamma, x);
        return;
    }
    LB_INTERVAL(rise, mpfi_get_prec(c[0]));
    mpfi_sub_fr(rise, x, &x->left);
    mpfi_mul(rise, rise, c[1]);
    lb_enclose_at(c[0], mpfr_lngamma, &x->left);
    mpfi_add(c[0], c[0], rise);
}

static void order_series(const lb_reference *reference, mpfi_t *c, int terms, mpfi_srcptr x) {
    const lb_order *it = (const lb_order *)reference;
    mpfi_t all[MOST_TERMS];
    for (int k = 0; k < terms + it->order; k++)
        mpfi_init2(all[k], mpfi_get_prec(c[0]));
    it->of(NULL, all, terms + it->order, x);
    for (int k = 0; k < terms; k++) {
        mpfi_set(c[k], all[k + it->order]);
        for (int i = 1; i <= it->order; i++)
            mpfi_mul_si(c[k], c[k], k + i);
    }
    for (int k = 0; k < terms + it->order; k++)
        mpfi_clear(all[k]);
}

const lb_reference lb_ref_lgamma = {
    .series = lgamma_series, .value = mpfr_lngamma, .domain = {0, INFINITY}};
const lb_reference lb_ref_digamma = {
    .series = digamma_series, .value = mpfr_digamma, .domain = {0, INFINITY}};
const lb_reference lb_ref_erfcx = {.series = erfcx_series, .domain = {-INFINITY, INFINITY}};
const lb_reference lb_ref_i0e = {.series = i0e_series, .domain = {0, INFINITY}};
const lb_reference lb_ref_i0_of_square = {.series = i0_of_square_series, .domain = {-1, INFINITY}};

#define ORDER(f, low, k) {{.series = order_series, .domain = {low, INFINITY}}, f##_series, k},
#define ABOVE_0(f, k) ORDER(f, 0, k)
#define ABOVE_MINUS_1(f, k) ORDER(f, -1, k)
#define ANYWHERE(f, k) ORDER(f, -INFINITY, k)
const lb_order lb_orders_of_digamma[] = {LB_EACH_ORDER(ABOVE_0, polygamma)};
const lb_order lb_orders_of_erfcx[] = {LB_EACH_ORDER(ANYWHERE, erfcx)};
const lb_order lb_orders_of_i0e[] = {LB_EACH_ORDER(ABOVE_0, i0e)};
const lb_order lb_orders_of_i0_of_square[] = {LB_EACH_ORDER(ABOVE_MINUS_1, i0_of_square)};
