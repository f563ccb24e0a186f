/* Entry points of the kernels with one input, but for casts: check the call, then run a loop. */
#include "impl/unary.h"

#include <string.h>

enum { DEVICE_ALIGNMENT = 32 };

/* The last elements go through the same loop in a padded copy, so there is no scalar tail. */
lb_status lb_run_unary(lb_unary_loop *loop, const lb_tensor *dst, const lb_tensor *src,
                       int64_t count, lb_loop_options options) {
    bool nibbles = options.nibbles;
    if (nibbles ? lb_tensors_meet(dst, src, true) : lb_tensors_clash(dst, count, src, count))
        return LB_INVALID;
    options.from = src->type;
    options.to = dst->type;
    size_t rest = (size_t)count % LB_LOOP_STEP, whole = (size_t)count - rest;
    if (whole)
        loop(dst->data, src->data, whole, options);
    if (rest) {
        char in[LB_LOOP_STEP * sizeof(uint64_t)] = {0}, out[sizeof in];
        memcpy(in, (const char *)src->data + lb_tensor_bytes(src, whole, nibbles),
               lb_tensor_bytes(src, rest, nibbles));
        loop(out, in, LB_LOOP_STEP, options);
        memcpy((char *)dst->data + lb_tensor_bytes(dst, whole, nibbles), out,
               lb_tensor_bytes(dst, rest, nibbles));
    }
    return LB_OK;
}

bool lb_have_one_shape(const lb_tensor *dst, const lb_tensor *src) {
    return lb_tensor_usable(dst) && lb_tensor_usable(src) &&
           lb_tensor_has_shape(dst, src->rank, src->shape);
}

static bool same_narrow_floats(const lb_tensor *dst, const lb_tensor *src) {
    return lb_have_one_shape(dst, src) && dst->type == src->type &&
           lb_type_in(src->type, LB_NARROW_FLOATS);
}

lb_status lb_ndtri(lb_family family, const lb_tensor *dst, const lb_tensor *src, int64_t count) {
    if (!lb_usual_family(family) || !lb_tensor_usable(dst) || !lb_tensor_usable(src) ||
        dst->type != LB_F32 || src->type != LB_F32)
        return LB_INVALID;
    if (count < 0 || count > lb_tensor_count(dst) || count > lb_tensor_count(src))
        return LB_INVALID;
    if (family == LB_3510 && ((uintptr_t)dst->data | (uintptr_t)src->data) % DEVICE_ALIGNMENT)
        return LB_INVALID;
    lb_unary_loop *loop = family == LB_3510 ? LB_PICK(lb_ndtri_3510) : LB_PICK(lb_ndtri_tuned);
    return lb_run_unary(loop, dst, src, count, (lb_loop_options){0});
}

lb_status lb_asin(lb_family family, const lb_tensor *dst, const lb_tensor *src) {
    lb_unary_loop *loops[] = {[LB_3510] = LB_PICK(lb_asin_3510),
                              [LB_3510_CANN92] = LB_PICK(lb_asin_cann92),
                              [LB_TUNED] = LB_PICK(lb_asin_tuned)};
    if ((size_t)family >= LB_COUNT(loops) || !same_narrow_floats(dst, src))
        return LB_INVALID;
    return lb_run_unary(loops[family], dst, src, lb_tensor_count(src), (lb_loop_options){0});
}

lb_status lb_round(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode) {
    if (!lb_usual_family(family) || !same_narrow_floats(dst, src) || !lb_is_hardware_mode(mode))
        return LB_INVALID;
    return lb_run_unary(LB_PICK(lb_round_loop), dst, src, lb_tensor_count(src),
                        (lb_loop_options){.mode = mode});
}
