#include "engine/plan/calls.h"

#include "core/names.h"
#include "core/random.h"
#include "engine/plan/chunks.h"
#include "engine/plan/expect.h"

/* `one` has its shapes, its count and its cut. */
static bool add_group(lb_arena *arena, lb_calls *calls, const lb_case *one, lb_call_group group,
                      lb_error *error) {
    char shapes[LB_OPERANDS * sizeof(lb_shape_text)] = "";
    LB_EACH_OPERAND (i, one->op)
        lb_append(shapes, sizeof shapes, "%s ",
                  lb_format_shape(i < LB_OUT ? one->input[i].shape : one->shapes[i - LB_OUT]).text);
    for (int i = 0; i < one->op->outputs; i++) {
        group.each[i] = lb_output_count(one, i);
        group.each[LB_STORED + i] = lb_stored_output_count(one, i);
    }
    group.each[LB_POSITIONS] = one->count;
    group.each[LB_CHUNKS] = lb_chunk_count(one);
    group.each[LB_CALLS] = 1;
    group.cut = one->cut;
    for (int i = 0; i < LB_MEASURES; i++)
        calls->total[i] += group.each[i] * (uint64_t)__builtin_popcount(group.families);
    if (!(group.shapes = lb_arena_print(arena, "%s", shapes)) ||
        !(group.sizes = lb_arena_print(arena, "%s", group.sizes)) ||
        !(calls->group = lb_arena_grow(arena, calls->group, calls->count, sizeof group)))
        return lb_out_of_memory(error);
    calls->group[calls->count++] = group;
    return true;
}

typedef struct {
    lb_plan *plan;
    lb_case *c;
    lb_calls *calls;
    unsigned families;
} listing;

static bool take_sizing(void *context, const lb_sizing *sizing, lb_error *error) {
    listing *it = context;
    lb_call_group group = {sizing->words, .families = sizing->families & it->families,
                           .part = sizing->part};
    lb_plan scratch = {0};
    lb_case one = *it->c;
    if (!group.families)
        return true;
    if (it->calls->count == LB_MAX_SIZINGS)
        return lb_fail(error, "sizes is past the limit of %d combinations", LB_MAX_SIZINGS);
    for (int i = 0; i < one.op->inputs; i++) {
        one.input[i].shape = &sizing->input[i];
        if (!it->calls->count &&
            !lb_keep_shape(it->plan, sizing->input[i], &it->c->input[i].shape, error))
            return false;
    }
    bool ok =
        (lb_expect_form(&scratch, &one, error) || lb_fail_in(error, "with %s", group.sizes)) &&
        (one.form == LB_ACCEPTED ||
         lb_fail(error, "a call that must be refused needs inputs of its own"));
    if (ok) {
        one.count = lb_count_results(&one);
        one.cut = lb_cut_call(&one);
        ok = add_group(&it->plan->arena, it->calls, &one, group, error);
    }
    lb_arena_free(&scratch.arena);
    return ok;
}

bool lb_list_calls(lb_plan *plan, lb_case *c, lb_error *error) {
    const lb_families *families = lb_families_of(c->op);
    listing it = {plan, c, .calls = lb_arena_alloc(&plan->arena, 1, sizeof *it.calls)};
    lb_sizes sizes;
    if (!it.calls)
        return lb_out_of_memory(error);
    c->one_call = c->has_tensor = true;
    *it.calls = (lb_calls){families, .seed = plan->seed};
    if (!lb_parse_sizes(c->params.sizes, c->op->signature, &sizes, error) ||
        !lb_parse_families(c->params.families, families->names, &it.families, error))
        return false;
    if (!c->params.families && !c->nightly && !plan->nightly)
        it.families &= ~families->nightly;
    if (!families->list(&c->params, &sizes, take_sizing, &it, error))
        return false;
    c->calls = it.calls;
    return it.calls->count || lb_fail(error, "families: %s has none of those in %s", c->op->name,
                                      lb_types[c->params.in[0]].name);
}

bool lb_join_call(lb_plan *plan, lb_case *many, const lb_case *one, const char *family,
                  const char *sizes, lb_error *error) {
    int index;
    if (!lb_families_of(one->op))
        return lb_fail(error, "%s has no families", one->op->name);
    if (!lb_name_find("family", family, lb_families_of(one->op)->names, &index, error))
        return false;
    lb_calls *calls = (lb_calls *)many->calls; /* which it alone has */
    if (!calls) {
        *many = *one;
        many->calls = calls = lb_arena_alloc(&plan->arena, 1, sizeof *calls);
    }
    if (!calls || !(calls->given = lb_arena_grow(&plan->arena, calls->given, calls->count,
                                                 sizeof *calls->given)))
        return lb_out_of_memory(error);
    calls->families = lb_families_of(one->op);
    for (int i = 0; i < one->op->inputs; i++)
        calls->given[calls->count][i] = one->input[i].gen;
    if (!add_group(&plan->arena, calls, one, (lb_call_group){sizes, .families = 1U << index},
                   error))
        return false;
    many->count = calls->total[LB_POSITIONS];
    many->inputs_id = lb_hash(many->inputs_id, one->inputs_id);
    return true;
}

uint64_t lb_calls_id(const lb_case *c, uint64_t id) {
    const lb_calls *calls = c->calls;
    for (int i = 0; i < c->op->inputs; i++)
        id = lb_hash(id, c->params.in[i]);
    for (const lb_call_group *it = calls->group; it < calls->group + calls->count; it++)
        id = lb_hash(lb_hash(lb_hash_text(id, it->shapes), it->families), it->part);
    return lb_hash(id, calls->seed);
}
