#include "engine/plan/complete.h"

#include <inttypes.h>

#include "core/random.h"
#include "engine/inputs/gen_search.h"
#include "engine/kernels/builtin.h"
#include "engine/plan/calls.h"
#include "engine/plan/chunks.h"
#include "engine/plan/expect.h"
#include "engine/plan/kernel_files.h"

static bool pins(const lb_terms *terms, lb_status status) {
    return terms->has_status && terms->status == status;
}

/* Inputs are streamed unless the case is about one call as a whole. */
static bool is_one_call(const lb_case *c) {
    const lb_call_fields *fields = lb_fields_of(c);
    bool one = c->has_tensor || fields->has_count || fields->out_shape || fields->placement.overlap;
    for (int i = 0; i < LB_OPERANDS; i++)
        one |= fields->has_type[i] || fields->placement.null[i];

    for (size_t k = 0; k < c->row_count; k++)
        one |= pins(&c->rows[k].terms, LB_INNER);
    return one || !lb_takes_input_types(c, &(lb_error){""}) ||
           (fields->placement.in_place &&
            lb_types[c->params.in[0]].size != lb_types[c->params.to].size);
}

static bool check_types(const lb_case *c, lb_error *error) {
    bool tests_refusal = true;
    for (size_t k = 0; k < c->row_count; k++)
        tests_refusal &= pins(&c->rows[k].terms, LB_INVALID);
    LB_EACH_OPERAND (i, c->op)
        if ((i >= LB_OUT || !tests_refusal) && !lb_op_takes(c->op, &c->params, i, error))
            return false;
    if (c->params.packed &&
        (lb_fields_of(c)->placement.in_place || lb_fields_of(c)->placement.overlap))
        return lb_fail(error, "call: packed values cannot be in place or overlap");
    if (c->call && c->params.has_layouts)
        return lb_fail(error, "call does not go with layouts, which decide the buffers");
    if (lb_fields_of(c)->has_count && !c->op->takes_count)
        return lb_fail(error, "call: %s takes no count", c->op->name);
    for (int i = 0; i < LB_OPERANDS && lb_op_converts(c->op); i++)
        if (lb_fields_of(c)->has_type[i])
            return lb_fail(error, "call: a %s's types are its \"type\" and \"to\"", c->op->name);
    return true;
}

static bool can_call(const lb_case *c, const lb_row *row, lb_error *error) {
    lb_fit fit = lb_case_fit(c, &row->kernel, error);
    if (fit != LB_REFUSES)
        return fit != LB_LACKS;
    /* Misalignment that comes from an overlap is refused for the overlap anyway. */
    return pins(&row->terms, LB_INVALID) || c->form == LB_REFUSED_AT_ONCE ||
           (c->form != LB_ACCEPTED &&
            lb_kernel_fit(&row->kernel, c->op, &c->params, &(lb_placement){0}, error) == LB_FITS);
}

static bool check_row(const lb_case *c, size_t index, lb_error *error) {
    const lb_row *row = &c->rows[index];
    const lb_terms *terms = &row->terms;
    for (const lb_row *other = c->rows; other < row; other++) {
        if (lb_same_kernel(other, row) && other->output == row->output)
            return lb_fail(error, "the kernel \"%s\" is listed twice", row->kernel.label);
        if (lb_same_kernel(other, row) &&
            (other->terms.has_status != terms->has_status || other->terms.status != terms->status))
            return lb_fail(error, "a status is that of a whole call, and not of one output");
    }
    const lb_field *pin = terms->has_known ? NULL : lb_find_term(terms, LB_OF_KNOWN);
    if (pin)
        return lb_fail(error, "%s needs a reason in \"known\"", pin->name);
    if (!lb_op_computes(c->op) && lb_find_term(terms, LB_BUDGET))
        return lb_fail(error, "a %s only moves bits, so it has no budget", c->op->name);
    if (!row->kernel.has_status && (pins(terms, LB_INVALID) || pins(terms, LB_INNER)))
        return lb_fail(error, "the kernel \"%s\" cannot return a status", row->kernel.label);
    if (c->search_calls && row->kernel.kind->is_recording)
        return lb_fail(error, "a search calls its kernel, and a dump cannot be called");
    if (c->call && !row->kernel.kind->shares_buffers)
        return lb_fail(error,
                       "\"call\" is about buffers, which a command or a dump does not share");
    return row->skip || c->awaits_kernel || can_call(c, row, error);
}

/* The default is `3510`, or else `tuned`. A case that neither can run may still be exported, or get
 * a kernel from the command line. */
