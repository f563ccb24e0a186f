/* Entry points of the kernels with one input: check the call, then run a loop. */
#include <string.h>

#include "impl/call.h"
#include "impl/loops.h"

enum { DEVICE_ALIGNMENT = 32 };

/* The last elements go through the same loop in a padded copy, so there is no scalar tail. */
static lb_status run(lb_unary_loop *loop, const lb_tensor *dst, const lb_tensor *src, int64_t count,
                     lb_loop_options options) {
    if (lb_tensors_clash(dst, count, src, count))
        return LB_INVALID;
    options.from = src->type;
    options.to = dst->type;
    size_t rest = (size_t)count % LB_LOOP_STEP, whole = (size_t)count - rest;
    if (whole)
        loop(dst->data, src->data, whole, options);
    if (rest) {
        size_t in_size = lb_types[src->type].size, out_size = lb_types[dst->type].size;
        char in[LB_LOOP_STEP * sizeof(uint64_t)] = {0}, out[sizeof in];
        memcpy(in, (const char *)src->data + whole * in_size, rest * in_size);
        loop(out, in, LB_LOOP_STEP, options);
        memcpy((char *)dst->data + whole * out_size, out, rest * out_size);
    }
    return LB_OK;
}

static bool same_shape(const lb_tensor *dst, const lb_tensor *src) {
    return lb_tensor_usable(dst) && lb_tensor_usable(src) &&
           lb_tensor_has_shape(dst, src->rank, src->shape);
}

static bool same_narrow_floats(const lb_tensor *dst, const lb_tensor *src) {
    return same_shape(dst, src) && dst->type == src->type &&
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
    return run(loop, dst, src, count, (lb_loop_options){0});
}

lb_status lb_asin(lb_family family, const lb_tensor *dst, const lb_tensor *src) {
    lb_unary_loop *loops[] = {[LB_3510] = LB_PICK(lb_asin_3510),
                              [LB_3510_CANN92] = LB_PICK(lb_asin_cann92),
                              [LB_TUNED] = LB_PICK(lb_asin_tuned)};
    if ((size_t)family >= LB_COUNT(loops) || !same_narrow_floats(dst, src))
        return LB_INVALID;
    return run(loops[family], dst, src, lb_tensor_count(src), (lb_loop_options){0});
}

static bool is_hardware_mode(lb_mode mode) {
    return (unsigned)mode <= LB_TRUNC;
}

lb_status lb_round(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode) {
    if (!lb_usual_family(family) || !same_narrow_floats(dst, src) || !is_hardware_mode(mode))
        return LB_INVALID;
    return run(LB_PICK(lb_round_loop), dst, src, lb_tensor_count(src),
               (lb_loop_options){.mode = mode});
}

bool lb_cast_supported(lb_type from, lb_type to, lb_mode mode) {
    const lb_type_set int32 = LB_TYPE_BIT(LB_I32) | LB_TYPE_BIT(LB_U32);
    const lb_type_set int64 = LB_TYPE_BIT(LB_I64) | LB_TYPE_BIT(LB_U64);
    const lb_type_set signed_int = LB_TYPE_BIT(LB_I32) | LB_TYPE_BIT(LB_I64);
    const lb_type_set half = LB_TYPE_BIT(LB_F16) | LB_TYPE_BIT(LB_BF16);
    if (from == to)
        return false;
    switch (mode) {
    case LB_ODD:
        return from == LB_F32 && to == LB_F16;
    case LB_EVEN:
    case LB_ZERO:
        return from == LB_F32 ? lb_type_in(to, signed_int | half)
                              : to == LB_F32 && lb_type_in(from, signed_int);
    case LB_NONE:
        return to == LB_F32 && lb_type_in(from, half);
    default: {
        lb_type_set partners = LB_NARROW_FLOATS | int32;
        if (from == LB_F32 || to == LB_F32)
            partners |= int64;
        return is_hardware_mode(mode) && lb_type_in(from, partners) && lb_type_in(to, partners) &&
               (lb_type_in(from, LB_NARROW_FLOATS) || lb_type_in(to, LB_NARROW_FLOATS));
    }
    }
}

lb_status lb_cast(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode,
                  bool saturate) {
    if (!lb_usual_family(family) || !same_shape(dst, src) ||
        !lb_cast_supported(src->type, dst->type, mode))
        return LB_INVALID;
    lb_loop_options options = {.mode = mode, .saturate = saturate, .device = family == LB_3510};
    return run(LB_PICK(lb_cast_loop), dst, src, lb_tensor_count(src), options);
}
