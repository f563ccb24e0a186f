/* Cuts the inputs into the stretches of profile.csv, finely where an op's chart needs it. */
#ifndef LB_ENGINE_OPS_AXIS_H
#define LB_ENGINE_OPS_AXIS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/array.h"

typedef enum { LB_MAGNITUDE_AXIS, LB_UNIT_AXIS, LB_PROBABILITY_AXIS } lb_axis_kind;

extern const char *const lb_axis_names[]; /* ends with a null */

enum { LB_AXIS_STEPS = 512, LB_MAX_STRETCHES = 2 * LB_AXIS_STEPS };

/* Step k holds the magnitudes from edge[k] up to, but not including, edge[k + 1]. */
typedef struct {
    double edge[LB_AXIS_STEPS + 1];
    /* By a double's exponent. If a binade lies in one step, or is 2^bits equal ones, this is the
     * first of them. Otherwise it is 0. */
    struct {
        uint16_t step : 12, bits : 4;
    } of_binade[1 << 11];
} lb_axis;

/* A `fine` axis of magnitudes cuts up the binades where most functions do their work. */
void lb_axis_make(lb_axis_kind kind, bool fine, lb_axis *axis);

/* Stretches rise with x: the negative steps, then the positive ones. */
static inline size_t lb_axis_stretch(const lb_axis *axis, double x) {
    double size = __builtin_fabs(x);
    uint64_t bits = lb_bits_of(x);
    size_t binade = bits << 1 >> 53;
    size_t step =
        axis->of_binade[binade].step + (bits << 12 >> 12 >> (52 - axis->of_binade[binade].bits));
    for (size_t stride = step ? 0 : LB_AXIS_STEPS / 2; stride; stride /= 2)
        step += axis->edge[step + stride] <= size ? stride : 0;
    return (LB_AXIS_STEPS + step) ^ (-(bits >> 63) & (LB_MAX_STRETCHES - 1));
}

void lb_axis_bounds(const lb_axis *axis, size_t stretch, double *low, double *high);

/* A stretch is cut into slices, from its end that is nearer to zero. A slice is 2^shift doubles:
 * as few as will cover the stretch, but no less than 1/1024 of a binade, which is one f16. */
enum { LB_SLICES = 128 };

static inline int lb_slice_shift(double inner, double outer) {
    uint64_t width = lb_bits_of(outer) - lb_bits_of(inner);
    return width <= (uint64_t)LB_SLICES << 42 ? 42 : 64 - __builtin_clzll((width - 1) / LB_SLICES);
}

static inline size_t lb_axis_slice(const lb_axis *axis, size_t stretch, double x) {
    const double *edge = &axis->edge[stretch < LB_AXIS_STEPS ? LB_AXIS_STEPS - 1 - stretch
                                                             : stretch - LB_AXIS_STEPS];
    uint64_t slice =
        (lb_bits_of(__builtin_fabs(x)) - lb_bits_of(edge[0])) >> lb_slice_shift(edge[0], edge[1]);
    return slice < LB_SLICES ? slice : LB_SLICES - 1; /* as for a NaN */
}

#endif
