/* Judges the dull strips of a block: those in which every result is right, and none could change a
 * maximum or a list. They add only to counts and sums, so their order does not matter. All the
 * others are left to block.c. */
#ifndef LB_ENGINE_BULK_STRIP_H
#define LB_ENGINE_BULK_STRIP_H

#include "engine/judge/judge.h"
#include "ref/estimates/strips.h"

/* One row's work on a block. */
typedef struct {
    const lb_judge *judge;
    lb_block block;
    int region;
    lb_grid grid;
    size_t stretch;
    double x, y[LB_BLOCK / LB_STRIP][2]; /* the first and the last of each strip */
    double record, max_abs, max_rel;     /* no error up to these is a record */
    double sharp_abs, sharp_rel;         /* no doubt up to these could move a mean */

    uint32_t taken; /* a bit for each strip */
    uint64_t measured, bins[2][4];
    double errors, rels, squares;
} lb_strip_work;

/* For a block of whole strips, which needs no truth. It leaves `judge` null if none can be taken.
 */
bool lb_start_strips(const lb_judge *judge, const lb_block *block, lb_strip_work *work,
                     lb_error *error);
/* Whether it took the strip from `first`. */
bool lb_take_strip(lb_strip_work *work, size_t first, const lb_strip *strip);
/* Adds those that were taken to the tally. */
void lb_end_strips(const lb_strip_work *work);

#endif
