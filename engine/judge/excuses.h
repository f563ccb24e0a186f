/* What the clauses of a contract allow, for one result. */
#ifndef LB_ENGINE_JUDGE_EXCUSES_H
#define LB_ENGINE_JUDGE_EXCUSES_H

#include "engine/judge/finding.h"

/* The zeros of a sum, of a derivative and of a complex quotient, have no one right sign. */
static inline bool lb_ignores_zero_sign(const lb_judge *judge) {
    return judge->band || judge->derived || (lb_part_count(judge->out_type) == 2 && !judge->rule);
}

/* Sets the finding's `allowed`, `free` and `excused_by`, by the clauses that need no bound and no
 * other input. `truth` is where the answer came from, or null. */
bool lb_excuse(const lb_judge *judge, const lb_truth *truth, size_t index, const lb_answer *answer,
               lb_finding *finding, lb_error *error);

#endif
