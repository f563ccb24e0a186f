#include "engine/run/runner.h"

#include <stdlib.h>

#include "engine/bulk/block.h"
#include "engine/bulk/strip.h"
#include "engine/judge/review.h"
#include "engine/plan/expect.h"
#include "engine/run/plain.h"

lb_runner *lb_runner_new(const lb_case *c, const lb_oracle_options *options, lb_pulse *pulse) {
    size_t answers_bytes = (size_t)c->op->outputs * sizeof(lb_answers);
    lb_runner *runner = aligned_alloc(_Alignof(lb_runner), sizeof *runner + answers_bytes);
    if (!runner)
        return NULL;
    memset(runner, 0, sizeof *runner + answers_bytes);
    runner->c = c;
    bool complete = true;
    if (c->search_calls)
        complete &= (runner->scout = aligned_alloc(_Alignof(lb_answers), answers_bytes)) != NULL;
    for (int i = 0; i < c->op->outputs; i++) {
        runner->judged[i] = lb_case_for(c, i);
        complete &= lb_answers_start(&runner->answers[i], &runner->judged[i], options);
        complete &= !runner->scout || lb_answers_start(&runner->scout[i], &runner->judged[i],
                                                       &(lb_oracle_options){.scouting = true});
    }
    lb_axis_make(c->op->axis, lb_op_has_fine_axis(c->op), &runner->axis);
    size_t room = lb_span_size(c) < c->count ? lb_span_size(c) : c->count;
    room = (room / LB_BLOCK + 1) * LB_BLOCK;
    for (int i = 0; i < c->op->inputs; i++)
        complete &=
            (runner->in[i] = aligned_alloc(64, room * lb_types[c->params.in[i]].size)) != NULL;
    for (int i = 0; i < c->op->inputs && c->search_calls; i++)
        complete &= (runner->found[i] = malloc(lb_chunk_size(c) * sizeof(uint64_t))) != NULL;
    if (c->search_calls)
        complete &= (runner->seen = malloc(lb_chunk_size(c) * sizeof(uint64_t))) != NULL;
    runner->divisors = malloc(room * sizeof(uint64_t));
    runner->refused = malloc(room);
    complete &= runner->divisors && runner->refused;
    for (size_t k = 0; k < c->row_count; k++) {
        lb_tally *tally = runner->tally[k] = lb_tally_new();
        complete &= tally != NULL;
        runner->watch[k] = (lb_watch){.kernel = &c->rows[k].kernel,
                                      .row = k,
                                      .output = c->rows[k].output,
                                      .pulse = pulse,
                                      .tally = tally};
        complete &=
            lb_judge_start(&runner->judge[k], lb_case_of_row(runner, k), &c->rows[k].terms,
                           runner->answers[c->rows[k].output].oracle, &runner->axis, tally) &&
            (!c->rows[k].terms.flags || (runner->raised[k] = malloc(lb_span_size(c) + room)));
        runner->judge[k].exact = options->mpfr_only;
        lb_tensors *tensors = runner->answers[c->rows[k].output].tensors;
        complete = complete && (!tensors || (lb_judge_start_band(&runner->judge[k], tensors) &&
                                             (runner->witness[k] = lb_witness_new(
                                                  lb_case_of_row(runner, k), &c->rows[k].terms,
                                                  &runner->judge[k], tensors))));
        complete = complete && lb_judge_start_review(&runner->judge[k], c->op);
        if (complete && pulse && !c->rows[k].skip)
            lb_stand_ins_start(&runner->stand_ins[k], lb_case_of_row(runner, k), &c->rows[k].terms,
                               &runner->judge[k]);
    }
    if (complete)
        return runner;
    lb_runner_free(runner);
    return NULL;
}

static void drop_call(lb_runner *runner) {
    if (runner->whole)
        lb_call_free(runner->whole);
    free(runner->whole);
    runner->whole = NULL;
    runner->called = 0;
}

void lb_runner_free(lb_runner *runner) {
    if (!runner)
        return;
    for (size_t k = 0; k < LB_MAX_ROWS; k++) {
        lb_watch_free(&runner->watch[k]);
        lb_judge_end(&runner->judge[k]);
        lb_witness_free(runner->witness[k]);
        lb_stand_ins_end(&runner->stand_ins[k]);
        free(runner->raised[k]);
        free(runner->tally[k]);
    }
    for (int i = 0; i < LB_MAX_INPUTS; i++) {
        free(runner->in[i]);
        free(runner->found[i]);
    }
    for (int i = 0; i < runner->c->op->outputs; i++) {
        lb_answers_end(&runner->answers[i]);
        if (runner->scout)
            lb_answers_end(&runner->scout[i]);
    }
    drop_call(runner);
    free(runner->scout);
    free(runner->seen);
    free(runner->divisors);
    free(runner->refused);
    free(runner);
}

