/* The largest error of a two-input op over a grid of both inputs, by their signs and sizes. */
#ifndef LB_ENGINE_TALLY_HEAT_H
#define LB_ENGINE_TALLY_HEAT_H

#include "core/params.h"
#include "core/value.h"

enum { LB_HEAT_STEPS = 28, LB_HEAT_SIDE = 2 * LB_HEAT_STEPS };

/* A cell's grade is 0 until it has a result, and then 1 + the step of its error in the histogram.
 * That of a failing result, or of a special, is raised by one of these, or both. */
enum { LB_HEAT_SPECIAL = 32, LB_HEAT_FAILS = 64 };

/* The first index is of the first input. Both rise with it. A zeroed one is empty. Zeros of the
 * wrong sign have a bit a cell, and no grade, so that they hide no error. */
typedef struct {
    uint8_t grade[LB_HEAT_SIDE][LB_HEAT_SIDE];
    uint64_t zero_signs[LB_HEAT_SIDE];
} lb_heat;

/* `types` are those of the two arrays of inputs. */
void lb_heat_add(lb_heat *heat, const lb_type *types, const void *const *in, const uint8_t *grades,
                 size_t count);
void lb_heat_add_zero_sign(lb_heat *heat, const lb_type *types, const void *const *in,
                           size_t index);
/* The grade for x and all of y between two ends of one sign; null if they are in several cells. */
uint8_t *lb_heat_cell(lb_heat *heat, double x, const double y[2]);
void lb_heat_merge(lb_heat *into, const lb_heat *from);

/* The last steps hold infinities and NaNs too. */
void lb_heat_bounds(size_t index, double *low, double *high);

#endif
