/* How a tensor is cut into blocks, and what shape their scales have. */
#ifndef LB_REF_BLOCKS_TILES_H
#define LB_REF_BLOCKS_TILES_H

#include "core/error.h"
#include "core/params.h"

/* The last may be short. */
static inline int64_t lb_parts_in(int64_t count, int64_t each) {
    return (count + each - 1) / each;
}

/* Any such tensor is some matrices, each cut into rectangles. The last of those may be short. */
typedef struct {
    int64_t length[LB_MAX_RANK]; /* of a block, along each axis */
    lb_shape scales;             /* which has the tensor's rank */
    int64_t rows, cols;          /* of a matrix */
    int64_t high, wide;          /* of a block in it */
    int64_t down, across;        /* its blocks */
} lb_tiles;

/* Here rows are counted through all the matrices. */
static inline int64_t lb_tile_at(const lb_tiles *it, int64_t row, int64_t col) {
    return (row / it->rows * it->down + row % it->rows / it->high) * it->across + col / it->wide;
}

typedef struct {
    int64_t row, col, high, wide;
} lb_tile;

lb_tile lb_tile_of(const lb_tiles *tiles, int64_t block);

/* The length of a block in the formats that have such scales. */
int32_t lb_usual_length(lb_type scale);

/* As `block` says. A length lies along `axis`. */
bool lb_cut_tiles(lb_blocking block, int axis, const lb_shape *shape, lb_tiles *tiles,
                  lb_error *error);

/* Those of one input of a call: a quantizer's x, or data whose scales are the next input. */
bool lb_find_tiles(const lb_params *params, int input, const lb_shape *shape, lb_tiles *tiles,
                   lb_error *error);

#endif