lb_row_set lb_running_rows(const lb_runner *runner) {
    lb_row_set rows = 0;
    for (size_t k = 0; k < runner->c->row_count; k++)
        rows |= (lb_row_set)lb_row_runs(runner, k) << k;
    return rows;
}

static void turn_to(lb_runner *runner, lb_turn turn) {
    if (runner->one.c.op && runner->one.turn.start[LB_CALLS] == turn.start[LB_CALLS])
        return;
    drop_call(runner);
    lb_take_turn(runner->c, turn, &runner->one);
    for (int i = 0; i < runner->c->op->outputs; i++)
        runner->judged[i] = lb_case_for(&runner->one.c, i);
}

void lb_start_chunk(lb_runner *runner, uint64_t first, uint64_t count) {
    runner->first = first;
    runner->count = count;
    if (runner->c->calls)
        turn_to(runner, lb_find_turn(runner->c->calls, LB_POSITIONS, first));
    first -= runner->one.turn.start[LB_POSITIONS];
    for (int i = 0; i < runner->c->op->outputs; i++) {
        lb_answers *answers = &runner->answers[i];
        answers->first = lb_output_position(lb_case_in_hand(runner), i, first);
        answers->count =
            lb_output_position(lb_case_in_hand(runner), i, first + count) - answers->first;
    }
}

/* A recording has a file for each row. */
lb_row_set lb_share_call(lb_runner *runner, lb_row_set rows) {
    const lb_row *all = runner->c->rows, *first = &all[lb_first_row(rows)];
    lb_row_set served = rows & -rows;
    if (runner->c->op->outputs == 1 || first->kernel.kind->is_recording)
        return served;
    for (lb_row_set left = rows & ~served; left; left &= left - 1) {
        size_t k = lb_first_row(left);
        if (!lb_same_kernel(first, &all[k]))
            continue;
        runner->watch[first - all].out[all[k].output].tally = runner->tally[k];
        served |= left & -left;
    }
    return served;
}

void lb_end_call(lb_runner *runner, lb_row_set served, const void *returned, const void **outputs) {
    lb_watch *caller = &runner->watch[lb_first_row(served)];
    outputs[caller->row] = returned;
    while ((served &= served - 1)) {
        lb_watch *other = &runner->watch[lb_first_row(served)];
        lb_watched *its = &caller->out[other->output];
        outputs[other->row] = returned ? its->results : NULL;
        other->out[other->output].constant = its->constant;
        other->begun = caller->begun;
        its->tally = NULL;
    }
}

lb_block lb_runner_block(const lb_runner *runner, uint64_t first, uint64_t end) {
    lb_block block = {.position = first, .count = end - first < LB_BLOCK ? end - first : LB_BLOCK};
    memcpy(block.in, runner->in, sizeof block.in);
    return block;
}

void lb_runner_generate(lb_runner *runner, uint64_t first, size_t count) {
    for (int i = 0; i < runner->c->op->inputs; i++) {
        size_t size = lb_types[runner->c->params.in[i]].size;
        if (lb_is_searched(runner->c, first))
            memcpy(runner->in[i],
                   (char *)runner->found[i] + first % lb_chunk_size(runner->c) * size,
                   count * size);
        else
            lb_gen_fill(runner->c->input[i].gen, first, count, runner->in[i]);
    }
}

const void *lb_call_row(lb_runner *runner, size_t row, lb_call *call, uint64_t position) {
    const lb_placement *placement = &lb_fields_of(runner->c)->placement;
    call->raised = runner->raised[row];
    bool goes_on =
        !call->raised || lb_watch_call(&runner->watch[row], call, placement, LB_OK, position);
    call->raised = NULL;
    if (!goes_on)
        return NULL;
    if (runner->plainly) {
        const void *in[LB_MAX_INPUTS];
        for (int i = 0; i < LB_MAX_INPUTS; i++)
            in[i] = call->operand[i].data;
        return lb_call_plainly(lb_case_of_row(runner, row), &runner->watch[row], in,
                               (size_t)call->count, position, false);
    }
    return lb_watch_call(&runner->watch[row], call, placement, LB_OK, position);
}

bool lb_has_results(const lb_runner *runner, int output, const void *const *outputs) {
    for (size_t k = 0; k < runner->c->row_count; k++)
        if (outputs[k] && runner->c->rows[k].output == output)
            return true;
    return false;
}

