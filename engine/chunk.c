#include "engine/chunk.h"

#include <stdlib.h>

#include "core/clock.h"

lb_runner *lb_runner_new(const lb_case *c, const lb_oracle_options *options, lb_pulse *pulse) {
    lb_runner *runner = aligned_alloc(_Alignof(lb_runner), sizeof *runner);
    if (!runner)
        return NULL;
    memset(runner, 0, sizeof *runner);
    runner->c = c;
    runner->options = *options;
    runner->reference = lb_op_reference(c->op, c->params.type);
    runner->screened =
        !options->mpfr_only && lb_screen_serves(runner->reference, &c->params, c->count);
    lb_params judged = c->params;
    judged.to = lb_judged_type(c, judged.to);
    runner->oracle = lb_oracle_new(runner->reference, &judged);
    lb_axis_make(c->op->axis, &runner->axis);
    size_t room = lb_span_size(c) < c->count ? lb_span_size(c) : c->count;
    room = (room / LB_BLOCK + 1) * LB_BLOCK;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        runner->in[i] = aligned_alloc(64, room * lb_types[c->params.type].size);
    runner->divisors = malloc(room * sizeof(uint64_t));
    runner->refused = malloc(room);
    bool complete =
        runner->oracle && runner->in[0] && runner->in[1] && runner->divisors && runner->refused;
    for (size_t k = 0; k < c->row_count; k++) {
        lb_tally *tally = runner->tally[k] = lb_tally_new();
        complete &= tally != NULL;
        runner->watch[k] =
            (lb_watch){.kernel = &c->rows[k].kernel, .row = k, .pulse = pulse, .tally = tally};
        runner->judge[k] =
            lb_judge_make(c, &c->rows[k].terms, runner->oracle, &runner->axis, tally);
        runner->judge[k].exact = options->mpfr_only;
    }
    if (complete)
        return runner;
    lb_runner_free(runner);
    return NULL;
}

void lb_runner_free(lb_runner *runner) {
    if (!runner)
        return;
    for (size_t k = 0; k < LB_MAX_KERNELS; k++) {
        lb_watch_free(&runner->watch[k]);
        free(runner->tally[k]);
    }
    free(runner->in[0]);
    free(runner->in[1]);
    free(runner->memory);
    free(runner->divisors);
    free(runner->refused);
    lb_oracle_free(runner->oracle);
    free(runner);
}

lb_call lb_vector_call(const lb_case *c, const void *const *in, size_t count) {
    lb_call call = lb_case_call(c);
    call.count = (int64_t)count;
    call.operand[LB_OUT].shape = lb_vector_shape(call.count);
    for (int i = 0; i < c->op->inputs; i++) {
        call.operand[i].data = (void *)in[i];
        call.operand[i].shape = lb_vector_shape(call.count);
    }
    return call;
}

bool lb_judge_rows(lb_runner *runner, lb_block block, const void *const *outputs, size_t offset,
                   lb_error *error) {
    for (size_t k = 0; k < runner->c->row_count; k++) {
        if (!outputs[k])
            continue;
        block.got = (const char *)outputs[k] + offset * lb_types[runner->c->params.to].size;
        if (!lb_judge_block(&runner->judge[k], &block, error))
            return false;
        uint64_t index =
            runner->wanted ? runner->wanted->sample.position - block.position : UINT64_MAX;
        if (index < block.count &&
            !lb_judge_assess(&runner->judge[k], &block, index, runner->wanted, error))
            return false;
        runner->wanted = index < block.count ? NULL : runner->wanted;
    }
    return true;
}

static void run(lb_runner *runner, uint64_t first, uint64_t count, lb_row_set rows) {
    const lb_case *c = runner->c;
    uint64_t calls = lb_oracle_calls(runner->oracle);
    runner->first = first;
    runner->count = count;
    runner->rows = rows;
    for (size_t k = 0; k < c->row_count; k++) {
        lb_tally_clear(runner->tally[k]);
        runner->watch[k].begun = first > 0;
    }

    lb_error error;
    double start = lb_seconds();
    bool done = c->one_call ? lb_run_whole(runner, &error) : lb_run_stream(runner, &error);
    /* The rows share the work, so each gets an equal part of its cost. */
    unsigned sharing = (unsigned)__builtin_popcount(rows);
    calls = (lb_oracle_calls(runner->oracle) - calls + sharing - 1) / sharing;
    for (size_t k = 0; k < c->row_count; k++) {
        runner->tally[k]->seconds = (lb_seconds() - start) / sharing;
        runner->tally[k]->mpfr_calls = calls;
        if (!done)
            lb_tally_stop(runner->tally[k], LB_ERRED, runner->first, error.message);
    }
}

void lb_run_chunk(lb_runner *runner, uint64_t chunk, lb_row_set rows) {
    run(runner, chunk * lb_chunk_size(runner->c), lb_chunk_inputs(runner->c, chunk), rows);
}

bool lb_replay(lb_runner *runner, size_t row, lb_finding *finding) {
    const lb_case *c = runner->c;
    uint64_t position = finding->sample.position, span = c->one_call ? c->count : lb_span_size(c);
    uint64_t before = position % lb_chunk_size(c) / span * span;
    uint64_t left = lb_chunk_inputs(c, position / lb_chunk_size(c)) - before;
    runner->wanted = finding;
    run(runner, position - position % lb_chunk_size(c) + before, left < span ? left : span,
        (lb_row_set)1 << row);
    return !runner->wanted;
}
