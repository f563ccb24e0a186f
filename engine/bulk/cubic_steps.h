/* In a directed mode: how many steps the results to a cubic are from the right ones. */
#ifndef LB_ENGINE_BULK_CUBIC_STEPS_H
#define LB_ENGINE_BULK_CUBIC_STEPS_H

#include "engine/bulk/cubic_errors.h"
#include "engine/judge/judge.h"

/* Steps count in the direction of rounding, so those on the wrong side are negative. */
typedef struct {
    _Alignas(64) int16_t each[LB_MOST_PIECE]; /* filled in unless `least` is `most` */
    int least, most;
    bool are_known;
} lb_cubic_steps;

/* Where the steps are known, it sets `misrounded`, `wrong_side` and `max_steps` in the counts. The
 * errors must be under 1,000 ULP. False if the audit fails. */
bool lb_count_cubic_steps(const lb_judge *judge, const lb_piece_results *results,
                          lb_cubic_errors *found, lb_cubic_steps *steps, lb_counts *counts,
                          lb_error *error);

/* The same errors, but that a right result has 0, and no other has. It has no sums. */
void lb_keep_wrong_errors(const lb_cubic_errors *found, const lb_cubic_steps *steps,
                          lb_cubic_errors *out);

#endif
