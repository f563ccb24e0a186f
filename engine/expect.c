#include "engine/expect.h"

#include <stdlib.h>

#include "engine/chunk.h"
#include "engine/random.h"
#include "ref/broadcast.h"
#include "ref/layout.h"

/* A refused call still gets buffers of a plausible size. */
static bool shape_layout(const lb_case *c, lb_shape *in, lb_shape *result, bool *fits,
                         lb_error *error) {
    const lb_shape *matrix = c->input[0].shape;
    if (!c->input[0].is_tensor || matrix->rank != 2)
        return lb_fail(error, "a layout's input is lb.tensor({rows, cols}, ...)");
    lb_tiling tiling;
    lb_error refusal;
    *fits = lb_tiling_make(&c->params, matrix, &tiling, &refusal);
    lb_shape packed = lb_vector_shape(*fits ? lb_tiling_capacity(&tiling) : lb_shape_count(matrix));
    *in = c->params.unpack ? packed : *matrix;
    *result = c->params.unpack ? *matrix : packed;
    return true;
}

static bool output_fits(const lb_case *c, const lb_call *call) {
    const lb_shape *out = &call->operand[LB_OUT].shape;
    if (c->op->fields & LB_COUNT_FIELD)
        return call->count >= 0 && call->count <= lb_shape_count(out) &&
               call->count <= lb_shape_count(c->shape);
    if (c->op->fields & LB_LAYOUT_FIELDS && !c->params.unpack)
        return lb_shape_count(out) == lb_shape_count(c->shape);
    return lb_same_shape(out, c->shape);
}

/* Element for element is the only overlap that is allowed, and layouts allow none. */
static bool buffers_clash(const lb_case *c, const lb_call *call) {
    const lb_placement *placement = &c->fields.placement;
    int64_t in_size = (int64_t)lb_types[c->params.type].size;
    int64_t out_size = (int64_t)lb_types[c->params.to].size, written = call->count;
    int64_t read =
        c->op->fields & LB_COUNT_FIELD ? written : lb_shape_count(&call->operand[0].shape);
    if ((!placement->in_place && !placement->overlap) || read == 0 || written == 0)
        return false;
    if (placement->in_place)
        return c->op->fields & LB_LAYOUT_FIELDS || in_size != out_size || read != written;
    return placement->overlap < read && placement->overlap * in_size + written * out_size > 0;
}

static bool find_shapes(lb_plan *plan, lb_case *c, bool *fits, lb_error *error) {
    lb_shape first = *c->input[0].shape, result = first;
    if (c->op->fields & LB_LAYOUT_FIELDS && !shape_layout(c, &first, &result, fits, error))
        return false;
    if (c->op->inputs == 2 && !(*fits = lb_broadcast_shape(&first, c->input[1].shape, &result)))
        result = first;
    c->operand_shape[1] = c->input[1].shape;
    if (!lb_keep_shape(plan, first, &c->operand_shape[0], error) ||
        !lb_keep_shape(plan, result, &c->shape, error))
        return false;
    c->operand_shape[LB_OUT] = c->fields.out_shape ? c->fields.out_shape : c->shape;
    return true;
}

bool lb_expect_form(lb_plan *plan, lb_case *c, lb_error *error) {
    bool at_once = !lb_type_in(c->params.type, c->op->types), fits = true;
    if (!find_shapes(plan, c, &fits, error))
        return false;
    lb_call call = lb_case_call(c);
    for (int i = 0; i < LB_OPERANDS; i++) {
        const lb_shape *shape =
            i == LB_OUT && lb_shape_count(c->shape) < 0 ? c->shape : &call.operand[i].shape;
        if (c->one_call && (uint64_t)lb_shape_count(shape) > (uint64_t)1 << LB_MAX_TENSOR_LOG2)
            return lb_fail(error, "%s of shape %s is past the limit of 2^%d elements in one call",
                           i == LB_OUT ? "a result" : "an input", lb_format_shape(shape).text,
                           LB_MAX_TENSOR_LOG2);
        at_once |= call.operand[i].type != (i == LB_OUT ? c->params.to : c->params.type) ||
                   c->fields.placement.null[i];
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

static bool lacks_a_quotient(const lb_case *c, const lb_call *call) {
    const lb_type_info *type = &lb_types[c->params.type];
    uint64_t row[2][LB_BLOCK], total = (uint64_t)call->count;
    for (uint64_t first = 0; first < total; first += LB_BLOCK) {
        size_t count = total - first < LB_BLOCK ? total - first : LB_BLOCK;
        for (int i = 0; i < 2; i++)
            lb_broadcast_gather(c->params.type, call->operand[i].data, &call->operand[i].shape,
                                c->shape, first, count, row[i]);
        for (size_t i = 0; i < count; i++)
            if (lb_has_no_quotient(type, lb_load_bits(row[0], type->size, i),
                                   lb_load_bits(row[1], type->size, i)))
                return true;
    }
    return false;
}

lb_status lb_expect_status(const lb_case *c, const lb_call *call) {
    bool divides_integers = lb_op_reference(c->op, c->params.type) == &lb_ref_div_integer;
    if (c->form == LB_REFUSED_AT_ONCE)
        return LB_INVALID;
    if (divides_integers && holds_zero(&call->operand[1]))
        return LB_INNER;
    if (c->form == LB_REFUSED_FOR_SHAPE)
        return LB_INVALID;
    return divides_integers && lacks_a_quotient(c, call) ? LB_INNER : LB_OK;
}

/* The reference packs the matrix, and leaves garbage that is not zero in the padding. */
static void pack_with_garbage(const lb_case *c, const lb_tiling *tiling, const void *matrix,
                              void *packed) {
    size_t size = lb_types[c->params.type].size;
    for (int64_t offset = 0, end = lb_tiling_capacity(tiling); offset < end; offset++) {
        int64_t source = lb_tiling_source(tiling, offset);
        lb_store_bits(packed, size, (size_t)offset,
                      source < 0 ? lb_random(0, (uint64_t)offset) | 1
                                 : lb_load_bits(matrix, size, (size_t)source));
    }
}

/* An operand whose type the case changed on purpose holds the bits of the case's own type. */
static void *allocate(const lb_case *c, const lb_operand *operand) {
    size_t size = lb_types[operand->type].size, own = lb_types[c->params.type].size;
    return calloc((size_t)lb_shape_count(&operand->shape) + 1, size > own ? size : own);
}

bool lb_call_generate(const lb_case *c, lb_call *call, lb_error *error) {
    *call = lb_case_call(c);
    for (int i = 0; i < c->op->inputs; i++) {
        if (!(call->operand[i].data = allocate(c, &call->operand[i])))
            return lb_out_of_memory(error);
        size_t count = (size_t)lb_shape_count(c->input[i].shape);
        if (count)
            lb_gen_fill(c->input[i].gen, 0, count, call->operand[i].data);
    }
    lb_tiling tiling;
    lb_error refusal;
    if (!c->params.unpack || !lb_tiling_make(&c->params, c->input[0].shape, &tiling, &refusal))
        return true;
    /* The matrix is the right result, so it is kept in the output's place. */
    call->operand[LB_OUT].data = call->operand[0].data;
    if (!(call->operand[0].data = allocate(c, &call->operand[0])))
        return lb_out_of_memory(error);
    pack_with_garbage(c, &tiling, call->operand[LB_OUT].data, call->operand[0].data);
    return true;
}

void lb_call_free(lb_call *call) {
    for (int i = 0; i < LB_OPERANDS; i++)
        free(call->operand[i].data);
}
