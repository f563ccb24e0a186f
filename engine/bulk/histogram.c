#include "engine/bulk/histogram.h"

#include <math.h>

/* An error's figure is at most an edge when the error, less half its last digit, is below that
 * edge. So that difference is binned, by its exponent and first two bits, into quarter binades. */
enum { QUARTER_SHIFT = 50, QUARTERS = 128, BELOW_Z = QUARTERS };
#define LEAST_QUARTER 0x1p-4 /* its quarter stands for all between zero and the first edge */
#define LAST_QUARTER 9000.0

/* False if an error is too close to an edge. Quarter 0 is error 0. */
LB_VECTORIZED(bool, find_quarters, (errors, quarter), const lb_errors *restrict errors,
              uint16_t *restrict quarter) {
    const int32_t first = (int32_t)(lb_bits_of(LEAST_QUARTER) >> QUARTER_SHIFT) - 1;
    const size_t count = errors->padded;
    const double sure = errors->is_rough ? 0 : 1;
    uint64_t doubt = 0;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(errors->error[i]), shifted = size - (size < 1000 ? 5e-7 : 5e-6);
        double radius = sure * errors->radius[i];
        uint64_t low = lb_bits_of(shifted - radius), high = lb_bits_of(shifted + radius);
        uint64_t beyond_last = lb_bits_of(LAST_QUARTER - (shifted - radius)) >> 63;
        /* Below the least quarter, the only edge is the one at zero. */
        uint64_t below_first = lb_bits_of((shifted + radius) - LEAST_QUARTER) >> 63;
        doubt |= (low ^ high) & (beyond_last - 1) & ((below_first - 1) | (uint64_t)1 << 63);
        int32_t top = (int32_t)(high >> 32), side = (int32_t)(lb_bits_of(errors->error[i]) >> 32);
        int32_t found = (top >> (QUARTER_SHIFT - 32)) - first;
        found = found < 1 ? 1 : found;
        found = found < QUARTERS - 1 ? found : QUARTERS - 1;
        quarter[i] = (uint16_t)((found + (side >> 31 & BELOW_Z)) & ~(top >> 31));
    }
    return doubt >> QUARTER_SHIFT == 0;
}

static const uint8_t *steps_of_quarters(void) {
    static uint8_t steps[2 * QUARTERS];
    for (size_t k = 1; !steps[2 * QUARTERS - 1]; k++) {
        double start = lb_double_of(lb_bits_of(LEAST_QUARTER) + ((k - 1) << QUARTER_SHIFT));
        steps[k] = steps[k + BELOW_Z] =
            (uint8_t)(lb_bin_of(lb_ulps_near(start * 1.01), false) - LB_ZERO_BIN);
    }
    return steps;
}

static size_t bin_of_quarter(size_t quarter) {
    size_t step = steps_of_quarters()[quarter];
    return quarter >= BELOW_Z ? LB_ZERO_BIN - step : LB_ZERO_BIN + step;
}

bool lb_add_to_histogram(const lb_errors *errors, uint64_t *histogram, uint8_t *steps) {
    uint16_t quarter[LB_BLOCK] = {0};
    if (errors->most < 4.9e-7) {
        histogram[LB_ZERO_BIN] += errors->padded;
    } else if (!find_quarters(errors, quarter)) {
        return false;
    } else if (lb_array_is_constant(quarter, sizeof *quarter, errors->padded)) {
        histogram[bin_of_quarter(quarter[0])] += errors->padded;
    } else {
        uint16_t counts[4][2 * QUARTERS] = {{0}}; /* four, so that increments need not wait */
        for (size_t i = 0; i < errors->padded; i += 4)
            for (size_t k = 0; k < 4; k++)
                counts[k][quarter[i + k]]++;
        for (size_t q = 0; q < LB_COUNT(counts[0]); q++) {
            uint64_t count = (uint64_t)counts[0][q] + counts[1][q] + counts[2][q] + counts[3][q];
            if (count)
                histogram[bin_of_quarter(q)] += count;
        }
    }
    const uint8_t *step_of = steps_of_quarters();
    for (size_t i = 0; steps && i < errors->padded; i++)
        steps[i] = step_of[quarter[i]];
    histogram[LB_ZERO_BIN] -= errors->padded - errors->measured;
    return true;
}
