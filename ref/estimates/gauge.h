/* A gauge gives the value of a bound or a condition of a spec, which is a formula of a case's
 * inputs and exact value. A condition's value is 1 or 0, and is always exact. */
#ifndef LB_REF_ESTIMATES_GAUGE_H
#define LB_REF_ESTIMATES_GAUGE_H

#include "core/error.h"
#include "core/params.h"
#include "ref/exact/measure.h"

typedef struct lb_gauge lb_gauge;

/* Both ends are NaN, or the value lies between them. */
typedef struct {
    double low, high;
} lb_reading;

/* Makes a reading hold another. A NaN stays in its low end. */
static inline void lb_widen(lb_reading *all, lb_reading one) {
    all->low = __builtin_isnan(one.low) || one.low < all->low ? one.low : all->low;
    all->high = one.high > all->high || __builtin_isnan(all->high) ? one.high : all->high;
}

/* Sets a bit in `reads` for each input that the value depends on. A fault's message has its column.
 * The params give the names their meaning; with null, any name is sound and varies. */
bool lb_gauge_check(const char *text, bool is_condition, const lb_params *params, unsigned *reads,
                    lb_error *error);

/* False unless a bound's text is sound, and reads no input. */
bool lb_gauge_constant(const char *text, const lb_params *params, lb_reading *out);

/* For a text that has been checked. Null if memory runs out. */
lb_gauge *lb_gauge_new(const char *text, bool is_condition, const lb_params *params);
void lb_gauge_free(lb_gauge *gauge);
bool lb_gauge_is_constant(const lb_gauge *gauge);

/* For up to LB_BLOCK inputs together: a reading that holds all their values. If some are NaN, its
 * low end is. It fails for a value that cannot be decided. */
bool lb_gauge_inputs(lb_gauge *gauge, const void *const *in, size_t count, lb_reading *out,
                     lb_error *error);

/* The same for all from a to b, where it reads one input only. False if it cannot tell. */
bool lb_gauge_between(lb_gauge *gauge, double a, double b, lb_reading *out);

/* The values of an input whose ranks run from `low` to `high`. They have one sign and are finite,
 * or else they are one value. */
typedef struct {
    uint64_t low, high;
} lb_side_of_box;

/* A condition on all of a box, which has a side for each input. If it cannot tell, the reading is
 * 0 to 1, and `in_doubt` gets a bit for each input whose side is too wide. */
lb_reading lb_gauge_box(lb_gauge *gauge, const lb_side_of_box *box, unsigned *in_doubt);

lb_bound_function lb_gauge_exactly; /* its context is the gauge */

#endif
