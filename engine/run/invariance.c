#include "engine/run/invariance.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/run/blame.h"
#include "io/literal.h"
#include "ref/tensors/batch.h"

/* Of the rows that are computed alone. A program gets the fewest, and so does a call that would
 * copy more than so many bytes for them. */
enum { FEWEST_ALONE = 3, MOST_ALONE = 32, MOST_COPIED = 1 << 26 };

/* Part of a tensor, or of the batch. */
typedef struct {
    lb_shape shape;
    int64_t from[LB_MAX_RANK];
} part;

typedef struct {
    const lb_call *whole;
    const lb_placement *placement;
    const void *results;
    int output; /* among the operands */
    uint64_t position;
    lb_batch batch;
    lb_watch watch; /* its own, since the row's holds the results */
} trial;

static part part_of_operand(const trial *t, int operand, const part *of_batch) {
    part it = {.shape = t->whole->operand[operand].shape};
    for (int i = 0; i < of_batch->shape.rank; i++) {
        int axis = t->batch.axis[operand][i];
        if (axis >= 0 && it.shape.extent[axis] > 1) {
            it.shape.extent[axis] = of_batch->shape.extent[i];
            it.from[axis] = of_batch->from[i];
        }
    }
    return it;
}

/* Where an element of a part lies in the whole: its index, which it returns, and its indices. */
static size_t locate(const part *it, const lb_shape *whole, int64_t element, int64_t *indices) {
    int64_t index = 0, stride = 1;
    for (int axis = whole->rank - 1; axis >= 0; stride *= whole->extent[axis--]) {
        indices[axis] = it->from[axis] + element % it->shape.extent[axis];
        element /= it->shape.extent[axis];
        index += indices[axis] * stride;
    }
    return (size_t)index;
}

/* So many of its elements at a time lie together in the whole. */
static size_t run_of(const part *it, const lb_shape *whole) {
    int64_t run = 1;
    for (int axis = whole->rank - 1; axis >= 0; axis--) {
        run *= it->shape.extent[axis];
        if (it->shape.extent[axis] < whole->extent[axis])
            break;
    }
    return (size_t)run;
}

/* A part that is one run needs no copy. False if memory runs out. */
static bool cut(lb_operand *operand, const part *it, char **copy) {
    size_t size = lb_types[operand->type].size, run = run_of(it, &operand->shape),
           count = (size_t)lb_shape_count(&it->shape);
    int64_t indices[LB_MAX_RANK];
    char *data = operand->data;
    if (run < count && !(*copy = malloc(count * size)))
        return false;
    for (size_t at = 0; *copy && at < count; at += run)
        memcpy(*copy + at * size, data + locate(it, &operand->shape, (int64_t)at, indices) * size,
               run * size);
    operand->data = *copy ? *copy : data + locate(it, &operand->shape, 0, indices) * size;
    return true;
}

typedef struct {
    char text[240];
} words;

static words name_indices(const int64_t *indices, int count) {
    words out = {"["};
    for (int i = 0; i < count; i++)
        lb_append(out.text, sizeof out.text, "%s%" PRId64, i ? ", " : "", indices[i]);
    lb_append(out.text, sizeof out.text, "]");
    return out;
}

static words name_call(const lb_call *call) {
    words out = {""};
    for (int i = 0; i < call->op->inputs; i++)
        lb_append(out.text, sizeof out.text, "%s%s", i ? " and " : "",
                  lb_format_shape(&call->operand[i].shape).text);
    return out;
}

static void report(trial *t, const lb_call *call, const char *how, const int64_t *indices,
                   lb_value was, lb_value now) {
    const lb_operand *out = &t->whole->operand[t->output];
    int64_t row[LB_MAX_RANK];
    for (int i = 0; i < t->batch.shape.rank; i++)
        row[i] = indices[t->batch.axis[t->output][i]];
    lb_tally_break(
        t->watch.tally, t->position,
        "%s %s is not invariant: the result at %s is %s in the call on %s, and %s %s%s",
        t->batch.has_rows ? "row" : "leading item", name_indices(row, t->batch.shape.rank).text,
        name_indices(indices, out->shape.rank).text, lb_format_decimal(out->type, was).text,
        name_call(t->whole).text, lb_format_decimal(out->type, now).text, how,
        call->count == t->whole->count ? "" : name_call(call).text);
}

