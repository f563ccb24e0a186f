#include "ref/exact/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_NINE_DIGITS = 100000000, PER_DECADE = 9 * LEAST_NINE_DIGITS, MILLION = 1000000 };

static long double times_ten_to(long double x, int power) {
    long double factor = 1, base = 10;
    for (int rest = abs(power); rest; rest /= 2) {
        factor *= rest % 2 ? base : 1;
        base *= rest > 1 ? base : 1;
    }
    return power < 0 ? x / factor : x * factor;
}

/* The power of ten that leaves x > 0 with as many digits before the point as `limit` - 1. */
static int excess_digits(long double x, int digits, long double limit) {
    int power = (int)floor(ilogbl(x) * 0.30102999566398) + 1 - digits;
    return times_ten_to(x, -power) < limit ? power : power + 1;
}

lb_ulps lb_ulps_of(int64_t digits, int decade) {
    return (int64_t)decade * PER_DECADE + digits;
}

static int decade_of(lb_ulps ulps) {
    return ulps < LEAST_NINE_DIGITS ? 0 : (int)((ulps - LEAST_NINE_DIGITS) / PER_DECADE);
}

static int64_t digits_of(lb_ulps ulps) {
    return ulps - lb_ulps_of(0, decade_of(ulps));
}

static long double value_of(lb_ulps ulps) {
    return times_ten_to((long double)digits_of(ulps), decade_of(ulps) - 6);
}

lb_ulps lb_ulps_near(long double error) {
    if (error < 1000)
        return error > 0 ? llrintl(error * MILLION) : 0;
    int power = excess_digits(error, 9, 1e9L);
    return lb_ulps_of(llrintl(times_ten_to(error, -power)), power + 6);
}

lb_ulps lb_ulps_within(double budget) {
    lb_ulps nearest = lb_ulps_near(budget);
    return value_of(nearest) > budget * (1 + 0x1p-52L) ? nearest - 1 : nearest;
}

long double lb_ulps_ceiling(lb_ulps ulps) {
    return times_ten_to((long double)digits_of(ulps) + 0.5L, decade_of(ulps) - 6) * (1 - 0x1p-52L);
}

lb_ulps_text lb_format_ulps(lb_ulps ulps) {
    lb_ulps_text out;
    int decade = decade_of(ulps);
    if (decade <= 6)
        snprintf(out.text, sizeof out.text, "%.*Lf", 6 - decade, value_of(ulps));
    else
        snprintf(out.text, sizeof out.text, "%.8Le", value_of(ulps));
    return out;
}

lb_ulps_text lb_format_ulps_edge(lb_ulps ulps) {
    lb_ulps_text out;
    snprintf(out.text, sizeof out.text, "%" PRId64 "5e%d", digits_of(ulps), decade_of(ulps) - 7);
    return out;
}

long double lb_six_digits(long double x) {
    if (!(x > 0))
        return 0;
    int power = excess_digits(x, 12, 1e12L);
    long double digits = rintl(rintl(times_ten_to(x, -power)) / MILLION);
    /* Each figure has one spelling, so that equal ones compare equal. */
    return digits == MILLION ? times_ten_to(digits / 10, power + 7)
                             : times_ten_to(digits, power + 6);
}
