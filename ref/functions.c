/* The functions that MPFR has. Each is a row at the end of this file, and a series for the screen:
 * its value, its slope, and the differential equation that gives the other coefficients. */
#include "ref/screens.h"
#include "ref/series.h"

static void exp_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_exp(c[0], x);
    mpfi_set(c[1], c[0]);
    lb_series_linear(c, x, (lb_equation){.p = {1}, .q = {1}});
}

static void exp2_series(mpfi_t *c, mpfi_srcptr x) {
    LB_INTERVAL(rate, mpfi_get_prec(c[0]));
    LB_INTERVAL(power, mpfi_get_prec(c[0]));
    mpfi_const_log2(rate);
    mpfi_mul(power, x, rate);
    exp_series(c, power);
    lb_series_scale(c, NULL, rate);
}

static void expm1_series(mpfi_t *c, mpfi_srcptr x) {
    exp_series(c, x);
    mpfi_expm1(c[0], x);
}

static void log_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_log(c[0], x);
    mpfi_inv(c[1], x);
    lb_series_linear(c, x, (lb_equation){.p = {0, 1}, .q = {-1}});
}

static void log_series_to_base(mpfi_t *c, mpfi_srcptr x, unsigned long base) {
    LB_INTERVAL(factor, mpfi_get_prec(c[0]));
    mpfi_set_ui(factor, base);
    mpfi_log(factor, factor);
    mpfi_inv(factor, factor);
    log_series(c, x);
    lb_series_scale(c, factor, NULL);
}

static void log2_series(mpfi_t *c, mpfi_srcptr x) {
    log_series_to_base(c, x, 2);
}

static void log10_series(mpfi_t *c, mpfi_srcptr x) {
    log_series_to_base(c, x, 10);
}

static void log1p_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_log1p(c[0], x);
    mpfi_add_ui(c[1], x, 1);
    mpfi_inv(c[1], c[1]);
    lb_series_linear(c, x, (lb_equation){.p = {1, 1}, .q = {-1}});
}

/* x^(1/n), once c[0] is set. */
static void root_series(mpfi_t *c, mpfi_srcptr x, long n) {
    mpfi_div(c[1], c[0], x);
    mpfi_div_si(c[1], c[1], n);
    lb_series_linear(c, x, (lb_equation){.p = {0, n}, .q = {1 - n}});
}

static void sqrt_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_sqrt(c[0], x);
    root_series(c, x, 2);
}

/* IEEE 754 has rsqrt(-0) = -inf, where MPFR has +inf. */
static int ieee_rsqrt(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t direction) {
    return mpfr_zero_p(x) ? mpfr_ui_div(z, 1, x, direction) : mpfr_rec_sqrt(z, x, direction);
}

static void rsqrt_series(mpfi_t *c, mpfi_srcptr x) {
    lb_monotonic_range(c[0], ieee_rsqrt, x);
    root_series(c, x, -2);
}

static void cbrt_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_cbrt(c[0], x);
    root_series(c, x, 3);
}

static void sin_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_sin(c[0], x);
    mpfi_cos(c[1], x);
    lb_series_linear(c, x, (lb_equation){.p = {1}, .r = -1});
}

static void cos_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_cos(c[0], x);
    mpfi_sin(c[1], x);
    mpfi_neg(c[1], c[1]);
    lb_series_linear(c, x, (lb_equation){.p = {1}, .r = -1});
}

static void tan_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_tan(c[0], x);
    mpfi_sqr(c[1], c[0]);
    mpfi_add_ui(c[1], c[1], 1);
    lb_series_nonlinear(c, 2, 1);
}

/* asin, or with the opposite slope acos, once c[0] is set. */
static void arc_series(mpfi_t *c, mpfi_srcptr x, long sign) {
    mpfi_sqr(c[1], x);
    mpfi_ui_sub(c[1], 1, c[1]);
    mpfi_sqrt(c[1], c[1]);
    mpfi_si_div(c[1], sign, c[1]);
    lb_series_linear(c, x, (lb_equation){.p = {1, 0, -1}, .q = {0, 1}});
}

static void asin_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_asin(c[0], x);
    arc_series(c, x, 1);
}

static void acos_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_acos(c[0], x);
    arc_series(c, x, -1);
}

