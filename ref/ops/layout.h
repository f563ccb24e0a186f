/* Layouts as pictures: the matrix is padded to whole tiles, and the tiles, and the elements in
 * each, follow one another along rows or down columns. The kernels work from strides instead. */
#ifndef LB_REF_OPS_LAYOUT_H
#define LB_REF_OPS_LAYOUT_H

#include "core/error.h"
#include "core/params.h"

enum { LB_MOST_C0 = 1 << 16 };

typedef struct {
    int64_t matrices, rows, cols;
    int64_t tile_rows, tile_cols;
    int64_t tiles_down, tiles_across;
    int64_t c0;                        /* 0 for a pattern that has none */
    bool has_tile_rows, has_tile_cols; /* that side of a tile is not 1 by its pattern */
    int own_axes;                      /* the tensor's last axes, which make a matrix */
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
/* That of an operand with a layout. It pads an odd count of rows or columns to whole pairs. */
bool lb_operand_tiling(const lb_params *params, int operand, const lb_shape *matrix,
                       lb_tiling *tiling, lb_error *error);
int64_t lb_tiling_capacity(const lb_tiling *tiling); /* of all its matrices */

/* The row-major index of the element at an offset of the packed buffer; -1 for padding. */
int64_t lb_tiling_source(const lb_tiling *tiling, int64_t offset);

/* The packed buffer's shape: the matrix's leading axes, those of the tiles, and those within a
 * tile. */
lb_shape lb_tiling_shape(const lb_tiling *tiling, const lb_shape *matrix);

/* Elements have `size` bytes. Unpacking returns the first offset of padding that is not 0, or -1.
 */
void lb_tiling_pack(const lb_tiling *tiling, size_t size, const void *matrix, uint64_t padding,
                    void *packed);
int64_t lb_tiling_unpack(const lb_tiling *tiling, size_t size, const void *packed, void *matrix);

#endif
