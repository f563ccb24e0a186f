#include "engine/run/strict.h"

#include <inttypes.h>

#include "engine/run/blame.h"
#include "engine/run/shapes.h"

enum {
    LONGEST = LB_LONGEST_TAIL,
    ROW = 19 /* of the calls that broadcast: a vector and a tail */
};

typedef struct {
    lb_runner *runner;
    const lb_case *c; /* the row's */
    size_t row, count;
    uint64_t position;
    const void *const *in;
    lb_value results[LB_SMALL_CASE]; /* of the first call, packed */
    lb_value copies[LB_MAX_INPUTS][LONGEST];
    lb_call flat; /* kept, since making one costs as much as a short call */
    lb_error *error;
    bool failed;
} repeats;

static bool goes_on(const repeats *r) {
    return !r->failed && lb_row_runs(r->runner, r->row) &&
           !r->runner->tally[r->row]->broken.text[0];
}

/* With position = "any" a result may change, but it may not fail in a new way. */
static bool may_change(repeats *r, size_t index, lb_value first, lb_value again) {
    const lb_judge *judge = &r->runner->judge[r->row];
    if (!(judge->budget->clauses & LB_ANY_POSITION))
        return false;
    lb_finding finding[2];
    lb_block block = {0};
    lb_inputs_from(r->c, r->in, 0, block.in);
    for (int i = 0; i < 2; i++)
        r->failed = r->failed || !lb_assess_result(judge, &block, index, i ? again : first,
                                                   &finding[i], r->error);
    const lb_finding *was = &finding[0], *now = &finding[1];
    return r->failed || !lb_finding_fails(now) ||
           (lb_finding_fails(was) && now->sample.special <= was->sample.special &&
            now->over <= was->over);
}

/* Output i of the call belongs to input `first + i * step`. */
static void check(repeats *r, const lb_call *call, size_t first, size_t step, const char *how) {
    const lb_case *c = r->c;
    size_t size = lb_types[c->params.to].size, count = (size_t)call->count;
    if (count > lb_span_size(c))
        return;
    lb_placement placement = lb_fields_of(c)->placement;
    placement.in_place &= step == 1;
    const char *out =
        lb_watch_call(&r->runner->watch[r->row], call, &placement, LB_OK, r->position + first);
    const char *before = (const char *)r->results + first * size;
    if (!out || (memcmp(out, before, size) == 0 &&
                 memcmp(out + size, step ? before + size : out, (count - 1) * size) == 0))
        return;
    for (size_t i = 0; i < count && goes_on(r); i++) {
        size_t index = first + i * step;
        lb_value was = lb_load(c->params.to, r->results, index),
                 now = lb_load(c->params.to, out, i);
        if (lb_is_same_result(c->params.to, was, now) || may_change(r, index, was, now))
            continue;
        lb_value in[LB_MAX_INPUTS];
        lb_load_inputs(c, r->in, index, in);
        lb_tally_break(r->runner->tally[r->row], r->position + index,
                       "input %s gave %s, but %s as element %zu of %zu%s",
                       lb_format_case_inputs(c, in).text, lb_format_result(c->params.to, was).text,
                       lb_format_result(c->params.to, now).text, i, count, how);
    }
}

static const lb_call *flat_call(repeats *r, const void *const *in, size_t count) {
    r->flat.count = (int64_t)count;
    LB_EACH_OPERAND (i, r->c->op) {
        r->flat.operand[i].data = i < LB_OUT ? (void *)in[i] : NULL;
        r->flat.operand[i].shape.extent[0] = (int64_t)count;
    }
    return &r->flat;
}

static void check_piece(repeats *r, size_t first, size_t count) {
    const void *in[LB_MAX_INPUTS] = {0};
    lb_inputs_from(r->c, r->in, first, in);
    check(r, flat_call(r, in, count), first, 1, "");
}

/* A call that holds nothing but copies of one input. */
static const lb_call *copies_of(repeats *r, size_t index, size_t count) {
    const lb_case *c = r->c;
    const void *in[LB_MAX_INPUTS] = {0};
    for (int k = 0; k < c->op->inputs; k++) {
        lb_fill(c->params.in[k], r->copies[k], count, lb_load(c->params.in[k], r->in[k], index));
        in[k] = r->copies[k];
    }
    return flat_call(r, in, count);
}

static void check_paths(repeats *r, size_t index) {
    const lb_op *op = r->c->op;
    lb_call call = *copies_of(r, index, ROW);
    for (int k = 0; k < op->inputs; k++) {
        char how[64] = "";
        lb_append(how, sizeof how, " with a scalar %s", op->operand[k].name);
        call.operand[k].shape = (lb_shape){0};
        check(r, &call, index, 0, how);
        call.operand[k].shape = lb_vector_shape(ROW);
    }
    for (int k = 0; k < op->inputs; k++)
        call.operand[k].shape = k ? (lb_shape){2, {1, ROW}} : (lb_shape){2, {2, 1}};
    for (int k = 0; k < op->outputs; k++)
        call.operand[LB_OUT + k].shape = (lb_shape){2, {2, ROW}};
    call.count = lb_shape_count(&call.operand[LB_OUT].shape);
    check(r, &call, index, 0,
          op->inputs == 2 ? " with both operands broadcast" : " with all operands broadcast");
}

bool lb_repeat_strictly(lb_runner *runner, size_t row, const lb_block *first_call,
                        lb_error *error) {
    const lb_case *c = lb_case_of_row(runner, row);
    repeats r = {.runner = runner,
                 .c = c,
                 .row = row,
                 .count = first_call->count,
                 .position = first_call->position,
                 .in = first_call->in,
                 .flat = lb_vector_call(c, first_call->in, first_call->count),
                 .error = error};
    memcpy(r.results, first_call->got, r.count * lb_types[c->params.to].size);
    runner->watch[row].repeating = true;
    /* Pieces of every length put each input in tails, and among different neighbours. */
    for (size_t length = 1; length <= LONGEST && length < r.count; length++)
        for (size_t first = 0; first < r.count && goes_on(&r); first += length)
            check_piece(&r, first, r.count - first < length ? r.count - first : length);
    /* Copies put it in every lane. Too few inputs to make long pieces get every length here. */
    for (size_t index = 0; index < r.count; index++) {
        for (size_t length = r.count <= LONGEST ? 1 : LONGEST; length <= LONGEST && goes_on(&r);
             length++)
            check(&r, copies_of(&r, index, length), index, 0, "");
        if (c->op->inputs > 1 && c->rows[row].kernel.has_shapes && goes_on(&r))
            check_paths(&r, index);
    }
    runner->watch[row].repeating = false;
    return !r.failed;
}
