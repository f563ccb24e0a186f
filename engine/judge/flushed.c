#include "engine/judge/flushed.h"

#include <stdlib.h>

struct lb_flushed {
    lb_tensors *tensors;
    lb_band *band;
    void *copy[LB_MAX_INPUTS]; /* of each input that has a subnormal */
    bool differs;
};

lb_flushed *lb_flushed_new(const lb_params *params, lb_arithmetic arithmetic) {
    lb_flushed *it = calloc(1, sizeof *it);
    if (it && (it->tensors = lb_tensors_new(params)) &&
        (it->band = lb_band_new(it->tensors, arithmetic)))
        return it;
    lb_flushed_free(it);
    return NULL;
}

static void drop_copies(lb_flushed *it) {
    for (int i = 0; i < LB_MAX_INPUTS; i++) {
        free(it->copy[i]);
        it->copy[i] = NULL;
    }
    it->differs = false;
}

void lb_flushed_free(lb_flushed *flushed) {
    if (!flushed)
        return;
    if (flushed->band)
        lb_band_free(flushed->band);
    lb_tensors_free(flushed->tensors);
    drop_copies(flushed);
    free(flushed);
}

/* It makes the copy at the first subnormal. False if memory runs out. */
static bool flush(const lb_operand *operand, void **copy) {
    const lb_type_info *type = &lb_types[operand->type];
    for (size_t i = 0, count = (size_t)lb_shape_count(&operand->shape); i < count; i++) {
        uint64_t bits = lb_load_bits(operand->data, type->size, i);
        if (!lb_is_subnormal(type, bits))
            continue;
        if (!*copy) {
            if (!(*copy = malloc(count * type->size)))
                return false;
            memcpy(*copy, operand->data, count * type->size);
        }
        lb_store_bits(*copy, type->size, i, lb_signed_like(type, 0, bits));
    }
    return true;
}

bool lb_flushed_bind(lb_flushed *flushed, const lb_call *call, lb_error *error) {
    lb_shape shape[LB_MAX_INPUTS];
    const void *data[LB_MAX_INPUTS] = {NULL};
    drop_copies(flushed);
    for (int i = 0; i < call->params.inputs; i++) {
        if (!flush(&call->operand[i], &flushed->copy[i]))
            return lb_out_of_memory(error);
        shape[i] = call->operand[i].shape;
        data[i] = flushed->copy[i] ? flushed->copy[i] : call->operand[i].data;
        flushed->differs |= flushed->copy[i] != NULL;
    }
    return !flushed->differs || lb_tensors_bind(flushed->tensors, shape, data, error);
}

bool lb_flushed_excuse(lb_flushed *flushed, uint64_t first, size_t count, const void *got,
                       lb_fates *fates, lb_error *error) {
    lb_truth truth;
    lb_fates other;
    if (!flushed->differs || !memchr(fates->fate, LB_OUT_OF_BAND, count))
        return true;
    if (!lb_tensors_truth(flushed->tensors, first, count, &truth, error) ||
        !lb_band_weigh(flushed->band, first, count, got, &truth, &other, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (fates->fate[i] == LB_OUT_OF_BAND && other.fate[i] != LB_OUT_OF_BAND)
            fates->fate[i] = LB_ALSO_ALLOWED;
    return true;
}
