#include "engine/run/pieces.h"

#include "engine/bulk/piece.h"
#include "engine/run/narrow.h"
#include "engine/run/strict.h"

bool lb_can_run_in_pieces(const lb_runner *runner) {
    const lb_case *c = runner->c;
    for (size_t k = 0; k < c->row_count; k++)
        if ((c->rows[k].terms.has_status && c->rows[k].terms.status != LB_OK) ||
            c->rows[k].terms.flags)
            return false;
    for (int i = 0; i < c->op->outputs; i++)
        if (!lb_answers_have_pieces(&runner->answers[i]))
            return false;
    return c->count > LB_SMALL_CASE && !runner->wanted && !runner->plainly &&
           !lb_fields_of(c)->placement.in_place && !lb_fields_of(c)->placement.overlap;
}

static bool try_stand_ins(lb_runner *runner, size_t row, lb_piece_results results,
                          lb_error *error) {
    lb_answers *answers = &runner->answers[runner->c->rows[row].output];
    lb_stand_ins *it = &runner->stand_ins[row];
    const uint64_t end = results.position + results.piece->count;
    lb_runner_generate(runner, results.position, results.piece->count);
    results.got = runner->in[0];
    unsigned left = lb_try_stand_ins_on_piece(it, &runner->judge[row], results, &answers->truth);
    for (uint64_t at = results.position; left && at < end; at += LB_BLOCK) {
        lb_block block = lb_runner_block(runner, at, end);
        lb_inputs_from(runner->c, block.in, at - results.position, block.in);
        if (!lb_find_truth(answers, &block, error))
            return false;
        lb_try_stand_ins(it, left, &runner->judge[row], &block);
    }
    return true;
}

/* The piece starts `offset` elements into each output. What it does not settle goes in blocks. */
static bool judge_rows(lb_runner *runner, int output, lb_piece_results results,
                       const void *const *outputs, size_t offset, lb_error *error) {
    const lb_case *c = &runner->judged[output];
    const void *left[LB_MAX_ROWS];
    const lb_piece *piece = results.piece;
    const uint64_t position = results.position;
    bool in_one_stretch = lb_piece_stretch(runner->judge, piece, &results.stretch), any = false;
    for (size_t k = 0; k < c->row_count; k++) {
        bool judged = c->rows[k].output != output;
        if (outputs[k] && in_one_stretch && !judged) {
            results.got = (const char *)outputs[k] + offset * lb_types[c->params.to].size;
            results.constant = runner->watch[k].out[output].constant;
            if (!lb_judge_piece(&runner->judge[k], &results, &runner->answers[output].truth,
                                &judged, error) ||
                (judged && runner->stand_ins[k].in && !try_stand_ins(runner, k, results, error)))
                return false;
        }
        left[k] = judged ? NULL : outputs[k];
        any |= left[k] != NULL;
    }
    if (any)
        lb_runner_generate(runner, position, piece->count);
    return !any || lb_judge_blocks(runner, output, position, piece->count, left, offset, error);
}

bool lb_run_in_pieces(lb_runner *runner, const lb_call *call, uint64_t position, uint32_t first,
                      lb_error *error) {
    const lb_case *c = runner->c;
    const void *outputs[LB_MAX_ROWS] = {0}, *const *stored = (const void *const *)runner->in;
    size_t count = (size_t)call->count;
    for (lb_row_set left = lb_running_rows(runner), served; left; left &= ~served) {
        served = lb_share_call(runner, left);
        lb_end_call(runner, served,
                    lb_watch_counting_call(&runner->watch[lb_first_row(left)], call,
                                           &lb_fields_of(c)->placement, first, position),
                    outputs);
        for (lb_row_set died = lb_has_died(runner->tally[lb_first_row(left)]) ? served : 0; died;
             died &= died - 1) {
            lb_runner_generate(runner, position, count);
            lb_narrow_program(runner, lb_first_row(died), stored, count);
        }
    }
    for (int i = 0; i < c->op->outputs; i++) {
        lb_piece piece;
        for (size_t done = lb_has_results(runner, i, outputs) ? 0 : count; done < count;
             done += piece.count) {
            piece.first = first + (uint32_t)done;
            piece.count = count - done < LB_MOST_PIECE ? count - done : LB_MOST_PIECE;
            lb_piece_results it = {.piece = &piece, .position = position + done};
            if (!lb_find_piece(&runner->answers[i], it.position, &piece, &it.audited, error) ||
                !judge_rows(runner, i, it, outputs, done, error))
                return false;
        }
    }
    return true;
}
