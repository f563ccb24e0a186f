#include "ref/ops/layout.h"

#include <inttypes.h>

enum { C0 = -1, ALONG = false, DOWN = true };

#define MOST_EXTENT ((int64_t)1 << 40)

static const struct picture {
    int tile_rows, tile_cols;
    bool elements_by_column, tiles_by_column;
    bool one_byte, pairs_only; /* holds scale factors; refuses a C0 other than 2 */
    int bands;
} pictures[LB_PATTERN_COUNT] = {
    [LB_ND] = {1, 1, ALONG, ALONG, false, false, 1},
    [LB_DN] = {1, 1, ALONG, DOWN, false, false, 1},
    [LB_ND_EXT] = {1, 1, ALONG, ALONG, false, false, 1},
    [LB_DN_EXT] = {1, 1, ALONG, DOWN, false, false, 1},
    [LB_NZ] = {16, C0, ALONG, DOWN, false, false, 1},
    [LB_ZN] = {C0, 16, DOWN, ALONG, false, false, 1},
    [LB_ZZ] = {16, C0, ALONG, ALONG, false, false, 1},
    [LB_NN] = {2, 16, DOWN, DOWN, true, true, 1},
    [LB_SCALE_A_ND] = {1, 1, ALONG, ALONG, true, true, 1},
    [LB_SCALE_A_DN] = {1, 2, ALONG, DOWN, true, true, 1},
    [LB_SCALE_B_ND] = {2, 1, DOWN, ALONG, true, true, 1},
    [LB_SCALE_B_DN] = {1, 1, ALONG, DOWN, true, false, 1},
    [LB_NC1HWC0] = {C0, 1, DOWN, ALONG, false, false, 1},
    [LB_SWIZZLE_128X4] = {128, 4, ALONG, ALONG, true, false, 4},
};

static bool make(const lb_params *params, const lb_shape *matrix, bool pads_pairs,
                 lb_tiling *tiling, lb_error *error) {
    const struct picture *picture = &pictures[params->pattern];
    const char *name = lb_pattern_names[params->pattern];
    const lb_type_info *type = &lb_types[params->in[0]];
    int64_t c0 = params->c0 ? params->c0 : lb_is_nibble(type) ? 64 : 32 / (int64_t)type->size;
    if (matrix->rank < lb_least_layout_rank(params->pattern))
        return lb_fail(error, "%s takes a tensor of rank %d or more, not %d", name,
                       lb_least_layout_rank(params->pattern), matrix->rank);
    int leading = matrix->rank - (params->pattern == LB_NC1HWC0 ? 3 : 2);
    int64_t rows = matrix->extent[leading],
            cols = lb_extent_product(matrix->rank - leading - 1, matrix->extent + leading + 1);
    if (c0 > LB_MOST_C0 || rows > MOST_EXTENT || cols > MOST_EXTENT || cols < 0)
        return lb_fail(error, "the limits are 2^16 for c0, and 2^40 for rows and columns");
    if (picture->one_byte &&
        (type->size != 1 || (lb_is_small(type) && type->all_ones != UINT8_MAX)))
        return lb_fail(error, "%s holds elements of 8 bits, such as e8m0 or u8, and not %s", name,
                       type->name);
    if (picture->pairs_only && params->c0 != 0 && params->c0 != 2)
        return lb_fail(error, "%s needs c0 = 2", name);
    if (!pads_pairs &&
        ((picture->tile_rows == 2 && rows % 2) || (picture->tile_cols == 2 && cols % 2)))
        return lb_fail(error, "%s needs an even number of %s", name,
                       picture->tile_rows == 2 ? "rows" : "columns");
    *tiling = (lb_tiling){.matrices = lb_extent_product(leading, matrix->extent),
                          .own_axes = matrix->rank - leading,
                          .rows = rows,
                          .cols = cols,
                          .tile_rows = picture->tile_rows == C0 ? c0 : picture->tile_rows,
                          .tile_cols = picture->tile_cols == C0 ? c0 : picture->tile_cols,
                          .c0 = picture->tile_rows == C0 || picture->tile_cols == C0 ? c0
                                : picture->one_byte && picture->bands == 1           ? 2
                                                                                     : 0,
                          .has_tile_rows = picture->tile_rows != 1,
                          .has_tile_cols = picture->tile_cols != 1,
                          .bands = picture->bands,
                          .elements_by_column = picture->elements_by_column,
                          .tiles_by_column = picture->tiles_by_column};
    tiling->tiles_down = rows / tiling->tile_rows + (rows % tiling->tile_rows != 0);
    tiling->tiles_across = cols / tiling->tile_cols + (cols % tiling->tile_cols != 0);
    return lb_tiling_capacity(tiling) >= 0 ||
           lb_fail(error, "the padded matrix is past the limit of 2^58 elements");
}

bool lb_tiling_make(const lb_params *params, const lb_shape *matrix, lb_tiling *tiling,
                    lb_error *error) {
    return make(params, matrix, false, tiling, error);
}

