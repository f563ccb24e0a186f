#include "engine/run/whole.h"

#include "engine/plan/expect.h"

/* Each output element's input is the element that belongs there, and 0 in the padding. */
static void moved_truth(lb_runner *runner, const lb_call *call, const lb_moves *moves,
                        lb_block *block) {
    lb_truth *truth = &runner->answers.truth;
    const void *matrix = call->operand[moves->unpack ? LB_OUT : 0].data;
    for (size_t i = 0; i < block->count; i++) {
        int64_t source = lb_moves_source(moves, (int64_t)(block->position + i));
        lb_store_bits(truth->want, moves->size, i,
                      source < 0 ? 0 : lb_load_bits(matrix, moves->size, (size_t)source));
        truth->mark[i] = source < 0 ? LB_OUT_OF_RANGE : LB_PLAIN;
    }
    truth->range = lb_array_range(runner->judge->out_type, truth->want, block->count);
    block->in[0] = truth->want;
    block->truth = truth;
}

bool lb_whole_block(lb_runner *runner, const lb_call *call, uint64_t first, lb_block *block,
                    lb_error *error) {
    const lb_case *c = runner->c;
    lb_moves moves;
    *block = lb_runner_block(runner, first, c->count);
    if (!c->op->moves) {
        lb_call_gather(c, call, first, block->count, runner->in);
        return lb_find_truth(&runner->answers, block, error);
    }
    if (!lb_moves_make(&c->params, c->input[0].shape, &moves, error))
        return false;
    moved_truth(runner, call, &moves, block);
    return true;
}

/* Why the kernel cannot take this call; null if it can. */
static const char *beyond_kernel(const lb_case *c, const lb_kernel *kernel, lb_status status) {
    if (status != LB_OK && !kernel->has_status)
        return "the call must be refused, and the kernel cannot return a status";
    for (int i = 0;
         i < c->op->inputs && !kernel->has_shapes && status == LB_OK && c->op->inputs > 1; i++)
        if (lb_shape_count(c->input[i].shape) != lb_shape_count(c->shape))
            return "the call broadcasts, and the kernel takes no shapes";
    return NULL;
}

static bool run_call(lb_runner *runner, const lb_call *call, lb_error *error) {
    const lb_case *c = runner->c;
    lb_status status = lb_expect_status(c, call);
    lb_moves moves;
    bool moving = c->op->moves && status == LB_OK;
    if (moving && !lb_moves_make(&c->params, c->input[0].shape, &moves, error))
        return false;
    const void *outputs[LB_MAX_KERNELS] = {0};
    bool any = false;
    for (size_t k = 0; k < c->row_count; k++) {
        const lb_row *row = &c->rows[k];
        const char *why = beyond_kernel(c, &row->kernel, status);
        if (why)
            lb_tally_stop(runner->tally[k], LB_SKIPPED, 0, why);
        if (!lb_row_runs(runner, k))
            continue;
        runner->tally[k]->refusal = row->terms.has_status ? LB_OK : status;
        lb_watch *watch = &runner->watch[k];
        watch->free_padding = moving && row->terms.contract & LB_ANY_PADDING ? &moves : NULL;
        outputs[k] = lb_watch_call(watch, call, &c->fields.placement,
                                   row->terms.has_status ? row->terms.status : status, 0);
        watch->free_padding = NULL;
        any |= outputs[k] != NULL;
    }
    for (uint64_t done = 0; any && done < c->count; done += LB_BLOCK) {
        lb_block block;
        if (!lb_whole_block(runner, call, done, &block, error) ||
            !lb_judge_rows(runner, block, outputs, done, error))
            return false;
    }
    return true;
}

bool lb_run_whole(lb_runner *runner, lb_error *error) {
    lb_call call;
    bool done = lb_call_generate(runner->c, &call, error) && run_call(runner, &call, error);
    lb_call_free(&call);
    return done;
}
