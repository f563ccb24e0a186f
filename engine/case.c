/* Checks that a case makes sense, before anything runs. */
#include <inttypes.h>

#include "core/names.h"
#include "engine/expect.h"
#include "engine/random.h"

static bool pins(const lb_terms *terms, lb_status status) {
    return terms->has_status && terms->status == status;
}

/* Inputs are streamed unless the case is about one call as a whole. */
static bool is_one_call(const lb_case *c) {
    const lb_call_fields *fields = &c->fields;
    bool one = fields->has_count || fields->out_shape || fields->placement.overlap;
    for (int i = 0; i < LB_OPERANDS; i++)
        one |= fields->has_type[i] || fields->placement.null[i];
    for (int i = 0; i < c->op->inputs; i++)
        one |= c->input[i].is_tensor;
    for (size_t k = 0; k < c->row_count; k++)
        one |= pins(&c->rows[k].terms, LB_INNER);
    return one || !lb_type_in(c->params.type, c->op->types) ||
           (fields->placement.in_place &&
            lb_types[c->params.type].size != lb_types[c->params.to].size);
}

static bool check_types(const lb_case *c, lb_error *error) {
    bool tests_refusal = true;
    for (size_t k = 0; k < c->row_count; k++)
        tests_refusal &= pins(&c->rows[k].terms, LB_INVALID);
    bool bad_input = !lb_type_in(c->params.type, c->op->types) && !tests_refusal;
    if (bad_input || (c->op->fields & LB_CAST_FIELDS && !lb_type_in(c->params.to, c->op->types)))
        return lb_fail(error, "%s takes %s, not %s", c->op->name, lb_type_names(c->op->types).text,
                       lb_types[bad_input ? c->params.type : c->params.to].name);
    if (c->fields.has_count && !(c->op->fields & LB_COUNT_FIELD))
        return lb_fail(error, "call: %s takes no count", c->op->name);
    for (int i = 0; i < LB_OPERANDS && c->op->fields & LB_CAST_FIELDS; i++)
        if (c->fields.has_type[i])
            return lb_fail(error, "call: a cast's types are its \"type\" and \"to\"");
    return true;
}

static bool check_row(const lb_case *c, size_t index, lb_error *error) {
    const lb_row *row = &c->rows[index];
    const lb_terms *terms = &row->terms;
    for (size_t k = 0; k < index; k++)
        if (strcmp(c->rows[k].kernel.label, row->kernel.label) == 0)
            return lb_fail(error, "the kernel \"%s\" is listed twice", row->kernel.label);
    const char *pin = terms->has_known_count     ? "known_count"
                      : terms->has_known_max_ulp ? "known_max_ulp"
                      : terms->has_known_special ? "known_special"
                                                 : NULL;
    if (pin && !terms->known)
        return lb_fail(error, "%s needs a reason in \"known\"", pin);
    if (c->op->fields & LB_LAYOUT_FIELDS && (terms->has_max_ulp || terms->has_tolerance))
        return lb_fail(error, "a layout only moves bits, so it has no budget");
    if (!lb_kernel_has_status(&row->kernel) && (pins(terms, LB_INVALID) || pins(terms, LB_INNER)))
        return lb_fail(error, "the kernel \"%s\" cannot return a status", row->kernel.label);
    bool built_in = row->kernel.kind == LB_BUILT_IN;
    bool may_refuse = built_in && lb_op_has_family(c->op, row->kernel.family) &&
                      (pins(terms, LB_INVALID) || c->form == LB_REFUSED_AT_ONCE);
    if (c->has_call && !lb_kernel_in_process(&row->kernel))
        return lb_fail(error,
                       "\"call\" is about buffers, which a command or a dump does not share");
    if (may_refuse || row->skip || lb_awaits_kernel(c, row) ||
        lb_kernel_accepts(&row->kernel, c->op, &c->params, &c->fields.placement, error))
        return true;
    /* Misalignment that comes from an overlap is refused for the overlap anyway. */
    return built_in && c->form != LB_ACCEPTED &&
           lb_kernel_accepts(&row->kernel, c->op, &c->params, &(lb_placement){0}, error);
}

/* `invalid` may be one kernel's own refusal. Any other status is the reference's to decide. */
static bool check_statuses(const lb_case *c, lb_error *error) {
    for (size_t k = 0; k < c->row_count && c->one_call; k++) {
        const lb_terms *terms = &c->rows[k].terms;
        if (!terms->has_status || terms->status == LB_INVALID)
            continue;
        lb_call call;
        bool generated = lb_call_generate(c, &call, error);
        lb_status right = generated ? lb_expect_status(c, &call) : LB_OK;
        lb_call_free(&call);
        if (!generated)
            return false;
        if (right != terms->status)
            return lb_fail(error, "status is \"%s\", but the reference says \"%s\"",
                           lb_status_names[terms->status], lb_status_names[right]);
    }
    return true;
}

static uint64_t inputs_id(const lb_case *c) {
    uint64_t id = c->count;
    for (int i = 0; i < c->op->inputs; i++) {
        id = lb_hash(lb_hash(id, c->input[i].gen->id), (uint64_t)c->input[i].shape->rank);
        for (int axis = 0; axis < c->input[i].shape->rank; axis++)
            id = lb_hash(id, (uint64_t)c->input[i].shape->extent[axis]);
    }
    return id;
}

bool lb_case_complete(lb_plan *plan, lb_case *c, lb_error *error) {
    for (int i = 0; i < c->op->inputs; i++)
        if (!c->input[i].is_tensor &&
            !lb_keep_shape(plan, lb_vector_shape((int64_t)c->input[i].gen->count),
                           &c->input[i].shape, error))
            return false;
    const lb_input *a = &c->input[0], *b = &c->input[c->op->inputs - 1];
    if (!a->is_tensor && !b->is_tensor && a->gen->count != b->gen->count)
        return lb_fail(error,
                       "the two generators pair up by index, but have %" PRIu64 " and %" PRIu64
                       " values; gen.cross makes every pair",
                       a->gen->count, b->gen->count);
    c->one_call = is_one_call(c);
    if (!check_types(c, error) || !lb_expect_form(plan, c, error))
        return false;
    for (size_t k = 0; k < c->row_count; k++)
        if (!check_row(c, k, error))
            return false;
    c->count = c->form == LB_ACCEPTED ? (uint64_t)lb_case_call(c).count : 0;
    c->inputs_id = inputs_id(c);
    return check_statuses(c, error);
}
