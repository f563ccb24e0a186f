/* a / b = a conj(b) / |b|^2, with exponents kept apart from significands, so that nothing
 * overflows or underflows before the last step. Each part comes within 1 ULP of its own value,
 * even beside a part that overflows. Zeros, infinities and NaNs follow C's Annex G. */
#include "impl/div_complex.h"

#include <stdbool.h>

#include "impl/pair.h"

typedef struct {
    lb_pair value;
    int exponent;
} scaled;

static scaled product(double x, double y) {
    int x_exponent, y_exponent;
    lb_pair value = lb_product(frexp(x, &x_exponent), frexp(y, &y_exponent));
    return (scaled){value, x_exponent + y_exponent};
}

static scaled add(scaled x, scaled y) {
    bool x_leads = y.value.head == 0 || (x.value.head != 0 && x.exponent >= y.exponent);
    scaled large = x_leads ? x : y, small = x_leads ? y : x;
    int shift = small.exponent - large.exponent;
    lb_pair aligned = {ldexp(small.value.head, shift), ldexp(small.value.tail, shift)};
    return (scaled){lb_pair_add(large.value, aligned), large.exponent};
}

static double divide(scaled x, scaled y) {
    return ldexp(lb_pair_div(x.value, y.value).head, x.exponent - y.exponent);
}

void lb_divide_complex(double quotient[2], const double a[2], const double b[2]) {
    bool a_infinite = isinf(a[0]) || isinf(a[1]), b_infinite = isinf(b[0]) || isinf(b[1]);
    bool a_finite = isfinite(a[0]) && isfinite(a[1]), b_finite = isfinite(b[0]) && isfinite(b[1]);
    bool a_zero = a[0] == 0 && a[1] == 0, b_zero = b[0] == 0 && b[1] == 0;
    if (a_finite && b_finite && !b_zero) {
        scaled norm = add(product(b[0], b[0]), product(b[1], b[1]));
        quotient[0] = divide(add(product(a[0], b[0]), product(a[1], b[1])), norm);
        quotient[1] = divide(add(product(a[1], b[0]), product(-a[0], b[1])), norm);
    } else if (b_finite && (a_infinite || (a_finite && !a_zero))) {
        quotient[0] = quotient[1] = INFINITY;
    } else {
        quotient[0] = quotient[1] = a_finite && b_infinite ? 0 : NAN;
    }
}
