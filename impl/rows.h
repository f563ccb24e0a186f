/* Broadcasting: two operands as the rows of their result.
 *
 * Neighbouring dimensions that stretch the same operands are merged. The innermost is the row, and
 * along it an operand is either stored or one repeated element. */
#ifndef LB_IMPL_ROWS_H
#define LB_IMPL_ROWS_H

#include "core/tensor.h"

enum {
    LB_LEAST_ROW = 64,   /* elements; so a row fills the widest vector */
    LB_TILE_BYTES = 8192 /* of the buffers in which shorter rows are joined */
};

typedef struct {
    size_t extent, index;
    ptrdiff_t jump[2]; /* bytes to the next row when this axis steps, and those inside start over */
} lb_outer_axis;

typedef struct {
    lb_type type;
    size_t count, length; /* of the rows, and of each in elements */
    const char *at[2];    /* where the current row starts in each operand */
    bool stored[2];       /* along a row */
    bool whole[2];        /* along every axis */
    int rank;
    lb_outer_axis axes[LB_MAX_RANK]; /* innermost first */
} lb_div_rows;

/* Stays in the operands after the last row. */
static inline void lb_next_row(lb_div_rows *rows, const char *at[2]) {
    for (lb_outer_axis *axis = rows->axes; axis < rows->axes + rows->rank; axis++) {
        if (++axis->index < axis->extent) {
            at[0] += axis->jump[0];
            at[1] += axis->jump[1];
            return;
        }
        axis->index = 0;
    }
}

/* NumPy's rule. False if the shapes do not agree, or the result is too large. */
bool lb_result_shape(const lb_tensor *a, const lb_tensor *b, lb_shape *shape);
/* For a result that is not empty. */
void lb_rows_of(lb_div_rows *rows, const lb_tensor *a, const lb_tensor *b, const lb_shape *shape);

/* Takes rows of at least LB_LEAST_ROW elements, and uses them up. Returns false to stop. */
typedef bool lb_rows_loop(char *dst, lb_div_rows *rows);

/* Gives the loop the result's elements from `first` up to `end`. `dst` is the whole result, or null
 * for a loop that writes nothing. */
bool lb_run_rows(lb_rows_loop *loop, char *dst, const lb_div_rows *rows, size_t first, size_t end);

#endif