static void compare(trial *t, const lb_call *call, const part *it, const char *got,
                    const char *how) {
    const lb_operand *out = &t->whole->operand[t->output];
    size_t size = lb_types[out->type].size, run = run_of(it, &out->shape);
    int64_t indices[LB_MAX_RANK] = {0};
    for (size_t at = 0; at < (size_t)lb_shape_count(&it->shape); at += run) {
        const char *first =
            (const char *)t->results + locate(it, &out->shape, (int64_t)at, indices) * size;
        for (size_t i = memcmp(first, got + at * size, run * size) ? 0 : run; i < run; i++) {
            lb_value was = lb_load(out->type, first, i), now = lb_load(out->type, got, at + i);
            if (lb_is_same_result(out->type, was, now))
                continue;
            locate(it, &out->shape, (int64_t)(at + i), indices);
            report(t, call, how, indices, was, now);
            return;
        }
    }
}

static bool try_part(trial *t, const part *of_batch, const char *how, lb_error *error) {
    lb_tally *tally = t->watch.tally;
    lb_call call = *t->whole;
    char *copy[LB_MAX_INPUTS] = {NULL};
    bool ok = true;
    if (tally->stop != LB_RUNNING || *tally->broken.text)
        return true;
    LB_EACH_OPERAND (i, call.op) {
        part its = part_of_operand(t, i, of_batch);
        ok = ok && (i >= LB_OUT || cut(&call.operand[i], &its, &copy[i]));
        call.operand[i].shape = its.shape;
    }
    call.count = lb_shape_count(&call.operand[LB_OUT].shape);
    const void *got = ok ? lb_watch_call(&t->watch, &call, t->placement, LB_OK, t->position) : NULL;
    part out = part_of_operand(t, t->output, of_batch);
    if (got)
        compare(t, &call, &out, got, how);
    else if (ok && tally->stop == LB_RUNNING)
        lb_tally_break(tally, t->position,
                       "it cannot be shown to be invariant, since it declined a call on %s (%s)",
                       name_call(&call).text, t->watch.declined);
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        free(copy[i]);
    return ok || lb_out_of_memory(error);
}

/* Each row then has another place, or other neighbours. */
static bool try_shifted(trial *t, lb_error *error) {
    part rest = {.shape = t->batch.shape};
    int axis = rest.shape.rank - 1;
    while (rest.shape.extent[axis] == 1)
        axis--;
    rest.shape.extent[axis]--;
    rest.from[axis] = 1;
    return try_part(t, &rest, "among other rows, in a call on ", error);
}

/* From the first row to the last, evenly. */
static bool try_alone(trial *t, int64_t rows, lb_error *error) {
    const part all = {.shape = t->batch.shape};
    size_t bytes = 1;
    part one = all;
    for (int i = 0; i < one.shape.rank; i++)
        one.shape.extent[i] = 1;
    for (int i = 0; i < t->whole->op->inputs; i++) {
        part its = part_of_operand(t, i, &one);
        bytes += (size_t)lb_shape_count(&its.shape) * lb_types[t->whole->operand[i].type].size;
    }
    int64_t count = t->watch.kernel->repeats == LB_FEW_REPEATS ? 0 : MOST_COPIED / (int64_t)bytes;
    count = count < FEWEST_ALONE ? FEWEST_ALONE : count > MOST_ALONE ? MOST_ALONE : count;
    count = count < rows ? count : rows;
    bool ok = true;
    for (int64_t i = 0; ok && i < count; i++) {
        locate(&all, &all.shape, i * (rows - 1) / (count - 1), one.from);
        ok = try_part(t, &one, "alone, in a call on ", error);
    }
    return ok;
}

bool lb_check_invariance(lb_runner *runner, size_t row, lb_error *error) {
    const lb_watch *own = &runner->watch[row];
    trial t = {runner->whole,
               &lb_fields_of(runner->c)->placement,
               runner->results[row],
               LB_OUT + own->output,
               runner->first,
               .watch = {own->kernel, row, own->output, own->pulse, own->tally, .begun = true,
                         .repeating = true}};
    lb_shape shape[LB_OPERANDS];
    for (int i = 0; i < LB_OPERANDS; i++)
        shape[i] = t.whole->operand[i].shape;
    if (!lb_find_batch(&t.whole->params, shape, &t.batch, error))
        return false;
    /* A sum over the leading axes, as a weight's gradient is, can only be repeated. */
    int64_t rows = *t.batch.axis[t.output] < 0 ? 1 : lb_shape_count(&t.batch.shape);
    bool ok = try_part(&t, &(part){.shape = t.batch.shape}, "when that is repeated", error) &&
              (rows < 2 || (try_alone(&t, rows, error) && try_shifted(&t, error)));
    lb_watch_free(&t.watch);
    return ok;
}
