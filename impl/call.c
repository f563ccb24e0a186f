#include "impl/call.h"

int64_t lb_tensor_count(const lb_tensor *tensor) {
    return lb_extent_product(tensor->rank, tensor->shape);
}

bool lb_tensor_usable(const lb_tensor *tensor) {
    return tensor && tensor->data && lb_type_in(tensor->type, LB_ALL_TYPES) &&
           lb_tensor_count(tensor) >= 0;
}

bool lb_tensor_has_shape(const lb_tensor *tensor, int rank, const int64_t *shape) {
    if (tensor->rank != rank)
        return false;
    for (int axis = 0; axis < rank; axis++)
        if (tensor->shape[axis] != shape[axis])
            return false;
    return true;
}

size_t lb_tensor_bytes(const lb_tensor *tensor, size_t count, bool nibbles) {
    const lb_type_info *type = &lb_types[tensor->type];
    return nibbles && lb_is_nibble(type) ? (count + 1) / 2 : count * type->size;
}

bool lb_bytes_overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return a_bytes && b_bytes && (uintptr_t)a < (uintptr_t)b + b_bytes &&
           (uintptr_t)b < (uintptr_t)a + a_bytes;
}

bool lb_tensors_overlap(const lb_tensor *a, int64_t a_count, const lb_tensor *b, int64_t b_count) {
    return lb_bytes_overlap(a->data, (size_t)a_count * lb_types[a->type].size, b->data,
                            (size_t)b_count * lb_types[b->type].size);
}

bool lb_tensors_clash(const lb_tensor *a, int64_t a_count, const lb_tensor *b, int64_t b_count) {
    bool in_place = a->data == b->data && a_count == b_count &&
                    lb_types[a->type].size == lb_types[b->type].size;
    return !in_place && lb_tensors_overlap(a, a_count, b, b_count);
}

bool lb_tensors_meet(const lb_tensor *a, const lb_tensor *b, bool nibbles) {
    return lb_bytes_overlap(a->data, lb_tensor_bytes(a, (size_t)lb_tensor_count(a), nibbles),
                            b->data, lb_tensor_bytes(b, (size_t)lb_tensor_count(b), nibbles));
}
