#include "engine/kernels/laid_out.h"

#include <stdlib.h>

bool lb_check_layouts(const lb_call *call, lb_error *error) {
    LB_EACH_OPERAND (i, call->op) {
        const lb_shape *shape = &call->operand[i].shape;
        lb_tiling tiling;
        if (!lb_is_laid_out(&call->params, i))
            continue;
        if (!lb_operand_tiling(&call->params, i, shape, &tiling, error))
            return lb_fail_in(error, "layouts: %s has the shape %s", lb_operand_name(call->op, i),
                              lb_format_shape(shape).text);
        if (lb_tiling_capacity(&tiling) > (int64_t)1 << LB_MAX_TENSOR_LOG2)
            return lb_fail(error,
                           "layouts: %s, which is past the limit of 2^%d elements in one call",
                           lb_describe_layout(call, i).message, LB_MAX_TENSOR_LOG2);
    }
    return true;
}

lb_tiling lb_tiling_of(const lb_call *call, int operand) {
    lb_tiling tiling = {0};
    lb_operand_tiling(&call->params, operand, &call->operand[operand].shape, &tiling,
                      &(lb_error){""});
    return tiling;
}

lb_error lb_describe_layout(const lb_call *call, int operand) {
    lb_shape stored = lb_stored_shape(call, operand);
    lb_error words;
    lb_error_set(&words, "%s, of shape %s, is %s in %s", lb_operand_name(call->op, operand),
                 lb_format_shape(&call->operand[operand].shape).text, lb_format_shape(&stored).text,
                 lb_pattern_names[call->params.layouts[operand].pattern]);
    return words;
}

lb_shape lb_stored_shape(const lb_call *call, int operand) {
    if (!lb_is_laid_out(&call->params, operand))
        return call->operand[operand].shape;
    lb_tiling tiling = lb_tiling_of(call, operand);
    return lb_tiling_shape(&tiling, &call->operand[operand].shape);
}

lb_call lb_laid_out_call(const lb_call *call) {
    lb_call it = *call;
    LB_EACH_OPERAND (i, call->op) {
        lb_shape stored = lb_stored_shape(call, i);
        it.operand[i].capacity = lb_is_laid_out(&call->params, i) ? lb_shape_count(&stored) : 0;
    }
    it.count = it.operand[LB_OUT].capacity ? it.operand[LB_OUT].capacity : it.count;
    return it;
}

/* NaN in each part. A type that has none gets its largest value, which no sum can hide. */
static uint64_t poison_of(lb_type type) {
    const lb_type_info *part = lb_part_of(type);
    uint64_t bits = part->nan ? part->nan : part->all_ones & ~part->sign;
    return lb_part_count(type) > 1 ? bits << 8 * part->size | bits : bits;
}

void *lb_lay_out(const lb_call *call, int operand, const void *matrix) {
    const lb_type type = call->operand[operand].type;
    const lb_tiling tiling = lb_tiling_of(call, operand);
    bool poisons = operand < LB_OUT && call->params.padding == LB_POISONED_PADDING;
    void *packed = malloc((size_t)lb_tiling_capacity(&tiling) * lb_types[type].size + 1);
    if (packed)
        lb_tiling_pack(&tiling, lb_types[type].size, matrix, poisons ? poison_of(type) : 0, packed);
    return packed;
}

bool lb_has_one_layout(const lb_params *params) {
    const lb_shape any = {4, {1, 1, 1, 1}};
    lb_tiling first = {0}, its = {0};
    bool is_one = true;
    LB_EACH_OPERAND (i, params) {
        lb_operand_tiling(params, i, &any, i ? &its : &first, &(lb_error){""});
        is_one &= lb_is_laid_out(params, i) &&
                  params->layouts[i].pattern == params->layouts->pattern &&
                  (!i || its.c0 == first.c0);
    }
    return is_one || !params->has_layouts;
}
