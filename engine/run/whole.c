#include "engine/run/whole.h"

#include <stdlib.h>

#include "engine/judge/fates.h"
#include "engine/plan/expect.h"
#include "engine/run/invariance.h"
#include "engine/run/refereed.h"

bool lb_turn_to_call(lb_runner *runner, const lb_call *call, lb_error *error) {
    lb_shape shape[LB_MAX_INPUTS];
    const void *data[LB_MAX_INPUTS];
    for (int i = 0; i < LB_MAX_INPUTS; i++) {
        shape[i] = call->operand[i].shape;
        data[i] = call->operand[i].data;
    }
    for (int i = 0; i < call->op->outputs && runner->c->count; i++)
        if (runner->answers[i].tensors &&
            !lb_tensors_bind(runner->answers[i].tensors, shape, data, error))
            return false;
    for (lb_judge *it = runner->judge; it < runner->judge + runner->c->row_count; it++)
        if (it->flushed && runner->c->count && !lb_flushed_bind(it->flushed, call, error))
            return false;
    return true;
}

bool lb_whole_block(lb_runner *runner, lb_call *call, int output, lb_block *block,
                    lb_error *error) {
    const lb_case *c = &runner->judged[output];
    lb_answers *answers = &runner->answers[output];
    lb_truth *truth = &answers->truth;
    if (answers->tensors)
        return lb_find_tensor_truth(answers, block, error);
    if (lb_op_has_referee(c->op)) {
        block->truth = truth;
        return lb_find_due(call, output, block->position, block->count, truth, error);
    }
    if (!c->op->truth) {
        lb_call_gather(c, call, block->position, block->count, runner->in);
        return lb_find_truth(answers, block, error);
    }
    if (!c->op->truth(call, output, block->position, block->count, truth, block->in, error))
        return false;
    truth->range =
        lb_array_range(lb_judged_params(c->op, &c->params).in[0], block->in[0], block->count);
    block->truth = truth;
    return true;
}

/* Why the kernel cannot take this call; null if it can. */
static const char *beyond_kernel(const lb_case *c, const lb_kernel *kernel, lb_status status) {
    if (status != LB_OK && !kernel->has_status)
        return "the call must be refused, and the kernel cannot return a status";
    for (int i = 0; i < c->op->inputs && !kernel->has_shapes && status == LB_OK &&
                    c->op->inputs > 1 && lb_op_is_elementwise(c->op);
         i++)
        if (lb_shape_count(c->input[i].shape) != lb_shape_count(c->shape))
            return "the call broadcasts, and the kernel takes no shapes";
    return NULL;
}

static bool is_padding(void *context, int output, size_t index) {
    lb_runner *runner = context;
    lb_truth *truth = &runner->answers[output].truth;
    const void *in[LB_MAX_INPUTS];
    return runner->c->op->truth(runner->whole, output, index, 1, truth, in, &(lb_error){""}) &&
           *truth->mark == LB_OUT_OF_RANGE;
}

static void call_rows(lb_runner *runner) {
    const lb_case *c = lb_case_in_hand(runner);
    uint64_t position = runner->one.turn.start[LB_POSITIONS];
    lb_status status = lb_expect_status(c, runner->whole);
    for (size_t k = 0; k < c->row_count; k++) {
        const char *why = beyond_kernel(c, &c->rows[k].kernel, status);
        if (why)
            lb_tally_stop(runner->tally[k], LB_SKIPPED, position, why);
        if (lb_row_runs(runner, k))
            runner->tally[k]->refusal = c->rows[k].terms.has_status ? LB_OK : status;
    }
    for (lb_row_set left = lb_running_rows(runner) & ~runner->called; left;
         left &= ~runner->called) {
        const lb_terms *terms = &c->rows[lb_first_row(left)].terms;
        lb_watch *watch = &runner->watch[lb_first_row(left)];
        lb_row_set served = lb_share_call(runner, left);
        watch->is_free = c->op->truth && terms->contract & LB_ANY_PADDING ? is_padding : NULL;
        watch->context = runner;
        int needed = lb_output_needed(c->op, watch->output);
        if (needed && !watch->out[needed].tally) /* that output has no row in this call */
            watch->out[needed].tally = watch->tally;
        for (lb_row_set rows = served; rows; rows &= rows - 1) {
            const lb_row *row = &c->rows[lb_first_row(rows)];
            watch->out[row->output].needs_zeros = !(row->terms.contract & LB_ANY_PADDING);
        }
        lb_end_call(runner, served,
                    lb_watch_call(watch, runner->whole, &lb_fields_of(c)->placement,
                                  terms->has_status ? terms->status : status, position),
                    runner->results);
        runner->called |= served;
    }
}

