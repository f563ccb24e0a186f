/* Runs one chunk of a case on each of its kernels, which share the inputs and the reference. */
#ifndef LB_ENGINE_CHUNK_H
#define LB_ENGINE_CHUNK_H

#include "engine/judge.h"
#include "engine/watch.h"

typedef uint32_t lb_row_set; /* one bit for each row of a case */
_Static_assert(LB_MAX_KERNELS <= 32, "a row set holds every row");

typedef struct {
    uint64_t seed;
    bool mpfr_only; /* no screens */
} lb_oracle_options;

/* What a worker keeps for a case from one chunk to the next. */
typedef struct {
    lb_truth truth, audit;
    void *in[LB_MAX_INPUTS]; /* room for a span, or a block if that is more */
    void *divisors;
    uint8_t *refused;
    const lb_case *c;
    lb_oracle_options options;
    const lb_reference *reference;
    bool screened;
    lb_oracle *oracle;
    struct lb_remembered *memory; /* MPFR's answers to a function's 16-bit inputs */
    lb_axis axis;
    lb_watch watch[LB_MAX_KERNELS];
    lb_judge judge[LB_MAX_KERNELS];
    lb_tally *tally[LB_MAX_KERNELS];

    /* Of the chunk in hand. */
    uint64_t first, count;
    lb_row_set rows;
    lb_finding *wanted; /* by lb_replay, until it is found */
} lb_runner;

/* Null if memory runs out. */
lb_runner *lb_runner_new(const lb_case *c, const lb_oracle_options *options, lb_pulse *pulse);
void lb_runner_free(lb_runner *runner);

/* Leaves each row's results, or why it stopped, in its tally. */
void lb_run_chunk(lb_runner *runner, uint64_t chunk, lb_row_set rows);

/* Makes once more the call that gave a row its result at the finding's position, and judges that
 * result. False if the call gave none; the row's tally then says why. */
bool lb_replay(lb_runner *runner, size_t row, lb_finding *finding);

/* A control is an ordinary input. A kernel that dies of each is at fault whatever its input. */
enum { LB_CONTROLS = 2 };
#define LB_CONTROL_POSITION UINT64_MAX

typedef struct {
    uint64_t first, count;
    int control;
} lb_probe_order;

/* Calls one row's kernel on a control, and then on each of some inputs alone, so that its pulse
 * names the one that kills it. */
void lb_probe(lb_runner *runner, size_t row, lb_probe_order order);
/* Adds to a stop the input that brings it about by itself; null if every control does. */
void lb_blame(lb_tally *tally, const lb_case *c, const lb_value *in);

/* The rest is for the files that chunk.c hands the work to. */

static inline bool lb_row_runs(const lb_runner *runner, size_t row) {
    return runner->rows >> row & 1 && runner->tally[row]->stop == LB_RUNNING;
}

/* Fills runner->truth for a block's inputs, and points the block at it, if the case uses one. */
bool lb_find_truth(lb_runner *runner, lb_block *block, lb_error *error);

/* Judges the block, which starts `offset` elements into each row's output. A null is left out. */
bool lb_judge_rows(lb_runner *runner, lb_block block, const void *const *outputs, size_t offset,
                   lb_error *error);

bool lb_run_stream(lb_runner *runner, lb_error *error);
bool lb_run_whole(lb_runner *runner, lb_error *error);

/* The block of a one-call case's outputs that starts at `first`, with its inputs and its truth. */
bool lb_whole_block(lb_runner *runner, const lb_call *call, uint64_t first, lb_block *block,
                    lb_error *error);

/* After a command has failed on these inputs: adds the guilty one to the row's note. */
void lb_narrow_program(lb_runner *runner, size_t row, const void *const *in, size_t count);

static inline bool lb_has_no_quotient(const lb_type_info *type, uint64_t a, uint64_t b) {
    return b == 0 || (type->sign && a == type->sign && b == type->all_ones);
}

/* A one-dimensional call on `count` elements of each input. */
lb_call lb_vector_call(const lb_case *c, const void *const *in, size_t count);

enum { LB_SMALL_CASE = 4096 };

/* Runs a small case's inputs again at other lengths and lanes, and on Div's other paths. */
bool lb_repeat(lb_runner *runner, size_t row, const lb_block *first, lb_error *error);

#endif