static void choose_kernel(lb_case *c) {
    lb_row tuned = *c->rows;
    lb_error ignored;
    if (!can_call(c, c->rows, &ignored) && lb_builtin_kernel("tuned", &tuned.kernel, &ignored) &&
        lb_op_converts(c->op) && can_call(c, &tuned, &ignored))
        for (size_t k = 0; k < c->row_count; k++)
            c->rows[k].kernel = tuned.kernel;
    c->awaits_kernel = !can_call(c, c->rows, &ignored);
}

/* `invalid` may be one kernel's own refusal. Any other status is the reference's to decide. */
static bool check_statuses(const lb_case *c, lb_error *error) {
    for (size_t k = 0; k < c->row_count && c->one_call; k++) {
        const lb_terms *terms = &c->rows[k].terms;
        if (!terms->has_status || terms->status == LB_INVALID)
            continue;
        lb_call call = lb_case_call(c); /* its values count only if the op refuses some */
        bool generated = !lb_op_refusal(c->op, &c->params) || lb_call_generate(c, &call, error);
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

static bool check_lengths(const lb_case *c, lb_error *error) {
    const lb_input *end = c->input + c->op->inputs;
    for (const lb_input *it = c->input; it < end && !c->has_tensor; it++)
        if (it->gen->count != c->input->gen->count)
            return lb_fail(error,
                           "the generators pair up by index, but have %" PRIu64 " and %" PRIu64
                           " values; gen.cross makes every pair",
                           c->input->gen->count, it->gen->count);
    return true;
}

/* Figures for another formula, parameter, mode or type of result are no more comparable than those
 * for other inputs. An op with none of those keeps the id that stored reports have for it. */
static uint64_t inputs_id(const lb_case *c) {
    uint64_t id = c->count;
    if (c->op->formula && c->op != lb_op_named(c->op->name))
        id = lb_hash_text(id, c->op->formula);
    if (*c->params.constant || (c->params.to != c->params.in[0] && !lb_op_converts(c->op)))
        id = lb_hash_text(lb_hash(id, c->params.to), c->params.constant);
    if (c->params.parameters || c->params.has_layouts || lb_op_is_over_tensors(c->op))
        id = lb_hash_text(id, lb_format_params(c->op, &c->params).text);
    for (int i = 1; i < c->op->outputs; i++)
        id = lb_hash(id, c->params.out[i]);
    if (c->params.sat && !lb_op_converts(c->op))
        id = lb_hash_text(id, "sat");
    if (c->params.rounding)
        id = lb_hash(id, c->params.rounding);
    if (c->calls)
        return lb_calls_id(c, id);
    for (int i = 0; i < c->op->inputs; i++) {
        id = lb_hash(lb_hash(id, c->input[i].gen->id), (uint64_t)c->input[i].shape->rank);
        for (int axis = 0; axis < c->input[i].shape->rank; axis++)
            id = lb_hash(id, (uint64_t)c->input[i].shape->extent[axis]);
    }
    return id;
}

/* Without generators, a case has its op's families. */
static bool settle_inputs(lb_plan *plan, lb_case *c, lb_error *error) {
    if (!c->input->gen)
        return check_types(c, error) && lb_list_calls(plan, c, error);
    if (c->params.has_layouts && !c->input->shape)
        return lb_fail(error, "layouts are for matrices: give the inputs as lb.tensor({ rows, cols "
                              "}, ...), or as --input files with a shape");
    c->has_tensor |= lb_op_has_families(c->op) || c->params.has_layouts;
    return (!c->params.sizes && !c->params.families) ||
           lb_fail(error, "%s chooses among the default inputs, so it does not go with others",
                   c->params.sizes ? "sizes" : "families");
}

bool lb_case_complete(lb_plan *plan, lb_case *c, lb_error *error) {
    if (!settle_inputs(plan, c, error))
        return false;
    for (int i = 0; i < c->op->inputs; i++)
        if (!(c->has_tensor && c->input[i].shape) &&
            !lb_keep_shape(plan, lb_vector_shape((int64_t)c->input[i].gen->count),
                           &c->input[i].shape, error))
            return false;
    if (!check_lengths(c, error))
        return false;
    c->one_call = is_one_call(c);
    c->search_calls = c->calls ? 0 : lb_search_calls(c->input[0].gen);
    if (c->search_calls && c->one_call)
        return lb_fail(error, "a search makes many calls, so the case cannot be about one");
    if (!check_types(c, error) || !lb_expect_form(plan, c, error))
        return false;
    if (c->awaits_kernel)
        choose_kernel(c);
    for (size_t k = 0; k < c->row_count; k++)
        if (!check_row(c, k, error))
            return false;
    c->count = c->calls ? c->calls->total[LB_POSITIONS] : lb_count_results(c);
    c->cut = c->one_call && !c->calls ? lb_cut_call(c) : 0;
    c->inputs_id = inputs_id(c);
    return check_statuses(c, error) && lb_prepare_kernels(&plan->arena, c, error);
}
