/* The generators that involve no chance. */
#include "engine/inputs/gen.h"

#include "core/array.h"
#include "core/random.h"

#define EMPTY_RUN "the generator is empty: its low end is above its high end"

lb_gen_source *lb_gen_sources(lb_arena *arena, const lb_op *op, const lb_params *params,
                              uint64_t seed) {
    lb_gen_source *sources = lb_arena_alloc(arena, (size_t)op->inputs, sizeof *sources);
    for (int i = 0; sources && i < op->inputs; i++)
        sources[i] = (lb_gen_source){arena, op, params, i, params->in[i], .seed = seed};
    return sources;
}

const lb_gen *lb_gen_keep(lb_gen_source *source, const char *kind, lb_gen gen,
                          unsigned __int128 count, lb_error *error) {
    lb_gen *kept = NULL;
    if (count == 0)
        lb_error_set(error, "the generator is empty");
    else if (count > (uint64_t)1 << LB_MAX_INPUTS_LOG2)
        lb_error_set(error, "%.3Lg inputs are past the limit of 2^%d in a generator",
                     (long double)count, LB_MAX_INPUTS_LOG2);
    else if (!(kept = lb_arena_alloc(source->arena, 1, sizeof *kept)))
        lb_error_set(error, "out of memory");
    if (!kept)
        return NULL;
    gen.type = source->type;
    gen.count = (uint64_t)count;
    gen.source = source;
    uint64_t facts[] = {gen.type, gen.count, gen.start, gen.each, gen.low, gen.high};
    gen.id = lb_hash_text(gen.id, kind);
    for (size_t i = 0; i < LB_COUNT(facts); i++)
        gen.id = lb_hash(gen.id, facts[i]);
    *kept = gen;
    return kept;
}

static void fill_values(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    size_t size = lb_types[gen->type].size;
    memcpy(out, (const char *)gen->values + first * size, count * size);
}

const lb_gen *lb_gen_values(lb_gen_source *source, const lb_value *values, size_t count,
                            lb_error *error) {
    void *kept = lb_arena_alloc(source->arena, count, lb_types[source->type].size);
    if (!kept) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    lb_gen gen = {.fill = fill_values, .values = kept};
    for (size_t i = 0; i < count; i++) {
        lb_store(source->type, kept, i, values[i]);
        gen.id = lb_hash(lb_hash(gen.id, values[i].part[0]), values[i].part[1]);
    }
    return lb_gen_keep(source, "values", gen, count, error);
}

/* Counts from `start`, and flips some bits of each number, by whether it has the sign bit. */
LB_VECTORIZED(void, count_up, (type, start, flip_low, flip_high, count, out),
              const lb_type_info *type, uint64_t start, uint64_t flip_low, uint64_t flip_high,
              size_t count, void *out) {
    LB_BY_WIDTH(type->size, element, {
        element next = (element)start, sign = (element)type->sign;
        element low = (element)flip_low, high = (element)flip_high;
        for (size_t i = 0; i < count; i++, next++)
            ((element *)out)[i] = next ^ (next & sign ? high : low);
    });
}

static void fill_bits(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    count_up(&lb_types[gen->type], gen->start + first, 0, 0, count, out);
}

static void fill_ranks(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    const lb_type_info *type = &lb_types[gen->type];
    if (!lb_is_small(type))
        count_up(type, gen->start + first, lb_unrank(type, 0), type->sign, count, out);
    for (size_t i = 0; lb_is_small(type) && i < count; i++)
        lb_store_bits(out, 1, i, lb_unrank(type, gen->start + first + i));
}

static bool is_run(const lb_gen *gen) {
    return gen->fill == fill_bits || gen->fill == fill_ranks;
}

static const lb_gen *run(lb_gen_source *source, bool by_rank, uint64_t low, uint64_t high,
                         lb_error *error) {
    if (low > high) {
        lb_error_set(error, EMPTY_RUN);
        return NULL;
    }
    return lb_gen_keep(source, by_rank ? "range" : "bit_range",
                       (lb_gen){.fill = by_rank ? fill_ranks : fill_bits, .start = low},
                       (unsigned __int128)(high - low) + 1, error);
}

const lb_gen *lb_gen_bit_range(lb_gen_source *source, uint64_t low, uint64_t high,
                               lb_error *error) {
    return run(source, false, low, high, error);
}