static bool generate(lb_runner *runner, lb_error *error) {
    lb_call *call = malloc(sizeof *call);
    if (!call)
        return lb_out_of_memory(error);
    if (lb_call_generate(lb_case_in_hand(runner), call, error) &&
        lb_turn_to_call(runner, call, error))
        return (runner->whole = call);
    lb_call_free(call);
    free(call);
    return false;
}

static bool judge_output(lb_runner *runner, int output, const void *const *outputs,
                         lb_error *error) {
    const lb_answers *answers = &runner->answers[output];
    uint64_t end = answers->first + answers->count;
    if (answers->tensors && answers->count)
        lb_tensors_expect(answers->tensors, end);
    for (uint64_t at = answers->first; at < end; at += LB_BLOCK) {
        lb_block block = lb_runner_block(runner, at, end);
        if (!lb_whole_block(runner, runner->whole, output, &block, error) ||
            !lb_judge_rows(runner, output, block, outputs, at, error))
            return false;
    }
    for (size_t k = 0; k < runner->c->row_count; k++)
        if (outputs[k] && runner->c->rows[k].output == output &&
            !lb_keep_failure(&runner->judge[k], error))
            return false;
    return true;
}

/* Of a call's chunks, the first tries its invariance. */
static bool examine(lb_runner *runner, size_t row, lb_error *error) {
    const lb_row *its = &runner->c->rows[row];
    bool is_first = runner->first == runner->one.turn.start[LB_POSITIONS];
    const lb_calls *calls = runner->c->calls;
    bool may_be_clearest = calls && runner->count == runner->one.c.count &&
                           runner->one.turn.family == __builtin_ctz(calls->group->families);
    return (!(its->terms.invariant && is_first && runner->results[row]) ||
            lb_check_invariance(runner, row, error)) &&
           lb_witness_end_chunk(runner->witness[row], runner->whole, runner->results[row],
                                may_be_clearest, error);
}

/* Dumps of a single call need no call, so neither they nor the inputs are held in memory. */
static bool is_streamed(const lb_case *c) {
    bool is = lb_op_has_referee(c->op) && !c->calls && !c->params.has_layouts;
    for (const lb_row *row = c->rows; row < c->rows + c->row_count; row++)
        is &= row->skip || (row->kernel.file && !row->terms.has_status);
    return is;
}

bool lb_run_whole(lb_runner *runner, lb_error *error) {
    const void *outputs[LB_MAX_ROWS];
    for (size_t k = 0; k < runner->c->row_count && runner->witness[k]; k++)
        lb_witness_start_chunk(runner->witness[k]);
    if (is_streamed(runner->c))
        return lb_run_refereed(runner, error);
    if (!runner->whole && !generate(runner, error))
        return false;
    if (runner->rows & ~runner->called)
        call_rows(runner);
    if (lb_op_has_referee(runner->c->op))
        return !runner->c->count || lb_run_refereed(runner, error);
    for (size_t k = 0; k < runner->c->row_count; k++)
        outputs[k] = lb_row_runs(runner, k) ? runner->results[k] : NULL;
    for (int i = 0; i < runner->c->op->outputs; i++)
        if (lb_has_results(runner, i, outputs) && !judge_output(runner, i, outputs, error))
            return false;
    for (size_t k = 0; k < runner->c->row_count && runner->c->count; k++)
        if (runner->witness[k] && lb_row_runs(runner, k) && !examine(runner, k, error))
            return false;
    return true;
}
