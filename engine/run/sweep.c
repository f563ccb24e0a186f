#include "engine/run/sweep.h"

#include "engine/bulk/piece.h"
#include "engine/run/narrow.h"
#include "engine/run/strict.h"

bool lb_can_sweep(const lb_runner *runner) {
    const lb_case *c = runner->c;
    for (size_t k = 0; k < c->row_count; k++)
        if ((c->rows[k].terms.has_status && c->rows[k].terms.status != LB_OK) ||
            c->rows[k].terms.flags)
            return false;
    return lb_answers_have_pieces(&runner->answers) && c->count > LB_SMALL_CASE &&
           !runner->wanted && !runner->plainly && !c->fields.placement.in_place &&
           !c->fields.placement.overlap;
}

/* The piece starts `offset` elements into each output. What it does not settle goes in blocks. */
static bool judge_rows(lb_runner *runner, const lb_piece *piece, uint64_t position,
                       const void *const *outputs, size_t offset, lb_error *error) {
    const lb_case *c = runner->c;
    const void *left[LB_MAX_KERNELS];
    lb_piece_results results = {.piece = piece, .position = position};
    bool in_one_region = lb_piece_region(runner->judge, piece, &results.region), any = false;
    for (size_t k = 0; k < c->row_count; k++) {
        bool judged = false;
        if (outputs[k] && in_one_region) {
            results.got = (const char *)outputs[k] + offset * lb_types[c->params.to].size;
            results.constant = runner->watch[k].constant;
            if (!lb_judge_piece(&runner->judge[k], &results, &runner->answers.truth, &judged,
                                error))
                return false;
        }
        left[k] = judged ? NULL : outputs[k];
        any |= left[k] != NULL;
    }
    if (any)
        lb_runner_generate(runner, position, piece->count);
    return !any || lb_judge_blocks(runner, position, piece->count, left, offset, error);
}

bool lb_sweep_span(lb_runner *runner, const lb_call *call, uint64_t position, uint32_t first,
                   lb_error *error) {
    const lb_case *c = runner->c;
    const void *outputs[LB_MAX_KERNELS] = {0}, *const *stored = (const void *const *)runner->in;
    size_t count = (size_t)call->count;
    bool any = false;
    for (size_t k = 0; k < c->row_count; k++) {
        if (!lb_row_runs(runner, k))
            continue;
        outputs[k] =
            lb_watch_counting_call(&runner->watch[k], call, &c->fields.placement, first, position);
        any |= outputs[k] != NULL;
        if (lb_has_died(runner->tally[k])) {
            lb_runner_generate(runner, position, count);
            lb_narrow_program(runner, k, stored, count);
        }
    }
    lb_piece piece;
    for (size_t done = 0; any && done < count; done += piece.count) {
        piece.first = first + (uint32_t)done;
        piece.count = count - done < LB_MOST_PIECE ? count - done : LB_MOST_PIECE;
        if (!lb_find_piece(&runner->answers, position + done, &piece, error) ||
            !judge_rows(runner, &piece, position + done, outputs, done, error))
            return false;
    }
    return true;
}
