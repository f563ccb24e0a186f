/* Ndtri, which MPFR lacks: |z| = sqrt(2) u, where erfc(u) = 2 min(p, 1 - p).
 *
 * The host's libm only suggests where to look. The proof is the interval Newton method: for any
 * interval U with midpoint m, if N = m + (erfc(m) - 2t) / (-erfc'(U)) lies inside U, then the root
 * is in N. One step, so one erf call, takes a 60-bit guess to about 110 bits. */
#include "ref/screens.h"

enum { GUESS_BITS = 54, MOST_STEPS = 16, SLOW_ERFC_END = 12 };

/* Newton's method on erf near the centre, and on ln erfc in the tail. */
static long double guess(long double tails) {
    const long double slope = 1.1283791670955125739L; /* 2 / sqrt(pi) */
    bool central = tails > 0.5L;
    long double u = central ? (1 - tails) / slope : sqrtl(-logl(tails)), step = u;
    for (int i = 0; i < MOST_STEPS && fabsl(step) > 0x1p-36L * u; i++) {
        long double value = central ? erfl(u) : erfcl(u);
        step = (central ? (1 - tails) - value : logl(value / tails) * value) * expl(u * u) / slope;
        u += step;
    }
    return u;
}

/* erfc(m) - tails. Below SLOW_ERFC_END, 1 - erf with guard bits is faster than MPFR's erfc, and
 * near the centre it keeps the relative accuracy that a small m needs. */
static void residual(mpfi_ptr out, mpfr_srcptr m, mpfr_srcptr tails) {
    double size = mpfr_get_d(m, MPFR_RNDU);
    bool by_erf = size < SLOW_ERFC_END;
    mpfi_t value, centre;
    mpfi_init2(value, mpfi_get_prec(out) + (by_erf ? (long)(1.443 * size * size) + 8 : 0));
    mpfi_init2(centre, mpfi_get_prec(value));
    (by_erf ? mpfr_erf : mpfr_erfc)(&value->left, m, MPFR_RNDD);
    mpfr_set(&value->right, &value->left, MPFR_RNDU);
    mpfr_nextabove(&value->right);
    if (by_erf) {
        mpfi_set_fr(centre, tails);
        mpfi_ui_sub(centre, 1, centre);
        mpfi_sub(out, centre, value);
    } else {
        mpfi_sub_fr(out, value, tails);
    }
    mpfi_clear(value);
    mpfi_clear(centre);
}

static bool solve(mpfi_ptr u, mpfr_srcptr tails) {
    mpfr_prec_t precision = mpfi_get_prec(u);
    mpfi_t next, inverse_slope, half_root_pi;
    mpfr_t m;
    mpfi_init2(next, precision);
    mpfi_init2(inverse_slope, precision);
    mpfi_init2(half_root_pi, precision);
    mpfr_init2(m, precision);
    mpfi_const_pi(half_root_pi);
    mpfi_sqrt(half_root_pi, half_root_pi);
    mpfi_div_2ui(half_root_pi, half_root_pi, 1);

    mpfr_set_ld(m, guess(mpfr_get_ld(tails, MPFR_RNDN)), MPFR_RNDN);
    mpfi_interv_si(u, -1, 1);
    mpfi_div_2ui(u, u, GUESS_BITS);
    mpfi_add_ui(u, u, 1);
    mpfi_mul_fr(u, u, m);
    bool proved = false, narrow = false;
    for (int step = 0; step < MOST_STEPS && !narrow; step++) {
        mpfi_sqr(inverse_slope, u);
        mpfi_exp(inverse_slope, inverse_slope);
        mpfi_mul(inverse_slope, inverse_slope, half_root_pi);
        residual(next, m, tails);
        mpfi_mul(next, next, inverse_slope);
        mpfi_add_fr(next, next, m);
        if (!mpfi_bounded_p(next))
            break;
        /* Once U holds the root, so does every N. Until then, try again around a wider U. */
        proved = proved || mpfi_is_inside(next, u) > 0;
        if (proved)
            mpfi_set(u, next);
        else
            mpfi_blow(u, next, 0x1p40);
        mpfi_diam_rel(m, u);
        narrow = proved && mpfr_cmp_ui_2exp(m, 1, 32 - precision) <= 0;
        mpfi_mid(m, u);
    }
    mpfi_clear(next);
    mpfi_clear(inverse_slope);
    mpfi_clear(half_root_pi);
    mpfr_clear(m);
    return narrow;
}

