/* Cuts the inputs into the stretches of profile.csv, finely where an op's chart needs it. */
#ifndef LB_ENGINE_OPS_AXIS_H
#define LB_ENGINE_OPS_AXIS_H

#include <stddef.h>
#include <stdint.h>

typedef enum { LB_MAGNITUDE_AXIS, LB_UNIT_AXIS, LB_PROBABILITY_AXIS } lb_axis_kind;

extern const char *const lb_axis_names[]; /* ends with a null */

enum { LB_AXIS_STEPS = 512, LB_MAX_STRETCHES = 2 * LB_AXIS_STEPS };

/* Step k holds the magnitudes from edge[k] up to, but not including, edge[k + 1]. */
typedef struct {
    double edge[LB_AXIS_STEPS + 1];
    uint16_t of_binade[1 << 11]; /* by a double's exponent: the step of all its values, or else 0 */
} lb_axis;

void lb_axis_make(lb_axis_kind kind, lb_axis *axis);

/* Stretches rise with x: the negative steps, then the positive ones. */
static inline size_t lb_axis_stretch(const lb_axis *axis, double x) {
    double size = __builtin_fabs(x);
    uint64_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    size_t step = axis->of_binade[bits << 1 >> 53];
    for (size_t stride = step ? 0 : LB_AXIS_STEPS / 2; stride; stride /= 2)
        step += axis->edge[step + stride] <= size ? stride : 0;
    return (LB_AXIS_STEPS + step) ^ (-(bits >> 63) & (LB_MAX_STRETCHES - 1));
}

void lb_axis_bounds(const lb_axis *axis, size_t stretch, double *low, double *high);

#endif
