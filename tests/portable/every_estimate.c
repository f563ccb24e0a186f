/* Tries the fast path of the tuned Asin on every input above 1/2, which are those that use an
 * estimate, with every estimate that a CPU may return. Each result must be right or in doubt, and
 * at most one step off. Takes a minute with AVX2, so the tests only build it, as
 * build/tests/every_estimate. On x86-64 it needs AVX2. */
#include <stdio.h>

#ifndef LB_VECTOR_BYTES
#define LB_VECTOR_BYTES 16
#endif

#include "impl/asin_floats.h"

static vi32 estimates;

static vf32 chosen_estimates(vf32 x) {
    (void)x;
    return (vf32)estimates;
}

static int32_t bits_of(double x) {
    return ((vi32)lb_splat((float)x))[0];
}

static bool is_safe(float x) {
    double exact = 1 / sqrt(fmax((1.0 - x) / 2, 0x1p-80));
    int32_t first = bits_of(exact * (1 - 0x1.8p-12)), last = bits_of(exact * (1 + 0x1.8p-12));
    vi32 right = (vi32)lb_splat((float)asinl(x)), wrong = {0};
    for (int i = 0; i < LB_LANES; i++)
        estimates[i] = first + i;
    for (; estimates[0] <= last; estimates += LB_LANES) {
        vi32 sure;
        vi32 y = (vi32)lb_asin_finish(lb_asin_reduce(lb_splat(x), chosen_estimates), &sure);
        wrong |= (sure & (y != right)) | (y < right - 1) | (y > right + 1);
    }
    return !lb_any(wrong);
}

int main(void) {
    int failures = 0;
    for (int steps = 0; steps < 1 << 23; steps++) {
        float x = 1 - 0x1p-24f * (float)steps;
        if (!is_safe(x) && failures++ < 10)
            printf("asin(%a) depends on the estimate\n", x);
    }
    printf("%d inputs depend on the estimate\n", failures);
    return failures != 0;
}
