/* Which MX quantizers there are, what each rule means, and their entry points.
 *
 * The 3510 is the vendor's DynamicMxQuant. It departs from the rules in four ways, marked (1) to
 * (4) here and listed in docs/blocks.md. */
#include <math.h>
#include <string.h>

#include "impl/blocks/loops.h"

enum { FRACTION = 0x7fffff, DEVICE_MOST_BLOCK = 1024, DEVICE_MOST_RANK = 7 };

static bool device_has(lb_type from, lb_type to, int64_t block, lb_mx_rule rule, lb_mode mode) {
    return (lb_type_in(to, LB_DEVICE_FP4) ? mode != LB_CEIL && mode != LB_TRUNC
                                          : lb_type_in(to, LB_DEVICE_FP8) && mode == LB_RINT) &&
           (rule == LB_MX_FLOOR || (rule == LB_MX_RCEIL && to != LB_E1M2)) &&
           block % LB_MX_BLOCK == 0 && block <= (from == LB_F32 ? LB_MX_BLOCK : DEVICE_MOST_BLOCK);
}

bool lb_family_quantizes(lb_family family, lb_type from, lb_type to, int64_t block, lb_mx_rule rule,
                         lb_mode mode) {
    return lb_type_in(from, LB_NARROW_FLOATS) && lb_type_in(to, LB_SMALL_FLOATS) &&
           !(lb_types[to].traits & (LB_POSITIVE | LB_TAPERED)) && block > 0 &&
           (unsigned)rule <= LB_MX_RCEIL && lb_is_hardware_mode(mode) &&
           (family == LB_TUNED || (family == LB_3510 && device_has(from, to, block, rule, mode)));
}

static void set_rule(lb_mx_job *job, lb_mx_rule rule) {
    const lb_type_info *type = &lb_types[job->cast.to];
    int dropped = 23 - type->fraction_bits;
    int32_t fraction_of_largest = (int32_t)type->largest << dropped & FRACTION;
    const int32_t carries[] = {[LB_MX_FLOOR] = 0,
                               [LB_MX_CEIL] = FRACTION,
                               [LB_MX_EVEN] = 1 << (dropped - 1),
                               [LB_MX_RCEIL] = FRACTION - fraction_of_largest};
    job->shrink = 1;
    job->carry = carries[rule];
    job->emax = type->emax;
    job->vanishes = -1;
    if (!job->cast.device)
        return;
    if (rule == LB_MX_RCEIL && lb_type_in(job->cast.to, LB_DEVICE_FP8)) { /* (2) */
        job->shrink = 1 / ldexpf(1 + (float)fraction_of_largest * 0x1p-23f, type->emax);
        job->carry = FRACTION;
        job->emax = 0;
        return;
    }
    job->flushes = true;     /* (1) */
    if (rule == LB_MX_RCEIL) /* (3): what bf16 loses, by rounding f16 and by truncating f32 */
        job->carry -= job->cast.from == LB_F16 ? 0x8000 : 0xffff;
    job->vanishes = job->cast.from == LB_BF16 ? 0x8000 : 0; /* (4): 2^-134 underflows in bf16 */
}

/* Whether `scale` has src's shape with `blocks` along the axis, and then perhaps one more axis. */
static bool has_scales_shape(const lb_tensor *scale, const lb_tensor *src, int axis, int64_t blocks,
                             bool paired) {
    int64_t shape[LB_MAX_RANK + 1];
    memcpy(shape, src->shape, (size_t)src->rank * sizeof *shape);
    shape[axis] = paired ? blocks / 2 : blocks;
    shape[src->rank] = 2;
    return lb_tensor_has_shape(scale, src->rank + paired, shape);
}

static lb_status quantize(lb_family family, const lb_tensor *data, const lb_tensor *scale,
                          const lb_tensor *src, int axis, int64_t block, lb_mx_rule rule,
                          lb_mode mode, bool nibbles) {
    if (!lb_have_one_shape(data, src) || !lb_tensor_usable(scale) || scale->type != LB_E8M0 ||
        !lb_family_quantizes(family, src->type, data->type, block, rule, mode) ||
        axis < -src->rank || axis >= src->rank || lb_tensors_meet(data, src, nibbles) ||
        lb_tensors_meet(scale, src, nibbles) || lb_tensors_meet(scale, data, nibbles))
        return LB_INVALID;
    axis += axis < 0 ? src->rank : 0;
    int last = src->rank - 1;
    int64_t length = src->shape[axis], blocks = lb_tiles_in(length, block);
    bool paired = scale->rank > src->rank, padded = paired && blocks % 2;
    if (!has_scales_shape(scale, src, axis, blocks + padded, paired) ||
        (nibbles && (!lb_is_nibble(&lb_types[data->type]) || src->shape[last] % 2 ||
                     (axis == last && block % 2))) ||
        (family == LB_3510 &&
         (src->rank > DEVICE_MOST_RANK || (src->type == LB_F32 && length < LB_MX_BLOCK))))
        return LB_INVALID;
    if (lb_tensor_count(src) == 0)
        return LB_OK;
    lb_mx_job job = {.src = src->data,
                     .data = data->data,
                     .scale = scale->data,
                     .outer = (size_t)lb_extent_product(axis, src->shape),
                     .length = (size_t)length,
                     .inner = (size_t)lb_extent_product(last - axis, src->shape + axis + 1),
                     .block = (size_t)block,
                     .blocks = (size_t)(blocks + padded),
                     .paired = paired,
                     .cast = {.from = src->type,
                              .to = data->type,
                              .mode = mode,
                              .saturate = true,
                              .device = family == LB_3510,
                              .nibbles = nibbles}};
    set_rule(&job, rule);
    if (padded)
        memset(scale->data, 0, (size_t)lb_tensor_count(scale));
    LB_PICK(lb_mx_quantize_loop)(&job);
    return LB_OK;
}

lb_status lb_mx_quantize(lb_family family, const lb_tensor *data, const lb_tensor *scale,
                         const lb_tensor *src, int axis, int64_t block, lb_mx_rule rule,
                         lb_mode mode) {
    return quantize(family, data, scale, src, axis, block, rule, mode, false);
}

lb_status lb_mx_quantize_x2(lb_family family, const lb_tensor *data, const lb_tensor *scale,
                            const lb_tensor *src, int axis, int64_t block, lb_mx_rule rule,
                            lb_mode mode) {
    return quantize(family, data, scale, src, axis, block, rule, mode, true);
}
