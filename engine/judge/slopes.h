/* The results of a derivative that have more than one right answer. docs/gradients.md has the
 * rules.
 *
 * A NaN is *void* where it comes of a derivative that is NaN, or is 0 beside a factor that is not
 * finite. Then any result is allowed. */
#ifndef LB_ENGINE_JUDGE_SLOPES_H
#define LB_ENGINE_JUDGE_SLOPES_H

#include "engine/judge/finding.h"

/* Whether `want`, the right result for these inputs, is void. */
bool lb_is_void(const lb_judge *judge, const void *const *in, uint64_t want, bool *is_void,
                lb_error *error);

/* Cuts a part of a block, from `first` on, to results that are all void, or all in doubt, or all
 * neither. So a few of those do not cost the others their vector loops. */
bool lb_cut_at_voids(const lb_judge *judge, const lb_truth *truth, size_t first, lb_block *part,
                     bool *is_void, lb_error *error);

/* Settles a finding whose answer is void, or an infinity times a derivative that underflows, or
 * whose result is between the sides of a kink. For a result beyond them, the oracle is left leaning
 * to the nearer, and `answer` becomes that side's. */
bool lb_settle_slope(const lb_judge *judge, lb_answer *answer, lb_finding *finding, bool *settled,
                     lb_error *error);

#endif
