#include "engine/plan/case.h"

#include "core/random.h"
#include "engine/kernels/laid_out.h"
#include "io/literal.h"

lb_case lb_case_for(const lb_case *c, int output) {
    lb_case it = *c;
    it.params = lb_params_for(&c->params, output);
    it.terms = *lb_terms_for(&it, output);
    it.shape = c->shapes[output] ? c->shapes[output] : c->shape;
    return it;
}

void lb_take_turn(const lb_case *c, lb_turn turn, lb_one_call *out) {
    const lb_calls *calls = c->calls;
    const lb_call_group *group = &calls->group[turn.group];
    const char *at = group->shapes;
    lb_case *one = &out->c;
    *out = (lb_one_call){*c, turn, .sizing = {.families = group->families, .part = group->part}};
    out->key = lb_hash(lb_hash_text(lb_hash_text(calls->seed, turn.name), turn.sizes), group->part);
    lb_append(out->sizing.words, sizeof out->sizing.words, "%s", turn.sizes);
    LB_EACH_OPERAND (i, c->op) {
        lb_shape_text text = {""};
        lb_shape *shape = i < LB_OUT ? &out->sizing.input[i] : &out->output[i - LB_OUT];
        lb_append(text.text, sizeof text.text, "%.*s", (int)strcspn(at, " "), at);
        at += strlen(text.text) + 1;
        lb_parse_shape(text.text, shape, &(lb_error){""}); /* lastbit wrote it */
        if (i < LB_OUT)
            one->input[i] =
                (lb_input){calls->given ? calls->given[turn.start[LB_CALLS]][i] : NULL, shape};
        else
            one->shapes[i - LB_OUT] = shape;
    }
    one->calls = NULL;
    one->one_of_many = out;
    one->first_shape = one->input->shape;
    one->shape = one->shapes[c->params.output];
    one->count = group->each[LB_POSITIONS];
    one->cut = group->cut;
}

uint64_t lb_output_count(const lb_case *c, int output) {
    if (c->calls)
        return c->calls->total[output];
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

uint64_t lb_stored_output_count(const lb_case *c, int output) {
    if (!lb_is_laid_out(&c->params, LB_OUT + output))
        return lb_output_count(c, output);
    const lb_call call = lb_case_call(c);
    const lb_shape stored = lb_stored_shape(&call, LB_OUT + output);
    return c->calls ? c->calls->total[LB_STORED + output] : (uint64_t)lb_shape_count(&stored);
}

uint64_t lb_count_results(const lb_case *c) {
    lb_call call = lb_case_call(c);
    uint64_t most = 0;
    for (int i = 0; i < c->op->outputs && c->form == LB_ACCEPTED; i++)
        most = lb_results_in(&call, i) > most ? lb_results_in(&call, i) : most;
    return most;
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
    call.turn = c->one_of_many ? &c->one_of_many->turn : NULL;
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
