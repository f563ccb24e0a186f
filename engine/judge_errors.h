/* The steps by which judge_block.c judges a block, in their order. Each has a file. */
#ifndef LB_ENGINE_JUDGE_ERRORS_H
#define LB_ENGINE_JUDGE_ERRORS_H

#include "engine/judge.h"

/* The first three are measured. */
enum {
    LB_RIGHT = 0,
    LB_WRONG,
    LB_OVERFLOWED, /* rightly infinite for a finite z, so its error is 0 */
    LB_UNMEASURED,
    LB_SPECIAL,
    LB_ALLOWED,
    LB_IGNORED,
    LB_STATE_COUNT
};

typedef struct {
    uint64_t count[LB_STATE_COUNT];
    uint64_t max_steps;
} lb_census;

/* Fills in `state` unless the counts tell enough; returns whether it did. */
bool lb_take_census(const lb_judge *judge, const lb_block *block, uint8_t *state, lb_census *out);

enum { LB_CLASSES = 16 }; /* arrays are padded with zeros to a multiple of this */

typedef struct {
    /* In ULP. The error is within `radius` of `error`; both are 0 where nothing is measured. */
    _Alignas(64) double error[LB_BLOCK];
    double radius[LB_BLOCK];
    double unit[LB_BLOCK], weight[LB_BLOCK]; /* turn an error into abs and into rel */
    uint8_t state[LB_BLOCK];
    size_t padded;

    uint64_t measured, wrong;
    double sum, rels, squares;       /* of the errors, the rel figures, and the squares of abs */
    double most, most_abs, most_rel; /* upper bounds */
} lb_errors;

/* `masked`: the census filled in `state`. Otherwise every result is measured. */
void lb_measure_errors(const lb_judge *judge, const lb_block *block, bool masked,
                       lb_errors *errors);

/* Counts the results over the budget, and those outside the tolerance. False if one is too close
 * to its limit to tell. */
bool lb_count_failures(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                       uint64_t *over, uint64_t *missed);

/* False, with nothing added, if an error is too close to an edge. */
bool lb_add_to_histogram(const lb_errors *errors, uint64_t *histogram);

/* The region of all the block's first inputs; null if they are in more than one. */
lb_region *lb_common_region(const lb_judge *judge, const lb_block *block);

/* Adds the block to its regions, and ranks each result that might be among the worst. */
bool lb_keep_records(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                     lb_error *error);

#endif
