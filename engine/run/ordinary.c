#include "engine/run/ordinary.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"

enum { DRAWS = 8192, FILE_RUN = 16 }; /* a file is slow to read an element at a time */

/* How strange a value is. Below ZERO, that counts the binades between it and everyday sizes. */
enum { FAR = 120, ZERO, NOT_FINITE, REFUSED, GRADES };

static int strangeness(lb_type id, lb_value value, int everyday_binades) {
    const lb_type_info *type = lb_part_of(id);
    int most = 0;
    for (int part = 0; part < lb_part_count(id); part++) {
        uint64_t bits = value.part[part] & type->all_ones;
        lb_split split = lb_split_magnitude(type, bits);
        int binades = abs(split.exponent + 63 - __builtin_clzll(split.significand | 1)) -
                      (type->kind == LB_FLOAT ? everyday_binades : 4 * (int)type->size + 4);
        int it = !lb_is_finite(type, bits)                      ? NOT_FINITE
                 : lb_is_zero(type, bits)                       ? (id == LB_BOOL ? 0 : ZERO)
                 : binades > FAR || lb_is_subnormal(type, bits) ? FAR
                                                                : binades;
        most = it > most ? it : most;
    }
    return most;
}

static int strangeness_of_inputs(const lb_case *c, const void *const *in, size_t index) {
    int most = 0;
    for (int i = 0; i < c->op->inputs && i < LB_MAX_INPUTS; i++) {
        int it = strangeness(c->params.in[i], lb_load(c->params.in[i], in[i], index), 3);
        most = it > most ? it : most;
    }
    return most;
}

/* The indices by rising grade, and otherwise in their order. */
static void sort_by_grade(const uint8_t *grade, size_t count, uint16_t *order) {
    size_t start[GRADES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        start[grade[i] + 1]++;
    for (size_t g = 1; g < GRADES; g++)
        start[g] += start[g - 1];
    for (size_t i = 0; i < count; i++)
        order[start[grade[i]]++] = (uint16_t)i;
}

typedef struct {
    lb_value in[LB_MAX_INPUTS][DRAWS];
    uint8_t grade[DRAWS], refused[DRAWS];
    uint16_t shuffled[DRAWS], order[DRAWS];
} draws;

/* One run of inputs from each equal part of the case. Returns their number. */
static size_t draw(const lb_case *c, draws *it) {
    size_t count = c->count < DRAWS ? c->count : DRAWS;
    size_t run = c->count == count ? count : c->input[0].gen->file ? FILE_RUN : 1;
    for (size_t at = 0; at < count; at += run) {
        uint64_t first = at * c->count / count, end = (at + run) * c->count / count;
        first += lb_random(0, at) % (end - first - run + 1);
        for (int i = 0; i < c->op->inputs; i++)
            lb_gen_fill(c->input[i].gen, first, run,
                        (char *)it->in[i] + at * lb_types[c->params.in[i]].size);
    }
    return count;
}

bool lb_find_candidates(const lb_case *c, lb_some_inputs *candidates, lb_error *error) {
    draws *it = malloc(sizeof *it);
    if (!it)
        return lb_out_of_memory(error);
    const void *in[LB_MAX_INPUTS];
    LB_POINT_AT(in, it->in);
    const lb_refusal *refusal = lb_op_refusal(c->op, &c->params);
    size_t count = draw(c, it);
    memset(it->order, 0, sizeof it->order);
    bool any_refused = refusal && refusal->mark(&c->params, in, count, it->refused);
    for (size_t i = 0; i < count; i++) {
        size_t other = lb_random(1, i) % (i + 1);
        it->shuffled[i] = other < i ? it->shuffled[other] : 0;
        it->shuffled[other] = (uint16_t)i;
    }
    for (size_t i = 0; i < count; i++)
        it->grade[i] = (uint8_t)(any_refused && it->refused[it->shuffled[i]]
                                     ? REFUSED
                                     : strangeness_of_inputs(c, in, it->shuffled[i]));
    sort_by_grade(it->grade, count, it->order);
    size_t kept = 0;
    for (; kept < count && kept < LB_CANDIDATES && it->grade[it->order[kept]] < REFUSED; kept++)
        for (int i = 0; i < c->op->inputs && i < LB_MAX_INPUTS; i++)
            lb_store(c->params.in[i], candidates->in[i], kept,
                     lb_load(c->params.in[i], in[i], it->shuffled[it->order[kept]]));
    candidates->count = kept;
    free(it);
    return true;
}

void lb_choose_ordinary(const lb_case *c, const lb_some_inputs *candidates, const void *results,
                        size_t count, size_t *chosen) {
    const void *in[LB_MAX_INPUTS];
    LB_POINT_AT(in, candidates->in);
    uint8_t grade[LB_CANDIDATES] = {0};
    uint16_t order[LB_CANDIDATES] = {0}, zeros[LB_CANDIDATES];
    size_t zero_count = 0, usable = 0;
    int best = strangeness_of_inputs(c, in, 0);
    for (size_t i = 0; i < candidates->count; i++) {
        lb_value result = lb_load(c->params.to, results, i);
        int of_inputs = strangeness_of_inputs(c, in, i),
            of_result = lb_same_bits(result, lb_real(0)) && c->params.to == LB_BOOL
                            ? ZERO
                            : strangeness(c->params.to, result, 10);
        grade[i] = (uint8_t)(of_inputs > of_result ? of_inputs : of_result);
        usable += grade[i] < ZERO;
        if (of_result == ZERO && of_inputs == best)
            zeros[zero_count++] = (uint16_t)i;
    }
    sort_by_grade(grade, candidates->count, order);
    usable = usable ? usable : candidates->count;
    for (size_t i = 0, others = 0; usable && i < count; i++)
        chosen[i] = i % 2 && i / 2 < zero_count ? zeros[i / 2] : order[others++ % usable];
}

lb_value lb_twisted_input(const lb_case *c, const lb_some_inputs *inputs, int input, size_t index,
                          lb_twist twist) {
    const lb_type_info *type = &lb_types[c->params.in[input]];
    lb_value own = lb_input_among(c, inputs, input, index), twisted;
    if (twist == LB_TO_HALVES && type->kind == LB_FLOAT)
        twisted = lb_real(lb_nearest_float(type, floor((double)lb_to_real(type, *own.part)) + 0.5));
    else if (twist == LB_TO_EQUALS && c->params.in[input] == *c->params.in &&
             type->kind != LB_COMPLEX)
        twisted = lb_input_among(c, inputs, 0, index);
    else
        return own;
    bool has_below = false, has_above = false;
    long double x = lb_to_real(type, *twisted.part);
    for (size_t i = 0; i < inputs->count; i++) {
        long double other = lb_to_real(type, lb_input_among(c, inputs, input, i).part[0]);
        has_below |= other <= x;
        has_above |= other >= x;
    }
    return has_below && has_above ? twisted : own;
}
