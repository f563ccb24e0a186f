/* Dequantizing, for both families. Each piece of the tensor is widened to f32, gets a scale beside
 * every element, and is multiplied. */
#include <string.h>

#include "impl/blocks/loops.h"

enum { PIECE = 16 * LB_LOOP_STEP, CODES = 256 };

typedef struct {
    const lb_tensor *data, *scale;
    const int64_t *block;
    float value_of[CODES]; /* each code of a scale that is a small float */
} blocks;

static void widen(float *to, const void *from, lb_type type, size_t count, bool nibbles) {
    const int64_t shape[] = {(int64_t)count};
    if (type == LB_I8)
        for (size_t i = 0; i < count; i++)
            to[i] = ((const int8_t *)from)[i];
    else
        (nibbles ? lb_cast_x2 : lb_cast)(LB_TUNED, &(lb_tensor){to, LB_F32, 1, shape},
                                         &(lb_tensor){(void *)from, type, 1, shape}, LB_NONE,
                                         false);
}

/* For a row-major index of the data. */
static size_t scale_index(const blocks *b, size_t element) {
    size_t index = 0, stride = 1;
    for (int axis = b->data->rank - 1; axis >= 0; axis--) {
        size_t extent = (size_t)b->data->shape[axis];
        index += element % extent / (size_t)b->block[axis] * stride;
        stride *= (size_t)b->scale->shape[axis];
        element /= extent;
    }
    return index;
}

static float scale_at(const blocks *b, size_t index) {
    if (b->scale->type != LB_F32)
        return b->value_of[((const uint8_t *)b->scale->data)[index]];
    float scale;
    memcpy(&scale, (const char *)b->scale->data + index * sizeof scale, sizeof scale);
    return scale;
}

static void spread_scales(float *to, const blocks *b, size_t first, size_t count) {
    int last = b->data->rank - 1;
    size_t cols = (size_t)b->data->shape[last], block = (size_t)b->block[last];
    for (size_t i = 0; i < count;) {
        size_t col = (first + i) % cols, row_end = lb_least_size(i + cols - col, count);
        size_t index = scale_index(b, first + i);
        for (size_t run = block - col % block; i < row_end; run = block) {
            float scale = scale_at(b, index++);
            for (size_t end = lb_least_size(i + run, row_end); i < end; i++)
                to[i] = scale;
        }
    }
}

static bool scales_fit(const lb_tensor *data, const lb_tensor *scale, const int64_t *block) {
    bool fit = block && data->rank > 0 && scale->rank == data->rank;
    for (int axis = 0; fit && axis < data->rank; axis++)
        fit = block[axis] > 0 && scale->shape[axis] == lb_tiles_in(data->shape[axis], block[axis]);
    return fit;
}

static lb_status dequantize(lb_family family, const lb_tensor *dst, const lb_tensor *data,
                            const lb_tensor *scale, const int64_t *block, float whole_scale,
                            bool nibbles) {
    if (!lb_usual_family(family) || !lb_have_one_shape(dst, data) || !lb_tensor_usable(scale) ||
        !lb_type_in(dst->type, LB_NARROW_FLOATS) ||
        !lb_type_in(data->type, LB_SMALL_FLOATS | LB_TYPE_BIT(LB_I8)) ||
        !lb_type_in(scale->type, LB_SMALL_FLOATS | LB_TYPE_BIT(LB_F32)) ||
        (data->type == LB_I8 && scale->type == LB_F32 && whole_scale != 1) || /* 55 bits */
        (nibbles && !lb_is_nibble(&lb_types[data->type])) || !scales_fit(data, scale, block) ||
        lb_tensors_meet(dst, data, nibbles) || lb_tensors_meet(dst, scale, false))
        return LB_INVALID;
    blocks b = {.data = data, .scale = scale, .block = block};
    if (scale->type != LB_F32) {
        uint8_t codes[CODES];
        for (int code = 0; code < CODES; code++)
            codes[code] = (uint8_t)code;
        widen(b.value_of, codes, scale->type, CODES, false);
    }
    _Alignas(64) float x[PIECE] = {0}, scales[PIECE] = {0}, last[PIECE];
    for (size_t at = 0, all = (size_t)lb_tensor_count(data); at < all; at += PIECE) {
        size_t count = lb_least_size(all - at, PIECE);
        char *to = (char *)dst->data + lb_tensor_bytes(dst, at, false);
        widen(x, (const char *)data->data + lb_tensor_bytes(data, at, nibbles), data->type, count,
              nibbles);
        spread_scales(scales, &b, at, count);
        lb_rescale_loop *rescale = LB_PICK(lb_rescale);
        rescale(count == PIECE ? to : (char *)last, dst->type, x, scales, whole_scale, PIECE);
        if (count < PIECE)
            memcpy(to, last, lb_tensor_bytes(dst, count, false));
    }
    return LB_OK;
}

lb_status lb_dequantize(lb_family family, const lb_tensor *dst, const lb_tensor *data,
                        const lb_tensor *scale, const int64_t *block, float whole_scale) {
    return dequantize(family, dst, data, scale, block, whole_scale, false);
}

lb_status lb_dequantize_x2(lb_family family, const lb_tensor *dst, const lb_tensor *data,
                           const lb_tensor *scale, const int64_t *block, float whole_scale) {
    return dequantize(family, dst, data, scale, block, whole_scale, true);
}
