/* The baseline of the sweep benchmark: a bare loop that asks MPFR for the result, at the result's
 * precision, on a stride of all 2^32 bit patterns. It runs no kernel and judges nothing.
 *
 * mpfr_loop OP FROM TO STRIDE prints the nanoseconds that an input took. The op is asin, cast, or
 * one of `pairs`, whose inputs are two f16. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#include "core/clock.h"
#include "core/value.h"

static void set_input(mpfr_ptr x, char kind, uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    if (kind == 'f')
        mpfr_set_flt(x, value, MPFR_RNDN);
    else
        mpfr_set_si(x, kind == 'i' ? (long)(int32_t)bits : (long)bits, MPFR_RNDN);
}

typedef int pair_function(mpfr_ptr z, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t direction);

static pair_function *pair_named(const char *name) {
    static const struct {
        const char *name;
        pair_function *f;
    } pairs[] = {{"add", mpfr_add}, {"mul", mpfr_mul},     {"div", mpfr_div},
                 {"pow", mpfr_pow}, {"atan2", mpfr_atan2}, {"hypot", mpfr_hypot}};
    for (size_t i = 0; i < LB_COUNT(pairs); i++)
        if (strcmp(name, pairs[i].name) == 0)
            return pairs[i].f;
    return NULL;
}

int main(int count, char **arguments) {
    uint64_t stride = count == 5 ? strtoull(arguments[4], NULL, 10) : 0, inputs = 0;
    if (stride == 0) {
        fputs("usage: mpfr_loop OP FROM TO STRIDE\n", stderr);
        return 2;
    }
    const char *to = arguments[3];
    int is_asin = strcmp(arguments[1], "asin") == 0, to_integer = *to == 'i' || *to == 'u';
    int is_f16 = strcmp(to, "f16") == 0, precision = is_f16 ? 11 : *to == 'b' ? 8 : 24;
    pair_function *pair = pair_named(arguments[1]);
    static float halves[UINT16_MAX + 1];
    for (uint64_t bits = 0; bits < LB_COUNT(halves); bits++)
        halves[bits] = (float)lb_to_real(&lb_types[LB_F16], bits);
    mpfr_t x, second, y;
    mpfr_inits2(pair ? 11 : 32, x, second, NULL);
    mpfr_init2(y, precision);
    volatile double sink;
    double start = lb_seconds();
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride, inputs++) {
        if (pair) {
            mpfr_set_flt(x, halves[bits >> 16], MPFR_RNDN);
            mpfr_set_flt(second, halves[bits & UINT16_MAX], MPFR_RNDN);
        } else {
            set_input(x, *arguments[2], (uint32_t)bits);
        }
        if (to_integer) {
            sink = (double)mpfr_get_si(x, MPFR_RNDN);
            continue;
        }
        int inexact = pair      ? pair(y, x, second, MPFR_RNDN)
                      : is_asin ? mpfr_asin(y, x, MPFR_RNDN)
                                : mpfr_set(y, x, MPFR_RNDN);
        mpfr_set_emin((is_f16 ? -12 : -124) - precision);
        mpfr_set_emax(is_f16 ? 16 : 128);
        mpfr_subnormalize(y, mpfr_check_range(y, inexact, MPFR_RNDN), MPFR_RNDN);
        sink = mpfr_get_flt(y, MPFR_RNDN);
        mpfr_set_emin(MPFR_EMIN_DEFAULT);
        mpfr_set_emax(MPFR_EMAX_DEFAULT);
    }
    (void)sink;
    printf("%.1f\n", (lb_seconds() - start) * 1e9 / (double)inputs);
    mpfr_clears(x, second, y, NULL);
    return 0;
}
