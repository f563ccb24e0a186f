/* A plan: the cases of a run as plain data. No Lua runs once it is made. */
#ifndef LB_ENGINE_PLAN_H
#define LB_ENGINE_PLAN_H

#include "engine/gen.h"
#include "engine/kernel.h"

enum { LB_MAX_KERNELS = 32, LB_MAX_TENSOR_LOG2 = 30, LB_MAX_NAME = 1000, LB_MAX_CASES = 1000000 };

typedef struct {
    bool flush_inputs, flush_outputs, zero_sign, overflow, invalid_int, padding, position;
} lb_contract;

/* What one kernel is held to. A field that can change a result, here or in a case, must go into
 * the hashes of identity.c. */
typedef struct {
    bool has_max_ulp, has_tolerance, has_status, has_known_count, has_known_max_ulp,
        has_known_special;
    double max_ulp;
    lb_tolerance tolerance;
    lb_contract contract;
    lb_status status;
    const char *known;
    uint64_t known_count, known_special;
    double known_max_ulp;
} lb_terms;

typedef struct {
    lb_kernel kernel;
    lb_terms terms;
    const char *skip;            /* why it is not run */
    uint64_t case_id, kernel_id; /* set by lb_identify: what is asked of it, and what it is */
} lb_row;

typedef struct {
    const lb_gen *gen;
    bool is_tensor;
    const lb_shape *shape;
} lb_input;

/* The `call` field. */
typedef struct {
    lb_placement placement;
    bool has_count, has_type[LB_OPERANDS];
    int64_t count;
    const lb_shape *out_shape; /* may be null */
    lb_type type[LB_OPERANDS];
} lb_call_fields;

typedef struct {
    const char *suite, *name;
    const char *where;                     /* file:line */
    const char *origin;                    /* the words from which `explain` makes it again */
    const char *foreign_op, *foreign_type; /* of a table's row that is always skipped */
    bool nightly, has_call;
    const lb_op *op;
    lb_params params;
    lb_input input[LB_MAX_INPUTS];
    lb_call_fields fields;
    lb_terms terms; /* those of the case itself, which rows start from */
    lb_row *rows;
    size_t row_count;

    /* Set by lb_case_complete. */
    bool one_call;         /* otherwise the inputs are streamed, in calls of any length */
    const lb_shape *shape; /* of the right result */
    const lb_shape *operand_shape[LB_OPERANDS]; /* in the call, which may be a wrong one */
    enum { LB_ACCEPTED, LB_REFUSED_AT_ONCE, LB_REFUSED_FOR_SHAPE } form;
    uint64_t count; /* outputs to judge */
    uint64_t inputs_id;
} lb_case;

typedef struct {
    lb_arena arena; /* owns everything that the plan points to */
    lb_case **cases;
    size_t count;
    uint64_t seed;
    const lb_shape *recent_shapes[8]; /* a shape is large, so cases share them */
    bool nightly;                     /* the run's level, which suites may read */
} lb_plan;

/* An op with no built-in kernel may leave the choice to --kernel, or to a device. */
static inline bool lb_awaits_kernel(const lb_case *c, const lb_row *row) {
    return row->kernel.kind == LB_BUILT_IN && !c->op->families && !row->skip;
}

/* Works out the call, and checks that the case makes sense. */
bool lb_case_complete(lb_plan *plan, lb_case *c, lb_error *error);
/* That call, without its data. */
lb_call lb_case_call(const lb_case *c);

bool lb_keep_shape(lb_plan *plan, lb_shape shape, const lb_shape **kept, lb_error *error);

/* Copies a completed case into the plan. */
bool lb_plan_add(lb_plan *plan, const lb_case *c, lb_error *error);
/* Sorts the cases from `first` on by name, and refuses a name that stands twice. */
bool lb_plan_order(lb_plan *plan, size_t first, lb_error *error);

typedef struct {
    bool nightly;
    const char **filters;
    size_t filter_count;
    const lb_kernel *kernel; /* replaces each case's own */
    bool calls_none;         /* the plan is only to be listed or exported */
    bool has_max_ulp;
    double max_ulp;
} lb_selection;

/* Drops the cases that are not selected. Fails if none is left, or a filter matches nothing. */
bool lb_plan_select(lb_plan *plan, const lb_selection *selection, lb_error *error);

/* The most elements in one call of a case that streams its inputs. */
size_t lb_span_size(const lb_case *c);
/* Chunks are cut by a case's size and its span alone, so they are the same in every run. */
uint64_t lb_chunk_size(const lb_case *c);
uint64_t lb_chunk_count(const lb_case *c);
uint64_t lb_chunk_inputs(const lb_case *c, uint64_t chunk);

/* A count of 0 stands for a run that is not split. */
typedef struct {
    uint64_t index, count;
} lb_shard;

/* The chunks of a case that fall to one shard: first, first + step, and so on. */
typedef struct {
    uint64_t first, step;
} lb_share;

/* Deals chunks to the shards in turn, like cards, so that a slow stretch of inputs is shared too.
 * Chunks of like size have a turn of their own, or one shard might get all the large ones. */
typedef struct {
    lb_shard shard;
    uint64_t dealt[64];
} lb_dealer;

/* Takes each case of a plan, in order. */
lb_share lb_deal(lb_dealer *dealer, const lb_case *c);

#endif
