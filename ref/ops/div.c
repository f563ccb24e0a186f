#include "ref/ops/div.h"

#include <math.h>

#include "ref/screens/div_screen.h"

static bool enclose_real(lb_oracle *oracle) {
    lb_enclosure *z = &oracle->z[0];
    lb_enclose_truncated(z, mpfr_div(z->low, oracle->x[0][0], oracle->x[1][0], MPFR_RNDZ));
    return true;
}

/* A zero divisor and MIN / -1 are exactly the quotients that are out of range. */
static uint64_t floor_of(const lb_params *params, mpfr_ptr z, lb_mark *mark) {
    bool out_of_range;
    uint64_t bits = lb_round_bits(&lb_types[params->to], z, LB_FLOOR, &out_of_range);
    *mark = out_of_range ? LB_REFUSED : LB_PLAIN;
    return out_of_range ? 0 : bits;
}

typedef enum { ZERO, ORDINARY, INFINITE, NOT_A_NUMBER } complex_class;

static complex_class class_of(mpfr_t *x) {
    if (mpfr_inf_p(x[0]) || mpfr_inf_p(x[1]))
        return INFINITE;
    if (mpfr_nan_p(x[0]) || mpfr_nan_p(x[1]))
        return NOT_A_NUMBER;
    return mpfr_zero_p(x[0]) && mpfr_zero_p(x[1]) ? ZERO : ORDINARY;
}

/* C's Annex G, by the dividend's class and the divisor's. */
#define COMPUTE (-1.0)
static const double by_class[4][4] = {[ZERO] = {NAN, COMPUTE, 0, NAN},
                                      [ORDINARY] = {INFINITY, COMPUTE, 0, NAN},
                                      [INFINITE] = {INFINITY, INFINITY, NAN, NAN},
                                      [NOT_A_NUMBER] = {NAN, NAN, NAN, NAN}};

/* a conj(b) / |b|^2. A sum of two products of doubles spans under 4,400 bits, so it is exact, and
 * the division is the only rounding. */
static bool enclose_complex(lb_oracle *oracle) {
    mpfr_t *a = oracle->x[0], *b = oracle->x[1];
    double special = by_class[class_of(a)][class_of(b)];
    oracle->answer.by_class = special != COMPUTE;
    oracle->answer.or_infinity = class_of(a) == NOT_A_NUMBER && class_of(b) == ZERO &&
                                 !(mpfr_nan_p(a[0]) && mpfr_nan_p(a[1]));
    MPFR_DECL_INIT(norm, 4400);
    MPFR_DECL_INIT(top, 4400);
    mpfr_fmma(norm, b[0], b[0], b[1], b[1], MPFR_RNDN);
    for (int part = 0; part < 2; part++) {
        lb_enclosure *z = &oracle->z[part];
        (part ? mpfr_fmms : mpfr_fmma)(top, a[part], b[0], a[1 - part], b[1], MPFR_RNDN);
        lb_enclose_truncated(z, oracle->answer.by_class ? mpfr_set_d(z->low, special, MPFR_RNDZ)
                                                        : mpfr_div(z->low, top, norm, MPFR_RNDZ));
    }
    return true;
}

const lb_reference lb_ref_div_float = {
    .inputs = 2, .enclose = enclose_real, .rational = true, .screen = lb_div_float_screen};

const lb_reference lb_ref_div_integer = {.inputs = 2,
                                         .enclose = enclose_real,
                                         .rule = floor_of,
                                         .floors = true,
                                         .screen = lb_div_integer_screen};

const lb_reference lb_ref_div_complex = {.inputs = 2,
                                         .enclose = enclose_complex,
                                         .rational = true,
                                         .screen_complex = lb_div_complex_screen};
