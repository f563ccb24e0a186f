#include "engine/run/stream.h"

#include "engine/run/narrow.h"
#include "engine/run/pieces.h"
#include "engine/run/search.h"
#include "engine/run/strict.h"

static bool refuses_the_case(const lb_row *row) {
    return row->terms.has_status && row->terms.status == LB_INVALID;
}

static void call_refused(lb_runner *runner, size_t index, uint64_t position) {
    const lb_case *c = runner->c;
    const void *alone[LB_MAX_INPUTS];
    lb_inputs_from(c, (const void *const *)runner->in, index, alone);
    lb_call call = lb_vector_call(c, alone, 1);
    for (size_t k = 0; k < c->row_count; k++) {
        if (!lb_row_runs(runner, k) || refuses_the_case(&c->rows[k]))
            continue;
        bool unjudged = !c->rows[k].kernel.has_status;
        lb_tally_count(runner->tally[k], LB_NO_REGION,
                       &(lb_counts){1, .allowed = unjudged, .free = unjudged});
        if (!unjudged)
            lb_watch_call(&runner->watch[k], &call, &lb_fields_of(c)->placement, LB_INNER,
                          position + index);
    }
}

/* An element with no result gets a call of its own, so that it does not hide the rest. In the
 * common call, whose inputs are `given`, its divisor becomes 1. */
static void set_refused_apart(lb_runner *runner, uint64_t position, size_t count,
                              const void **given) {
    const lb_case *c = runner->c;
    const lb_refusal *refusal = lb_op_refusal(c->op, &c->params);
    const uint8_t *refused = runner->refused;
    if (!refusal || !refusal->mark(&c->params, given, count, runner->refused))
        return;
    size_t size = lb_types[c->params.in[refusal->divisor]].size;
    given[refusal->divisor] = memcpy(runner->divisors, given[refusal->divisor], count * size);
    for (const uint8_t *at = refused; (at = memchr(at, 1, count - (size_t)(at - refused))); at++) {
        lb_store_bits(runner->divisors, size, (size_t)(at - refused), 1);
        call_refused(runner, (size_t)(at - refused), position);
    }
}

static bool run_span(lb_runner *runner, uint64_t position, size_t count, lb_error *error) {
    const lb_case *c = runner->c;
    const void *outputs[LB_MAX_ROWS] = {0};
    lb_block span = lb_runner_block(runner, position, position + count);
    const void *const *given = span.in;
    span.count = count;
    lb_runner_generate(runner, position, count);
    set_refused_apart(runner, position, count, span.in);

    lb_call call = lb_vector_call(c, given, count);
    lb_row_set ran = lb_running_rows(runner);
    for (lb_row_set left = ran, served; left; left &= ~served) {
        size_t k = lb_first_row(left);
        served = lb_share_call(runner, left);
        const void *returned =
            !refuses_the_case(&c->rows[k]) ? lb_call_row(runner, k, &call, position)
            : position == 0 ? lb_watch_call(&runner->watch[k], &call, &lb_fields_of(c)->placement,
                                            LB_INVALID, position)
                            : NULL;
        lb_end_call(runner, served, returned, outputs);
    }
    for (size_t k = 0; k < c->row_count; k++) {
        if (outputs[k] && lb_is_searched(c, position) &&
            !lb_take_worse(runner, k, &span, &outputs[k], error))
            return false;
        if (ran >> k & 1 && lb_has_died(runner->tally[k]))
            lb_narrow_program(runner, k, given, count);
    }
    for (int i = 0; i < c->op->outputs; i++)
        if (!lb_judge_blocks(runner, i, position, count, outputs, 0, error))
            return false;
    /* The row that made a call comes last, since its repeats overwrite the others' results. */
    for (size_t k = c->row_count; k-- > 0 && c->count <= LB_SMALL_CASE && !runner->plainly;)
        if ((span.got = outputs[k]) && c->rows[k].kernel.kind->shares_buffers &&
            !lb_repeat_strictly(runner, k, &span, error))
            return false;
    return true;
}

bool lb_run_stream(lb_runner *runner, lb_error *error) {
    const lb_gen *gen = runner->c->input[0].gen;
    bool in_pieces = lb_can_run_in_pieces(runner);
    uint64_t span = lb_span_size(runner->c), end = runner->first + runner->count;
    lb_call call;
    call.count = 0;
    for (uint64_t position = runner->first, first; position < end; position += span) {
        size_t count = end - position < span ? end - position : span;
        if (in_pieces && call.count != (int64_t)count)
            call = lb_vector_call(runner->c, (const void *const *)runner->in, count);
        if (in_pieces && lb_gen_counts_up(gen, position, count, &first)
                ? !lb_run_in_pieces(runner, &call, position, (uint32_t)first, error)
                : !run_span(runner, position, count, error))
            return false;
    }
    return true;
}
