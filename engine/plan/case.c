#include "engine/plan/case.h"

lb_case lb_case_for(const lb_case *c, int output) {
    lb_case it = *c;
    it.params = lb_params_for(&c->params, output);
    it.terms = *lb_terms_for(&it, output);
    it.shape = c->shapes[output] ? c->shapes[output] : c->shape;
    return it;
}

uint64_t lb_output_count(const lb_case *c, int output) {
    return lb_op_is_elementwise(c->op) || !c->count ? c->count
                                                    : (uint64_t)lb_shape_count(c->shapes[output]);
}

/* Only the outputs of one call differ, and their counts have at most LB_MAX_TENSOR_LOG2 bits. */
uint64_t lb_output_position(const lb_case *c, int output, uint64_t position) {
    uint64_t count = lb_output_count(c, output);
    return count == c->count ? position : position * count / c->count;
}

uint64_t lb_case_position(const lb_case *c, int output, uint64_t position) {
    uint64_t count = lb_output_count(c, output);
    return count == c->count ? position : ((position + 1) * c->count - 1) / count;
}

lb_field_text lb_case_name(const lb_case *c, int output) {
    lb_field_text out;
    snprintf(out.text, sizeof out.text, c->op->outputs > 1 ? "%s:%s" : "%s", c->name,
             c->op->operand[LB_OUT + output].name);
    return out;
}

lb_call lb_case_call(const lb_case *c) {
    const lb_call_fields *fields = lb_fields_of(c);
    lb_call call = {.op = c->op,
                    .params = c->params,
                    .count = fields->has_count ? fields->count : lb_shape_count(*c->shapes)};
    LB_EACH_OPERAND (i, c->op) {
        call.operand[i].type = fields->has_type[i] ? fields->type[i] : lb_type_of(&c->params, i);
        const lb_shape *shape = i == 0                             ? c->first_shape
                                : i < LB_OUT                       ? c->input[i].shape
                                : i == LB_OUT && fields->out_shape ? fields->out_shape
                                                                   : c->shapes[i - LB_OUT];
        call.operand[i].shape = shape ? *shape : lb_vector_shape(0);
    }
    return call;
}

lb_call lb_vector_call(const lb_case *c, const void *const *in, size_t count) {
    lb_call call = lb_case_call(c);
    call.count = (int64_t)count;
    LB_EACH_OPERAND (i, c->op) {
        call.operand[i].data = i < LB_OUT ? (void *)in[i] : NULL;
        call.operand[i].shape = lb_vector_shape(call.count);
    }
    return call;
}

lb_fit lb_case_fit(const lb_case *c, const lb_kernel *kernel, lb_error *why) {
    return lb_kernel_fit(kernel, c->op, &c->params, &lb_fields_of(c)->placement, why);
}

void lb_load_inputs(const lb_case *c, const void *const *in, size_t index, lb_value *values) {
    lb_params judged = lb_judged_params(c->op, &c->params);
    for (int i = 0; i < lb_shown_inputs(c->op); i++)
        values[i] = lb_load(judged.in[i], in[i], index);
}

lb_inputs_text lb_format_case_inputs(const lb_case *c, const lb_value *values) {
    lb_params judged = lb_judged_params(c->op, &c->params);
    return lb_format_inputs(judged.in, lb_shown_inputs(c->op), values);
}

bool lb_has_one_shape(const lb_case *c) {
    for (int i = 1; i < c->op->inputs; i++)
        if (!lb_same_shape(c->input[0].shape, c->input[i].shape))
            return false;
    return true;
}
