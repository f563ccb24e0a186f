#include "engine/plan/reach.h"

#include "ref/estimates/gauge.h"

enum { MOST_BOXES = 4000 }; /* for a region: some milliseconds */

typedef struct {
    const lb_params *params;
    lb_gauge *where[LB_MAX_REGIONS]; /* null for one that takes the rest */
    int region, boxes;
} quest;

/* False only if no input of the box can. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves a side, of at most 2^64 values */
static bool may_reach(quest *q, lb_side_of_box *box) {
    unsigned in_doubt = 0;
    for (int i = q->region; i >= 0; i--) {
        unsigned wide = 0;
        lb_reading holds = q->where[i] ? lb_gauge_box(q->where[i], box, &wide) : (lb_reading){1, 1};
        if (i == q->region ? holds.high == 0 : holds.low == 1)
            return false;
        in_doubt |= holds.low != holds.high ? wide : 0;
    }
    if (!in_doubt || q->boxes++ > MOST_BOXES)
        return true;
    lb_side_of_box *side = &box[__builtin_ctz(in_doubt)];
    for (lb_side_of_box *it = box; it < box + q->params->inputs; it++)
        side =
            in_doubt >> (it - box) & 1 && it->high - it->low > side->high - side->low ? it : side;
    const lb_side_of_box whole = *side;
    uint64_t middle = whole.low + (whole.high - whole.low) / 2;
    *side = (lb_side_of_box){whole.low, middle};
    bool may = may_reach(q, box);
    *side = (lb_side_of_box){middle + 1, whole.high};
    may = may || may_reach(q, box);
    *side = whole;
    return may;
}

enum { MOST_SIDES = 256 };

/* Each zero, each infinity and NaN stand alone, and so does each value of a byte. */
static size_t list_sides(const lb_type_info *type, lb_side_of_box *sides) {
    size_t count = 0;
    if (type->size == 1) {
        for (uint64_t bits = 0; bits <= type->all_ones; bits++)
            sides[count++] = (lb_side_of_box){lb_rank(type, bits), lb_rank(type, bits)};
        return count;
    }
    uint64_t zero = lb_rank(type, 0);
    sides[count++] = (lb_side_of_box){zero + 1, lb_rank(type, type->largest)};
    sides[count++] = (lb_side_of_box){zero, zero};
    if (type->kind == LB_INTEGER && type->sign)
        sides[count++] = (lb_side_of_box){0, zero - 1};
    if (type->kind == LB_INTEGER)
        return count;
    sides[count++] = (lb_side_of_box){lb_rank(type, type->largest | type->sign), zero - 2};
    const uint64_t alone[] = {type->sign, type->infinity, type->infinity | type->sign, type->nan};
    for (size_t i = 0; i < LB_COUNT(alone); i++)
        sides[count++] = (lb_side_of_box){lb_rank(type, alone[i]), lb_rank(type, alone[i])};
    return count;
}

/* Gives the inputs from `input` on each of their sides in turn. */
/* NOLINTNEXTLINE(misc-no-recursion): a level for each input */
static bool may_reach_from(quest *q, unsigned reads, int input, lb_side_of_box *box) {
    if (input == q->params->inputs || input == LB_MAX_INPUTS)
        return q->boxes++ > 20 * MOST_BOXES || may_reach(q, box);
    lb_side_of_box sides[MOST_SIDES];
    size_t count = list_sides(&lb_types[q->params->in[input]], sides);
    for (size_t i = 0; i < (reads >> input & 1 ? count : 1); i++) {
        box[input] = sides[i];
        if (may_reach_from(q, reads, input + 1, box))
            return true;
    }
    return false;
}

static bool stands_twice(const lb_budget *budget, int region) {
    for (int i = 0; i < region && budget->region[region].where; i++)
        if (budget->region[i].where &&
            strcmp(budget->region[i].where, budget->region[region].where) == 0)
            return true;
    return false;
}

bool lb_check_reach(const lb_budget *budget, const lb_params *params, lb_error *error) {
    quest q = {.params = params};
    lb_side_of_box box[LB_MAX_INPUTS];
    bool ok = true;
    for (; ok && q.region < budget->spec.count; q.region++) {
        const char *where = budget->region[q.region].where;
        q.boxes = 0;
        if (where && !(q.where[q.region] = lb_gauge_new(where, true, params)))
            ok = lb_out_of_memory(error);
        else if (stands_twice(budget, q.region) || !may_reach_from(&q, budget->spec.reads, 0, box))
            ok = lb_fail(error, LB_UNREACHED, lb_field_print(lb_param_fields, params).text,
                         q.region + 1);
    }
    for (int i = 0; i < q.region; i++)
        lb_gauge_free(q.where[i]);
    return ok;
}
