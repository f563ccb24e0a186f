#include "ref/blocks/tiles.h"

#include <inttypes.h>

lb_tile lb_tile_of(const lb_tiles *it, int64_t block) {
    int64_t line = block / it->across, row = line % it->down * it->high,
            col = block % it->across * it->wide;
    return (lb_tile){line / it->down * it->rows + row, col, lb_fewer(it->high, it->rows - row),
                     lb_fewer(it->wide, it->cols - col)};
}

int32_t lb_usual_length(lb_type scale) {
    return scale == LB_E8M0 ? 32 : scale == LB_E4M3FN ? 16 : 128;
}

/* Sets the rest from the lengths. */
static bool complete(const lb_shape *shape, lb_tiles *it, lb_error *error) {
    int last = shape->rank - 1, first = last, cut = 0;
    it->scales = *shape;
    for (int axis = last; axis >= 0; axis--) {
        it->scales.extent[axis] = lb_parts_in(shape->extent[axis], it->length[axis]);
        if (it->scales.extent[axis] < shape->extent[axis])
            first = axis, cut++;
    }
    it->rows = it->high = it->wide = 1;
    if (lb_shape_count(&it->scales) == 1) {
        it->cols = it->wide = lb_shape_count(shape);
    } else if (first == last) {
        it->cols = shape->extent[last];
        it->wide = it->length[last];
    } else if (cut == 1 || first == last - 1) {
        it->rows = shape->extent[first];
        it->high = it->length[first];
        it->cols = lb_extent_product(last - first, shape->extent + first + 1);
        it->wide = cut == 1 ? 1 : it->length[last];
    } else {
        return lb_fail(error,
                       "blocks lie along one axis or the last two, so %s has no scales of "
                       "the shape %s",
                       lb_format_shape(shape).text, lb_format_shape(&it->scales).text);
    }
    it->down = lb_parts_in(it->rows, it->high);
    it->across = lb_parts_in(it->cols, it->wide);
    return true;
}

static bool set_lengths(lb_blocking block, int axis, const lb_shape *shape, int64_t *length,
                        lb_error *error) {
    int rank = shape->rank;
    if (lb_shape_count(shape) <= 0)
        return lb_fail(error, "the shape %s has nothing to judge", lb_format_shape(shape).text);
    for (int i = 0; i < rank; i++)
        length[i] = block.length == LB_WHOLE_TENSOR ? shape->extent[i] : 1;
    if (block.length == LB_WHOLE_TENSOR)
        return true;
    if (block.rows && rank < 2)
        return lb_fail(error, "a block of %s does not fit the shape %s: ROWSxCOLS was due",
                       lb_format_blocking(block).text, lb_format_shape(shape).text);
    if (axis < -rank || axis >= rank)
        return lb_fail(error,
                       "a block along axis %d does not fit the shape %s: at least %d ax%s due",
                       axis, lb_format_shape(shape).text, axis < 0 ? -axis : axis + 1,
                       axis == 0 || axis == -1 ? "is was" : "es were");
    axis = block.rows ? rank - 1 : axis < 0 ? axis + rank : axis;
    length[axis] = block.length == LB_WHOLE_ROW ? shape->extent[axis] : block.length;
    if (block.rows)
        length[axis - 1] = block.rows;
    return true;
}

bool lb_cut_tiles(lb_blocking block, int axis, const lb_shape *shape, lb_tiles *tiles,
                  lb_error *error) {
    return set_lengths(block, axis, shape, tiles->length, error) && complete(shape, tiles, error);
}

/* A short last block lets several lengths give one count. It is the format's usual one, or else a
 * power of two; with f32 scales it may also be one that divides the axis. 0 if none or two fit. */
static int64_t length_for(int64_t extent, int64_t count, lb_type scale) {
    int64_t usual = lb_usual_length(scale), power = 1;
    if (count < 1 || count > extent)
        return 0;
    if (count == 1 || count == extent)
        return extent / count;
    if (scale != LB_F32 && lb_parts_in(extent, usual) == count)
        return usual;
    while (lb_parts_in(extent, power) > count)
        power *= 2;
    power = lb_parts_in(extent, power) == count ? power : 0;
    int64_t even = scale == LB_F32 && extent % count == 0 ? extent / count : 0;
    return !power ? even : !even || even == power ? power : 0;
}

/* The axis that the params name, or the only one in which the scales differ from the data. */
static int axis_for(const lb_params *params, int input, const lb_shape *data) {
    int found = -1, count = 0;
    if (params->scheme == LB_SCALED_PRODUCT)
        return input ? -2 : -1;
    if (params->axes.count)
        return *params->axes.axis;
    for (int axis = 0; axis < data->rank && data[1].rank == data->rank; axis++)
        if (data[1].extent[axis] != data->extent[axis])
            found = axis, count++;
    return count == 1 ? found : -1;
}

/* Starts from the blocks that were given, or the usual ones, and lets the scales say the rest. */
static bool fit_scales(const lb_params *params, int input, const lb_shape *data, lb_tiles *tiles,
                       lb_error *error) {
    const lb_shape *scales = data + 1;
    const lb_type type = params->in[input + 1];
    const bool is_product = params->scheme == LB_SCALED_PRODUCT, is_given = params->block.length;
    const int axis = axis_for(params, input, data);
    lb_blocking block = is_given ? params->block : (lb_blocking){0, lb_usual_length(type)};
    if (!is_given && lb_shape_count(scales) == 1)
        block.length = LB_WHOLE_TENSOR;
    if (is_product && !input && block.rows) /* a tile is b's, and a shares its length along k */
        block = (lb_blocking){0, block.rows};
    if (!set_lengths(block, axis, data, tiles->length, error))
        return false;
    bool has_rank = scales->rank == data->rank && block.length != LB_WHOLE_TENSOR;
    for (int i = 0; has_rank && i < data->rank; i++) {
        bool is_across = is_product && !block.rows && i == data->rank - (input ? 1 : 2);
        int64_t length = length_for(data->extent[i], scales->extent[i], type);
        if (length && (is_across || (!is_given && (!is_product || i >= data->rank - 2))))
            tiles->length[i] = length;
    }
    return complete(data, tiles, error) &&
           (lb_same_shape(scales, &tiles->scales) ||
            (lb_shape_count(scales) == 1 && lb_shape_count(&tiles->scales) == 1) ||
            lb_fail(error,
                    "its scales have the shape %s, but for %s with block=%s the shape %s "
                    "was due%s",
                    lb_format_shape(scales).text, lb_format_shape(data).text,
                    lb_format_blocking(block).text, lb_format_shape(&tiles->scales).text,
                    is_given ? "" : "; for other blocks, give `block`"));
}

bool lb_find_tiles(const lb_params *params, int input, const lb_shape *shape, lb_tiles *tiles,
                   lb_error *error) {
    return lb_quantizes(params->scheme)
               ? lb_cut_tiles(params->block, params->axes.count ? *params->axes.axis : -1, shape,
                              tiles, error)
               : fit_scales(params, input, shape + input, tiles, error);
}
