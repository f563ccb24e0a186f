/* A case: an op, its inputs, and a row for each kernel and output that is judged on them. */
#ifndef LB_ENGINE_PLAN_CASE_H
#define LB_ENGINE_PLAN_CASE_H

#include "engine/inputs/turns.h"
#include "engine/kernels/kernel.h"
#include "engine/ops/fields.h"

enum { LB_MAX_ROWS = 32 };

typedef struct {
    lb_kernel kernel;
    lb_terms terms;
    const char *skip; /* why it is not run */
    bool errs;        /* and that is an error */
    int output;

    /* Set by lb_identify. */
    uint64_t case_id, kernel_id; /* what is asked of it, and what it is */
    const char *kernel_hash;     /* the SHA-256 of each of its files, with spaces between them */
    const char *kernel_files;    /* their names, with commas between them */
    const char *replay;          /* the flags with which `explain` calls it on one input; or null */
} lb_row;

typedef struct {
    const lb_gen *gen;     /* null if its values come from families */
    const lb_shape *shape; /* may be null until the case is complete */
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
    const char *foreign_op, *foreign_type; /* of a table's line that is always skipped */
    bool nightly;
    bool has_tensor; /* otherwise its inputs are streamed, whatever their shapes */
    bool stored;     /* it comes from an export, whose terms stand even where they cannot count */
    bool awaits_kernel; /* it names none, and no built-in one can run it */
    const lb_op *op;
    lb_params params;
    lb_input input[LB_MAX_INPUTS];
    const lb_call_fields *call; /* may be null */
    lb_terms terms;             /* those of the case itself, which rows start from */
    lb_terms *output_terms;     /* in their place, those of each of several outputs; may be null */
    const char *unexported;     /* why an export leaves it out: its standard has nothing for it */
    lb_row *rows;               /* in the order of their outputs */
    size_t row_count;

    /* Set by lb_case_complete. */
    bool one_call;   /* otherwise the inputs are streamed, in calls of any length */
    bool covers_run; /* its one input takes every value between two ends */
    bool covers_all; /* every input that its types have is among them */
    enum { LB_ACCEPTED, LB_REFUSED_AT_ONCE, LB_REFUSED_FOR_SHAPE } form;
    const lb_shape *shape; /* of the right result, for the output that the params name */
    const lb_shape *shapes[LB_MAX_OUTPUTS]; /* and for each */
    const lb_shape *first_shape; /* of its call's first input, which the op may make in reverse */
    uint64_t count; /* results to judge, of its largest output. Chunks are cut from these. */
    uint64_t cut;   /* of one call, so many are a chunk; 0 for all */
    /* Null unless it is many whole calls. Its shapes are then the first one's, and its count is
     * that of them all. A case that stands for one of those has the second instead. */
    const lb_calls *calls;
    const struct lb_one_call *one_of_many;
    uint64_t inputs_id;
    uint64_t search_calls; /* if its inputs are the worst that so many calls find; else 0 */
} lb_case;

static inline const lb_call_fields *lb_fields_of(const lb_case *c) {
    static const lb_call_fields usual;
    return c->call ? c->call : &usual;
}

/* The case as the rows of one output have it: with that output's type, shape and terms. All that
 * judges or reports a row takes this, and need not know of other outputs. */
lb_case lb_case_for(const lb_case *c, int output);

/* One of a case's many calls, as a case of its own, whose positions start at 0. It points into
 * itself. */
typedef struct lb_one_call {
    lb_case c;
    lb_turn turn;
    lb_sizing sizing;
    lb_shape output[LB_MAX_OUTPUTS];
    uint64_t key; /* of its values */
} lb_one_call;

void lb_take_turn(const lb_case *c, lb_turn turn, lb_one_call *out);

static inline lb_terms *lb_terms_for(lb_case *c, int output) {
    return c->output_terms ? &c->output_terms[output] : &c->terms;
}

/* The results of an output. A smaller one is cut into chunks at the same shares of its length as
 * the largest: the second gives its position for one from 0 to the case's `count`. */
uint64_t lb_output_count(const lb_case *c, int output);
uint64_t lb_output_position(const lb_case *c, int output, uint64_t position);
/* The reverse: a position of the case whose chunk has this result. */
uint64_t lb_case_position(const lb_case *c, int output, uint64_t position);

/* An output's elements as a kernel gives them, with the padding of its layout. */
uint64_t lb_stored_output_count(const lb_case *c, int output);

/* Those of the largest output of a case that has its shapes and its form. */
uint64_t lb_count_results(const lb_case *c);

/* What reports call the case of an output's rows: "adam:v1", or its own name if it has one output.
 */
lb_field_text lb_case_name(const lb_case *c, int output);

/* Whether two rows of a case have one kernel. */
static inline bool lb_same_kernel(const lb_row *a, const lb_row *b) {
    return strcmp(a->kernel.label, b->kernel.label) == 0;
}

/* The call of a completed case, without its data. */
lb_call lb_case_call(const lb_case *c);
/* A one-dimensional call on `count` elements of each input. */
lb_call lb_vector_call(const lb_case *c, const void *const *in, size_t count);

lb_fit lb_case_fit(const lb_case *c, const lb_kernel *kernel, lb_error *why);

/* Each input, from its element `index` on. */
static inline void lb_inputs_from(const lb_case *c, const void *const *in, size_t index,
                                  const void **out) {
    for (int i = 0; i < c->op->inputs; i++)
        out[i] = (const char *)in[i] + index * lb_types[c->params.in[i]].size;
}

/* The inputs of one element, in the types in which they are judged. */
void lb_load_inputs(const lb_case *c, const void *const *in, size_t index, lb_value *values);
lb_inputs_text lb_format_case_inputs(const lb_case *c, const lb_value *values);

/* Whether all its inputs have one shape, so that none is broadcast. */
bool lb_has_one_shape(const lb_case *c);

#endif
