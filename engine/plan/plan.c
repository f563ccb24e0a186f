#include "engine/plan/plan.h"

#include <stdlib.h>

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

lb_gen_source *lb_case_sources(lb_plan *plan, const lb_case *c) {
    const void *recent = plan->recent_params, *own = &c->params;
    if (!recent || memcmp(recent, own, sizeof c->params) != 0) {
        lb_params *copy = lb_arena_alloc(&plan->arena, 1, sizeof *copy);
        if (!copy)
            return NULL;
        plan->recent_params = memcpy(copy, own, sizeof *copy);
    }
    return lb_gen_sources(&plan->arena, c->op, plan->recent_params, plan->seed);
}

bool lb_case_start(lb_plan *plan, lb_case *c, const lb_kernel *kernel, lb_gen_source **sources,
                   lb_error *error) {
    c->row_count = (size_t)c->op->outputs;
    c->rows = lb_arena_alloc(&plan->arena, c->row_count, sizeof *c->rows);
    *sources = lb_case_sources(plan, c);
    if (!c->rows || !*sources)
        return lb_out_of_memory(error);
    for (int i = 0; i < c->op->outputs; i++)
        c->rows[i] = (lb_row){.kernel = *kernel, .terms = *lb_terms_for(c, i), .output = i};
    return true;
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

static int has_name(const void *name, const void *c) {
    return strverscmp(name, (*(const lb_case *const *)c)->name);
}

/* Another of these sorted cases that has the name of one of its outputs' rows; null if none has. */
static const lb_case *namesake_of(const lb_case *c, lb_case *const *cases, size_t count) {
    lb_case *const *found = NULL;
    for (int i = 0; c->op->outputs > 1 && i < c->op->outputs && !found; i++)
        found = bsearch(lb_case_name(c, i).text, cases, count, sizeof(lb_case *), has_name);
    return found ? *found : NULL;
}

bool lb_plan_order(lb_plan *plan, size_t first, lb_error *error) {
    if (plan->count > first)
        qsort(plan->cases + first, plan->count - first, sizeof(lb_case *), by_name);
    for (size_t i = first; i < plan->count; i++) {
        const lb_case *c = plan->cases[i],
                      *other = i > first && strcmp(plan->cases[i - 1]->name, c->name) == 0
                                   ? plan->cases[i - 1]
                                   : namesake_of(c, plan->cases + first, plan->count - first);
        if (other)
            return lb_fail(error, "%s: case \"%s\": duplicate name (also at %s)", c->where,
                           other->name, other->where);
    }
    return true;
}
