/* A case that is one call: tensors, layouts, and tests of a kernel's checks. */
#include "engine/chunk.h"
#include "engine/expect.h"
#include "ref/broadcast.h"

/* Each output element's input is the element that belongs there, and 0 in the padding. */
static void layout_truth(lb_runner *runner, const lb_call *call, const lb_tiling *tiling,
                         lb_block *block) {
    size_t size = lb_types[runner->c->params.type].size;
    lb_truth *truth = &runner->truth;
    bool unpack = runner->c->params.unpack;
    for (size_t i = 0; i < block->count; i++) {
        int64_t at = (int64_t)(block->position + i);
        int64_t source = unpack ? at : lb_tiling_source(tiling, at);
        const void *matrix = call->operand[unpack ? LB_OUT : 0].data;
        lb_store_bits(truth->want, size, i,
                      source < 0 ? 0 : lb_load_bits(matrix, size, (size_t)source));
        truth->mark[i] = source < 0 ? LB_OUT_OF_RANGE : LB_PLAIN;
    }
    truth->range = lb_array_range(runner->c->params.type, truth->want, block->count);
    block->in[0] = truth->want;
    block->truth = truth;
}

bool lb_whole_block(lb_runner *runner, const lb_call *call, uint64_t first, lb_block *block,
                    lb_error *error) {
    const lb_case *c = runner->c;
    *block = (lb_block){.position = first,
                        .count = c->count - first < LB_BLOCK ? c->count - first : LB_BLOCK,
                        .in = {runner->in[0], runner->in[1]}};
    if (c->op->fields & LB_LAYOUT_FIELDS) {
        lb_tiling tiling;
        if (!lb_tiling_make(&c->params, c->input[0].shape, &tiling, error))
            return false;
        layout_truth(runner, call, &tiling, block);
        return true;
    }
    for (int i = 0; i < c->op->inputs; i++)
        lb_broadcast_gather(c->params.type, call->operand[i].data, &call->operand[i].shape,
                            c->shape, first, block->count, runner->in[i]);
    return lb_find_truth(runner, block, error);
}

/* Why a kernel with no status cannot take this call; null if it can. */
static const char *beyond_plain_kernel(const lb_case *c, const lb_kernel *kernel,
                                       lb_status status) {
    if (status != LB_OK)
        return "the call must be refused, and the kernel cannot return a status";
    bool has_shapes =
        kernel->kind == LB_DUMP ||
        (kernel->kind == LB_COMMAND && (kernel->npy || lb_command_mentions(kernel, "{shape")));
    for (int i = 0; i < c->op->inputs && !has_shapes && c->op->inputs > 1; i++)
        if (lb_shape_count(c->input[i].shape) != lb_shape_count(c->shape))
            return "the call broadcasts, and the kernel takes no shapes";
    return NULL;
}

static bool run_call(lb_runner *runner, const lb_call *call, lb_error *error) {
    const lb_case *c = runner->c;
    lb_status status = lb_expect_status(c, call);
    lb_tiling tiling;
    bool tiled = c->op->fields & LB_LAYOUT_FIELDS && status == LB_OK;
    if (tiled && !lb_tiling_make(&c->params, c->input[0].shape, &tiling, error))
        return false;
    const void *outputs[LB_MAX_KERNELS] = {0};
    bool any = false;
    for (size_t k = 0; k < c->row_count; k++) {
        const lb_row *row = &c->rows[k];
        const char *why = lb_kernel_has_status(&row->kernel)
                              ? NULL
                              : beyond_plain_kernel(c, &row->kernel, status);
        if (why)
            lb_tally_stop(runner->tally[k], LB_SKIPPED, 0, why);
        if (!lb_row_runs(runner, k))
            continue;
        runner->tally[k]->refusal = row->terms.has_status ? LB_OK : status;
        lb_watch *watch = &runner->watch[k];
        watch->free_padding =
            tiled && !c->params.unpack && row->terms.contract.padding ? &tiling : NULL;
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
