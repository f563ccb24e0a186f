#include "engine/plan/coverage.h"

#include "core/array.h"

enum { FEW_BITS = 16, MOST_READ = 1 << 22 };

static int bits_of(lb_type type) {
    return lb_part_count(type) == 1 ? __builtin_popcountll(lb_types[type].all_ones) : 64;
}

/* Numbers each element's inputs, with the last one in the lowest bits. */
static void read_numbers(const lb_case *c, uint64_t first, size_t count, uint64_t *numbers) {
    uint64_t inputs[LB_BLOCK];
    memset(numbers, 0, count * sizeof *numbers);
    for (int k = 0; k < c->op->inputs; k++) {
        uint64_t values = lb_types[c->params.in[k]].all_ones + 1;
        lb_gen_fill(c->input[k].gen, first, count, inputs);
        for (size_t i = 0; i < count; i++)
            numbers[i] =
                numbers[i] * values + (lb_load_bits(inputs, lb_types[c->params.in[k]].size, i) &
                                       lb_types[c->params.in[k]].all_ones);
    }
}

static bool has_each(const lb_case *c, uint64_t all) {
    bool seen[1 << FEW_BITS] = {false};
    uint64_t numbers[LB_BLOCK], found = 0;
    for (uint64_t first = 0; first < c->count && first < MOST_READ && found < all;
         first += LB_BLOCK) {
        size_t count = c->count - first < LB_BLOCK ? c->count - first : LB_BLOCK;
        read_numbers(c, first, count, numbers);
        for (size_t i = 0; i < count; seen[numbers[i++]] = true)
            found += !seen[numbers[i]];
    }
    return found == all;
}

/* As a file does that was exported from a sweep. */
static bool counts_through(const lb_case *c, uint64_t all) {
    uint64_t numbers[LB_BLOCK];
    for (uint64_t first = 0; first < all; first += LB_BLOCK) {
        if (c->op->inputs == 1 && lb_gen_counts_up(c->input[0].gen, first, LB_BLOCK, numbers) &&
            numbers[0] == first)
            continue;
        read_numbers(c, first, LB_BLOCK, numbers);
        for (size_t i = 0; i < LB_BLOCK; i++)
            if (numbers[i] != first + i)
                return false;
    }
    return true;
}

bool lb_covers_all(const lb_case *c) {
    const lb_gen *gens[LB_MAX_INPUTS] = {c->input[0].gen};
    int bits = 0;
    for (int k = 0; k < c->op->inputs; k++) {
        bits += bits_of(c->params.in[k]);
        if (!(gens[k] = c->input[k].gen) || gens[k]->count < c->count)
            return false;
    }
    if (!lb_op_is_elementwise(c->op) || c->search_calls || bits > LB_MAX_INPUTS_LOG2 ||
        c->count >> bits == 0)
        return false;
    return (c->count == gens[0]->count && lb_gen_gives_all(gens, c->op->inputs)) ||
           (bits <= FEW_BITS ? has_each : counts_through)(c, (uint64_t)1 << bits);
}

bool lb_covers_run(const lb_case *c) {
    const lb_gen *gens[LB_MAX_INPUTS];
    for (int k = 0; k < c->op->inputs; k++)
        if (!(gens[k] = c->input[k].gen) || gens[k]->count != c->count)
            return false;
    return c->op->inputs && lb_op_is_elementwise(c->op) && lb_gen_gives_ranges(gens, c->op->inputs);
}
