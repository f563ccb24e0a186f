/* Which casts there are, and their entry points. */
#include "impl/unary.h"

/* The 125 that both families have. */
static bool is_wide_cast(lb_type from, lb_type to, lb_mode mode) {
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
        return lb_is_hardware_mode(mode) && lb_type_in(from, partners) &&
               lb_type_in(to, partners) &&
               (lb_type_in(from, LB_NARROW_FLOATS) || lb_type_in(to, LB_NARROW_FLOATS));
    }
    }
}

static bool is_small_cast(lb_type from, lb_type to, lb_mode mode) {
    return lb_type_in(to, LB_SMALL_FLOATS)
               ? lb_type_in(from, LB_NARROW_FLOATS) && lb_is_hardware_mode(mode)
               : lb_type_in(from, LB_SMALL_FLOATS) && lb_type_in(to, LB_NARROW_FLOATS) &&
                     (lb_is_hardware_mode(mode) ||
                      (mode == LB_NONE && !(from == LB_E8M0 && to == LB_F16)));
}

/* The 3510's instructions for small floats. Each also goes the other way, which is exact. */
static bool device_has(lb_type from, lb_type to, lb_mode mode) {
    enum { ANY_MODE = -1 };
    static const struct {
        lb_type wide, small;
        int mode;
    } instructions[] = {{LB_F32, LB_E4M3FN, LB_RINT},    {LB_F32, LB_E5M2, LB_RINT},
                        {LB_F32, LB_HIFLOAT8, LB_ROUND}, {LB_F16, LB_HIFLOAT8, LB_ROUND},
                        {LB_BF16, LB_E2M1, ANY_MODE},    {LB_BF16, LB_E1M2, ANY_MODE},
                        {LB_BF16, LB_E8M0, LB_TRUNC}};
    bool has = false;
    for (size_t i = 0; i < LB_COUNT(instructions); i++)
        has |= (instructions[i].wide == to && instructions[i].small == from) ||
               (instructions[i].wide == from && instructions[i].small == to &&
                (instructions[i].mode == ANY_MODE || instructions[i].mode == (int)mode));
    return has;
}

bool lb_family_casts(lb_family family, lb_type from, lb_type to, lb_mode mode) {
    return lb_usual_family(family) &&
           (is_wide_cast(from, to, mode) ||
            (is_small_cast(from, to, mode) && (family == LB_TUNED || device_has(from, to, mode))));
}

bool lb_cast_supported(lb_type from, lb_type to, lb_mode mode) {
    return lb_family_casts(LB_TUNED, from, to, mode);
}

static lb_status cast(lb_family family, const lb_tensor *dst, const lb_tensor *src,
                      lb_loop_options options) {
    if (!lb_have_one_shape(dst, src) ||
        !lb_family_casts(family, src->type, dst->type, options.mode) ||
        (options.nibbles && !lb_is_nibble(&lb_types[src->type]) &&
         !lb_is_nibble(&lb_types[dst->type])))
        return LB_INVALID;
    options.device = family == LB_3510;
    lb_unary_loop *loop = dst->type == LB_HIFLOAT8 ? LB_PICK(lb_hifloat8_loop)
                          : is_small_cast(src->type, dst->type, options.mode)
                              ? LB_PICK(lb_small_cast_loop)
                              : LB_PICK(lb_cast_loop);
    return lb_run_unary(loop, dst, src, lb_tensor_count(src), options);
}

lb_status lb_cast(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode,
                  bool saturate) {
    return cast(family, dst, src, (lb_loop_options){.mode = mode, .saturate = saturate});
}

lb_status lb_cast_x2(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode,
                     bool saturate) {
    return cast(family, dst, src,
                (lb_loop_options){.mode = mode, .saturate = saturate, .nibbles = true});
}
