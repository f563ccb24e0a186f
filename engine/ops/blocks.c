#include "engine/ops/blocks.h"

#include <stdlib.h>

#include "engine/ops/rows.h"
#include "ref/blocks/tiles.h"

/* A byte holds two values of one row. */
static bool check_pairs(const lb_shape *shape, lb_error *error) {
    lb_shape due = shape->rank ? *shape : lb_vector_shape(1);
    return due.extent[due.rank - 1]++ % 2 == 0 ||
           lb_fail(error,
                   "packed values lie in pairs along the last axis, and the shape %s has an odd "
                   "count of them: a shape such as %s was due",
                   lb_format_shape(shape).text, lb_format_shape(&due).text);
}

bool lb_block_shapes(const lb_params *params, lb_shape shape[LB_OPERANDS], bool *fits,
                     lb_error *error) {
    bool is_product = params->scheme == LB_SCALED_PRODUCT;
    bool quantizes = lb_quantizes(params->scheme);
    lb_tiles tiles;
    *fits = true;
    for (int i = 0; i <= 2 * is_product; i += 2)
        if (!lb_find_tiles(params, i, shape, &tiles, error) ||
            (lb_is_packed(params, quantizes ? LB_OUT : i) && !check_pairs(&shape[i], error)))
            return lb_fail_in(error, "the input %s",
                              quantizes     ? "x"
                              : !is_product ? "data"
                              : i           ? "b"
                                            : "a");
    if (is_product)
        return lb_shapes_over_rows("the product", params, shape, error);
    shape[LB_OUT] = shape[0];
    shape[LB_OUT + 1] = params->block.length == LB_WHOLE_TENSOR ? (lb_shape){0} : tiles.scales;
    return !params->has_optional || lb_shape_count(&shape[params->inputs - 1]) == 1 ||
           lb_fail(error, "the input tensor_scale has the shape %s, but a scalar was due",
                   lb_format_shape(&shape[params->inputs - 1]).text);
}

bool lb_check_block_params(const char *name, const lb_params *params, lb_error *error) {
    const lb_blocking block = params->block;
    if (params->sat)
        return lb_fail(error, "%s takes no sat%s", name,
                       lb_quantizes(params->scheme) ? ": its elements always saturate" : "");
    if (params->mode > LB_TRUNC)
        return lb_fail(error, "%s has the modes rint, floor, ceil, round and trunc", name);
    if (params->axes.count > 1)
        return lb_fail(error, "%s takes one axis; a block may be a pair, for the last two", name);
    if (params->axes.count &&
        (block.rows || block.length == LB_WHOLE_TENSOR || params->scheme == LB_SCALED_PRODUCT))
        return lb_fail(error, "axis has no use in %s with block=%s", name,
                       block.length ? lb_format_blocking(block).text : "any");
    double eps = strtod(params->constant, NULL);
    return (eps >= 0 && eps <= 1) ||
           lb_fail(error, "eps must be from 0 to 1, not %s", params->constant);
}

lb_extents lb_block_extents(const lb_shape *first_input) {
    int64_t n = first_input->rank ? first_input->extent[first_input->rank - 1] : 1;
    return (lb_extents){.size['n' - 'a'] = n, .items = lb_shape_count(first_input) / n};
}
