/* Weighs a row's results in its band, before they are judged, and keeps what the tally says of it.
 */
#ifndef LB_ENGINE_JUDGE_FATES_H
#define LB_ENGINE_JUDGE_FATES_H

#include "engine/judge/finding.h"

/* Gives a started judge the band of its terms. False if memory runs out. */
bool lb_judge_start_band(lb_judge *judge, lb_tensors *tensors);

/* What a block points into. */
typedef struct {
    _Alignas(64) unsigned char got[LB_BLOCK * sizeof(uint64_t)];
    lb_fates fates;
    const lb_truth *truth;
    uint64_t failed; /* in the tally, before the block */
} lb_weighed;

/* Points the block at its part of an output of this shape, and at the fates of those results. */
bool lb_find_fates(const lb_judge *judge, const lb_shape *shape, const void *output,
                   const lb_truth *truth, lb_block *block, lb_weighed *room, lb_error *error);
/* Once that block has been judged. */
bool lb_keep_fates(const lb_judge *judge, const lb_block *block, lb_weighed *room, lb_error *error);
/* Once the chunk has: finds the band of its first failure. */
bool lb_keep_failure(const lb_judge *judge, lb_error *error);

#endif
