#include "engine/plan.h"

#include <stdlib.h>

enum { USUAL_SPAN = 1 << 13, LEAST_CHUNK = 1 << 12, MOST_CHUNK = 1 << 24, CHUNKS_WANTED = 256 };

bool lb_keep_shape(lb_plan *plan, lb_shape shape, const lb_shape **kept, lb_error *error) {
    const lb_shape **recent = plan->recent_shapes;
    for (size_t i = 0; i < LB_COUNT(plan->recent_shapes) && recent[i]; i++)
        if (lb_same_shape(*kept = recent[i], &shape))
            return true;
    lb_shape *copy = lb_arena_alloc(&plan->arena, 1, sizeof shape);
    if (!copy)
        return lb_out_of_memory(error);
    *copy = shape;
    memmove(recent + 1, recent, sizeof plan->recent_shapes - sizeof(lb_shape *));
    *kept = recent[0] = copy;
    return true;
}

lb_call lb_case_call(const lb_case *c) {
    const lb_call_fields *fields = &c->fields;
    lb_call call = {.op = c->op,
                    .params = c->params,
                    .count = fields->has_count ? fields->count : lb_shape_count(c->shape)};
    for (int i = 0; i < LB_OPERANDS; i++) {
        lb_type usual = i == LB_OUT ? c->params.to : c->params.type;
        call.operand[i].type = fields->has_type[i] ? fields->type[i] : usual;
        call.operand[i].shape = c->operand_shape[i] ? *c->operand_shape[i] : lb_vector_shape(0);
    }
    return call;
}

bool lb_plan_add(lb_plan *plan, const lb_case *c, lb_error *error) {
    if (plan->count == LB_MAX_CASES)
        return lb_fail(error, "past the limit of 1,000,000 cases in a run");
    lb_case *kept = lb_arena_alloc(&plan->arena, 1, sizeof *kept);
    lb_case **cases = lb_arena_grow(&plan->arena, plan->cases, plan->count, sizeof(lb_case *));
    if (!kept || !cases)
        return lb_out_of_memory(error);
    *kept = *c;
    plan->cases = cases;
    plan->cases[plan->count++] = kept;
    return true;
}

/* Numbers in names sort by value, and so do the lines of two cases with one name. */
static int by_name(const void *a, const void *b) {
    const lb_case *x = *(const lb_case *const *)a, *y = *(const lb_case *const *)b;
    int order = strverscmp(x->name, y->name);
    return order ? order : strverscmp(x->where, y->where);
}

bool lb_plan_order(lb_plan *plan, size_t first, lb_error *error) {
    if (plan->count > first)
        qsort(plan->cases + first, plan->count - first, sizeof(lb_case *), by_name);
    for (size_t i = first + 1; i < plan->count; i++) {
        const lb_case *before = plan->cases[i - 1], *c = plan->cases[i];
        if (strcmp(before->name, c->name) == 0)
            return lb_fail(error, "%s: case \"%s\": duplicate name (also at %s)", c->where, c->name,
                           before->where);
    }
    return true;
}

size_t lb_span_size(const lb_case *c) {
    size_t span = 0;
    for (size_t k = 0; k < c->row_count; k++)
        if (c->rows[k].kernel.batch && (!span || c->rows[k].kernel.batch < span))
            span = c->rows[k].kernel.batch;
    return span ? span : USUAL_SPAN;
}

uint64_t lb_chunk_size(const lb_case *c) {
    if (c->one_call)
        return c->count ? c->count : 1;
    uint64_t size = LEAST_CHUNK;
    while (size < MOST_CHUNK && (size * CHUNKS_WANTED < c->count ||
                                 (lb_span_size(c) > USUAL_SPAN && size < lb_span_size(c))))
        size *= 2;
    return size;
}

uint64_t lb_chunk_count(const lb_case *c) {
    return c->one_call ? 1 : (c->count + lb_chunk_size(c) - 1) / lb_chunk_size(c);
}

uint64_t lb_chunk_inputs(const lb_case *c, uint64_t chunk) {
    uint64_t size = lb_chunk_size(c), left = c->count - chunk * size;
    return left < size ? left : size;
}

lb_share lb_deal(lb_dealer *dealer, const lb_case *c) {
    uint64_t shards = dealer->shard.count ? dealer->shard.count : 1, size = lb_chunk_inputs(c, 0);
    int kind = size < LEAST_CHUNK ? 0 : 63 - __builtin_clzll(size);
    uint64_t turn = (dealer->dealt[kind] + (uint64_t)kind) % shards;
    dealer->dealt[kind] += lb_chunk_count(c);
    return (lb_share){(dealer->shard.index + shards - turn) % shards, shards};
}