lb_limits lb_all_numbers(lb_type type) {
    const lb_type_info *info = &lb_types[type];
    if (info->kind != LB_FLOAT)
        return (lb_limits){lb_unrank(info, 0), lb_unrank(info, info->all_ones)};
    uint64_t one = lb_nearest_float(info, 1), lower = lb_step_from(info, one, -INT64_MAX);
    /* In f64, the way from 1 to the least number has more steps than one call can take. */
    return (lb_limits){lb_step_from(info, lower, -INT64_MAX), lb_step_from(info, one, INT64_MAX)};
}

bool lb_gen_check_order(const lb_type_info *type, uint64_t low, uint64_t high, lb_error *error) {
    if (lb_is_nan(type, low) || lb_is_nan(type, high))
        return lb_fail(error, "NaN has no place in the order of values; use gen.bit_range");
    return lb_rank(type, low) <= lb_rank(type, high) || lb_fail(error, EMPTY_RUN);
}

const lb_gen *lb_gen_range(lb_gen_source *source, uint64_t low, uint64_t high, lb_error *error) {
    const lb_type_info *type = &lb_types[source->type];
    return lb_gen_check_order(type, low, high, error)
               ? run(source, true, lb_rank(type, low), lb_rank(type, high), error)
               : NULL;
}

const lb_gen *lb_gen_around(lb_gen_source *source, uint64_t centre, uint64_t reach,
                            lb_error *error) {
    const lb_type_info *type = &lb_types[source->type];
    if (lb_is_nan(type, centre))
        return lb_gen_range(source, centre, centre, error); /* which says why not */
    return lb_gen_range(source, lb_step_from(type, centre, -(int64_t)reach),
                        lb_step_from(type, centre, (int64_t)reach), error);
}

static size_t part_at(const lb_gen *gen, uint64_t first) {
    size_t part = 0;
    for (size_t end = gen->part_count - 1; part < end;) {
        size_t middle = (part + end) / 2;
        if (gen->part_ends[middle] > first)
            end = middle;
        else
            part = middle + 1;
    }
    return part;
}

static void fill_concat(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    for (size_t done = 0, part = part_at(gen, first); done < count; part++) {
        uint64_t left = gen->part_ends[part] - (first + done);
        size_t now = left < count - done ? left : count - done;
        lb_gen_fill(gen->parts[part], gen->parts[part]->count - left, now,
                    (char *)out + done * lb_types[gen->type].size);
        done += now;
    }
}

bool lb_gen_counts_up(const lb_gen *gen, uint64_t first, size_t count, uint64_t *bits) {
    while (gen->fill == fill_concat) {
        size_t part = part_at(gen, first);
        if (gen->part_ends[part] - first < count)
            return false;
        first -= gen->part_ends[part] - gen->parts[part]->count;
        gen = gen->parts[part];
    }
    const lb_type_info *type = &lb_types[gen->type];
    *bits = gen->start + first;
    if (gen->fill != fill_ranks)
        return gen->fill == fill_bits;
    uint64_t last = lb_unrank(type, *bits + count - 1);
    *bits = lb_unrank(type, *bits);
    return lb_same_sign(type, *bits, last) && last - *bits == count - 1;
}

const lb_gen *lb_gen_concat(lb_gen_source *source, const lb_gen *const *parts, size_t count,
                            lb_error *error) {
    uint64_t *ends = lb_arena_alloc(source->arena, count, sizeof *ends);
    if (!ends) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    lb_gen gen = {.fill = fill_concat, .parts = parts, .part_ends = ends, .part_count = count};
    unsigned __int128 total = 0;
    for (size_t i = 0; i < count; i++) {
        total += parts[i]->count;
        ends[i] = (uint64_t)total;
        gen.id = lb_hash(gen.id, parts[i]->id);
    }
    return lb_gen_keep(source, "concat", gen, total, error);
}

static void fill_spread(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    const lb_gen *inner = gen->parts[0];
    size_t size = lb_types[gen->type].size;
    for (size_t done = 0, now; done < count; done += now) {
        uint64_t at = (first + done) / gen->each % inner->count;
        uint64_t left = gen->each > 1 ? gen->each - (first + done) % gen->each : inner->count - at;
        char *to = (char *)out + done * size;
        if (gen->each == 1 && done >= inner->count) { /* whole periods are there to copy */
            size_t period = done - done % inner->count;
            now = period < count - done ? period : count - done;
            memcpy(to, to - period * size, now * size);
            continue;
        }
        now = left < count - done ? left : count - done;
        lb_gen_fill(inner, at, gen->each > 1 ? 1 : now, to);
        if (gen->each > 1)
            lb_fill(gen->type, to, now, lb_load(gen->type, to, 0));
    }
}

