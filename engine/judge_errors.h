/* The errors of one block, as judge_block.c computes them for judge_records.c. */
#ifndef LB_ENGINE_JUDGE_ERRORS_H
#define LB_ENGINE_JUDGE_ERRORS_H

#include "engine/judge.h"

typedef enum {
    LB_RIGHT = 0,
    LB_WRONG,
    LB_OVERFLOWED, /* rightly infinite for a finite z, so its error is 0. These three are measured.
                    */
    LB_UNMEASURED,
    LB_SPECIAL,
    LB_ALLOWED,
    LB_IGNORED,
    LB_STATE_COUNT
} lb_state;

enum { LB_CLASSES = 16 }; /* arrays are padded with zeros to a multiple of this */

typedef struct {
    /* In ULP. The error is within `radius` of `error`; both are 0 where nothing is measured. */
    _Alignas(64) double error[LB_BLOCK];
    double radius[LB_BLOCK];
    double unit[LB_BLOCK], weight[LB_BLOCK]; /* turn an error into abs and into rel */
    uint8_t state[LB_BLOCK];
    size_t padded;

    uint64_t measured, wrong;
    double sum;
    double most, most_abs, most_rel; /* upper bounds */
} lb_errors;

/* The region of all the block's first inputs; null if they are in more than one. */
lb_region *lb_common_region(const lb_judge *judge, const lb_block *block);

/* Adds the block to its regions, and ranks each result that might be among the worst. */
bool lb_keep_records(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                     lb_error *error);

#endif