/* For 0 < p < 1, of at most 64 bits. NaN if the value could not be proved. */
static void enclose_inside(mpfi_ptr z, mpfr_srcptr p) {
    int side = mpfr_cmp_d(p, 0.5);
    mpfi_set_ui(z, 0);
    if (side == 0)
        return;
    MPFR_DECL_INIT(tails, 64); /* exact */
    if (side > 0)
        mpfr_ui_sub(tails, 1, p, MPFR_RNDN);
    else
        mpfr_set(tails, p, MPFR_RNDN);
    mpfr_mul_2ui(tails, tails, 1, MPFR_RNDN);
    mpfi_t u;
    mpfi_init2(u, mpfi_get_prec(z));
    if (!solve(u, tails))
        mpfi_set_d(u, NAN);
    mpfi_set_ui(z, 2);
    mpfi_sqrt(z, z);
    mpfi_mul(z, z, u);
    mpfi_mul_si(z, z, side > 0 ? 1 : -1);
    mpfi_clear(u);
}

static bool enclose(lb_oracle *oracle) {
    mpfr_srcptr p = oracle->x[0][0];
    lb_enclosure *z = &oracle->z[0];
    if (mpfr_nan_p(p) || mpfr_sgn(p) < 0 || mpfr_cmp_ui(p, 1) > 0) {
        mpfr_set_nan(z->low);
    } else if (mpfr_integer_p(p)) {
        mpfr_set_inf(z->low, mpfr_zero_p(p) ? -1 : 1);
    } else if (mpfr_cmp_d(p, 0.5) == 0) {
        mpfr_set_zero(z->low, 1);
    } else {
        mpfi_t value;
        mpfi_init2(value, oracle->precision);
        enclose_inside(value, p);
        mpfi_get_left(z->low, value);
        mpfi_get_right(z->high, value);
        mpfi_clear(value);
        mpfr_nextbelow(z->low);
        mpfr_nextabove(z->high);
        return mpfr_number_p(z->low) && mpfr_number_p(z->high);
    }
    lb_enclose_truncated(z, 0);
    return true;
}

/* The kth coefficient of the product of two series. */
static void convolve(mpfi_ptr out, mpfi_t *a, mpfi_t *b, int k, mpfi_ptr term) {
    mpfi_set_ui(out, 0);
    for (int i = 0; i <= k; i++) {
        mpfi_mul(term, a[i], b[k - i]);
        mpfi_add(out, out, term);
    }
}

/* z rises with p. Its slope w = sqrt(2 pi) exp(z^2 / 2) obeys w' = z w^2. */
static void series(mpfi_t *c, int count, mpfi_srcptr p) {
    mpfi_t slope[LB_MAX_TERMS], square[LB_MAX_TERMS], term;
    mpfi_init2(term, mpfi_get_prec(c[0]));
    for (int k = 0; k < count; k++) {
        mpfi_init2(slope[k], mpfi_get_prec(c[0]));
        mpfi_init2(square[k], mpfi_get_prec(c[0]));
    }
    enclose_inside(c[0], &p->left);
    if (!mpfr_equal_p(&p->left, &p->right)) {
        enclose_inside(term, &p->right);
        mpfr_set(&c[0]->right, &term->right, MPFR_RNDU);
    }
    mpfi_sqr(slope[0], c[0]);
    mpfi_exp(slope[0], slope[0]);
    mpfi_const_pi(term);
    mpfi_mul(slope[0], slope[0], term);
    mpfi_mul_2ui(slope[0], slope[0], 1);
    mpfi_sqrt(slope[0], slope[0]);
    for (int k = 0; k + 1 < count; k++) {
        mpfi_div_si(c[k + 1], slope[k], k + 1);
        convolve(square[k], slope, slope, k, term);
        convolve(slope[k + 1], c, square, k, term);
        mpfi_div_si(slope[k + 1], slope[k + 1], k + 1);
    }
    for (int k = 0; k < count; k++) {
        mpfi_clear(slope[k]);
        mpfi_clear(square[k]);
    }
    mpfi_clear(term);
}

const lb_reference lb_ref_ndtri = {.inputs = 1,
                                   .enclose = enclose,
                                   .screen_serves = lb_taylor_serves,
                                   .screen = lb_taylor_screen,
                                   .series = series,
                                   .domain = {0, 1}};
