#include "engine/plan/expect.h"

#include <stdlib.h>

#include "engine/kernels/laid_out.h"
#include "ref/ops/broadcast.h"

bool lb_takes_input_types(const lb_case *c, lb_error *error) {
    for (int i = 0; i < c->op->inputs; i++)
        if (!lb_op_takes(c->op, &c->params, i, error))
            return false;
    return true;
}

static bool output_fits(const lb_case *c, const lb_call *call) {
    const lb_shape *out = &call->operand[LB_OUT].shape;
    if (c->op->takes_count)
        return call->count >= 0 && call->count <= lb_shape_count(out) &&
               call->count <= lb_shape_count(c->shape);
    if (lb_op_gives_row(c->op, &c->params))
        return lb_shape_count(out) == lb_shape_count(c->shape);
    return lb_same_shape(out, c->shape);
}

/* Element for element is the only overlap that is allowed, so an op with a signature has none. */
static bool buffers_clash(const lb_case *c, const lb_call *call) {
    const lb_placement *placement = &lb_fields_of(c)->placement;
    int64_t in_size = (int64_t)lb_types[c->params.in[0]].size;
    int64_t out_size = (int64_t)lb_types[c->params.to].size, written = call->count;
    int64_t read = c->op->takes_count ? written : lb_shape_count(&call->operand[0].shape);
    if ((!placement->in_place && !placement->overlap) || read == 0 || written == 0)
        return false;
    if (placement->in_place)
        return !lb_op_is_elementwise(c->op) || in_size != out_size || read != written;
    return placement->overlap < read && placement->overlap * in_size + written * out_size > 0;
}

static bool find_shapes(lb_plan *plan, lb_case *c, bool *fits, lb_error *error) {
    lb_shape shape[LB_OPERANDS];
    for (int i = 0; i < c->op->inputs; i++)
        shape[i] = *c->input[i].shape;
    bool ok = lb_op_shapes(c->op, &c->params, shape, fits, error) &&
              lb_keep_shape(plan, shape[0], &c->first_shape, error);
    for (int i = 0; ok && i < c->op->outputs; i++)
        ok = lb_keep_shape(plan, shape[LB_OUT + i], &c->shapes[i], error);
    c->shape = *c->shapes;
    return ok;
}

bool lb_expect_form(lb_plan *plan, lb_case *c, lb_error *error) {
    bool at_once = !lb_takes_input_types(c, &(lb_error){""}), fits;
    if (!find_shapes(plan, c, &fits, error))
        return false;
    lb_call call = lb_case_call(c);
    if (!lb_check_layouts(&call, error))
        return false;
    LB_EACH_OPERAND (i, c->op) {
        const lb_shape *shape =
            i == LB_OUT && lb_shape_count(c->shape) < 0 ? c->shape : &call.operand[i].shape;
        if (c->one_call && (uint64_t)lb_shape_count(shape) > (uint64_t)1 << LB_MAX_TENSOR_LOG2)
            return lb_fail(error, "%s of shape %s is past the limit of 2^%d elements in one call",
                           i >= LB_OUT ? "a result" : "an input", lb_format_shape(shape).text,
                           LB_MAX_TENSOR_LOG2);
        at_once |=
            call.operand[i].type != lb_type_of(&c->params, i) || lb_fields_of(c)->placement.null[i];
    }
    c->form = at_once                                                      ? LB_REFUSED_AT_ONCE
              : !fits || !output_fits(c, &call) || buffers_clash(c, &call) ? LB_REFUSED_FOR_SHAPE
                                                                           : LB_ACCEPTED;
    return true;
}

static bool holds_zero(const lb_operand *operand) {
    size_t count = (size_t)lb_shape_count(&operand->shape), size = lb_types[operand->type].size;
    for (size_t i = 0; i < count; i++)
        if (lb_load_bits(operand->data, size, i) == 0)
            return true;
    return false;
}

static bool lacks_a_result(const lb_case *c, const lb_refusal *refusal, const lb_call *call) {
    lb_value room[LB_MAX_INPUTS][LB_BLOCK];
    uint8_t refused[LB_BLOCK];
    const void *in[LB_MAX_INPUTS];
    LB_POINT_AT(in, room);
    for (uint64_t first = 0, total = (uint64_t)call->count; first < total; first += LB_BLOCK) {
        size_t count = total - first < LB_BLOCK ? total - first : LB_BLOCK;
        lb_call_gather(c, call, first, count, (void *const *)in);
        if (refusal->mark(&c->params, in, count, refused))
            return true;
    }
    return false;
}

lb_status lb_expect_status(const lb_case *c, const lb_call *call) {
    const lb_refusal *refusal = lb_op_refusal(c->op, &c->params);
    if (c->form == LB_REFUSED_AT_ONCE)
        return LB_INVALID;
    if (refusal && holds_zero(&call->operand[refusal->divisor]))
        return LB_INNER;
    if (c->form == LB_REFUSED_FOR_SHAPE)
        return LB_INVALID;
    return refusal && lacks_a_result(c, refusal, call) ? LB_INNER : LB_OK;
}

/* An operand whose type the case changed on purpose holds the bits of the case's own type. */
static void *allocate(const lb_case *c, const lb_call *call, int input) {
    size_t size = lb_types[call->operand[input].type].size,
           own = lb_types[c->params.in[input]].size;
    return calloc((size_t)lb_shape_count(&call->operand[input].shape) + 1, size > own ? size : own);
}

bool lb_call_generate(const lb_case *c, lb_call *call, lb_error *error) {
    *call = lb_case_call(c);
    for (int i = 0; i < c->op->inputs; i++) {
        if (!(call->operand[i].data = allocate(c, call, i)))
            return lb_out_of_memory(error);
        size_t count = (size_t)lb_shape_count(c->input[i].shape);
        const lb_one_call *one = c->one_of_many;
        if (c->input[i].gen && count)
            lb_gen_fill(c->input[i].gen, 0, count, call->operand[i].data);
        else if (count &&
                 !lb_families_of(c->op)->draw(&c->params, &one->sizing, one->turn.family, one->key,
                                              i, 0, count, call->operand[i].data, error))
            return false;
    }
    if (!lb_op_is_reversed(c->op, &c->params))
        return true;
    /* The case's tensor is the right result, so it is kept in the output's place. */
    call->operand[LB_OUT].data = call->operand[0].data;
    if (!(call->operand[0].data = allocate(c, call, 0)))
        return lb_out_of_memory(error);
    c->op->reverse(call, c->input[0].shape);
    return true;
}

void lb_call_gather(const lb_case *c, const lb_call *call, uint64_t first, size_t count,
                    void *const *in) {
    for (int i = 0; i < c->op->inputs && i < LB_MAX_INPUTS; i++)
        lb_broadcast_gather(c->params.in[i], call->operand[i].data, &call->operand[i].shape,
                            c->shape, first, count, in[i]);
}

void lb_call_free(lb_call *call) {
    for (int i = 0; i < LB_OPERANDS; i++)
        free(call->operand[i].data);
}
