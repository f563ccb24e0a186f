/* The baseline of the sweep benchmark: a bare loop that asks MPFR for the result, at the result's
 * precision, on a stride of all 2^32 bit patterns. It runs no kernel and judges nothing.
 *
 * mpfr_loop asin|cast FROM TO STRIDE prints the nanoseconds that an input took. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#include "core/clock.h"

static void set_input(mpfr_ptr x, char kind, uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    if (kind == 'f')
        mpfr_set_flt(x, value, MPFR_RNDN);
    else
        mpfr_set_si(x, kind == 'i' ? (long)(int32_t)bits : (long)bits, MPFR_RNDN);
}

int main(int count, char **arguments) {
    uint64_t stride = count == 5 ? strtoull(arguments[4], NULL, 10) : 0, inputs = 0;
    if (stride == 0) {
        fputs("usage: mpfr_loop asin|cast FROM TO STRIDE\n", stderr);
        return 2;
    }
    const char *to = arguments[3];
    int is_asin = strcmp(arguments[1], "asin") == 0, to_integer = *to == 'i' || *to == 'u';
    int is_f16 = strcmp(to, "f16") == 0, precision = is_f16 ? 11 : *to == 'b' ? 8 : 24;
    mpfr_t x, y;
    mpfr_init2(x, 32);
    mpfr_init2(y, precision);
    volatile double sink;
    double start = lb_seconds();
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride, inputs++) {
        set_input(x, *arguments[2], (uint32_t)bits);
        if (to_integer) {
            sink = (double)mpfr_get_si(x, MPFR_RNDN);
            continue;
        }
        int inexact = is_asin ? mpfr_asin(y, x, MPFR_RNDN) : mpfr_set(y, x, MPFR_RNDN);
        mpfr_set_emin((is_f16 ? -12 : -124) - precision);
        mpfr_set_emax(is_f16 ? 16 : 128);
        mpfr_subnormalize(y, mpfr_check_range(y, inexact, MPFR_RNDN), MPFR_RNDN);
        sink = mpfr_get_flt(y, MPFR_RNDN);
        mpfr_set_emin(MPFR_EMIN_DEFAULT);
        mpfr_set_emax(MPFR_EMAX_DEFAULT);
    }
    (void)sink;
    printf("%.1f\n", (lb_seconds() - start) * 1e9 / (double)inputs);
    mpfr_clears(x, y, NULL);
    return 0;
}
