/* The inputs of lastbit check, where no file has them: a sweep, a search or a sample. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/inputs/gen_search.h"
#include "engine/inputs/gen_simple.h"
#include "engine/plan/terms.h"
#include "ref/formulas/constant.h"
#include "tools/lastbit/commands.h"

enum { SAMPLE = 1 << 20, MOST_TAKEN_LOG2 = 32, FAIR_PART = 64 };

/* One --range serves every input. */
static bool read_range(const lb_options *options, const lb_case *c, int operand, lb_limits *limits,
                       lb_error *error) {
    const lb_type_info *type = &lb_types[c->params.in[operand]];
    const char *text = options->ranges[options->range_count > 1 ? operand : 0],
               *colon = strchr(text, ':');
    if (!colon || type->kind == LB_COMPLEX)
        return lb_fail(error,
                       colon ? "--range %s: complex values have no order"
                             : "--range takes LO:HI, as in -1:1, not \"%s\"",
                       text);
    char *low = strndup(text, (size_t)(colon - text));
    bool ok = (low || lb_out_of_memory(error)) &&
              lb_parse_constant(type, low, &limits->low, error) &&
              lb_parse_constant(type, colon + 1, &limits->high, error) &&
              lb_gen_check_order(type, limits->low, limits->high, error);
    free(low);
    return ok || lb_fail_in(error, "--range %s", text);
}

static long double count_inputs(const lb_case *c, const lb_limits *limits) {
    long double count = 1;
    for (int i = 0; i < c->op->inputs; i++) {
        const lb_type_info *type = &lb_types[c->params.in[i]];
        count *= 1.0L + (type->kind == LB_COMPLEX ? UINT64_MAX
                         : limits ? lb_rank(type, limits[i].high) - lb_rank(type, limits[i].low)
                                  : type->all_ones);
    }
    return count;
}

static bool every_input(lb_gen_source *sources, const lb_limits *limits, const lb_gen **gens,
                        lb_error *error) {
    for (int i = 0; i < sources->op->inputs; i++)
        if (!(gens[i] = limits ? lb_gen_range(&sources[i], limits[i].low, limits[i].high, error)
                               : lb_gen_bit_range(&sources[i], 0,
                                                  lb_types[sources[i].type].all_ones, error)))
            return false;
    return sources->op->inputs == 1 || lb_gen_cross(sources, gens, error);
}

/* Adds random inputs to the edges, and then any simple ones. Random bits alone would put few where
 * most real ones are. */
static const lb_gen *with_sample(lb_gen_source *source, const lb_gen *edges, const lb_gen *simple,
                                 const lb_limits *limits, uint64_t count, lb_error *error) {
    static const double reaches[] = {1, 8};
    const lb_type_info *part = lb_part_of(source->type);
    size_t ranges = part->kind == LB_FLOAT && !lb_is_small(part) && !limits && count >= 4
                        ? LB_COUNT(reaches)
                        : 0;
    const lb_gen **parts = lb_arena_alloc(source->arena, 3 + ranges, sizeof(const lb_gen *));
    bool ok = parts || lb_out_of_memory(error);
    ok =
        ok && (parts[1] = limits ? lb_gen_uniform(source, limits->low, limits->high, count, error)
                                 : lb_gen_random_bits(source, count - ranges * (count / 4), error));
    for (size_t i = 0; ok && i < ranges; i++)
        ok = (parts[2 + i] =
                  lb_gen_uniform(source, lb_nearest_float(part, -reaches[i]),
                                 lb_nearest_float(part, reaches[i]), count / 4, error)) != NULL;
    if (!ok)
        return NULL;
    parts[0] = edges;
    parts[2 + ranges] = simple;
    return lb_gen_concat(source, parts, 2 + ranges + (simple != NULL), error);
}

/* Simple inputs often have exact results, so a sample that must be fair gets few of them. */
static bool sample(lb_gen_source *sources, const lb_limits *limits, uint64_t count, bool fair,
                   const lb_gen **gens, lb_error *error) {
    const lb_gen *simple[LB_MAX_INPUTS] = {NULL};
    uint64_t share = lb_op_computes(sources->op) ? lb_simple_share(count) : 0;
    share = fair && count / FAIR_PART < share ? count / FAIR_PART : share;
    bool ok = lb_gen_crossed_edges(sources, limits, gens, error) &&
              (!share || lb_gen_simple(sources, share, limits, simple, error));
    for (int i = 0; ok && i < sources->op->inputs; i++)
        ok = (gens[i] = with_sample(&sources[i], gens[i], simple[i], limits ? &limits[i] : NULL,
                                    count - share, error)) != NULL;
    return ok;
}

static bool needs_fair_sample(lb_plan *plan, const lb_case *c) {
    bool needs = false;
    for (int i = 0; i < c->op->outputs; i++) {
        lb_case its = lb_case_for(c, i);
        lb_settle_terms(plan, &its, &its.terms, &(const char *){NULL},
                        &(lb_error){""}); /* faults show later */
        needs |= lb_needs_fair_sample(&its.terms);
    }
    return needs;
}

/* A search follows errors, and a rule's results have none until they fail. */
static bool can_search(const lb_case *c, uint64_t calls) {
    return lb_types[c->params.to].kind == LB_FLOAT && lb_part_count(c->params.in[0]) == 1 &&
           lb_op_is_elementwise(c->op) && lb_op_approximates(c->op, &c->params) &&
           calls >= LB_LEAST_SEARCH;
}

bool lb_choose_inputs(const lb_options *options, lb_plan *plan, lb_case *c, lb_gen_source *sources,
                      lb_error *error) {
    const lb_gen *gens[LB_MAX_INPUTS];
    lb_limits room[LB_MAX_INPUTS] = {{0}}, *limits = options->range_count ? room : NULL;
    uint64_t count = SAMPLE;
    if (options->range_count > 1 && options->range_count != (size_t)c->op->inputs)
        return lb_fail(error, "give one --range, or one for each input of %s, and not %zu",
                       c->op->name, options->range_count);
    for (int i = 0; limits && i < c->op->inputs; i++)
        if (!read_range(options, c, i, &limits[i], error))
            return false;
    if (!lb_flag_integer("--samples", options->samples, 1, (uint64_t)1 << (LB_MAX_INPUTS_LOG2 - 1),
                         &count, error))
        return false;
    long double all = count_inputs(c, limits);
    bool few = all <= (uint64_t)1 << MOST_TAKEN_LOG2,
         takes_all = options->samples ? all <= count : few;
    bool fair = !takes_all && (options->no_search || needs_fair_sample(plan, c));
    if (!(takes_all                       ? every_input(sources, limits, gens, error)
          : !fair && can_search(c, count) ? lb_gen_search(sources, count, limits, gens, error)
                                          : sample(sources, limits, count, fair, gens, error)))
        return false;
    for (int i = 0; i < c->op->inputs; i++)
        c->input[i].gen = gens[i];
    c->name = lb_arena_print(sources->arena, "%s/%s", c->name,
                             !takes_all ? "sample"
                             : limits   ? "range"
                                        : "all");
    return c->name || lb_out_of_memory(error);
}

void lb_announce_inputs(const lb_options *options, const lb_case *c) {
    if (!options->samples && strcmp(lb_base_name(c->name), "sample") == 0)
        printf("There are too many inputs to sweep: judging the edges and %s.\n",
               c->search_calls ? "a sample that a search for the worst ones chooses"
                               : "a random sample");
}
