#include "engine/ops/layouts.h"

#include "core/random.h"

bool lb_layout_shapes(const lb_params *params, lb_shape shape[LB_OPERANDS], bool *fits,
                      lb_error *error) {
    const lb_shape matrix = shape[0];
    int least = lb_least_layout_rank(params->pattern);
    if (matrix.rank < least)
        return lb_fail(error,
                       "a layout's input is lb.tensor({%s}, ...), perhaps with more axes in front",
                       least == 2 ? "rows, cols" : "N, C, H, W");
    lb_tiling tiling;
    *fits = lb_tiling_make(params, &matrix, &tiling, error);
    shape[LB_OUT] = matrix;
    shape[params->direction == LB_UNPACK ? 0 : LB_OUT] =
        lb_vector_shape(*fits ? lb_tiling_capacity(&tiling) : lb_shape_count(&matrix));
    return true;
}

/* The padding gets garbage that is not zero. */
void lb_layout_reverse(const lb_call *call, const lb_shape *shape) {
    const lb_type_info *type = &lb_types[call->params.in[0]];
    const void *matrix = call->operand[LB_OUT].data;
    uint64_t all_ones = type->size == 1 ? type->all_ones : UINT64_MAX;
    lb_tiling tiling;
    bool fits = lb_tiling_make(&call->params, shape, &tiling, &(lb_error){""});
    for (int64_t offset = 0, end = lb_shape_count(&call->operand[0].shape); offset < end;
         offset++) {
        int64_t source = fits ? lb_tiling_source(&tiling, offset) : offset;
        lb_store_bits(call->operand[0].data, type->size, (size_t)offset,
                      source < 0 ? (lb_random(0, (uint64_t)offset) | 1) & all_ones
                                 : lb_load_bits(matrix, type->size, (size_t)source));
    }
}

/* Each result's input is the element that belongs there, and 0 in the padding. */
bool lb_layout_truth(const lb_call *call, int output, uint64_t first, size_t count, lb_truth *truth,
                     const void **in, lb_error *error) {
    bool unpack = call->params.direction == LB_UNPACK;
    const lb_operand *matrix = &call->operand[unpack ? LB_OUT + output : 0];
    size_t size = lb_types[call->params.to].size;
    lb_tiling tiling;
    if (!lb_tiling_make(&call->params, &matrix->shape, &tiling, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        int64_t index = (int64_t)(first + i),
                source = unpack ? index : lb_tiling_source(&tiling, index);
        lb_store_bits(truth->want, size, i,
                      source < 0 ? 0 : lb_load_bits(matrix->data, size, (size_t)source));
        truth->mark[i] = source < 0 ? LB_OUT_OF_RANGE : LB_PLAIN;
    }
    in[0] = truth->want;
    return true;
}

lb_tiling lb_layout_example(lb_pattern pattern) {
    lb_params params = {.in = {LB_U8}, .pattern = pattern, .c0 = LB_EXAMPLE_C0};
    lb_shape shape = {lb_least_layout_rank(pattern), {LB_EXAMPLE_ROWS, LB_EXAMPLE_COLS}};
    if (shape.rank > 2)
        shape = (lb_shape){4, {1, LB_EXAMPLE_ROWS, 1, LB_EXAMPLE_COLS}};
    lb_tiling tiling;
    lb_error ignored; /* every pattern takes this matrix, with this C0 or else its own */
    while (!lb_tiling_make(&params, &shape, &tiling, &ignored))
        params.c0 = 0;
    return tiling;
}
