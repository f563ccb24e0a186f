/* Works a program over rows out, a rectangle at a time, in some kind of interval: estimates of the
 * exact values, or bands. Either is three doubles, named as an estimate's are. Each kept step holds
 * its last rectangle, so memory does not grow with the call. */
#ifndef LB_REF_TENSORS_WALK_H
#define LB_REF_TENSORS_WALK_H

#include "ref/estimates/column.h"
#include "ref/tensors/operands.h"
#include "ref/tensors/total.h"

/* Consecutive values. */
typedef struct {
    double *head, *low, *high;
    bool tails; /* as a column has it */
} lb_run;

static inline lb_run lb_run_from(lb_run run, int64_t offset) {
    return (lb_run){run.head + offset, run.low + offset, run.high + offset, run.tails};
}

static inline lb_estimate lb_value_in(lb_run run, size_t i) {
    return (lb_estimate){run.head[i], {run.low[i], run.high[i]}};
}

static inline void lb_set_value(lb_run run, size_t i, lb_estimate value) {
    run.head[i] = value.head;
    run.low[i] = value.tail.low;
    run.high[i] = value.tail.high;
}

/* What is known of the start of a row. It starts as zeros, and each kind uses some of it. */
typedef struct {
    int64_t count;
    lb_total head, low, high; /* of a sum */
    int64_t terms;            /* that are not 0 */
    lb_estimate so_far;       /* a product, or a maximum */
    int64_t place;            /* of a maximum */
    double power[4];          /* of two, that products have been divided by, */
    double fraction[4];       /* and what is left of them */
    double rival;
    uint64_t marks;
} lb_fold;

typedef struct lb_walk lb_walk;

typedef struct {
    /* Completes the values of a source, whose heads and lows are as lb_read_source gives them.
     * Returns `tails`. */
    bool (*take)(lb_walk *walk, int step, lb_spot at, lb_run run, size_t count);
    /* A kept step that works element by element, from the columns of its leaves. It takes from
     * `need` the lanes that are unknown. */
    const lb_column *(*evaluate)(lb_walk *walk, int step, const lb_column *leaves,
                                 lb_lane_set *need);
    /* The terms of a product of matrices. */
    const lb_column *(*multiply)(lb_walk *walk, const lb_column *a, const lb_column *b,
                                 lb_lane_set *need);
    /* A quicker way to fold those terms. False, with the fold as it was, if they are not ordinary.
     */
    bool (*fold_products)(const lb_walk *walk, lb_fold *fold, lb_run a, lb_run b, size_t count);
    /* Takes in more of a row, and gives the value of all that was taken. */
    void (*fold)(lb_step_kind kind, lb_fold *fold, lb_run run, size_t count);
    lb_estimate (*finish)(const lb_walk *walk, lb_step_kind kind, const lb_fold *fold);
    /* Whether a panel serves for the results of a line; and its values along a row. */
    bool (*accepts)(const lb_walk *walk, const lb_line *line);
    void (*take_product)(lb_walk *walk, int step, const lb_panel *panel, lb_spot at, lb_run run,
                         size_t count);
} lb_algebra;

struct lb_walk {
    const lb_algebra *algebra;
    lb_operands *operands;
    uint64_t serial;
    struct lb_kept *kept;
    lb_column *columns;
};

/* False if memory runs out. End it in any case. */
bool lb_walk_start(lb_walk *walk, const lb_algebra *algebra, lb_operands *operands);
void lb_walk_end(lb_walk *walk);

/* Each fails only if memory runs out. The first copies the results from a position on. */
bool lb_walk_results(lb_walk *walk, uint64_t first, size_t count, lb_run *out);
bool lb_walk_value(lb_walk *walk, int kept_step, lb_spot at, lb_estimate *value);

#endif
