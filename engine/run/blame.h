/* Whether a result fails for its input's value, or for the call that the input was in. */
#ifndef LB_ENGINE_RUN_BLAME_H
#define LB_ENGINE_RUN_BLAME_H

#include "engine/run/runner.h"

/* Whether they have the same bits, but for those of NaNs. */
bool lb_is_same_result(lb_type type, lb_value a, lb_value b);

/* As lb_judge_assess, with another result than the block has. */
bool lb_assess_result(const lb_judge *judge, const lb_block *block, size_t index, lb_value got,
                      lb_finding *finding, lb_error *error);

/* The largest error in ULP among a block of plain results, and at least 1. */
bool lb_usual_error(const lb_judge *judge, const lb_block *plain, long double *usual,
                    lb_error *error);

/* Whether a result is wrong in another way than the kernel's plain ones, or far more so. */
bool lb_is_stark(const lb_terms *terms, const lb_finding *now, const lb_finding *plainly,
                 long double usual_error);

typedef struct {
    char text[100];
} lb_elements_text;

/* "the last 4 of 12 elements", for `count` elements from `first` to `last` in a flat call. */
lb_elements_text lb_describe_elements(size_t count, size_t first, size_t last, size_t length);

/* Puts the failures that a row's tally lists for the chunk in hand into a plain call. If that shows
 * the chunk's own calls to be at fault, it sets the misfit, which must start zeroed. */
bool lb_cross_examine(lb_runner *runner, size_t row, lb_misfit *misfit, lb_error *error);

#endif