const lb_gen *lb_gen_spread(lb_gen_source *source, const lb_gen *gen, uint64_t each,
                            unsigned __int128 count, lb_error *error) {
    const lb_gen **parts = lb_arena_alloc(source->arena, 1, sizeof(const lb_gen *));
    if (!parts) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    parts[0] = gen;
    return lb_gen_keep(source, "stretch",
                       (lb_gen){.fill = fill_spread, .id = gen->id, .each = each, .parts = parts},
                       count, error);
}

/* It stops counting past the limit of a generator. */
static unsigned __int128 count_combinations(const lb_gen *const *gens, int count) {
    unsigned __int128 all = 1;
    for (int i = 0; i < count && all >> 2 * LB_MAX_INPUTS_LOG2 >> 1 == 0; i++)
        all *= gens[i]->count;
    return all;
}

bool lb_gen_cross(lb_gen_source *sources, const lb_gen **gens, lb_error *error) {
    unsigned __int128 all = count_combinations(gens, sources->op->inputs), each = all;
    for (int i = 0; i < sources->op->inputs; i++) {
        each /= gens[i]->count;
        if (!(gens[i] = lb_gen_spread(&sources[i], gens[i], (uint64_t)each, all, error)))
            return false;
    }
    return true;
}

static void fill_picks(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    const lb_gen *inner = gen->values;
    for (size_t i = 0; i < count; i++)
        lb_gen_fill(inner, lb_random(gen->start, first + i) % inner->count, 1,
                    (char *)out + i * lb_types[gen->type].size);
}

/* So many picks have every pair of two inputs' edges about ten times over. */
bool lb_gen_combine(lb_gen_source *sources, const lb_gen **gens, lb_error *error) {
    enum { MOST_CROSSED = 1 << 20, PICKS = 1 << 17 };
    if (count_combinations(gens, sources->op->inputs) <= MOST_CROSSED)
        return lb_gen_cross(sources, gens, error);
    for (int i = 0; i < sources->op->inputs; i++) {
        lb_gen gen = {.fill = fill_picks,
                      .id = gens[i]->id,
                      .start = lb_hash(0, (uint64_t)i),
                      .values = gens[i]};
        if (!(gens[i] = lb_gen_keep(&sources[i], "picks", gen, PICKS, error)))
            return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the generators, which a suite limits */
bool lb_gen_gives_all(const lb_gen *const *gens, int count) {
    for (size_t part = 0; gens[0]->fill == fill_concat && part < gens[0]->part_count; part++) {
        const lb_gen *parts[LB_MAX_INPUTS] = {gens[0]->parts[part]};
        int found = 0;
        for (;
             found < count && gens[found]->fill == fill_concat && part < gens[found]->part_count &&
             gens[found]->part_ends[part] == gens[0]->part_ends[part] &&
             gens[found]->parts[part]->count == gens[0]->parts[part]->count;
             found++)
            parts[found] = gens[found]->parts[part];
        if (found == count && lb_gen_gives_all(parts, count))
            return true;
    }
    if (count == 1 && gens[0]->fill == fill_bits)
        return gens[0]->count - 1 == lb_types[gens[0]->type].all_ones;
    uint64_t each = 1;
    for (int i = count - 1; i >= 0; each *= gens[i--]->parts[0]->count)
        if (gens[i]->fill != fill_spread || gens[i]->each != each ||
            !lb_gen_gives_all(gens[i]->parts, 1))
            return false;
    return gens[0]->count >= each;
}

bool lb_gen_gives_ranges(const lb_gen *const *gens, int count) {
    if (count == 1 && is_run(gens[0]))
        return true;
    uint64_t each = 1;
    for (int i = count - 1; i >= 0; each *= gens[i--]->parts[0]->count)
        if (gens[i]->fill != fill_spread || gens[i]->each != each || !is_run(gens[i]->parts[0]))
            return false;
    return gens[0]->count == each;
}
