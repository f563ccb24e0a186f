/* Judges a block in vector loops, at much the same cost whatever the results are.
 *
 * Nothing is added to the tally until every count is certain. If one of the histogram's is not, or
 * the block holds a result that the report must name, the whole block goes to judge.c instead;
 * either is rare. Small floats and complex results always go there. */
#ifndef LB_ENGINE_BULK_BLOCK_H
#define LB_ENGINE_BULK_BLOCK_H

#include "engine/judge/judge.h"

/* Blocks must come in the order of their positions. */
bool lb_judge_block(const lb_judge *judge, const lb_block *block, lb_error *error);

#endif
