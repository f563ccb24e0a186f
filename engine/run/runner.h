/* What a worker keeps for a case from one chunk to the next. The case's kernels share the inputs
 * and the answers. */
#ifndef LB_ENGINE_RUN_RUNNER_H
#define LB_ENGINE_RUN_RUNNER_H

#include "engine/judge/answers.h"
#include "engine/plan/chunks.h"
#include "engine/run/watch.h"

typedef uint32_t lb_row_set; /* one bit for each row of a case */
_Static_assert(LB_MAX_KERNELS <= 32, "a row set holds every row");

typedef struct {
    lb_answers answers;
    const lb_case *c;
    void *in[LB_MAX_INPUTS]; /* room for a span, or a block if that is more */
    void *divisors; /* those of a span, with 1 where `refused` says that there is no result */
    uint8_t *refused;
    uint8_t
        *raised[LB_MAX_KERNELS]; /* the flags of a span's results, for a row that is held to them */
    /* For a search: its own answers, the inputs that it has chosen for the chunk in hand, and the
     * results that it saw for the first of those. */
    lb_answers *scout;
    void *found[LB_MAX_INPUTS], *seen;
    size_t seen_count;
    lb_axis axis;
    lb_watch watch[LB_MAX_KERNELS];
    lb_judge judge[LB_MAX_KERNELS];
    lb_tally *tally[LB_MAX_KERNELS];

    lb_row_set rows;    /* that the chunk in hand is for */
    bool plainly;       /* its own calls are at fault, so it is run again in plain ones */
    lb_finding *wanted; /* by lb_replay, until it is found */
} lb_runner;

/* Null if memory runs out. */
lb_runner *lb_runner_new(const lb_case *c, const lb_oracle_options *options, lb_pulse *pulse);
void lb_runner_free(lb_runner *runner);

static inline bool lb_row_runs(const lb_runner *runner, size_t row) {
    return runner->rows >> row & 1 && runner->tally[row]->stop == LB_RUNNING;
}

/* Up to LB_BLOCK results from `first` and before `end`, whose inputs are to be in the runner's
 * room. */
lb_block lb_runner_block(const lb_runner *runner, uint64_t first, uint64_t end);
/* Fills that room from the case's generators. */
void lb_runner_generate(lb_runner *runner, uint64_t first, size_t count);

/* Calls a row's kernel, and before that on one input at a time if its flags are judged. Null if
 * there is nothing to judge. */
const void *lb_call_row(lb_runner *runner, size_t row, lb_call call, uint64_t position);

/* Judges `count` results from `position`, whose inputs are in that buffer. They start `offset`
 * elements into each row's output. A null is left out. */
bool lb_judge_blocks(lb_runner *runner, uint64_t position, size_t count, const void *const *outputs,
                     size_t offset, lb_error *error);

/* Judges the block, which starts `offset` elements into each row's output. A null is left out. */
bool lb_judge_rows(lb_runner *runner, lb_block block, const void *const *outputs, size_t offset,
                   lb_error *error);

#endif
