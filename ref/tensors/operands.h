/* One call's operands, as the steps of a program see them. All who work the program out share it.
 */
#ifndef LB_REF_TENSORS_OPERANDS_H
#define LB_REF_TENSORS_OPERANDS_H

#include "ref/tensors/product.h"
#include "ref/tensors/shapes.h"

/* An element of a step's value, and a rectangle of them that starts there. */
typedef struct {
    int64_t item, row, col;
} lb_spot;

typedef struct {
    lb_spot at;
    int64_t rows, cols;
} lb_rect;

static inline bool lb_covers(lb_rect outer, lb_rect inner) {
    return outer.at.item == inner.at.item && outer.at.row <= inner.at.row &&
           outer.at.col <= inner.at.col && inner.at.row + inner.rows <= outer.at.row + outer.rows &&
           inner.at.col + inner.cols <= outer.at.col + outer.cols;
}

static inline int64_t lb_offset_in(lb_rect rect, lb_spot at) {
    return (at.row - rect.at.row) * rect.cols + at.col - rect.at.col;
}

/* A part of a product of two inputs. */
typedef struct {
    lb_rect rect;
    lb_product product;
    void *memory;
    size_t bytes;
} lb_panel;

/* A step is kept if its values are read elsewhere than where they are made: by a sum, say, or by
 * broadcasting. Each other step is worked out together with the kept one that needs it. */
typedef struct {
    bool is_kept;
    int *leaves; /* the kept steps that it reads, last first and ending with -1; may be null */
    lb_panel panel[2];
} lb_step_plan;

typedef struct {
    lb_params params;
    const lb_program *program;
    uint64_t serial; /* of the call */
    const void *data[LB_MAX_INPUTS];
    int bits[LB_MAX_INPUTS]; /* of an input's values, if they have fewer than its type; else 0 */
    lb_arrangement arranged;
    lb_dims *dims, results; /* of each step; of an item's results */
    lb_step_plan *plan;
    uint64_t from, end; /* the results that are wanted soon lie between these positions */
} lb_operands;

/* False if memory runs out. End them in any case. */
bool lb_operands_start(lb_operands *operands, const lb_params *params, const lb_program *program);
void lb_operands_end(lb_operands *operands);

bool lb_operands_bind(lb_operands *operands, const lb_shape *shape, const void *const *data,
                      lb_error *error);

lb_spot lb_spot_at(const lb_operands *operands, uint64_t position);

/* Where a step that may broadcast has the value for a spot. */
static inline lb_spot lb_spot_in(const lb_operands *operands, int step, lb_spot at) {
    lb_dims dims = operands->dims[step];
    return (lb_spot){at.item, dims.rows == 1 ? 0 : at.row, dims.cols == 1 ? 0 : at.col};
}

/* Whether a step reads no other's value: it is an input, or a fact such as a row's length. */
static inline bool lb_is_source(lb_step_kind kind) {
    return kind == LB_STEP_INPUT || (kind >= LB_STEP_COUNT && kind <= LB_STEP_EPSILON);
}

/* The values of such a step along a row. Each is exactly its head and its rest. */
void lb_read_source(const lb_operands *operands, int step, lb_spot at, size_t count, double *head,
                    double *rest);

/* The input that is one side of a step's `@`, or whose transpose is; -1 if there is none. */
int lb_factor_of(const lb_operands *operands, int step, int side);
/* For a step that has two: a panel of it that holds the spot. Null if memory runs out. */
const lb_panel *lb_panel_at(lb_operands *operands, int step, lb_spot at);

#endif
