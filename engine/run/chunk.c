#include "engine/run/chunk.h"

#include "core/clock.h"
#include "engine/run/blame.h"
#include "engine/run/repeats.h"
#include "engine/run/search.h"
#include "engine/run/stream.h"
#include "engine/run/whole.h"

/* Each kernel has worst inputs of its own. */
static bool run_searches(lb_runner *runner, lb_error *error) {
    bool ok = true;
    for (lb_row_set rows = runner->rows; ok && rows; rows &= rows - 1) {
        runner->rows = rows & -rows;
        ok = lb_search(runner, (size_t)__builtin_ctz(rows), runner->first, lb_span_size(runner->c),
                       error) &&
             lb_run_stream(runner, error);
    }
    return ok;
}

static uint64_t oracle_calls(const lb_runner *runner) {
    uint64_t calls = 0;
    for (int i = 0; i < runner->c->op->outputs; i++)
        calls += lb_oracle_calls(runner->answers[i].oracle);
    return calls;
}

static void run(lb_runner *runner, uint64_t first, uint64_t count, lb_row_set rows) {
    const lb_case *c = runner->c;
    uint64_t calls = oracle_calls(runner);
    lb_start_chunk(runner, first, count);
    runner->rows = rows;
    for (lb_row_set left = rows; left; left &= left - 1) {
        int k = __builtin_ctz(left);
        lb_tally_clear(runner->tally[k]);
        if (runner->shifts)
            runner->tally[k]->ranges.shift = runner->shifts[k];
        runner->watch[k].begun = c->one_call ? runner->one.turn.start[LB_CALLS] > 0 : first > 0;
    }

    lb_error error;
    double start = lb_seconds();
    bool done = (c->one_call                ? lb_run_whole
                 : count == 0               ? lb_run_repeats
                 : lb_is_searched(c, first) ? run_searches
                                            : lb_run_stream)(runner, &error);
    /* The rows share the work, so each gets an equal part of its cost. */
    unsigned sharing = (unsigned)__builtin_popcount(rows);
    calls = (oracle_calls(runner) - calls + sharing - 1) / sharing;
    for (lb_row_set left = rows; left; left &= left - 1) {
        size_t k = (size_t)__builtin_ctz(left);
        runner->tally[k]->seconds = (lb_seconds() - start) / sharing;
        runner->tally[k]->mpfr_calls = calls;
        if (c->calls)
            lb_tally_shift(runner->tally[k], runner->one.turn.start[c->rows[k].output]);
        if (!done)
            lb_tally_stop(runner->tally[k], LB_ERRED, runner->first, error.message);
    }
}

/* If the chunk's own calls made a row fail, as a last one with a tail may, the values that lay
 * there are not to blame. The row's figures then come from plain calls. */
static void clear_the_values(lb_runner *runner, size_t row) {
    lb_tally *tally = runner->tally[row];
    lb_misfit misfit = {0};
    lb_error error;
    if (tally->stop != LB_RUNNING || !lb_row_repeats(&runner->c->rows[row]) || runner->c->one_call)
        return;
    lb_event own = tally->broken;
    if (!lb_cross_examine(runner, row, &misfit, &error))
        lb_tally_stop(tally, LB_ERRED, runner->first, error.message);
    if (*own.text) /* what a plain call broke names no input */
        tally->broken = own;
    if (!*misfit.call)
        return;
    lb_event broken = tally->broken;
    double seconds = tally->seconds;
    uint64_t failed = tally->count.failed;
    runner->plainly = true;
    run(runner, runner->first, runner->count, (lb_row_set)1 << row);
    runner->plainly = false;
    tally->broken = *broken.text ? broken : tally->broken;
    tally->seconds += seconds;
    tally->repeats.misfit = misfit;
    uint64_t left = tally->count.failed;
    tally->repeats.cleared = failed > left ? failed - left : 0;
}

void lb_run_chunk(lb_runner *runner, uint64_t chunk, lb_row_set rows) {
    const lb_case *c = runner->c;
    run(runner, lb_chunk_start(c, chunk), lb_chunk_inputs(c, chunk), rows);
    for (size_t k = 0; k < c->row_count; k++)
        if (rows >> k & 1)
            clear_the_values(runner, k);
}

/* Of a result in a whole call. It leaves the position as the case in hand has it. */
static uint64_t find_chunk(lb_runner *runner, int output, uint64_t *position) {
    const lb_case *c = runner->c;
    if (c->calls)
        lb_start_chunk(runner, lb_find_turn(c->calls, output, *position).start[LB_POSITIONS], 0);
    const uint64_t *start = runner->one.turn.start;
    *position -= start[output];
    return lb_chunk_at(c, start[LB_POSITIONS] +
                              lb_case_position(lb_case_in_hand(runner), output, *position));
}

bool lb_replay(lb_runner *runner, size_t row, bool is_misfit, lb_finding *finding) {
    const lb_case *c = runner->c;
    runner->wanted = finding;
    if (finding->sample.repeat) {
        run(runner, (lb_chunk_count(c) - 1) * lb_chunk_size(c), 0, (lb_row_set)1 << row);
        return !runner->wanted;
    }
    if (c->one_call) {
        lb_run_chunk(runner, find_chunk(runner, c->rows[row].output, &finding->sample.position),
                     (lb_row_set)1 << row);
        return !runner->wanted;
    }
    uint64_t position = finding->sample.position, span = lb_span_size(c);
    uint64_t before = position % lb_chunk_size(c) / span * span;
    uint64_t left = lb_chunk_inputs(c, position / lb_chunk_size(c)) - before;
    run(runner, position - position % lb_chunk_size(c) + before, left < span ? left : span,
        (lb_row_set)1 << row);
    /* If the chunk's calls were at fault, the report has the results of plain ones. */
    if (!is_misfit && before == 0 && left <= span) {
        lb_finding *unfound = runner->wanted;
        runner->wanted = finding;
        clear_the_values(runner, row);
        runner->wanted = runner->wanted ? unfound : NULL;
    }
    return !runner->wanted;
}
