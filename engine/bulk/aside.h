/* Sets aside the few results of a block whose band decides them, or that the vector loops cannot
 * take, so that those loops can judge the rest. */
#ifndef LB_ENGINE_BULK_ASIDE_H
#define LB_ENGINE_BULK_ASIDE_H

#include "engine/bulk/census.h"

typedef struct {
    _Alignas(64) unsigned char got[LB_BLOCK * sizeof(uint64_t)];
    lb_block rest; /* in which those results are right, and so is the sign of each zero */
    size_t count;
    uint16_t index[LB_BLOCK];
} lb_aside;

void lb_set_aside(const lb_judge *judge, const lb_block *block, lb_aside *aside);

/* Mends the census of the rest: each result that was set aside is LB_ALLOWED, or else LB_IGNORED.
 */
void lb_count_aside(const lb_judge *judge, const lb_aside *aside, uint8_t *state,
                    lb_census *census);

#endif
