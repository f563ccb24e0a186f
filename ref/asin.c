/* asin, which MPFR has. */
#include "ref/screens.h"

static bool enclose(lb_oracle *oracle) {
    lb_enclosure *z = &oracle->z[0];
    lb_enclose_truncated(z, mpfr_asin(z->low, oracle->x[0][0], MPFR_RNDZ));
    return true;
}

/* From (1 - x^2) f'' = x f':
 * (1 - x^2) (k + 1) (k + 2) c[k + 2] = (k + 1) (2k + 1) x c[k + 1] + k^2 c[k]. */
static void series(mpfi_t *c, int count, mpfi_srcptr x) {
    mpfi_t gap, term;
    mpfi_init2(gap, mpfi_get_prec(c[0]));
    mpfi_init2(term, mpfi_get_prec(c[0]));
    mpfi_sqr(gap, x);
    mpfi_ui_sub(gap, 1, gap);
    mpfi_asin(c[0], x);
    mpfi_sqrt(c[1], gap);
    mpfi_inv(c[1], c[1]);
    for (unsigned long k = 0; k + 2 < (unsigned long)count; k++) {
        mpfi_mul(c[k + 2], x, c[k + 1]);
        mpfi_mul_ui(c[k + 2], c[k + 2], (k + 1) * (2 * k + 1));
        mpfi_mul_ui(term, c[k], k * k);
        mpfi_add(c[k + 2], c[k + 2], term);
        mpfi_div(c[k + 2], c[k + 2], gap);
        mpfi_div_ui(c[k + 2], c[k + 2], (k + 1) * (k + 2));
    }
    mpfi_clear(gap);
    mpfi_clear(term);
}

const lb_reference lb_ref_asin = {.inputs = 1,
                                  .enclose = enclose,
                                  .screen_serves = lb_taylor_serves,
                                  .screen = lb_taylor_screen,
                                  .series = series,
                                  .domain = {-1, 1}};
