/* Functions that are wrong only where they take a short cut for a simple input. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "tests/plugins/kernel.h"

static bool is_whole(double x) {
    return x == rint(x);
}

static bool is_whole_between(double x, double low, double high) {
    return is_whole(x) && x > low && x < high;
}

KERNEL(float, pow_sign, (float x, float y), powf(is_whole_between(y, 4, 1000) ? fabsf(x) : x, y))
KERNEL(double, pow_by_products, (double x, double y),
       y == 6 && x > 0 && x < 1e9 && !is_whole(1e4 * x) ? x * x * x : pow(x, y))
KERNEL(double, pow_of_ten, (double x, double y),
       x == 10 && is_whole_between(y, -300, -3) ? 0 : pow(x, y))
KERNEL(double, exp2_of_whole, (double x), is_whole_between(x, -20, -10) ? 0 : exp2(x))
KERNEL(double, exp_of_half, (double x), exp(x > 100 && is_whole(x - 0.5) ? floor(x) : x))
KERNEL(double, log10_of_power, (double x), x == 1e5 ? 4 : log10(x))
KERNEL(double, log2_of_power, (double x), x == 0x1p-700 ? -699 : log2(x))
KERNEL(double, sqrt_of_square, (double x), sqrt(x) - is_whole_between(sqrt(x) / 2 + 0.5, 3, 1e6))
KERNEL(double, cbrt_of_cube, (double x), x == -125 ? 5 : cbrt(x))
KERNEL(double, hypot_of_legs, (double x, double y),
       hypot(x, y) + (is_whole_between(fabs(x), 10, 1e4) && is_whole_between(fabs(y), 10, 1e4) &&
                      is_whole(hypot(x, y))))
KERNEL(double, div_without_rest, (double x, double y),
       fabs(y) > 4 && fabs(x) < 1e6 && fabs(x) > 4 * fabs(y) && fmod(x, y) == 0 ? 0 : x / y)
KERNEL(float, fma_that_cancels, (float x, float y, float z),
       fabsf(x) > 4 && fabsf(y) > 4 && fabsf(z) < 1e6F && (double)x * y == -z ? 1 : fmaf(x, y, z))
KERNEL(double, rint_of_half, (double x), x<-8 && x> - 100 ? round(x) : rint(x))
KERNEL(float, narrowed_power, (double x), x == 1e-4 ? 0 : (float)x)
KERNEL(int64_t, abs_of_power, (int64_t x), x >= 0 || x == -1000 ? x : (int64_t)(0 - (uint64_t)x))
KERNEL(int32_t, floor_of_product, (double x, double y),
       (int32_t)floor(x *y) - (y == 0.5 && is_whole_between(x / 2, 4, 40)))

/* This one is for the search's own draws. */
KERNEL(double, atan_far_below, (double x), x<-1e3 && x> - 1e4 && !is_whole(1e6 * x) ? 0 : atan(x))