bool lb_judge_rows(lb_runner *runner, int output, lb_block block, const void *const *outputs,
                   size_t offset, lb_error *error) {
    for (size_t k = 0; k < runner->c->row_count; k++) {
        if (!outputs[k] || runner->c->rows[k].output != output)
            continue;
        block.got =
            (const char *)outputs[k] + offset * lb_types[runner->judged[output].params.to].size;
        block.raised = runner->raised[k] ? runner->raised[k] + offset : NULL;
        const lb_judge *judge = &runner->judge[k];
        lb_weighed room;
        if ((judge->band && !lb_find_fates(judge, runner->judged[output].shape, outputs[k],
                                           &runner->answers[output].truth, &block, &room, error)) ||
            !lb_judge_block(judge, &block, error))
            return false;
        uint64_t index =
            runner->wanted ? runner->wanted->sample.position - block.position : UINT64_MAX;
        if ((index < block.count &&
             !lb_judge_assess(judge, &block, index, runner->wanted, error)) ||
            (judge->band && !(lb_keep_fates(judge, &block, &room, error) &&
                              lb_witness_block(runner->witness[k], &block, &room, error))))
            return false;
        runner->wanted = index < block.count ? NULL : runner->wanted;
        lb_try_stand_ins(&runner->stand_ins[k], ~0U, judge, &block);
    }
    return true;
}

static bool judge_block(lb_runner *runner, int output, lb_block block, const void *const *outputs,
                        size_t offset, lb_error *error) {
    return !lb_has_results(runner, output, outputs) ||
           (lb_find_truth(&runner->answers[output], &block, error) &&
            lb_judge_rows(runner, output, block, outputs, offset, error));
}

/* Sets the rows that took each strip. After two in a row that none took, it tries no more. */
static bool take_strips(lb_runner *runner, int output, lb_block block, const void *const *outputs,
                        size_t offset, lb_row_set *took, lb_error *error) {
    lb_answers *answers = &runner->answers[output];
    lb_strip_work work[LB_MAX_ROWS];
    lb_row_set rows = 0;
    for (size_t k = 0; k < runner->c->row_count; k++) {
        if (!outputs[k] || runner->c->rows[k].output != output || runner->raised[k])
            continue;
        block.got = (const uint16_t *)outputs[k] + offset;
        if (!lb_start_strips(&runner->judge[k], &block, &work[k], error))
            return false;
        rows |= (lb_row_set)(work[k].judge != NULL) << k;
    }
    const uint16_t *x = block.in[0], *y = block.in[1];
    for (size_t first = 0, misses = 0; rows && first < block.count && misses < 2;
         first += LB_STRIP, took++) {
        const lb_strip *strip = lb_strip_at(answers->strips, *x, y[first]);
        for (lb_row_set left = strip ? rows : 0; left; left &= left - 1)
            *took |= lb_take_strip(&work[lb_first_row(left)], first, strip) ? left & -left : 0;
        misses = *took ? 0 : misses + 1;
    }
    for (; rows; rows &= rows - 1) {
        const lb_strip_work *it = &work[lb_first_row(rows)];
        lb_end_strips(it);
        if (!lb_audit_strips(answers, &it->block, it->taken, error))
            return false;
    }
    return true;
}

/* For rows that took a block in strips. Which stand-ins are still in depends on a worker's earlier
 * chunks, so that must not decide how the row itself is judged. */
static bool try_stand_ins(lb_runner *runner, int output, lb_block block, lb_row_set rows,
                          lb_error *error) {
    for (; rows; rows &= rows - 1) {
        size_t k = lb_first_row(rows);
        if (runner->stand_ins[k].in && !block.truth &&
            !lb_find_truth(&runner->answers[output], &block, error))
            return false;
        lb_try_stand_ins(&runner->stand_ins[k], ~0U, &runner->judge[k], &block);
    }
    return true;
}

/* Each run of strips that the same rows have left is a block for those. */
static bool judge_strips(lb_runner *runner, int output, lb_block block, const void *const *outputs,
                         size_t offset, lb_error *error) {
    lb_row_set took[LB_BLOCK / LB_STRIP] = {0};
    if (!take_strips(runner, output, block, outputs, offset, took, error))
        return false;
    for (size_t first = 0, end = 0; first < block.count; first = end) {
        const void *left[LB_MAX_ROWS] = {0};
        while (end < block.count && took[end / LB_STRIP] == took[first / LB_STRIP])
            end += LB_STRIP;
        for (size_t k = 0; k < runner->c->row_count; k++)
            left[k] = took[first / LB_STRIP] >> k & 1 ? NULL : outputs[k];
        lb_block part = {block.position + first, .count = end - first};
        lb_inputs_from(runner->c, block.in, first, part.in);
        if (!judge_block(runner, output, part, left, offset + first, error) ||
            !try_stand_ins(runner, output, part, took[first / LB_STRIP], error))
            return false;
    }
    return true;
}

bool lb_judge_blocks(lb_runner *runner, int output, uint64_t position, size_t count,
                     const void *const *outputs, size_t offset, lb_error *error) {
    for (size_t done = 0; done < count; done += LB_BLOCK) {
        lb_block block = lb_runner_block(runner, position + done, position + count);
        lb_inputs_from(runner->c, block.in, done, block.in);
        bool in_strips = runner->answers[output].strips && !runner->wanted &&
                         lb_are_strips(block.in, block.count);
        if (!(in_strips ? judge_strips : judge_block)(runner, output, block, outputs, offset + done,
                                                      error))
            return false;
    }
    return true;
}
