/* Sorts the results of a block into right, wrong, special and allowed, by their bits alone. */
#ifndef LB_ENGINE_BULK_CENSUS_H
#define LB_ENGINE_BULK_CENSUS_H

#include "engine/judge/judge.h"

/* The first three are measured. */
enum {
    LB_RIGHT = 0,
    LB_WRONG,
    LB_OVERFLOWED, /* rightly infinite for a finite exact value, so its error is 0 */
    LB_UNMEASURED,
    LB_SPECIAL,
    LB_ALLOWED,
    LB_FREE, /* allowed, as any result would be */
    LB_IGNORED,
    LB_STATE_COUNT
};

typedef struct {
    uint64_t count[LB_STATE_COUNT];
    uint64_t max_steps;
} lb_census;

/* Fills in `state` unless the counts tell enough; returns whether it did. */
bool lb_take_census(const lb_judge *judge, const lb_block *block, uint8_t *state, lb_census *out);

#endif
