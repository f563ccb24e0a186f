#include "engine/plan/chunks.h"

#include <math.h>

#include "engine/inputs/gen_search.h"
#include "ref/tensors/extents.h"

enum { USUAL_SPAN = 1 << 13, LEAST_CHUNK = 1 << 12, MOST_CHUNK = 1 << 24, CHUNKS_WANTED = 256 };

size_t lb_span_size(const lb_case *c) {
    size_t span = 0;
    for (size_t k = 0; k < c->row_count; k++)
        if (c->rows[k].kernel.batch && (!span || c->rows[k].kernel.batch < span))
            span = c->rows[k].kernel.batch;
    return span ? span : USUAL_SPAN;
}

size_t lb_longest_call(const lb_case *c) {
    size_t longest = LB_MAX_BATCH;
    for (const lb_row *row = c->rows; row < c->rows + c->row_count; row++)
        if (row->kernel.batch && !row->kernel.takes_longer && row->kernel.batch < longest)
            longest = row->kernel.batch;
    return longest;
}

static bool takes_repeats(const lb_row *row) {
    return row->kernel.repeats != LB_NO_REPEATS && !row->skip &&
           !(row->terms.has_status && row->terms.status != LB_OK);
}

bool lb_can_repeat(const lb_case *c, const lb_row *row) {
    return !c->one_call && takes_repeats(row);
}

bool lb_row_repeats(const lb_row *row) {
    return takes_repeats(row) && (!row->terms.has_repeats || row->terms.repeats);
}

enum { LEAST_PART = 1 << 18, MOST_HELD = 1 << LB_MAX_TENSOR_LOG2 };

/* By the work, which may be great though the results are few. A product of matrices is fast only
 * in whole panels of rows. */
static uint64_t cut_rows(const lb_case *c) {
    enum { PANEL = 256, PRODUCTS_PER_RESULT = 256 };
    lb_shape shape[LB_OPERANDS];
    lb_extents it;
    double held = (double)c->count;
    for (int i = 0; i < c->op->inputs; i++) {
        shape[i] = *c->input[i].shape;
        held = fmax(held, (double)lb_shape_count(&shape[i]));
    }
    if (!c->count || !lb_find_extents(&c->params, shape, &it, &(lb_error){""}))
        return 0;
    uint64_t parts = (uint64_t)fmin((it.elements + it.products / PRODUCTS_PER_RESULT) / LEAST_PART,
                                    MOST_HELD / held),
             slice = (uint64_t)it.longest * (it.has_matrices ? PANEL : 1);
    uint64_t size = parts < 2 ? c->count : (c->count + parts * slice - 1) / (parts * slice) * slice;
    return size < c->count ? size : 0;
}

/* A worker that judges any of a call makes all of it. So the parts are large, and so few that their
 * workers together hold no more than the largest call does. */
uint64_t lb_cut_call(const lb_case *c) {
    const uint64_t least = LEAST_PART, most_held = MOST_HELD;
    if (lb_op_has_band(c->op))
        return cut_rows(c);
    if (c->count < 2 * least)
        return 0;
    uint64_t parts =
        c->count / least < most_held / c->count ? c->count / least : most_held / c->count;
    if (parts < 2)
        return 0;
    uint64_t size = (c->count + parts - 1) / parts, slice = 1;
    for (int axis = c->shape->rank - 1;
         axis >= 0 && slice * (uint64_t)c->shape->extent[axis] <= size; axis--)
        slice *= (uint64_t)c->shape->extent[axis];
    return (size + slice - 1) / slice * slice;
}

uint64_t lb_chunk_size(const lb_case *c) {
    if (c->one_call)
        return c->cut ? c->cut : c->count ? c->count : 1;
    if (c->search_calls) /* each island is a chunk */
        return lb_search_slots(c->search_calls);
    uint64_t size = LEAST_CHUNK;
    while (size < MOST_CHUNK && (size * CHUNKS_WANTED < c->count ||
                                 (lb_span_size(c) > USUAL_SPAN && size < lb_span_size(c))))
        size *= 2;
    return size;
}

static uint64_t chunks_with_inputs(const lb_case *c) {
    if (c->calls)
        return c->calls->total[LB_CHUNKS];
    return c->one_call && !c->cut ? 1 : (c->count + lb_chunk_size(c) - 1) / lb_chunk_size(c);
}

uint64_t lb_chunk_count(const lb_case *c) {
    bool repeats = false;
    for (size_t k = 0; k < c->row_count; k++)
        repeats |= lb_row_repeats(&c->rows[k]);
    return chunks_with_inputs(c) + (repeats && !c->one_call);
}

/* What is cut into chunks of one size: a whole case, or one of its many calls. */
typedef struct {
    uint64_t first, chunk, count, size;
} stretch;

static stretch stretch_at(const lb_case *c, lb_measure_of_calls measure, uint64_t at) {
    if (!c->calls)
        return (stretch){0, 0, c->count, lb_chunk_size(c)};
    lb_turn turn = lb_find_turn(c->calls, measure, at);
    const lb_call_group *group = &c->calls->group[turn.group];
    uint64_t count = group->each[LB_POSITIONS];
    return (stretch){turn.start[LB_POSITIONS], turn.start[LB_CHUNKS], count,
                     group->cut ? group->cut : count};
}

uint64_t lb_chunk_start(const lb_case *c, uint64_t chunk) {
    stretch it = stretch_at(c, LB_CHUNKS, chunk);
    return it.first + (chunk - it.chunk) * it.size;
}

uint64_t lb_chunk_at(const lb_case *c, uint64_t position) {
    stretch it = stretch_at(c, LB_POSITIONS, position);
    return it.chunk + (position - it.first) / it.size;
}

uint64_t lb_chunk_inputs(const lb_case *c, uint64_t chunk) {
    stretch it = stretch_at(c, LB_CHUNKS, chunk);
    uint64_t before = (chunk - it.chunk) * it.size,
             left = before < it.count ? it.count - before : 0;
    return left < it.size ? left : it.size;
}

bool lb_is_searched(const lb_case *c, uint64_t position) {
    return c->search_calls && position < LB_ISLANDS * lb_chunk_size(c);
}

lb_share lb_deal(lb_dealer *dealer, const lb_case *c) {
    uint64_t shards = dealer->shard.count ? dealer->shard.count : 1, size = lb_chunk_inputs(c, 0);
    int kind = size < LEAST_CHUNK ? 0 : 63 - __builtin_clzll(size);
    uint64_t turn = (dealer->dealt[kind] + (uint64_t)kind) % shards;
    dealer->dealt[kind] += chunks_with_inputs(c);
    return (lb_share){(dealer->shard.index + shards - turn) % shards, shards};
}
