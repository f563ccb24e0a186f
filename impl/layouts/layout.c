/* The layouts as nested shapes and strides. docs/layout.md has the table. */
#include "impl/call.h"

enum { FRACTAL = 16, C0_BYTES = 32, SCALE_C0 = 2, SWIZZLE_ROWS = 128, SWIZZLE_COLS = 4 };

/* With this bound on each factor, the checks below cannot overflow before they refuse. */
#define MAX_EXTENT ((int64_t)1 << 40)
#define MAX_C0 ((int64_t)1 << 16)

static int64_t padded(int64_t extent, int64_t tile) {
    return lb_tiles_in(extent, tile) * tile;
}

static void set_axis(lb_layout *layout, int axis, const int64_t shape[2], const int64_t stride[2]) {
    for (int level = 0; level < 2; level++) {
        layout->shape[axis][level] = shape[level];
        layout->stride[axis][level] = stride[level];
    }
}

#define PAIR(inner, outer) ((int64_t[]){inner, outer})

static bool set_axes(lb_layout *l, lb_pattern pattern, int64_t c0) {
    int64_t r = l->rows, c = l->cols;
    switch (pattern) {
    case LB_ND:
    case LB_ND_EXT:
    case LB_SCALE_A_ND:
        set_axis(l, 0, PAIR(1, r), PAIR(0, c));
        set_axis(l, 1, PAIR(1, c), PAIR(0, 1));
        return true;
    case LB_DN:
    case LB_DN_EXT:
    case LB_SCALE_B_DN:
        set_axis(l, 0, PAIR(1, r), PAIR(0, 1));
        set_axis(l, 1, PAIR(1, c), PAIR(0, r));
        return true;
    case LB_NZ:
        set_axis(l, 0, PAIR(FRACTAL, lb_tiles_in(r, FRACTAL)), PAIR(c0, FRACTAL * c0));
        set_axis(l, 1, PAIR(c0, lb_tiles_in(c, c0)), PAIR(1, c0 * padded(r, FRACTAL)));
        return true;
    case LB_ZN:
        set_axis(l, 0, PAIR(c0, lb_tiles_in(r, c0)), PAIR(1, c0 * padded(c, FRACTAL)));
        set_axis(l, 1, PAIR(FRACTAL, lb_tiles_in(c, FRACTAL)), PAIR(c0, FRACTAL * c0));
        return true;
    case LB_ZZ:
        set_axis(l, 0, PAIR(FRACTAL, lb_tiles_in(r, FRACTAL)), PAIR(c0, FRACTAL * padded(c, c0)));
        set_axis(l, 1, PAIR(c0, lb_tiles_in(c, c0)), PAIR(1, FRACTAL * c0));
        return true;
    case LB_NN:
        set_axis(l, 0, PAIR(2, r / 2), PAIR(1, 32));
        set_axis(l, 1, PAIR(FRACTAL, lb_tiles_in(c, FRACTAL)), PAIR(2, FRACTAL * r));
        return r % 2 == 0;
    case LB_SCALE_A_DN:
        set_axis(l, 0, PAIR(1, r), PAIR(0, 2));
        set_axis(l, 1, PAIR(2, c / 2), PAIR(1, 2 * r));
        return c % 2 == 0;
    case LB_SCALE_B_ND:
        set_axis(l, 0, PAIR(2, r / 2), PAIR(1, 2 * c));
        set_axis(l, 1, PAIR(1, c), PAIR(0, 2));
        return r % 2 == 0;
    case LB_NC1HWC0:
        set_axis(l, 0, PAIR(c0, lb_tiles_in(r, c0)), PAIR(1, c0 * c));
        set_axis(l, 1, PAIR(1, c), PAIR(0, c0));
        return true;
    case LB_SWIZZLE_128X4:
        set_axis(l, 0, PAIR(SWIZZLE_ROWS, lb_tiles_in(r, SWIZZLE_ROWS)),
                 PAIR(SWIZZLE_COLS, SWIZZLE_ROWS * padded(c, SWIZZLE_COLS)));
        set_axis(l, 1, PAIR(SWIZZLE_COLS, lb_tiles_in(c, SWIZZLE_COLS)),
                 PAIR(1, (int64_t)SWIZZLE_ROWS * SWIZZLE_COLS));
        return true;
    }
    return false;
}

lb_status lb_layout_make(lb_layout *layout, lb_pattern pattern, lb_type type, int64_t rows,
                         int64_t cols, int64_t c0) {
    if (!layout || !lb_type_in(type, LB_ALL_TYPES) || lb_types[type].size > 8)
        return LB_INVALID;
    if (rows < 0 || rows > MAX_EXTENT || cols < 0 || cols > MAX_EXTENT || c0 < 0 || c0 > MAX_C0)
        return LB_INVALID;
    const lb_type_info *info = &lb_types[type];
    int64_t usual_c0 = lb_is_nibble(info) ? 2 * C0_BYTES : C0_BYTES / (int64_t)info->size;
    bool holds_pairs = pattern >= LB_NN && pattern <= LB_SCALE_B_ND;
    bool holds_scales = holds_pairs || pattern == LB_SCALE_B_DN || pattern == LB_SWIZZLE_128X4;
    bool is_byte = lb_is_small(info) ? info->all_ones == UINT8_MAX : info->size == 1;
    if ((holds_scales && !is_byte) || (holds_pairs && c0 != 0 && c0 != SCALE_C0))
        return LB_INVALID;
    lb_layout made = {.type = type, .rows = rows, .cols = cols, .pattern = pattern};
    if (!set_axes(&made, pattern, c0 ? c0 : usual_c0) || lb_layout_size(&made) < 0)
        return LB_INVALID;
    *layout = made;
    return LB_OK;
}

static int64_t axis_offset(const lb_layout *layout, int axis, int64_t x) {
    return x % layout->shape[axis][0] * layout->stride[axis][0] +
           x / layout->shape[axis][0] * layout->stride[axis][1];
}

int64_t lb_layout_offset(const lb_layout *layout, int64_t row, int64_t col) {
    if (row < 0 || row >= layout->rows || col < 0 || col >= layout->cols)
        return -1;
    if (layout->pattern == LB_SWIZZLE_128X4) /* its low seven bits turn left by two */
        row = (row & ~0x7f) | (row << 2 & 0x7c) | (row >> 5 & 3);
    return axis_offset(layout, 0, row) + axis_offset(layout, 1, col);
}

int64_t lb_layout_size(const lb_layout *layout) {
    const int64_t(*shape)[2] = layout->shape;
    return lb_extent_product(4, (int64_t[]){shape[0][0], shape[0][1], shape[1][0], shape[1][1]});
}

int64_t lb_layout_capacity(const lb_layout *layout) {
    int64_t most = 0;
    for (int i = 0; i < 4 && lb_layout_size(layout) > 0; i++) {
        int64_t reach = layout->shape[i / 2][i % 2] * layout->stride[i / 2][i % 2];
        most = reach > most ? reach : most;
    }
    return most;
}

int64_t lb_layout_cosize(const lb_layout *layout) {
    if (lb_layout_size(layout) == 0)
        return 0;
    int64_t last = 0;
    for (int i = 0; i < 4; i++)
        last += (layout->shape[i / 2][i % 2] - 1) * layout->stride[i / 2][i % 2];
    return last + 1;
}
