#include "engine/inputs/gen_search.h"

#include <math.h>

#include "core/random.h"
#include "engine/inputs/gen_simple.h"

static const lb_gen *edges_within(lb_gen_source *source, lb_limits limits, lb_error *error) {
    const lb_type_info *type = &lb_types[source->type];
    const lb_gen *edges = lb_gen_edges(source, error);
    lb_value *values =
        edges ? lb_arena_alloc(source->arena, edges->count + 2, sizeof *values) : NULL;
    if (edges && !values)
        lb_error_set(error, "out of memory");
    if (!values)
        return NULL;
    size_t count = 0;
    values[count++] = lb_real(limits.low);
    values[count++] = lb_real(limits.high);
    for (uint64_t i = 0; i < edges->count; i++) {
        uint64_t bits = 0;
        lb_gen_fill(edges, i, 1, &bits);
        if (!lb_is_nan(type, bits) && lb_rank(type, bits) > lb_rank(type, limits.low) &&
            lb_rank(type, bits) < lb_rank(type, limits.high))
            values[count++] = lb_real(bits);
    }
    return lb_gen_values(source, values, count, error);
}

bool lb_gen_crossed_edges(lb_gen_source *sources, const lb_limits *limits, const lb_gen **gens,
                          lb_error *error) {
    for (int i = 0; i < sources->op->inputs; i++)
        if (!(gens[i] = limits ? edges_within(&sources[i], limits[i], error)
                               : lb_gen_edges(&sources[i], error)))
            return false;
    return sources->op->inputs == 1 || lb_gen_combine(sources, gens, error);
}

size_t lb_search_slots(uint64_t calls) {
    enum { MOST_SLOTS = 1024, CALLS_PER_SLOT = 8 };
    uint64_t slots = calls / LB_ISLANDS / CALLS_PER_SLOT;
    return slots < MOST_SLOTS ? slots : MOST_SLOTS;
}

/* Most kernels do their work on sizes near 1, which are few among the bit patterns. */
uint64_t lb_search_draw(const lb_gen *gen, uint64_t *state) {
    const lb_type_info *type = &lb_types[gen->type];
    uint64_t any = gen->low + lb_draw_below(state, gen->high - gen->low + 1),
             way = lb_draw_below(state, 8), rank;
    double share = (double)(lb_draw(state) >> 11) * 0x1p-53, sign = lb_draw(state) & 1 ? -1 : 1;
    if (way < 2)
        return any;
    if (type->kind != LB_FLOAT) {
        rank = lb_rank(type, lb_with_sign(type, sign < 0 && type->sign,
                                          (lb_draw(state) & type->largest) >>
                                              lb_draw_below(state, 8 * type->size)));
    } else if (way == 2) {
        double low = (double)lb_to_real(type, lb_unrank(type, gen->low)),
               high = (double)lb_to_real(type, lb_unrank(type, gen->high));
        rank = isfinite(high - low)
                   ? lb_rank(type, lb_nearest_float(type, low + (high - low) * share))
                   : any;
    } else {
        int reach = way < 6 ? 4 : 16;
        double x = way == 7 ? 1 + ldexp(sign * share, -lb_draw_between(state, 1, 12))
                            : sign * ldexp(1 + share, lb_draw_between(state, -reach, reach));
        uint64_t bits = lb_nearest_float(type, x);
        rank = lb_is_nan(type, bits) ? any : lb_rank(type, bits);
    }
    return rank >= gen->low && rank <= gen->high ? rank : any;
}

/* An error has a smooth part, which short steps keep, and a part that any step draws anew. So no
 * length is best, but those of under a millionth of a binade are all alike. */
