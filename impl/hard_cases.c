/* Each function is compared through its inverse, which has a plain series: sin for asin, and the
 * normal tail for Ndtri. Pairs of doubles carry about 100 bits, and at least 65 survive; the
 * nightly sweep of every input shows that this is enough. */
#include "impl/hard_cases.h"

#include <math.h>
#include <string.h>

#include "impl/pair.h"

bool lb_asin_exceeds(float x, double midpoint) {
    lb_pair square = lb_product(midpoint, midpoint), sum = {1, 0};
    for (int k = 28; k > 0; k -= 2) /* (pi/2)^31 / 31! < 2^-92 */
        sum = lb_pair_sub((lb_pair){1, 0},
                          lb_pair_div(lb_pair_mul(sum, square), (lb_pair){k * (k + 1), 0}));
    lb_pair sine = lb_pair_mul(sum, (lb_pair){midpoint, 0});
    return lb_pair_sub((lb_pair){fabsf(x), 0}, sine).head > 0;
}

/* 1 / density at z: sqrt(2 pi) exp(z^2 / 2), as the 1024th power of a short series. */
static lb_pair inverse_density(double z) {
    const lb_pair root_two_pi = {0x1.40d931ff62706p+1, -0x1.a6a0d6f814637p-53};
    lb_pair x = lb_product(z, z / 2048), sum = {1, 0}; /* x < 0.1 */
    for (int k = 16; k > 0; k--)
        sum = lb_pair_add((lb_pair){1, 0}, lb_pair_div(lb_pair_mul(sum, x), (lb_pair){k, 0}));
    for (int i = 0; i < 10; i++)
        sum = lb_pair_mul(sum, sum);
    return lb_pair_mul(sum, root_two_pi);
}

/* (Phi(z) - 1/2) / density = z + z^3 / 3 + z^5 / (3 5) + ... */
static lb_pair central_ratio(double z) {
    lb_pair square = lb_product(z, z), term = {z, 0}, sum = term;
    for (int k = 3; term.head > 0x1p-100 * sum.head; k += 2) {
        term = lb_pair_div(lb_pair_mul(term, square), (lb_pair){k, 0});
        sum = lb_pair_add(sum, term);
    }
    return sum;
}

/* density / (1 - Phi(z)) = z + 1 / (z + 2 / (z + 3 / ...)); 60 levels give 2^-93 from z = 5. */
static lb_pair tail_ratio(double z) {
    lb_pair fraction = {z, 0};
    for (int k = 60; k > 0; k--)
        fraction = lb_pair_add((lb_pair){z, 0}, lb_pair_div((lb_pair){k, 0}, fraction));
    return fraction;
}

bool lb_ndtri_exceeds(float p, double midpoint) {
    double tail = fmin(p, 1.0 - p);
    lb_pair scale = inverse_density(midpoint);
    if (midpoint < 5)
        return lb_pair_sub(lb_pair_mul(lb_sum(0.5, -tail), scale), central_ratio(midpoint)).head >
               0;
    lb_pair ratio = lb_pair_mul(lb_pair_mul((lb_pair){tail, 0}, scale), tail_ratio(midpoint));
    return lb_pair_sub((lb_pair){1, 0}, ratio).head > 0;
}

static float rounded(float x, double estimate, int32_t margin, lb_exceeds *exceeds) {
    uint64_t bits;
    memcpy(&bits, &estimate, sizeof bits);
    if (isnan(estimate) || (int32_t)LB_PLACE_IN_MARGIN(bits, margin) > 2 * margin)
        return (float)estimate;
    bits = (bits & ~(uint64_t)LB_EXTRA_BITS) | 1 << 28;
    double midpoint;
    memcpy(&midpoint, &bits, sizeof bits);
    return (float)(midpoint * (exceeds(x, fabs(midpoint)) ? 1 + 0x1p-30 : 1 - 0x1p-30));
}

void lb_round_hard_cases(float *x, const double *estimates, int count, int32_t margin,
                         lb_exceeds *exceeds) {
    for (int i = 0; i < count; i++)
        x[i] = rounded(x[i], estimates[i], margin, exceeds);
}
