/* What a worker keeps for a case from one chunk to the next. The case's kernels share the inputs
 * and the answers, and the rows of one kernel share its calls. */
#ifndef LB_ENGINE_RUN_RUNNER_H
#define LB_ENGINE_RUN_RUNNER_H

#include "engine/bulk/stand_ins.h"
#include "engine/judge/answers.h"
#include "engine/judge/witness.h"
#include "engine/plan/chunks.h"
#include "engine/run/watch.h"

typedef uint32_t lb_row_set; /* one bit for each row of a case */
_Static_assert(LB_MAX_ROWS <= 32, "a row set holds every row");

typedef struct {
    const lb_case *c;
    lb_case judged[LB_MAX_OUTPUTS]; /* as lb_case_for gives it, for the call in hand */
    void *in[LB_MAX_INPUTS];        /* room for a span, or a block if that is more */
    void *divisors; /* those of a span, with 1 where `refused` says that there is no result */
    uint8_t *refused;
    uint8_t
        *raised[LB_MAX_ROWS]; /* the flags of a span's results, for a row that is held to them */
    /* For a search: its own answers for each output, the inputs that it has chosen for the chunk in
     * hand, and the results that it saw for the first of those. */
    lb_answers *scout;
    void *found[LB_MAX_INPUTS], *seen;
    size_t seen_count;
    lb_axis axis;
    lb_watch watch[LB_MAX_ROWS];
    lb_judge judge[LB_MAX_ROWS];
    lb_tally *tally[LB_MAX_ROWS];
    lb_stand_ins stand_ins[LB_MAX_ROWS];
    lb_witness *witness[LB_MAX_ROWS]; /* null unless the op has a band */

    const lb_shifts *shifts; /* from which each row's ranges start; may be null */
    lb_row_set rows;         /* that the chunk in hand is for */
    bool plainly;            /* its own calls are at fault, so it is run again in plain ones */
    lb_finding *wanted;      /* by lb_replay, until it is found */
    uint64_t first, count;   /* of the chunk in hand */

    /* A case that is one call keeps it, and the results of the rows that have made it. */
    lb_one_call one; /* of a case that is many: the one in hand, once its `c` has an op */
    lb_call *whole;
    lb_row_set called;
    const void *results[LB_MAX_ROWS];

    lb_answers answers[]; /* for each output */
} lb_runner;

/* Null if memory runs out. */
lb_runner *lb_runner_new(const lb_case *c, const lb_oracle_options *options, lb_pulse *pulse);
void lb_runner_free(lb_runner *runner);

static inline bool lb_row_runs(const lb_runner *runner, size_t row) {
    return runner->rows >> row & 1 && runner->tally[row]->stop == LB_RUNNING;
}

static inline const lb_case *lb_case_of_row(const lb_runner *runner, size_t row) {
    return &runner->judged[runner->c->rows[row].output];
}

/* The case, or that of the call in hand. Answers, judges and blocks have this one's positions. */
static inline const lb_case *lb_case_in_hand(const lb_runner *runner) {
    return runner->c->calls ? &runner->one.c : runner->c;
}

static inline size_t lb_first_row(lb_row_set rows) {
    return (size_t)__builtin_ctz(rows);
}

lb_row_set lb_running_rows(const lb_runner *runner);
void lb_start_chunk(lb_runner *runner, uint64_t first, uint64_t count);

/* One call serves all the rows of a kernel. The first returns those of the rows that the first
 * one's call can serve, and has its watch work for them. The second takes what that call returned,
 * and gives each its output. */
lb_row_set lb_share_call(lb_runner *runner, lb_row_set rows);
void lb_end_call(lb_runner *runner, lb_row_set served, const void *returned, const void **outputs);

/* Up to LB_BLOCK results from `first` and before `end`, whose inputs are to be in the runner's
 * room. */
lb_block lb_runner_block(const lb_runner *runner, uint64_t first, uint64_t end);
/* Fills that room from the case's generators. */
void lb_runner_generate(lb_runner *runner, uint64_t first, size_t count);

/* Calls a row's kernel, and before that on one input at a time if its flags are judged. Null if
 * there is nothing to judge. */
const void *lb_call_row(lb_runner *runner, size_t row, lb_call *call, uint64_t position);

/* Judges `count` results of an output from `position`, whose inputs are in that buffer. They start
 * `offset` elements into what each of its rows has in `outputs`. A null is left out. */
bool lb_judge_blocks(lb_runner *runner, int output, uint64_t position, size_t count,
                     const void *const *outputs, size_t offset, lb_error *error);

/* The same for a block that has its truth. */
bool lb_judge_rows(lb_runner *runner, int output, lb_block block, const void *const *outputs,
                   size_t offset, lb_error *error);

/* Whether any row of an output has results there. */
bool lb_has_results(const lb_runner *runner, int output, const void *const *outputs);

#endif
