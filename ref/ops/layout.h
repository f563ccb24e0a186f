/* Layouts as pictures: the matrix is padded to whole tiles, and the tiles, and the elements in
 * each, follow one another along rows or down columns. The kernels work from strides instead. */
#ifndef LB_REF_OPS_LAYOUT_H
#define LB_REF_OPS_LAYOUT_H

#include "core/error.h"
#include "core/params.h"

typedef struct {
    int64_t matrices, rows, cols;
    int64_t tile_rows, tile_cols;
    int64_t tiles_down, tiles_across;
    int bands; /* a tile is cut into this many bands of rows, which are laid side by side */
    bool elements_by_column, tiles_by_column;
} lb_tiling;

/* A pattern takes the last axes of a tensor, and those before them count its matrices. nc1hwc0
 * takes (N, C, H, W) as N matrices of C rows and H W columns. */
static inline int lb_least_layout_rank(lb_pattern pattern) {
    return pattern == LB_NC1HWC0 ? 4 : 2;
}

/* Fails, with the reason, for a layout that must be refused. */
bool lb_tiling_make(const lb_params *params, const lb_shape *matrix, lb_tiling *tiling,
                    lb_error *error);
int64_t lb_tiling_capacity(const lb_tiling *tiling); /* of all its matrices */

/* The row-major index of the element at an offset of the packed buffer; -1 for padding. */
int64_t lb_tiling_source(const lb_tiling *tiling, int64_t offset);

#endif
