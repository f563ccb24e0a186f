/* Pack and unpack, from shape and stride alone, for both families.
 *
 * The matrix is cut into blocks in which both sides step evenly, and each block is copied. */
#include <string.h>

#include "impl/call.h"
#include "impl/layouts/copy_block.h"
#include "impl/layouts/copy_nibbles.h"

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

/* One matrix of a tensor, and its place in the packed one. */
typedef struct {
    char *packed, *matrix;
    bool nibbles;
    size_t packed_half, matrix_half; /* with nibbles: 1 if it starts in a byte's high half */
} ends;

/* The columns from `first` on, where a run starts. Blocks are taken in the order in which the
 * source holds them, so that each continues the lines that the last one read. */
static void move_blocks(ends at, const lb_layout *layout, size_t first, bool pack) {
    size_t size = lb_types[layout->type].size, side = lb_block_side(size);
    size_t rows = (size_t)layout->rows, cols = (size_t)layout->cols;
    if (rows == 0 || first == cols)
        return;
    bool downward = !pack && layout->stride[0][1] < layout->stride[1][1];
    size_t tall = layout->stride[0][1] == 1 && !at.nibbles ? LB_BLOCK_HEIGHT : side;
    even_run down = run_of(layout, 0, downward ? side : tall);
    even_run across = run_of(layout, 1, downward ? tall : side);
    size_t high = (rows + down.length - 1) / down.length;
    size_t wide = (cols - first + across.length - 1) / across.length;
    for (size_t outer = 0; outer < (downward ? wide : high); outer++) {
        for (size_t inner = 0; inner < (downward ? high : wide); inner++) {
            size_t row = (downward ? inner : outer) * down.length;
            size_t col = first + (downward ? outer : inner) * across.length;
            size_t offset = (size_t)lb_layout_offset(layout, (int64_t)row, (int64_t)col);
            size_t height = lb_least_size(rows - row, down.length),
                   width = lb_least_size(cols - col, across.length);
            if (at.nibbles) {
                lb_nibble_grid tiled = {at.packed, at.packed_half + offset, down.step, across.step};
                lb_nibble_grid plain = {at.matrix, at.matrix_half + row * cols + col, cols, 1};
                lb_copy_nibbles(pack ? tiled : plain, pack ? plain : tiled, height, width);
            } else {
                lb_grid tiled = {at.packed + offset * size, down.step * size, across.step * size};
                lb_grid plain = {at.matrix + (row * cols + col) * size, cols * size, size};
                lb_copy_block(pack ? tiled : plain, pack ? plain : tiled, height, width, size);
            }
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
        size_t height = lb_least_size(rows - row, BAND_ROWS);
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

/* Where no row and no run of one ends inside a byte, 4-bit values move as a layout of bytes. */
static bool as_bytes(lb_layout *layout) {
    int64_t(*shape)[2] = layout->shape, (*stride)[2] = layout->stride;
    int inner = shape[1][0] == 1; /* the level of the columns that steps by one */
    if (stride[1][inner] != 1 ||
        (layout->cols | shape[1][inner] | stride[0][0] | stride[0][1]) % 2 ||
        (!inner && stride[1][1] % 2))
        return false;
    layout->cols /= 2;
    shape[1][inner] /= 2;
    stride[0][0] /= 2;
    stride[0][1] /= 2;
    stride[1][1] /= inner ? 1 : 2;
    return true;
}

/* For the patterns that interleave each two rows of bytes. */
static void move_row_pairs(ends at, const lb_layout *layout, bool pack) {
    enum { BAND = 16 };
    size_t rows = (size_t)layout->rows, cols = (size_t)layout->cols;
    even_run across = run_of(layout, 1, cols);
    for (size_t band = 0; band < rows; band += BAND) {
        for (size_t col = 0; col < cols; col += across.length) {
            char *pairs = at.packed + lb_layout_offset(layout, (int64_t)band, (int64_t)col);
            for (size_t row = band; row < lb_least_size(rows, band + BAND);
                 row += 2, pairs += layout->stride[0][1])
                lb_zip_rows(pairs, at.matrix + row * cols + col, cols,
                            lb_least_size(cols - col, across.length), pack);
        }
    }
}

/* For the pattern that keeps four bytes of a row together, and its rows out of order. */
static void move_quads(ends at, const lb_layout *layout, bool pack) {
    enum { QUAD = 4 };
    size_t cols = (size_t)layout->cols, jump = (size_t)layout->stride[1][1];
    for (int64_t row = 0; row < layout->rows; row++) {
        char *tiled = at.packed + lb_layout_offset(layout, row, 0);
        char *plain = at.matrix + (size_t)row * cols;
        for (size_t i = 0; i < cols / QUAD; i++)
            memcpy(pack ? tiled + i * jump : plain + i * QUAD,
                   pack ? plain + i * QUAD : tiled + i * jump, QUAD);
        for (size_t col = cols - cols % QUAD; col < cols; col++) {
            char *last = tiled + col / QUAD * jump + col % QUAD;
            *(pack ? last : plain + col) = *(pack ? plain + col : last);
        }
    }
}

static inline void move(ends at, const lb_layout *layout, bool pack) {
    if (layout->pattern == LB_SWIZZLE_128X4) {
        move_quads(at, layout, pack);
        return;
    }
    if (layout->pattern == LB_NN || layout->pattern == LB_SCALE_B_ND) {
        move_row_pairs(at, layout, pack);
        return;
    }
    size_t per_line = LB_CACHE_LINE / lb_types[layout->type].size;
    size_t lines = !at.nibbles && has_half_lines(layout) ? (size_t)layout->cols / per_line : 0;
    if (lines > 0)
        move_half_lines(at.packed, at.matrix, layout, lines, pack);
    move_blocks(at, layout, lines * per_line, pack);
}

/* How many of the layout's matrices the tensor holds; -1 if it has another shape. */
static int64_t count_matrices(const lb_tensor *tensor, const lb_layout *layout) {
    int own = layout->pattern == LB_NC1HWC0 ? 3 : 2, leading = tensor->rank - own;
    return leading >= own - 2 && tensor->shape[leading] == layout->rows &&
                   lb_extent_product(own - 1, tensor->shape + leading + 1) == layout->cols
               ? lb_extent_product(leading, tensor->shape)
               : -1;
}

static inline lb_status move_all(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                                 const lb_layout *layout, bool pack, bool nibbles) {
    if (!lb_usual_family(family) || !layout || !lb_tensor_usable(packed) ||
        !lb_tensor_usable(matrix) || packed->type != layout->type || matrix->type != layout->type ||
        (nibbles && !lb_is_nibble(&lb_types[layout->type])))
        return LB_INVALID;
    int64_t capacity = lb_layout_capacity(layout), area = layout->rows * layout->cols;
    int64_t matrices = count_matrices(matrix, layout), all = lb_tensor_count(packed);
    size_t packed_bytes = lb_tensor_bytes(packed, (size_t)all, nibbles);
    size_t matrix_bytes = lb_tensor_bytes(matrix, (size_t)lb_tensor_count(matrix), nibbles);
    if (all != lb_extent_product(2, (int64_t[]){matrices, capacity}) ||
        lb_tensors_meet(packed, matrix, nibbles))
        return LB_INVALID;
    if (pack && all > lb_tensor_count(matrix))
        memset(packed->data, 0, packed_bytes);
    else if (nibbles && lb_tensor_count(matrix) % 2)
        ((char *)(pack ? packed : matrix)->data)[matrix_bytes - 1] = 0;
    lb_layout moved = *layout;
    if (layout->pattern == LB_SCALE_A_DN) /* its pairs of bytes move as one element */
        lb_layout_make(&moved, LB_DN, LB_U16, layout->rows, layout->cols / 2, 0);
    ends at = {.nibbles = nibbles && !as_bytes(&moved)};
    for (int64_t i = 0; area && i < matrices; i++) {
        at.packed_half = nibbles ? (size_t)(i * capacity % 2) : 0;
        at.matrix_half = nibbles ? (size_t)(i * area % 2) : 0;
        at.packed = (char *)packed->data +
                    lb_tensor_bytes(packed, (size_t)(i * capacity), nibbles) - at.packed_half;
        at.matrix = (char *)matrix->data + lb_tensor_bytes(matrix, (size_t)(i * area), nibbles) -
                    at.matrix_half;
        move(at, &moved, pack);
    }
    return LB_OK;
}

lb_status lb_pack(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                  const lb_layout *layout) {
    return move_all(family, packed, matrix, layout, true, false);
}

lb_status lb_unpack(lb_family family, const lb_tensor *matrix, const lb_tensor *packed,
                    const lb_layout *layout) {
    return move_all(family, packed, matrix, layout, false, false);
}

lb_status lb_pack_x2(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                     const lb_layout *layout) {
    return move_all(family, packed, matrix, layout, true, true);
}

lb_status lb_unpack_x2(lb_family family, const lb_tensor *matrix, const lb_tensor *packed,
                       const lb_layout *layout) {
    return move_all(family, packed, matrix, layout, false, true);
}