static void atan_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_atan(c[0], x);
    mpfi_sqr(c[1], x);
    mpfi_add_ui(c[1], c[1], 1);
    mpfi_inv(c[1], c[1]);
    lb_series_linear(c, x, (lb_equation){.p = {1, 0, 1}, .q = {0, -2}});
}

static void sinh_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_sinh(c[0], x);
    mpfi_cosh(c[1], x);
    lb_series_linear(c, x, (lb_equation){.p = {1}, .r = 1});
}

static void cosh_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_cosh(c[0], x);
    mpfi_sinh(c[1], x);
    lb_series_linear(c, x, (lb_equation){.p = {1}, .r = 1});
}

/* The slope is also 1 - tanh^2, which would cancel where tanh is nearly 1. */
static void tanh_series(mpfi_t *c, mpfi_srcptr x) {
    mpfi_tanh(c[0], x);
    mpfi_cosh(c[1], x);
    mpfi_inv(c[1], c[1]);
    mpfi_sqr(c[1], c[1]);
    lb_series_nonlinear(c, -2, 1);
}

/* erf, or with the opposite slope erfc, once c[0] is set. */
static void gauss_series(mpfi_t *c, mpfi_srcptr x, long sign) {
    mpfi_sqr(c[1], x);
    mpfi_neg(c[1], c[1]);
    mpfi_exp(c[1], c[1]);
    mpfi_mul_si(c[1], c[1], sign);
    LB_INTERVAL(half_root_pi, mpfi_get_prec(c[0]));
    lb_half_root_pi(half_root_pi);
    mpfi_div(c[1], c[1], half_root_pi);
    lb_series_linear(c, x, (lb_equation){.p = {1}, .q = {0, -2}});
}

static void erf_series(mpfi_t *c, mpfi_srcptr x) {
    lb_monotonic_range(c[0], mpfr_erf, x);
    gauss_series(c, x, 1);
}

static void erfc_series(mpfi_t *c, mpfi_srcptr x) {
    lb_monotonic_range(c[0], mpfr_erfc, x);
    gauss_series(c, x, -1);
}

static bool enclose(lb_oracle *oracle) {
    lb_enclosure *z = &oracle->z[0];
    lb_enclose_truncated(z, oracle->reference->value(z->low, oracle->x[0][0], MPFR_RNDZ));
    return true;
}

#define FUNCTION(name, mpfr_function, ...)                                                         \
    const lb_reference lb_ref_##name = {LB_TAYLOR_SCREENED(name##_series), .enclose = enclose,     \
                                        .value = mpfr_function, __VA_ARGS__}
#define EVERYWHERE .domain = {-INFINITY, INFINITY}

FUNCTION(exp, mpfr_exp, EVERYWHERE);
FUNCTION(exp2, mpfr_exp2, EVERYWHERE);
FUNCTION(expm1, mpfr_expm1, EVERYWHERE);
FUNCTION(log, mpfr_log, .domain = {0, INFINITY});
FUNCTION(log2, mpfr_log2, .domain = {0, INFINITY});
FUNCTION(log10, mpfr_log10, .domain = {0, INFINITY});
FUNCTION(log1p, mpfr_log1p, .domain = {-1, INFINITY});
FUNCTION(sqrt, mpfr_sqrt, .domain = {0, INFINITY});
FUNCTION(rsqrt, ieee_rsqrt, .domain = {0, INFINITY}, .rational = true); /* rsqrt(25) = 0.2 */
FUNCTION(cbrt, mpfr_cbrt, EVERYWHERE);
FUNCTION(sin, mpfr_sin, EVERYWHERE, .wave = LB_SINE);
FUNCTION(cos, mpfr_cos, EVERYWHERE, .wave = LB_COSINE);
FUNCTION(tan, mpfr_tan, EVERYWHERE, .wave = LB_TANGENT);
FUNCTION(asin, mpfr_asin, .domain = {-1, 1});
FUNCTION(acos, mpfr_acos, .domain = {-1, 1});
FUNCTION(atan, mpfr_atan, EVERYWHERE);
FUNCTION(sinh, mpfr_sinh, EVERYWHERE);
FUNCTION(cosh, mpfr_cosh, EVERYWHERE);
FUNCTION(tanh, mpfr_tanh, EVERYWHERE);
FUNCTION(erf, mpfr_erf, EVERYWHERE);
FUNCTION(erfc, mpfr_erfc, EVERYWHERE);
