#include "engine/plan/case.h"

lb_call lb_case_call(const lb_case *c) {
    const lb_call_fields *fields = &c->fields;
    lb_call call = {.op = c->op,
                    .params = c->params,
                    .count = fields->has_count ? fields->count : lb_shape_count(c->shape)};
    for (int i = 0; i < LB_OPERANDS; i++) {
        call.operand[i].type = fields->has_type[i] ? fields->type[i] : lb_type_of(&c->params, i);
        call.operand[i].shape = c->operand_shape[i] ? *c->operand_shape[i] : lb_vector_shape(0);
    }
    return call;
}

lb_call lb_vector_call(const lb_case *c, const void *const *in, size_t count) {
    lb_call call = lb_case_call(c);
    call.count = (int64_t)count;
    call.operand[LB_OUT].shape = lb_vector_shape(call.count);
    for (int i = 0; i < c->op->inputs; i++) {
        call.operand[i].data = (void *)in[i];
        call.operand[i].shape = lb_vector_shape(call.count);
    }
    return call;
}

lb_fit lb_case_fit(const lb_case *c, const lb_kernel *kernel, lb_error *why) {
    return lb_kernel_fit(kernel, c->op, &c->params, &c->fields.placement, why);
}

void lb_load_inputs(const lb_case *c, const void *const *in, size_t index, lb_value *values) {
    lb_params judged = lb_judged_params(c->op, &c->params);
    for (int i = 0; i < c->op->inputs; i++)
        values[i] = lb_load(judged.in[i], in[i], index);
}

lb_inputs_text lb_format_case_inputs(const lb_case *c, const lb_value *values) {
    lb_params judged = lb_judged_params(c->op, &c->params);
    return lb_format_inputs(judged.in, c->op->inputs, values);
}

bool lb_has_one_shape(const lb_case *c) {
    for (int i = 1; i < c->op->inputs; i++)
        if (!lb_same_shape(c->input[0].shape, c->input[i].shape))
            return false;
    return true;
}
