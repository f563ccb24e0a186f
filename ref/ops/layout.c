#include "ref/ops/layout.h"

#include <inttypes.h>

enum { C0 = -1, ALONG = false, DOWN = true, MOST_C0 = 1 << 16 };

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

bool lb_tiling_make(const lb_params *params, const lb_shape *matrix, lb_tiling *tiling,
                    lb_error *error) {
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
    if (c0 > MOST_C0 || rows > MOST_EXTENT || cols > MOST_EXTENT || cols < 0)
        return lb_fail(error, "the limits are 2^16 for c0, and 2^40 for rows and columns");
    if (picture->one_byte &&
        (type->size != 1 || (lb_is_small(type) && type->all_ones != UINT8_MAX)))
        return lb_fail(error, "%s holds elements of 8 bits, such as e8m0 or u8, and not %s", name,
                       type->name);
    if (picture->pairs_only && params->c0 != 0 && params->c0 != 2)
        return lb_fail(error, "%s needs c0 = 2", name);
    if ((picture->tile_rows == 2 && rows % 2) || (picture->tile_cols == 2 && cols % 2))
        return lb_fail(error, "%s needs an even number of %s", name,
                       picture->tile_rows == 2 ? "rows" : "columns");
    *tiling = (lb_tiling){.matrices = lb_extent_product(leading, matrix->extent),
                          .rows = rows,
                          .cols = cols,
                          .tile_rows = picture->tile_rows == C0 ? c0 : picture->tile_rows,
                          .tile_cols = picture->tile_cols == C0 ? c0 : picture->tile_cols,
                          .bands = picture->bands,
                          .elements_by_column = picture->elements_by_column,
                          .tiles_by_column = picture->tiles_by_column};
    tiling->tiles_down = rows / tiling->tile_rows + (rows % tiling->tile_rows != 0);
    tiling->tiles_across = cols / tiling->tile_cols + (cols % tiling->tile_cols != 0);
    return lb_tiling_capacity(tiling) >= 0 ||
           lb_fail(error, "the padded matrix is past the limit of 2^58 elements");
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
