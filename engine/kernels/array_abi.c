/* Nothing tells whether a function takes the number of items, or whether it expects a weight once
 * or for each item. So it gets a copy of the weight for each item, which serves both ways. And it
 * gets all the items at once, so that its loop over them is tested. Only if it then leaves all but
 * the first untouched is it called for each of those. With layouts, an op over rows gets the rows
 * of one matrix in a call. */
#include "engine/kernels/array_abi.h"

#include <stdlib.h>

#include "engine/kernels/laid_out.h"
#include "engine/ops/blocks.h"
#include "engine/ops/rows.h"
#include "ref/formulas/dims.h"
#include "ref/ops/broadcast.h"

enum { MOST_WORDS = 32, MOST_COPIED = 1 << 26 }; /* bytes of an input, unless one item is more */
_Static_assert(LB_OPERANDS + 2 * LB_MAX_INPUTS + 1 <= MOST_WORDS, "each argument has a word");

/* A function ignores the arguments that it has no parameter for. */
#define EIGHT uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define EIGHT_OF(x) (x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7]

typedef struct {
    void (*function)(EIGHT, EIGHT, EIGHT, EIGHT);
    const lb_call *call;
    lb_extents extents;
    lb_shape full[LB_MAX_INPUTS];  /* each input's, with no axis broadcast */
    lb_shape given[LB_MAX_INPUTS]; /* and as it is. In both, a matrix in a layout is one axis. */
    size_t each[LB_OPERANDS];      /* elements in a unit */
    size_t unit;               /* items that lie together: 1, or the rows of a matrix in a layout */
    char *copy[LB_MAX_INPUTS]; /* of the items in hand, for an input that is broadcast */
    unsigned summed;           /* a bit for each output that is a sum over the items */
} calling;

static size_t elements_in(const calling *it, int operand, size_t items) {
    return items / it->unit * it->each[operand];
}

static size_t bytes_in(const calling *it, int operand, size_t items) {
    return elements_in(it, operand, items) * lb_types[it->call->operand[operand].type].size;
}

/* Joins the shape's last `rank` axes to `own`, and the others to `lead`. */
static bool join_axes(const lb_shape *shape, int rank, lb_shape *lead, lb_shape *own) {
    lb_shape first = *shape, last = {.rank = rank < shape->rank ? rank : shape->rank};
    first.rank -= last.rank;
    memcpy(last.extent, shape->extent + first.rank, (size_t)last.rank * sizeof *last.extent);
    const lb_shape so_far[] = {*lead, *own};
    return lb_broadcast_shape(&so_far[0], &first, lead) &&
           lb_broadcast_shape(&so_far[1], &last, own);
}

/* Whether each operand is, or broadcasts to, items of the signature's sizes, one after another. */
static bool find_items(calling *it) {
    const lb_params *params = &it->call->params;
    lb_shape lead = {0}, row = {0}, own[LB_OPERANDS] = {{0}};
    bool fits = true, by_rows = !it->extents.has_matrices;
    LB_EACH_OPERAND (i, params) {
        const lb_shape *shape = &it->call->operand[i].shape;
        char letters[2];
        own[i] = (lb_shape){.rank = lb_own_axes(params->signature, i, letters)};
        for (int axis = 0; axis < own[i].rank; axis++)
            own[i].extent[axis] = it->extents.size[letters[axis] - 'a'];
        it->each[i] = (size_t)lb_shape_count(&own[i]);
        if (i >= LB_OUT && it->extents.items > 1 && (size_t)lb_shape_count(shape) == it->each[i])
            it->summed |= 1U << i;
        else if (i >= LB_OUT)
            fits &= (size_t)lb_shape_count(shape) == it->each[i] * (size_t)it->extents.items;
        else if (by_rows && own[i].rank)
            fits &= join_axes(shape, params->axes.count ? params->axes.count : 1, &lead, &row);
        else
            fits &= join_axes(shape, own[i].rank, &lead, &own[i]);
    }
    for (int i = 0; fits && i < params->inputs; i++) {
        const lb_shape *last = by_rows && own[i].rank ? &row : &own[i];
        it->full[i] = lead;
        fits = lb_shape_count(&lead) == it->extents.items && lead.rank + last->rank <= LB_MAX_RANK;
        for (int axis = 0; fits && axis < last->rank; axis++)
            it->full[i].extent[it->full[i].rank++] = last->extent[axis];
        it->given[i] = it->call->operand[i].shape;
    }
    if (by_rows && params->has_layouts && lead.rank)
        it->unit = (size_t)lead.extent[lead.rank - 1];
    return fits;
}

/* Whether each operand in a layout has a matrix for each unit. */
static bool find_units(calling *it) {
    LB_EACH_OPERAND (i, it->call->op) {
        it->each[i] *= it->unit;
        if (!lb_is_laid_out(&it->call->params, i))
            continue;
        const lb_tiling tiling = lb_tiling_of(it->call, i);
        if ((size_t)(tiling.rows * tiling.cols) != it->each[i] || tiling.own_axes != 2)
            return false;
        it->each[i] = (size_t)(lb_tiling_capacity(&tiling) / tiling.matrices);
        for (int k = 0; k < 2 && i < LB_OUT; k++) {
            lb_shape *shape = k ? &it->full[i] : &it->given[i];
            shape->extent[--shape->rank - 1] = (int64_t)it->each[i];
        }
    }
    return true;
}

static bool works_along_last(const lb_call *call) {
    int rank = 0;
    for (int i = 0; i < call->op->inputs; i++)
        if (lb_own_axes(call->params.signature, i, (char[2]){0}) &&
            call->operand[i].shape.rank > rank)
            rank = call->operand[i].shape.rank;
    return lb_works_along_last(&call->params, rank);
}