uint64_t lb_search_vary(const lb_gen *gen, uint64_t rank, uint64_t *state) {
    const lb_type_info *type = &lb_types[gen->type];
    int top = type->kind == LB_FLOAT ? type->fraction_bits + 2 : 8 * (int)type->size - 1;
    int least = top > 24 && lb_draw_below(state, 8) ? top - 22 : 1;
    int room = 64 - __builtin_clzll((gen->high - gen->low) | 1), most = top < room ? top : room;
    uint64_t step =
        1 + (lb_draw(state) & lb_low_bits(lb_draw_between(state, least < most ? least : 1, most)));
    if (lb_draw(state) & 1)
        return step <= gen->high - rank ? rank + step : lb_search_draw(gen, state);
    return step <= rank - gen->low ? rank - step : lb_search_draw(gen, state);
}

static void fill_search(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    const lb_type_info *type = &lb_types[gen->type];
    const lb_gen *edges = gen->parts[0];
    uint64_t slots = LB_ISLANDS * lb_search_slots(gen->each);
    for (size_t i = 0; i < count; i++) {
        uint64_t state = lb_random(gen->start, first + i);
        if (first + i < slots)
            lb_store_bits(out, type->size, i, lb_unrank(type, lb_search_draw(gen, &state)));
        else
            lb_gen_fill(edges, (first + i - slots) * edges->count / (gen->count - slots), 1,
                        (char *)out + i * type->size);
    }
}

uint64_t lb_search_calls(const lb_gen *gen) {
    return gen->fill == fill_search ? gen->each : 0;
}

const lb_gen *lb_search_simple(const lb_gen *gen) {
    return gen->parts[1];
}

/* A short search takes only some of the edges. They and the slots leave it 3/8 of its calls, which
 * is more than the simple inputs take. */
bool lb_gen_search(lb_gen_source *sources, uint64_t calls, const lb_limits *limits,
                   const lb_gen **gens, lb_error *error) {
    const lb_gen *simple[LB_MAX_INPUTS];
    const lb_gen *(*parts)[2] =
        lb_arena_alloc(sources->arena, (size_t)sources->op->inputs, sizeof *parts);
    if (!parts)
        return lb_out_of_memory(error);
    if (lb_op_is_over_tensors(sources->op))
        return lb_fail(
            error,
            "a search chooses the inputs of one result, and %s takes whole rows; use lb.tensor",
            sources->op->name);
    if (!lb_op_is_elementwise(sources->op) ||
        lb_part_count(sources->type) + lb_part_count(sources->params->to) > 2)
        return lb_fail(error,
                       "a search is for an op that computes real values; use gen.random_bits");
    if (lb_op_refusal(sources->op, sources->params))
        return lb_fail(error,
                       "a search is not for an op that refuses some integers; use gen.random_bits");
    if (calls < LB_LEAST_SEARCH)
        return lb_fail(error, "a search needs at least %d calls", LB_LEAST_SEARCH);
    for (int i = 0; limits && i < sources->op->inputs; i++)
        if (!lb_gen_check_order(&lb_types[sources[i].type], limits[i].low, limits[i].high, error))
            return false;
    if (!lb_gen_crossed_edges(sources, limits, gens, error) ||
        !lb_gen_simple(sources, lb_simple_share(calls), limits, simple, error))
        return false;
    uint64_t count = LB_ISLANDS * lb_search_slots(calls) +
                     (gens[0]->count < calls / 2 ? gens[0]->count : calls / 2);
    for (int i = 0; i < sources->op->inputs; i++) {
        const lb_type_info *type = &lb_types[sources[i].type];
        lb_limits its = limits ? limits[i] : lb_all_numbers(sources[i].type);
        parts[i][0] = gens[i];
        parts[i][1] = simple[i];
        lb_gen gen = {.fill = fill_search,
                      .id = lb_hash(gens[i]->id, simple[i]->id),
                      .each = calls,
                      .low = lb_rank(type, its.low),
                      .high = lb_rank(type, its.high),
                      .parts = parts[i]};
        if (!(gens[i] = lb_gen_keep_random(&sources[i], "search", gen, count, error)))
            return false;
    }
    return true;
}
