/* gen.edges: the values at which a type or an op changes its behaviour, with their neighbours. */
#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "engine/inputs/gen.h"
#include "ref/exact/parse.h"

enum { MOST_EDGES = 1024, OP_REACH = 2 };

typedef struct {
    const lb_type_info *type;
    uint64_t bits[MOST_EDGES];
    size_t count;
} edge_list;

static void add_bits(edge_list *list, uint64_t bits) {
    for (size_t i = 0; i < list->count; i++)
        if (list->bits[i] == bits)
            return;
    if (list->count < MOST_EDGES)
        list->bits[list->count++] = bits;
}

/* With both signs, where they fit the type. */
static void add_point(edge_list *list, long double x, int reach) {
    for (int sign = 1; sign >= -1; sign -= 2) {
        uint64_t bits;
        lb_error ignored;
        if (!lb_convert_number(list->type, sign * (list->type->kind == LB_FLOAT ? x : rintl(x)),
                               &bits, &ignored))
            continue;
        for (int step = -reach; step <= reach; step++)
            add_bits(list, lb_step_from(list->type, bits, step));
    }
}

static void add_float_edges(edge_list *list) {
    const lb_type_info *type = list->type;
    long double points[] = {
        lb_size_of(type, 1), ldexpl(1, type->emin), 0.5L, 1, 2, lb_size_of(type, type->largest)};
    for (size_t i = 0; i < LB_COUNT(points); i++)
        add_point(list, points[i], 1);
    add_point(list, 3, 0);
    uint64_t nans[] = {type->nan, lb_signalling_nan(type), lb_last_nan(type)};
    for (size_t i = 0; i < 2 * LB_COUNT(nans) && !lb_is_small(type); i++)
        add_bits(list, lb_with_sign(type, i % 2, nans[i / 2]));
    for (uint64_t bits = 0; lb_is_small(type) && bits <= type->all_ones; bits++)
        if (!lb_is_finite(type, bits))
            add_bits(list, bits);
}

static void add_integer_edges(edge_list *list) {
    long double points[] = {0, 2, 0x1p7L, 0x1p8L, 0x1p16L, 0x1p24L, 0x1p31L, 0x1p53L, 0x1p63L};
    for (size_t i = 0; i < LB_COUNT(points); i++)
        add_point(list, points[i], 1);
    add_point(list, 7, 0);
    for (uint64_t step = 0; step < 2; step++) {
        add_bits(list, lb_unrank(list->type, step));
        add_bits(list, lb_unrank(list->type, list->type->all_ones - step));
    }
}

/* Few, since each part takes each of them. */
static void add_part_edges(edge_list *list) {
    const lb_type_info *type = list->type;
    uint64_t bits[] = {0,
                       lb_with_sign(type, true, 0),
                       1,
                       lb_nearest_float(type, 1),
                       lb_nearest_float(type, -3),
                       type->largest,
                       lb_with_sign(type, true, type->largest),
                       type->infinity,
                       type->nan};
    for (size_t i = 0; i < LB_COUNT(bits); i++)
        add_bits(list, bits[i]);
}

const lb_gen *lb_gen_edges(lb_gen_source *source, lb_error *error) {
    lb_kind kind = lb_types[source->type].kind;
    edge_list list = {.type = lb_part_of(source->type)};
    (kind == LB_FLOAT     ? add_float_edges
     : kind == LB_INTEGER ? add_integer_edges
                          : add_part_edges)(&list);
    size_t own = list.count;
    const lb_op *op = source->op;
    int reach = op->inputs <= OP_REACH ? OP_REACH + 1 - op->inputs : 0; /* several are crossed */
    for (int output = 0; op->points && output < op->outputs; output++) {
        long double points[LB_MAX_POINTS];
        lb_params params = lb_params_for(source->params, output);
        for (size_t i = 0, count = op->points(&params, points); i < count; i++)
            add_point(&list, points[i], output ? reach / 2 : reach);
    }
    /* Far past where exponentials underflow, a directed mode still must not give 0. */
    for (int far = 200; source->params->rounding && far < 2000 && kind == LB_FLOAT; far *= 6)
        add_point(&list, far, 0);

    /* A complex type's own edges are crossed, and each of the op's points stands in each part. */
    size_t crossed = kind == LB_COMPLEX ? own * own : own, count = crossed + list.count - own;
    lb_value values[MOST_EDGES] = {0};
    /* A fixed shuffle puts special values among ordinary ones in every vector. */
    uint64_t state = 0;
    for (size_t i = 0; i < count; i++) {
        size_t other = lb_draw_below(&state, i + 1);
        values[i] = values[other];
        size_t real = i < crossed ? i % own : own + i - crossed;
        size_t imaginary = i < crossed ? i / own : own + count - 1 - i;
        values[other] =
            (lb_value){{list.bits[real], kind == LB_COMPLEX ? list.bits[imaginary] : 0}};
    }
    return lb_gen_values(source, values, count, error);
}
