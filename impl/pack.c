/* Pack and unpack, from shape and stride alone, for both families.
 *
 * The matrix is cut into blocks in which both sides step evenly, and each block is copied. */
#include <string.h>

#include "impl/call.h"
#include "impl/copy_block.h"

enum {
    RUN_BYTES = 32, /* of a row of a tile, with the default C0 */
    BAND_ROWS = 8,  /* as many as a cache set has ways */
    LINES_AHEAD = 2
};

/* How far an axis steps evenly from a multiple of that length, and by how many elements. */
typedef struct {
    size_t length, step;
} even_run;

static even_run run_of(const lb_layout *layout, int axis, size_t longest) {
    const int64_t *shape = layout->shape[axis], *stride = layout->stride[axis];
    if (shape[0] == 1)
        return (even_run){longest, (size_t)stride[1]};
    bool seamless = shape[0] * stride[0] == stride[1];
    return (even_run){seamless ? longest : (size_t)shape[0], (size_t)stride[0]};
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The columns from `first` on, where a run starts. Blocks are taken in the order in which the
 * source holds them, so that each continues the lines that the last one read. */
static void move_blocks(char *packed, char *matrix, const lb_layout *layout, size_t first,
                        bool pack) {
    size_t size = lb_types[layout->type].size, side = lb_block_side(size);
    size_t rows = (size_t)layout->rows, cols = (size_t)layout->cols;
    if (rows == 0 || first == cols)
        return;
    even_run down = run_of(layout, 0, side), across = run_of(layout, 1, side);
    size_t high = (rows + down.length - 1) / down.length;
    size_t wide = (cols - first + across.length - 1) / across.length;
    bool downward = !pack && layout->stride[0][1] < layout->stride[1][1];
    for (size_t outer = 0; outer < (downward ? wide : high); outer++) {
        for (size_t inner = 0; inner < (downward ? high : wide); inner++) {
            size_t row = (downward ? inner : outer) * down.length;
            size_t col = first + (downward ? outer : inner) * across.length;
            size_t offset = (size_t)lb_layout_offset(layout, (int64_t)row, (int64_t)col);
            lb_grid tiled = {packed + offset * size, down.step * size, across.step * size};
            lb_grid plain = {matrix + (row * cols + col) * size, cols * size, size};
            lb_copy_block(pack ? tiled : plain, pack ? plain : tiled,
                          least(rows - row, down.length), least(cols - col, across.length), size);
        }
    }
}

/* Whether the layout keeps half cache lines of the matrix together, and a band's one after another.
 * Blocks that narrow are too small to be worth a call each. */
static bool has_half_lines(const lb_layout *layout) {
    int64_t run = RUN_BYTES / (int64_t)lb_types[layout->type].size;
    return layout->shape[1][0] == run && layout->stride[1][0] == 1 &&
           layout->shape[0][0] % BAND_ROWS == 0 && layout->stride[0][0] == run;
}

/* Moves the first `lines` cache lines' worth of each row. The matrix is read or written in order, a
 * band at a time. The packed side jumps, so it is fetched ahead. */
static inline void move_half_lines(char *packed, char *matrix, const lb_layout *layout,
                                   size_t lines, bool pack) {
    size_t size = lb_types[layout->type].size, rows = (size_t)layout->rows;
    size_t row_bytes = (size_t)layout->cols * size, jump = (size_t)layout->stride[1][1] * size;
    for (size_t row = 0; row < rows; row += BAND_ROWS) {
        char *band = packed + (size_t)lb_layout_offset(layout, (int64_t)row, 0) * size;
        size_t height = least(rows - row, BAND_ROWS);
        for (size_t line = 0; line < lines; line++) {
            for (size_t half = 0; half < 2 && line + LINES_AHEAD < lines; half++)
                lb_prefetch(band + (2 * (line + LINES_AHEAD) + half) * jump, BAND_ROWS * RUN_BYTES);
            for (size_t i = 0; i < height; i++) {
                for (size_t half = 0; half < 2; half++) {
                    char *tiled = band + (2 * line + half) * jump + i * RUN_BYTES;
                    char *plain = matrix + (row + i) * row_bytes + (2 * line + half) * RUN_BYTES;
                    memcpy(pack ? tiled : plain, pack ? plain : tiled, RUN_BYTES);
                }
            }
        }
    }
}

static inline void move(char *packed, char *matrix, const lb_layout *layout, bool pack) {
    size_t per_line = LB_CACHE_LINE / lb_types[layout->type].size;
    size_t lines = has_half_lines(layout) ? (size_t)layout->cols / per_line : 0;
    if (lines > 0)
        move_half_lines(packed, matrix, layout, lines, pack);
    move_blocks(packed, matrix, layout, lines * per_line, pack);
}

static bool acceptable(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                       const lb_layout *layout) {
    if (!lb_usual_family(family) || !layout || !lb_tensor_usable(packed) ||
        !lb_tensor_usable(matrix))
        return false;
    int64_t capacity = lb_layout_capacity(layout);
    return packed->type == layout->type && matrix->type == layout->type &&
           lb_tensor_has_shape(matrix, 2, (int64_t[]){layout->rows, layout->cols}) &&
           lb_tensor_count(packed) == capacity &&
           !lb_tensors_overlap(packed, capacity, matrix, lb_tensor_count(matrix));
}

lb_status lb_pack(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                  const lb_layout *layout) {
    if (!acceptable(family, packed, matrix, layout))
        return LB_INVALID;
    if (lb_tensor_count(packed) > lb_tensor_count(matrix))
        memset(packed->data, 0, (size_t)lb_tensor_count(packed) * lb_types[layout->type].size);
    move(packed->data, matrix->data, layout, true);
    return LB_OK;
}

lb_status lb_unpack(lb_family family, const lb_tensor *matrix, const lb_tensor *packed,
                    const lb_layout *layout) {
    if (!acceptable(family, packed, matrix, layout))
        return LB_INVALID;
    move(packed->data, matrix->data, layout, false);
    return LB_OK;
}
