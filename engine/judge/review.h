/* Finds which clauses would excuse a result, by judging it again with them. It tries failures,
 * specials, and wrong zeros that pass, since a kernel that flushes has those right up to its bound.
 */
#ifndef LB_ENGINE_JUDGE_REVIEW_H
#define LB_ENGINE_JUDGE_REVIEW_H

#include "engine/judge/suspects.h"

/* Gives a started judge a reviewer. False if memory runs out. */
bool lb_judge_start_review(lb_judge *judge, const lb_op *op);

/* The index of its kind, or -1 if nothing excuses it. `is_typical`
 * says that it would be the same for all results with these classes and signs, and these bits. */
int lb_kind_of(const lb_judge *judge, const lb_block *block, size_t index, lb_value want,
               bool fails, bool *is_typical);

/* Counts results of a kind, before their stretch has them. */
void lb_review_excusable(const lb_judge *judge, int kind, size_t stretch, const lb_counts *counts);

/* All that for a finding, before lb_judge_add. It may stand for `times` results of one kind, whose
 * first inputs count up. */
void lb_review(const lb_judge *judge, const lb_finding *finding, int kind, size_t stretch,
               uint64_t times);

/* The kind of any finding. */
int lb_kind_of_finding(const lb_judge *judge, const lb_block *block, size_t index,
                       const lb_finding *finding);

#endif
