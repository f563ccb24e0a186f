#include "engine/ops/axis.h"

#include <math.h>
#include <stdlib.h>

const char *const lb_axis_names[] = {"magnitude", "unit", "probability", NULL};

enum { UNIT_STEPS = 128, PER_BINADE = 16 };

/* Powers of two: each one near 1, and fewer further out. */
static size_t add_powers(double *edge, size_t count, int first, int last) {
    for (int power = first; power <= last; power++)
        if (power % (abs(power) <= 32 ? 1 : abs(power) <= 160 ? 4 : 64) == 0)
            edge[count++] = ldexp(1, power);
    return count;
}

static size_t add_binades(double *edge, size_t count, int first, int last, int parts) {
    for (int power = first; power <= last; power++)
        for (int k = 0; k < parts; k++)
            edge[count++] = ldexp(1 + (double)k / parts, power);
    return count;
}

/* A stretch's worst result is found anew in each chunk, at a cost, so the far binades stay whole.
 */
static size_t add_fine_magnitudes(double *edge, size_t count) {
    count = add_powers(edge, count, -1074, -11);
    count = add_binades(edge, count, -10, -4, 2);
    count = add_binades(edge, count, -3, 6, 8);
    count = add_binades(edge, count, 7, 16, 4);
    return add_powers(edge, count, 17, 1023);
}

/* Both tails alike: finely down to 2^-10 from either end, and by binades beyond. */
static size_t add_probabilities(double *edge, size_t count) {
    count = add_powers(edge, count, -1074, -11);
    count = add_binades(edge, count, -10, -2, PER_BINADE);
    size_t middle = count;
    edge[count++] = 0.5;
    for (size_t k = middle - 1; edge[k] >= 0x1p-53; k--)
        edge[count++] = 1 - edge[k];
    return count;
}

static void index_binades(lb_axis *axis) {
    memset(axis->of_binade, 0, sizeof axis->of_binade);
    for (uint64_t binade = 1, step = 0; binade + 1 < LB_COUNT(axis->of_binade); binade++) {
        double low = lb_double_of(binade << 52);
        while (axis->edge[step + 1] <= low)
            step++;
        unsigned parts = 1;
        while (axis->edge[step + parts] < 2 * low)
            parts++;
        bool is_even = !(parts & (parts - 1));
        for (unsigned k = 1; k < parts; k++)
            is_even &= axis->edge[step + k] == low + low / parts * k;
        axis->of_binade[binade].step = is_even ? step & 0xfff : 0;
        axis->of_binade[binade].bits = is_even ? (unsigned)__builtin_ctz(parts) & 0xf : 0;
    }
}

void lb_axis_make(lb_axis_kind kind, bool fine, lb_axis *axis) {
    size_t count = 0;
    axis->edge[count++] = 0;
    if (kind == LB_MAGNITUDE_AXIS) {
        count = fine ? add_fine_magnitudes(axis->edge, count)
                     : add_powers(axis->edge, count, -1074, 1023);
    } else if (kind == LB_UNIT_AXIS) {
        count = add_powers(axis->edge, count, -1074, -8);
        for (int k = 1; k < UNIT_STEPS; k++)
            axis->edge[count++] = (double)k / UNIT_STEPS;
    } else {
        count = add_probabilities(axis->edge, count);
    }
    if (kind != LB_MAGNITUDE_AXIS)
        axis->edge[count++] = nextafter(1, 2);
    while (count <= LB_AXIS_STEPS)
        axis->edge[count++] = INFINITY;
    index_binades(axis);
}

void lb_axis_bounds(const lb_axis *axis, size_t region, double *low, double *high) {
    bool negative = region < LB_AXIS_STEPS;
    size_t step = negative ? LB_AXIS_STEPS - 1 - region : region - LB_AXIS_STEPS;
    *low = negative ? -axis->edge[step + 1] : axis->edge[step];
    *high = negative ? -axis->edge[step] : axis->edge[step + 1];
}
