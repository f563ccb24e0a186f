/* Which results a block's answers cannot judge, so that the oracle must be asked. */
#ifndef LB_ENGINE_JUDGE_DOUBT_H
#define LB_ENGINE_JUDGE_DOUBT_H

#include "engine/judge/finding.h"

bool lb_is_left_in_doubt(const lb_judge *judge, const lb_truth *truth, size_t index, uint64_t got);
bool lb_block_has_doubt(const lb_judge *judge, const lb_block *block);

#endif