/* For `count` items from `first`, which is `skipped` items into the copies. */
static void call_once(const calling *it, size_t first, size_t skipped, size_t count) {
    uint64_t word[MOST_WORDS] = {0}, *next = word;
    const char *signature = it->call->params.signature;
    LB_EACH_OPERAND (i, it->call->op)
        *next++ = i < LB_OUT && it->copy[i]
                      ? (uintptr_t)it->copy[i] + bytes_in(it, i, skipped)
                      : (uintptr_t)it->call->operand[i].data + bytes_in(it, i, first);
    for (const char *at = signature; *at; at++)
        if (*at >= 'a' && *at <= 'z' && strchr(signature, *at) == at && it->extents.size[*at - 'a'])
            *next++ = (uint64_t)it->extents.size[*at - 'a'];
    *next = count;
    it->function(EIGHT_OF(word), EIGHT_OF(word + 8), EIGHT_OF(word + 16), EIGHT_OF(word + 24));
}

/* The watch has filled the outputs with one byte. */
static void call_on_items(const calling *it, size_t first, size_t count) {
    const lb_call *call = it->call;
    const char fill = ((char *)call->operand[LB_OUT].data)[bytes_in(it, LB_OUT, first)];
    bool untouched = count > it->unit && !it->summed;
    call_once(it, first, 0, count);
    for (int i = LB_OUT; untouched && i < LB_OUT + call->op->outputs; i++) {
        const char *rest = (char *)call->operand[i].data + bytes_in(it, i, first + 1);
        untouched = *rest == fill && lb_array_is_constant(rest, 1, bytes_in(it, i, count - 1));
    }
    for (size_t k = 1; untouched && k < count; k++)
        call_once(it, first + k, k, 1);
}

/* The watch cannot see the copies, so each is made twice, and the second checks the first. */
static void call_with_copies(const calling *it, size_t first, size_t count, lb_reply *reply) {
    const lb_operand *in = it->call->operand;
    for (int i = 0; i < it->call->op->inputs; i++) {
        if (!it->copy[i])
            continue;
        lb_broadcast_gather(in[i].type, in[i].data, &it->given[i], &it->full[i],
                            elements_in(it, i, first), elements_in(it, i, count), it->copy[i]);
        memcpy(it->copy[i] + bytes_in(it, i, count), it->copy[i], bytes_in(it, i, count));
    }
    call_on_items(it, first, count);
    for (int i = 0; i < it->call->op->inputs && !reply->misshapen; i++) {
        size_t bytes = bytes_in(it, i, count);
        if ((reply->misshapen =
                 it->copy[i] && memcmp(it->copy[i], it->copy[i] + bytes, bytes) != 0))
            lb_append(reply->message, sizeof reply->message, "changed its input %d", i);
    }
}

static bool call_in_turns(calling *it, lb_reply *reply, lb_error *error) {
    size_t items = (size_t)it->extents.items, most = items;
    if (it->call->params.has_layouts && !it->extents.has_matrices)
        most = it->unit;
    unsigned copied = 0;
    for (int i = 0; i < it->call->op->inputs; i++) {
        if (lb_shape_count(&it->given[i]) == lb_shape_count(&it->full[i]))
            continue;
        size_t room = MOST_COPIED / bytes_in(it, i, it->unit) * it->unit;
        most = it->summed ? most : !room ? it->unit : room < most ? room : most;
        copied |= 1U << i;
    }
    bool ok = true;
    for (int i = 0; ok && i < it->call->op->inputs; i++)
        ok = !(copied >> i & 1) ||
             (it->copy[i] = aligned_alloc(64, (2 * bytes_in(it, i, most) | 63) + 1));
    for (size_t first = 0; ok && first < items; first += most)
        call_with_copies(it, first, items - first < most ? items - first : most, reply);
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        free(it->copy[i]);
    return ok || lb_out_of_memory(error);
}

bool lb_call_with_sizes(const void *function, const lb_call *call, lb_reply *reply,
                        lb_error *error) {
    calling it = {.function = function, .call = call, .unit = 1};
    lb_shape shape[LB_OPERANDS];
    for (int i = 0; i < call->op->inputs; i++)
        shape[i] = call->operand[i].shape;
    if (lb_op_has_referee(call->op))
        it.extents = lb_block_extents(shape);
    else if (!lb_find_extents(&call->params, shape, &it.extents, error))
        return false;
    if (call->op->scheme) { /* its blocks may span items, so it gets them all as they are */
        for (const char *letter = "ijpq"; *letter; letter++)
            it.extents.size[*letter - 'a'] = 0;
        if (lb_op_has_referee(call->op) ||
            lb_shape_count(shape) / it.extents.size['m' - 'a'] ==
                lb_shape_count(&shape[2]) / it.extents.size['n' - 'a'])
            return call_once(&it, 0, 0, (size_t)it.extents.items), true;
        reply->status = LB_PLUGIN_UNSUPPORTED;
        lb_append(
            reply->message, sizeof reply->message,
            "a function with the array ABI needs as many matrices in a as in b; use a plugin");
        return true;
    }
    const char *cause = !works_along_last(call) ? "the call works along another axis"
                        : !find_items(&it)      ? "the call's shapes are not those of the signature"
                        : !find_units(&it)      ? "a layout's matrices are not the call's items"
                                                : NULL;
    if (!cause)
        return call_in_turns(&it, reply, error);
    reply->status = LB_PLUGIN_UNSUPPORTED;
    lb_append(reply->message, sizeof reply->message,
              "a function with the array ABI works along the last axes, and %s; use a plugin",
              cause);
    return true;
}
