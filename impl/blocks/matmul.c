/* A model of the 3510's scaled matmul, MmadMx.
 *
 * How the device accumulates is not public. Here each block's 32 products are summed in f32, in the
 * order of k. That sum is scaled, and added to the result in f32, again in the order of k. */
#include <string.h>

#include "impl/blocks/loops.h"

enum { SIDE = LB_TILE_SIDE };

/* A rectangle of one matrix of an operand. An element's offset is a row's part plus a column's. */
typedef struct {
    size_t rows, cols; /* inside the matrix */
    size_t down[SIDE], across[SIDE];
} window;

static window window_of(const lb_layout *layout, int64_t matrix, int64_t row, int64_t col,
                        size_t rows, size_t cols) {
    window w = {.rows = lb_least_size((size_t)(layout->rows - row), rows),
                .cols = lb_least_size((size_t)(layout->cols - col), cols)};
    int64_t start = matrix * lb_layout_capacity(layout);
    for (size_t i = 0; i < w.rows; i++)
        w.down[i] = (size_t)(start + lb_layout_offset(layout, row + (int64_t)i, 0));
    for (size_t i = 0; i < w.cols; i++)
        w.across[i] = (size_t)lb_layout_offset(layout, 0, col + (int64_t)i);
    return w;
}

/* Widens a rectangle to f32. What lies outside the matrix counts as code 0. */
static void gather(void *to, const lb_laid_out *from, int64_t matrix, int64_t row, int64_t col,
                   size_t rows, size_t cols, bool nibbles) {
    window w = window_of(&from->layout, matrix, row, col, rows, cols);
    const uint8_t *bytes = from->tensor.data;
    uint8_t codes[SIDE * LB_MX_BLOCK];
    memset(codes, 0, rows * cols);
    for (size_t i = 0; i < w.rows; i++) {
        for (size_t j = 0; j < w.cols; j++) {
            size_t at = w.down[i] + w.across[j];
            codes[i * cols + j] = nibbles ? bytes[at / 2] >> at % 2 * 4 : bytes[at];
        }
    }
    lb_unary_loop *widen = LB_PICK(lb_small_cast_loop);
    widen(to, (const char *)codes, rows * cols,
          (lb_loop_options){.from = from->tensor.type, .to = LB_F32});
}

typedef struct {
    const lb_laid_out *dst, *a, *a_scale, *b, *b_scale;
    bool nibbles;
} product;

static void multiply_square(const product *p, int64_t matrix, int64_t row, int64_t col) {
    window w = window_of(&p->dst->layout, matrix, row, col, SIDE, SIDE);
    _Alignas(64) float sum[SIDE][SIDE] = {0};
    _Alignas(64) lb_mx_tile tile;
    for (int64_t k = 0; k < p->a->layout.cols; k += LB_MX_BLOCK) {
        gather(tile.a, p->a, matrix, row, k, SIDE, LB_MX_BLOCK, p->nibbles);
        gather(tile.b, p->b, matrix, k, col, LB_MX_BLOCK, SIDE, p->nibbles);
        gather(tile.a_scale, p->a_scale, matrix, row, k / LB_MX_BLOCK, SIDE, 1, false);
        gather(tile.b_scale, p->b_scale, matrix, k / LB_MX_BLOCK, col, 1, SIDE, false);
        LB_PICK(lb_add_tile_product)(sum, &tile, w.rows);
    }
    for (size_t i = 0; i < w.rows; i++)
        for (size_t j = 0; j < w.cols; j++)
            memcpy((char *)p->dst->tensor.data + (w.down[i] + w.across[j]) * sizeof(float),
                   &sum[i][j], sizeof(float));
}

static bool is_of(const lb_laid_out *operand, lb_type_set types) {
    return operand && lb_tensor_usable(&operand->tensor) &&
           operand->tensor.type == operand->layout.type && lb_type_in(operand->tensor.type, types);
}

static bool types_fit(const product *p) {
    lb_type_set elements = p->nibbles || is_of(p->a, LB_DEVICE_FP4) ? LB_DEVICE_FP4 : LB_DEVICE_FP8;
    return is_of(p->dst, LB_TYPE_BIT(LB_F32)) && is_of(p->a, elements) && is_of(p->b, elements) &&
           is_of(p->a_scale, LB_TYPE_BIT(LB_E8M0)) && is_of(p->b_scale, LB_TYPE_BIT(LB_E8M0));
}

static bool covers(int64_t scales, int64_t k) {
    int64_t blocks = lb_tiles_in(k, LB_MX_BLOCK);
    return scales == blocks || scales == blocks + blocks % 2;
}

static bool shapes_fit(const product *p) {
    int64_t m = p->dst->layout.rows, k = p->a->layout.cols, n = p->dst->layout.cols;
    return p->a->layout.rows == m && p->b->layout.rows == k && p->b->layout.cols == n &&
           p->a_scale->layout.rows == m && covers(p->a_scale->layout.cols, k) &&
           covers(p->b_scale->layout.rows, k) && p->b_scale->layout.cols == n;
}

/* How many matrices every operand holds; -1 if they differ, or if an input overlaps the output. */
static int64_t count_matrices(const product *p) {
    const lb_laid_out *operands[] = {p->dst, p->a, p->a_scale, p->b, p->b_scale};
    int64_t matrices = 0;
    for (size_t i = 0; i < LB_COUNT(operands) && matrices == 0; i++) {
        int64_t capacity = lb_layout_capacity(&operands[i]->layout);
        matrices = capacity ? lb_tensor_count(&operands[i]->tensor) / capacity : 0;
    }
    for (size_t i = 0; i < LB_COUNT(operands); i++) {
        const int64_t due[] = {matrices, lb_layout_capacity(&operands[i]->layout)};
        if (lb_tensor_count(&operands[i]->tensor) != lb_extent_product(2, due) ||
            (i > 0 && lb_tensors_meet(&p->dst->tensor, &operands[i]->tensor, p->nibbles)))
            return -1;
    }
    return matrices;
}

static lb_status multiply(lb_family family, const product *p) {
    int64_t matrices = family == LB_3510 && types_fit(p) && shapes_fit(p) ? count_matrices(p) : -1;
    if (matrices < 0)
        return LB_INVALID;
    memset(p->dst->tensor.data, 0, (size_t)lb_tensor_count(&p->dst->tensor) * sizeof(float));
    for (int64_t matrix = 0; matrix < matrices; matrix++)
        for (int64_t row = 0; row < p->dst->layout.rows; row += SIDE)
            for (int64_t col = 0; col < p->dst->layout.cols; col += SIDE)
                multiply_square(p, matrix, row, col);
    return LB_OK;
}

lb_status lb_scaled_matmul(lb_family family, const lb_laid_out *dst, const lb_laid_out *a,
                           const lb_laid_out *a_scale, const lb_laid_out *b,
                           const lb_laid_out *b_scale) {
    return multiply(family, &(product){dst, a, a_scale, b, b_scale, false});
}

lb_status lb_scaled_matmul_x2(lb_family family, const lb_laid_out *dst, const lb_laid_out *a,
                              const lb_laid_out *a_scale, const lb_laid_out *b,
                              const lb_laid_out *b_scale) {
    return multiply(family, &(product){dst, a, a_scale, b, b_scale, true});
}