bool lb_operand_tiling(const lb_params *params, int operand, const lb_shape *matrix,
                       lb_tiling *tiling, lb_error *error) {
    const lb_operand_layout layout = params->layouts[operand];
    const lb_params its = {
        .in = {lb_type_of(params, operand)}, .pattern = layout.pattern, .c0 = layout.c0};
    if (lb_types[*its.in].size > sizeof(uint64_t))
        return lb_fail(error, "a layout holds elements of up to 8 bytes, and not %s",
                       lb_types[*its.in].name);
    return make(&its, matrix, true, tiling, error) &&
           (!its.c0 || tiling->c0 || lb_fail(error, "%s has no C0", lb_pattern_names[its.pattern]));
}

int64_t lb_tiling_capacity(const lb_tiling *t) {
    return lb_extent_product(
        5, (int64_t[]){t->matrices, t->tiles_down, t->tiles_across, t->tile_rows, t->tile_cols});
}

typedef struct {
    int64_t row, col;
} place;

static place nth(int64_t n, int64_t rows, int64_t cols, bool by_column) {
    return by_column ? (place){n % rows, n / rows} : (place){n / cols, n % cols};
}

int64_t lb_tiling_source(const lb_tiling *t, int64_t offset) {
    int64_t area = t->tile_rows * t->tile_cols;
    int64_t tiles = t->tiles_down * t->tiles_across, matrix = offset / area / tiles;
    place tile = nth(offset / area % tiles, t->tiles_down, t->tiles_across, t->tiles_by_column);
    int64_t band_rows = t->tile_rows / t->bands;
    place inside = nth(offset % area, band_rows, t->bands * t->tile_cols, t->elements_by_column);
    if (inside.col >= t->tile_cols)
        inside =
            (place){inside.row + inside.col / t->tile_cols * band_rows, inside.col % t->tile_cols};
    int64_t row = tile.row * t->tile_rows + inside.row, col = tile.col * t->tile_cols + inside.col;
    return row < t->rows && col < t->cols ? (matrix * t->rows + row) * t->cols + col : -1;
}

static void add_axis(lb_shape *shape, int64_t extent, bool is_there) {
    if (is_there)
        shape->extent[shape->rank++] = extent;
}

lb_shape lb_tiling_shape(const lb_tiling *t, const lb_shape *matrix) {
    enum { MOST_OWN_AXES = 5 };
    lb_shape shape = *matrix;
    shape.rank -= t->own_axes;
    if (shape.rank + MOST_OWN_AXES > LB_MAX_RANK)
        shape = lb_vector_shape(t->matrices);
    add_axis(&shape, t->tiles_across, t->tiles_by_column);
    add_axis(&shape, t->tiles_down, true);
    add_axis(&shape, t->tiles_across, !t->tiles_by_column);
    add_axis(&shape, t->tile_cols, t->has_tile_cols && t->elements_by_column);
    add_axis(&shape, t->tile_rows / t->bands, t->has_tile_rows);
    add_axis(&shape, t->bands, t->bands > 1);
    add_axis(&shape, t->tile_cols, t->has_tile_cols && !t->elements_by_column);
    return shape;
}

/* Offsets that follow one row or one column of the matrix. Those after `real` are padding. */
typedef struct {
    size_t length, real, source, stride;
} line;

static line line_at(const lb_tiling *t, size_t offset) {
    bool is_tiled = t->tile_rows * t->tile_cols > 1,
         down = is_tiled ? t->elements_by_column : t->tiles_by_column;
    int64_t length = is_tiled ? (down ? t->tile_rows : t->tile_cols) : down ? t->rows : t->cols;
    int64_t source = lb_tiling_source(t, (int64_t)offset);
    int64_t left = source < 0 ? 0
                   : down     ? t->rows - source / t->cols % t->rows
                              : t->cols - source % t->cols;
    return (line){(size_t)length, (size_t)(left < length ? left : length), (size_t)source,
                  down ? (size_t)t->cols : 1};
}

void lb_tiling_pack(const lb_tiling *t, size_t size, const void *matrix, uint64_t padding,
                    void *packed) {
    for (size_t offset = 0, end = (size_t)lb_tiling_capacity(t); offset < end;) {
        const line it = line_at(t, offset);
        for (size_t i = 0; i < it.length; i++, offset++)
            lb_store_bits(packed, size, offset,
                          i < it.real ? lb_load_bits(matrix, size, it.source + i * it.stride)
                                      : padding);
    }
}

int64_t lb_tiling_unpack(const lb_tiling *t, size_t size, const void *packed, void *matrix) {
    int64_t stray = -1;
    for (size_t offset = 0, end = (size_t)lb_tiling_capacity(t); offset < end;) {
        const line it = line_at(t, offset);
        for (size_t i = 0; i < it.length; i++, offset++) {
            uint64_t bits = lb_load_bits(packed, size, offset);
            if (i < it.real)
                lb_store_bits(matrix, size, it.source + i * it.stride, bits);
            else if (bits && stray < 0)
                stray = (int64_t)offset;
        }
    }
    return stray;
}
