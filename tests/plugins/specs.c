/* Kernels with faults at known places, for specs, standards, modes, flags, ranges and searches. */
#include <fenv.h>
#include <math.h>
#include <stdint.h>

#include "tests/plugins/kernel.h"

static float raising(int flags, float result) {
    feraiseexcept(flags);
    return result;
}

static float through_double(double (*function)(double), float x) {
    return (float)function(x);
}

/* As abs on [1, 2], these are off by a known amount: 2^-11, which is 4096 ULP, or 3 ULP. */
KERNEL(float, off_by_abs, (float x), x + 0x1p-11F)
KERNEL(float, off_by_three, (float x), x + 0x3p-23F)
KERNEL(float, one_above, (float x), nextafterf(x, INFINITY))

KERNEL(float, sin_inside, (float x), through_double(sin, x) + (x == 3 ? 0x1p-10F : 0))
KERNEL(float, sin_outside, (float x), fabsf(x) > 4 ? 7 : through_double(sin, x))
KERNEL(float, log_near_one, (float x), through_double(log, x) + (x == 1.5F ? 0x1p-20F : 0))
KERNEL(float, log_far_out, (float x), through_double(log, x) + (x == 8 ? 0x1p-20F : 0))

/* It overflows to NaN from ln(2^128) / 2 on. */
KERNEL(float, tanh_by_exp, (float x),
       isinf(through_double(exp, 2 * x)) ? NAN : through_double(tanh, x))
KERNEL(float, tanh_nan_from_50, (float x), x >= 50 ? NAN : through_double(tanh, x))

/* As abs, it fails in each way on the integers of one decade. */
KERNEL(float, every_kind, (float x),
       isnan(x)            ? 1
       : isinf(x)          ? 2
       : x >= 10 && x < 20 ? NAN
       : x >= 20 && x < 30 ? INFINITY
       : x >= 30 && x < 40 ? 0
       : x >= 40 && x < 50 ? -x
       : x >= 50 && x < 60 ? x + 1
                           : fabsf(x))
KERNEL(float, odd_ones_wrong, (float x), fmodf(x, 2) == 1 ? x + 1 : x)
KERNEL(float, add_in_a_corner, (float x, float y), x > 1e6F && y < -1e6F ? NAN : x + y)

KERNEL(float, sum, (float x, float y), x + y)
KERNEL(float, root, (float x), sqrtf(x))
KERNEL(float, exp_flushing, (float x), x < -110 ? 0 : through_double(exp, x))
KERNEL(float, root_with_overflow, (float x), raising(x == 4 ? FE_OVERFLOW : 0, sqrtf(x)))
KERNEL(float, root_without_invalid, (float x), isless(x, 0) ? NAN : sqrtf(x))
KERNEL(float, log_without_divide, (float x), x == 0 ? -INFINITY : through_double(log, x))
KERNEL(float, exp_without_overflow, (float x), x > 100 ? INFINITY : through_double(exp, x))
KERNEL(double, exp_quiet_in_places, (double x), isgreater(x, -900) && isless(x, -800) ? 0 : exp(x))
KERNEL(float, lgamma_of_nan, (float x), isnan(x) ? 1 : through_double(lgamma, x))

/* Its error rises to 1000 ULP at 1234.5, and is above 500 only within 0.01 of that. */
static double peak(double x) {
    return 1000 / (1 + 100 * fabs(x - 1234.5));
}
KERNEL(double, peaked, (double x), fabs(x) + round(peak(x)) * 0x1p-42 * (x > 1024 && x < 2047))
KERNEL(float, peaked_sum, (float x, float y),
       x > 1024 && y > 1 && x + y < 2047 ? x + y + (float)round(peak(x)) * 0x1p-13F : x + y)

/* 4 ULP off in a sliver that no slope leads to. */
KERNEL(double, abs_with_a_sliver, (double x), fabs(x) + 0x1p-44 * (x > 77.7 && x < 77.7001))

/* Each root is right, but for `noise` steps at one input in eight, and flaws of known sizes. */
static float flawed_root(float x, uint32_t noise) {
    union {
        float value;
        uint32_t bits;
    } in = {x}, out = {sqrtf(x)};
    out.bits += x >= 1.25F && x <= 1.2501F  ? 4
                : x >= 1.3F && x <= 1.3001F ? 1172698
                : x >= 1.4F && x <= 1.4001F ? 4
                                            : noise * (in.bits * 2654435761U >> 29 == 0);
    return out.value;
}

KERNEL(float, root_with_flaws, (float x), flawed_root(x, 0))
KERNEL(float, root_with_flaws_and_noise, (float x), flawed_root(x, 1))
