#include "ref/series.h"

#include <math.h>

/* With P and Q the two polynomials at x, the terms in t^k of the equation at x + t give
 *
 *   P (k + 1) (k + 2) c[k + 2] = (k + 1) (Q - k P') c[k + 1] + (r + k q[1] - k (k - 1) p[2]) c[k].
 */
void lb_series_linear(mpfi_t *c, mpfi_srcptr x, lb_equation equation) {
    const long *p = equation.p, *q = equation.q;
    LB_INTERVAL(leading, mpfi_get_prec(c[0]));
    LB_INTERVAL(term, mpfi_get_prec(c[0]));
    mpfi_mul_si(leading, x, p[2]);
    mpfi_add_si(leading, leading, p[1]);
    mpfi_mul(leading, leading, x);
    mpfi_add_si(leading, leading, p[0]);
    for (long k = 0; k + 2 < LB_MAX_TERMS; k++) {
        mpfi_mul_si(term, x, (k + 1) * (q[1] - 2 * k * p[2]));
        mpfi_add_si(term, term, (k + 1) * (q[0] - k * p[1]));
        mpfi_mul(c[k + 2], term, c[k + 1]);
        mpfi_mul_si(term, c[k], equation.r + k * q[1] - k * (k - 1) * p[2]);
        mpfi_add(c[k + 2], c[k + 2], term);
        mpfi_div(c[k + 2], c[k + 2], leading);
        mpfi_div_si(c[k + 2], c[k + 2], (k + 1) * (k + 2));
    }
}

/* The kth coefficient of the product of two series. */
static void convolve(mpfi_ptr out, mpfi_t *a, mpfi_t *b, int k) {
    LB_INTERVAL(term, mpfi_get_prec(out));
    mpfi_set_ui(out, 0);
    for (int i = 0; i <= k; i++) {
        mpfi_mul(term, a[i], b[k - i]);
        mpfi_add(out, out, term);
    }
}

void lb_series_nonlinear(mpfi_t *c, long factor, int power) {
    mpfi_t slope[LB_MAX_TERMS], square[LB_MAX_TERMS];
    for (int k = 0; k + 2 < LB_MAX_TERMS; k++) {
        mpfi_init2(slope[k], mpfi_get_prec(c[0]));
        mpfi_init2(square[k], mpfi_get_prec(c[0]));
        mpfi_mul_si(slope[k], c[k + 1], k + 1);
        if (power == 2)
            convolve(square[k], slope, slope, k);
        convolve(c[k + 2], c, power == 2 ? square : slope, k);
        mpfi_mul_si(c[k + 2], c[k + 2], factor);
        mpfi_div_si(c[k + 2], c[k + 2], (k + 1) * (k + 2));
    }
    for (int k = 0; k + 2 < LB_MAX_TERMS; k++) {
        mpfi_clear(slope[k]);
        mpfi_clear(square[k]);
    }
}

void lb_series_scale(mpfi_t *c, mpfi_srcptr factor, mpfi_srcptr rate) {
    LB_INTERVAL(scale, mpfi_get_prec(c[0]));
    mpfi_set_ui(scale, 1);
    if (factor)
        mpfi_set(scale, factor);
    for (int k = 0; k < LB_MAX_TERMS; k++) {
        mpfi_mul(c[k], c[k], scale);
        if (rate)
            mpfi_mul(scale, scale, rate);
    }
}

void lb_enclose_at(mpfi_ptr value, lb_mpfr_function *f, mpfr_srcptr x) {
    int inexact = f(&value->left, x, MPFR_RNDD);
    mpfr_set(&value->right, &value->left, MPFR_RNDU);
    if (inexact)
        mpfr_nextabove(&value->right);
}

void lb_monotonic_range(mpfi_ptr range, lb_mpfr_function *f, mpfi_srcptr x) {
    lb_enclose_at(range, f, &x->left);
    if (mpfr_equal_p(&x->left, &x->right))
        return;
    LB_INTERVAL(other, mpfi_get_prec(range));
    lb_enclose_at(other, f, &x->right);
    mpfi_union(range, range, other);
}

void lb_half_root_pi(mpfi_ptr out) {
    mpfi_const_pi(out);
    mpfi_sqrt(out, out);
    mpfi_div_2ui(out, out, 1);
}

double lb_upper_bound(mpfi_srcptr x, long power) {
    MPFR_DECL_INIT(bound, 64);
    if (!mpfi_bounded_p(x))
        return INFINITY;
    mpfi_mag(bound, x);
    mpfr_mul_2si(bound, bound, power, MPFR_RNDU);
    return mpfr_get_d(bound, MPFR_RNDU);
}
