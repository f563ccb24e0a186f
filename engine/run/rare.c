#include "engine/run/rare.h"

#include "engine/run/blame.h"

enum { RUN = 256, END_RUNS = 16, MIDDLE_RUNS = 32 };

/* False if it is the same as an earlier one. */
static bool rare_value(lb_type id, size_t index, lb_value *values) {
    const lb_type_info *type = lb_part_of(id);
    const uint64_t one = type->kind == LB_FLOAT ? lb_nearest_float(type, 1) : 1;
    const uint64_t sizes[LB_RARE_VALUES / 2] = {0, type->infinity, type->nan, one,
                                                1, type->largest};
    uint64_t size = sizes[index / 2];
    uint64_t bits = index % 2 == 0 ? size : type->kind == LB_FLOAT ? size | type->sign : ~size;
    values[index] = lb_real(0);
    for (int part = 0; part < lb_part_count(id); part++)
        values[index].part[part] = bits & type->all_ones;
    for (size_t earlier = 0; earlier < index; earlier++)
        if (lb_is_same_result(id, values[earlier], values[index]))
            return false;
    return true;
}

/* Any NaN serves as the rare one. */
static void seek(const lb_case *c, int input, uint64_t run, const bool *is_new,
                 lb_rare_inputs *rare) {
    lb_value values[RUN];
    lb_type type = c->params.in[input];
    size_t count = c->count - run * RUN < RUN ? c->count - run * RUN : RUN;
    lb_gen_fill(c->input[input].gen, run * RUN, count, values);
    for (size_t k = 0; k < LB_RARE_VALUES; k++)
        for (size_t i = 0; i < count && is_new[k] && !rare->has[input][k]; i++)
            if ((rare->has[input][k] =
                     lb_is_same_result(type, lb_load(type, values, i), rare->value[input][k])))
                rare->value[input][k] = lb_load(type, values, i);
}

void lb_find_rare_inputs(const lb_case *c, lb_rare_inputs *rare) {
    const uint64_t runs = (c->count + RUN - 1) / RUN;
    for (int input = 0; input < c->op->inputs; input++) {
        bool is_new[LB_RARE_VALUES];
        for (size_t k = 0; k < LB_RARE_VALUES; k++) {
            is_new[k] = rare_value(c->params.in[input], k, rare->value[input]);
            rare->has[input][k] = is_new[k] && c->covers_all;
        }
        for (uint64_t run = 0; run < runs && !c->covers_all;) {
            seek(c, input, run, is_new, rare);
            uint64_t last = runs > END_RUNS ? runs - END_RUNS : 0,
                     next = run + 1 + runs / MIDDLE_RUNS;
            run = run < END_RUNS || run >= last ? run + 1 : next < last ? next : last;
        }
    }
}
